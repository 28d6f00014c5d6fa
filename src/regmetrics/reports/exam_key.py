"""An exam's paper and its key, for the teacher to read before handing it out."""

from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.own_answers import SAMPLE_NAME, sitting_as
from regmetrics.course.paper import QUESTION_LIST
from regmetrics.course.paper.versions import paper_questions
from regmetrics.files import write_if_changed
from regmetrics.kit import bank
from regmetrics.kit.bank.paper import variable_of
from regmetrics.kit.language import speaking
from regmetrics.reports.pages import encoded, render


def key_page(folder: ClassFolder, exam: str) -> Path:
    return folder.root / "keys" / f"{exam}.html"


def write_key(folder: ClassFolder, exam: str) -> None:
    """One version of each question, and the bank's others on its objective."""
    if not (listing := folder.source(exam) / QUESTION_LIST).is_file():
        return
    with sitting_as(SAMPLE_NAME, folder.subject(exam)), speaking(folder.settings.language):
        draws = [each.draw_for(SAMPLE_NAME) for each in paper_questions()]
        asked = [draw.question for draw in draws]
        notebooks = {each.objective.notebook for each in asked}
        others = [q for q in bank.exam_questions() if q.objective.notebook in notebooks]
        page = render(
            "exam_key.html",
            exam=exam,
            listing=listing.relative_to(folder.root).as_posix(),
            draws=draws,
            spares=[each.deal(0) for each in others if each not in asked],
            variable_of=variable_of,
        )
    write_if_changed(key_page(folder, exam), encoded(page))
