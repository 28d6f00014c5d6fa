"""Setting a new exam's paper, and telling the teacher what it asks."""

import json
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.notebooks import notebooks_in
from regmetrics.course.own_answers import SAMPLE_NAME, sitting_as
from regmetrics.course.paper import NOTEBOOK, QUESTION_LIST
from regmetrics.course.paper.choosing import choose, copied_share
from regmetrics.course.paper.versions import paper_questions
from regmetrics.errors import UserError
from regmetrics.kit import bank, subject

_LIST = '''"""The questions of this exam, in order. After a change, run `regmetrics build`."""

from regmetrics.kit.author import exam_paper

EXERCISES = exam_paper(
{})
'''


def notebooks_asked(place: Path) -> set[str]:
    """The notebooks on which the subject in this folder has questions for exams."""
    if not any(place.glob(f"{subject.FOLDER}/{subject.EXAM_BANK}/*.py")):
        return set()
    with sitting_as(SAMPLE_NAME, place / subject.FOLDER):
        return {question.objective.notebook for question in bank.exam_questions()}


def question_list(
    folder: ClassFolder, exam: str, notebooks: list[str], minutes: float
) -> dict[str, bytes]:
    """The file that lists the questions, for an exam whose subject is already written."""
    with sitting_as(SAMPLE_NAME, folder.subject(exam)):
        pool = [each for each in bank.exam_questions() if each.objective.notebook in notebooks]
        if minutes < (shortest := min(question.minutes for question in pool)):
            raise UserError(f"The shortest question takes {shortest:g} minutes; allow more.")
        earlier = list(_other_papers(folder, exam).values())
        if not (paper := choose(pool, minutes, earlier, str(subject.settings()["seed"]))):
            raise UserError(
                f"The last exam has asked all the bank's questions on {', '.join(notebooks)} that "
                "fit the time; take more notebooks, or add questions to the subject's exam_bank/."
            )
        order = bank.objectives()
        paper.sort(key=lambda each: (order.index(each.objective), each.points))
    return {QUESTION_LIST: _LIST.format("".join(f'    "{q.id}",\n' for q in paper)).encode()}


def about_exam(folder: ClassFolder, exam: str, wanted: float | None) -> list[str]:
    """Sentences for the teacher, who asked for `wanted` minutes."""
    has_paper = (folder.source(exam) / QUESTION_LIST).is_file()
    said = [
        f"{path.stem} has no questions in the bank, so the exam asks its own exercises again"
        f"{', whatever --minutes says' if wanted else ''}."
        for path in notebooks_in(folder.source(exam))
        if not (has_paper and path.name == NOTEBOOK)
    ]
    return said + (_about_paper(folder, exam, wanted) if has_paper else [])


def _about_paper(folder: ClassFolder, exam: str, wanted: float | None) -> list[str]:
    with sitting_as(SAMPLE_NAME, folder.subject(exam)):
        paper = [each.question for each in paper_questions()]
        copied, notebooks = copied_share(paper), {each.objective.notebook for each in paper}
        objectives = [each for each in bank.objectives() if each.notebook in notebooks]
    minutes, ids = sum(each.minutes for each in paper), {each.id for each in paper}
    said = [
        f"Questions: {len(paper)}, on {len({each.objective for each in paper})} of "
        f"{len(objectives)} objectives. Points: {sum(each.points for each in paper)}. "
        f"Minutes: about {round(minutes)}. A neighbour's answers would earn about {copied:.0%}."
    ]
    if wanted and minutes < 0.85 * wanted:
        said.append(f"The bank cannot fill {wanted:g} minutes and also keep a resit different.")
    for other, asked in _other_papers(folder, exam).items():
        if ids & asked:
            said.append(f"Also asked in {other}, with other figures: {len(ids & asked)}.")
    return said


def _other_papers(folder: ClassFolder, exam: str) -> dict[str, set[str]]:
    """The questions of the class's other exams, oldest first."""
    paths = {name: folder.source(name) / subject.FOLDER / subject.PAPER for name in folder.exams()}
    names = [name for name in paths if name != exam and paths[name].is_file()]
    names.sort(key=lambda name: (paths[name].parents[1] / subject.SETTINGS).stat().st_mtime)
    return {name: set(json.loads(paths[name].read_bytes())["questions"]) for name in names}
