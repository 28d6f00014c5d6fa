"""The teaching plans' discussion prompts, which the slides ask."""

import re
from dataclasses import dataclass
from pathlib import Path

from regmetrics.course.template import LESSONS
from regmetrics.course.translation.prose import Translate

_ROW = re.compile(r"(?m)^\| `([\w-]+)` \| ([^|]+) \| ([^|]+) \|$")


@dataclass(frozen=True)
class Prompt:
    lesson: str
    question: str
    listen_for: str


def prompts_in(plan: Path, translate: Translate) -> list[Prompt]:
    """Only those that follow a lesson. Those that follow exercises give answers away."""
    section = plan.read_text(encoding="utf-8").partition("## Discussion prompts")[2]
    return [
        Prompt(lesson, translate(question), translate(listen_for))
        for lesson, question, listen_for in _ROW.findall(section.partition("\n## ")[0])
        if (LESSONS / f"{lesson}.ipynb").is_file()
    ]
