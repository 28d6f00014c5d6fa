"""Drawing each question's versions, which a handout has in place of what made them."""

import hashlib
import json
from pathlib import Path
from typing import Any

from regmetrics.classroom.seeds import seed_mark
from regmetrics.course.notebooks import load, to_bytes
from regmetrics.course.own_answers import SAMPLE_NAME, sitting_as
from regmetrics.course.paper import NOTEBOOK, QUESTION_LIST
from regmetrics.course.paper.master import paper_master
from regmetrics.errors import UserError
from regmetrics.files import read_files
from regmetrics.kit import exercises, subject
from regmetrics.kit.bank.paper import PaperQuestion
from regmetrics.kit.bank.question import BankQuestion
from regmetrics.kit.language import speaking
from regmetrics.kit.own_tasks import VERSIONS

# A picture takes some 20 kB of the handout.
VERSIONS_WITH_A_PICTURE = 12


def paper_questions() -> list[PaperQuestion]:
    return [each for each in exercises.everything() if isinstance(each, PaperQuestion)]


def paper_to_renew(source: Path, language: str) -> dict[str, bytes]:
    """The files of an assignment that no longer follow from its list of questions, put right."""
    if not (source / QUESTION_LIST).is_file():
        return {}
    folder, master = source / subject.FOLDER, source / NOTEBOOK
    inputs = read_files(folder)
    before = json.loads(inputs.pop(subject.PAPER, b"{}"))
    is_whole = inputs.pop(subject.VERSIONS, None) and master.is_file()
    digest = _digest(language, sorted(inputs.items()))
    if is_whole and before.get("digest") == digest:
        return {}
    with sitting_as(SAMPLE_NAME, folder), speaking(language):
        if not (questions := paper_questions()):
            raise UserError(f"{source / QUESTION_LIST} lists no question.")
        kept, versions, samples = {}, {}, {}
        for each in map(exercises.find, (question.id for question in questions)):
            assert isinstance(each, PaperQuestion)
            kept[each.id] = _record(each.question, before.get("questions", {}).get(each.id, {}))
            draws = list(map(each.question.rolled, kept[each.id]["rolls"]))
            data = [draw.as_data(each.name) for draw in draws]
            kept[each.id]["form"], samples[each.name] = data[0]["form"], draws[0]
            shown = ("text", "options", "picture")
            versions[each.id] = [{key: one[key] for key in shown if one[key]} for one in data]
        mark = seed_mark(str(subject.settings()["seed"]))
        is_kept = master.is_file() and before.get("language") == language
        notebook = paper_master(samples, mark, load(master) if master.is_file() else None, is_kept)
    paper = {"digest": digest, "language": language, "questions": kept}
    return {
        NOTEBOOK: to_bytes(notebook),
        f"{subject.FOLDER}/{subject.VERSIONS}": as_json({"mark": mark, "questions": versions}),
        f"{subject.FOLDER}/{subject.PAPER}": as_json(paper),
    }


def as_json(content: object) -> bytes:
    return json.dumps(content, ensure_ascii=False).encode()


def _record(question: BankQuestion, before: dict[str, Any]) -> dict[str, Any]:
    """Rolls stay while they give the same figures: students may have sat the exam since."""

    def figures(rolls: list[int]) -> str:
        draws = map(question.rolled, rolls)
        return _digest([json.dumps(draw.figures, default=list) for draw in draws])

    rolls = before.get("rolls", [])
    if before.get("figures") != figures(rolls):
        count = VERSIONS_WITH_A_PICTURE if question.picture else VERSIONS
        rolls = [question.deal(number).roll for number in range(count)]
    return {"objective": question.objective.id, "rolls": rolls, "figures": figures(rolls)}


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
