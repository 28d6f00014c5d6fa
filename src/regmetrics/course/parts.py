"""Choosing a part of the template: some masters, their subject and the lessons that they need."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from regmetrics.course.notebooks import Notebook, load, text_of
from regmetrics.course.outline import NEXT_TAG
from regmetrics.course.template import LESSONS, MASTERS
from regmetrics.course.translation.in_language import notebook_files
from regmetrics.errors import UserError
from regmetrics.files import read_files, under
from regmetrics.kit import cell_code, subject

_SECTION = re.compile(r'Section\(\s*"([^"]+)",\s*(?:N_\()?"([^"]+)"')


@dataclass(frozen=True)
class Part:
    """The files for an assignment's folder in source/, and for lessons/."""

    source: dict[str, bytes]
    lessons: dict[str, bytes]


def choose_part(language: str, only: str | None = None) -> Part:
    """The notebooks named in `only`, separated by commas, or else the whole course."""
    masters, lessons = notebook_files(MASTERS, language), notebook_files(LESSONS, language)
    if only is not None:
        masters = {name: masters[name] for name in _chosen(only, masters)}
        notebooks = [load(MASTERS / name) for name in masters]
        needed = {min(lessons), *_linked_lessons(notebooks)}
        needed |= {f"{name}.ipynb" for name, _ in sections_to_reread(MASTERS, notebooks)}
        lessons = {name: content for name, content in lessons.items() if name in needed}
    return Part(masters | under(subject.FOLDER, read_files(MASTERS / subject.FOLDER)), lessons)


def sections_to_reread(folder: Path, masters: Sequence[Notebook]) -> set[tuple[str, str]]:
    """Each lesson and heading named by the files of checks that these masters use."""
    code = "\n".join(text_of(cell) for master in masters for cell in master["cells"])
    declarations = [f'id="{each}"' for each in cell_code.exercise_ids(code, "check")]
    texts = [path.read_text("utf-8-sig") for path in folder.glob(f"{subject.FOLDER}/checks/*.py")]
    used = [text for text in texts if any(each in text for each in declarations)]
    return {section for text in used for section in _SECTION.findall(text)}


def _chosen(only: str, names: Iterable[str]) -> list[str]:
    known = {Path(name).stem: name for name in names}
    typed = {each.casefold().removesuffix(".ipynb") for each in only.replace(",", " ").split()}
    if unknown := typed - known.keys() if typed else {only}:
        raise UserError(f"The course has no {min(unknown)!r}; choose among {', '.join(known)}.")
    return [known[each] for each in sorted(typed)]


def _linked_lessons(masters: list[Notebook]) -> Iterator[str]:
    for cell in (cell for master in masters for cell in master["cells"]):
        if NEXT_TAG not in cell["metadata"].get("tags", []):
            yield from re.findall(rf"/{LESSONS.name}/([^)/]+)\)", text_of(cell))
