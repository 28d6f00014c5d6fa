"""The master of a paper: an ordinary notebook for nbgrader, with four cells to a question."""

from collections.abc import Iterator

from regmetrics.course.notebooks import NotebookDict, labels_of
from regmetrics.course.own_answers import SAMPLE_NAME, as_solution
from regmetrics.kit.bank.question import Draw
from regmetrics.kit.language import _, current_language

# The cells that are written anew from the list of questions. Any other is the teacher's to edit.
_TAG = "from-the-bank"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_LENGTH, _END = "exam-length", "exam-end"


def paper_master(
    samples: dict[str, Draw], mark: str, before: NotebookDict | None, keeps_wording: bool
) -> NotebookDict:
    """`samples` has a draw of each question, by the name of its answer."""
    minutes = round(sum(draw.question.minutes for draw in samples.values()))
    frame = {cell["id"]: cell for cell in _frame(mark, minutes)}
    old = before["cells"] if before else list(frame.values())
    points = {cell.get("id"): labels_of(cell).get("points") for cell in old}
    questions = [
        cell
        for number, (name, draw) in enumerate(samples.items(), 1)
        for cell in _question(number, name, draw, points.get(f"{draw.question.id}-test"))
    ]
    cells: list[NotebookDict] = []
    for cell in old:
        is_ours = _TAG in cell["metadata"].get("tags", [])
        if is_ours or cell.get("id") == _END:
            cells, questions = cells + questions, []
        if not is_ours:
            is_renewed = cell.get("id") == _LENGTH or not keeps_wording
            cells.append(frame.get(cell.get("id", ""), cell) if is_renewed else cell)
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    return {"cells": cells + questions, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _frame(mark: str, minutes: int) -> Iterator[NotebookDict]:
    length = _("**About {minutes} minutes, {total}.**").format(minutes=minutes, total="{{ total }}")
    yield _cell(_LENGTH, "# " + _("Exam") + f"\n\n{length}", "markdown")
    rules = [
        _(
            "Type your name. Then run all the cells to see your questions: ▶▶ in JupyterLab, or "
            "the Runtime menu in Colab."
        ),
        _(
            "Write each answer in the cell under its question, and run it with **Shift+Enter**. "
            "It may be Python that works the answer out. Decimals take a point: `1.5`."
        ),
        _(
            "Run the check under it. It confirms only the form of your answer, and does not say "
            "whether it is right."
        ),
        _("You may add cells for your working. A wrong answer takes no points away."),
    ]
    yield _cell("exam-rules", "\n".join(f"- {rule}" for rule in rules), "markdown")
    imports = "import numpy as np\nimport pandas as pd\n\nfrom regmetrics import kit"
    yield _cell("exam-setup", f'{imports}\n\nkit.use_language("{current_language()}")\n\n{mark}')
    asks_name = _(
        "Type your full name between the quotes. Your figures come from it, so **do not change "
        "it** once you have begun."
    )
    yield _cell("exam-name-task", "## " + _("Your name") + f"\n\n{asks_name}", "markdown")
    yield _cell("exam-name", as_solution(f'student_name = "{SAMPLE_NAME}"'), solution=True)
    end = _(
        "Running all the cells stops at the first error, before it reaches this summary. Fix that "
        "cell, or carry on from the next one with Shift+Enter. Your other answers still count."
    )
    yield _cell(_END, "## " + _("Before you hand in") + f"\n\n{end}", "markdown")
    yield _cell("exam-summary", "kit.progress()", tags=("display-only",))


def _question(number: int, name: str, draw: Draw, points: float | None) -> Iterator[NotebookDict]:
    """The heading does not name the objective, which may point to the answer."""
    key, heading = draw.question.id, _("Question {number}").format(number=number)
    how = _("Write one letter between the quotes.") if draw.options else ""
    task = f"## {heading}\n\n**{{{{ points }}}}.** {how}".rstrip()
    yield _cell(f"{key}-task", task, "markdown", (_TAG,))
    yield _cell(f"{key}-own", f'kit.task("{key}")', tags=(_TAG, "display-only"))
    yield _cell(key, as_solution(draw.model_answer(name)), tags=(_TAG,), solution=True)
    test = _cell(f"{key}-test", f'kit.check("{key}")', tags=(_TAG, "judged"))
    labels_of(test).update(grade=True, points=draw.question.points if points is None else points)
    yield test


def _cell(
    name: str, source: str, kind: str = "code", tags: tuple[str, ...] = (), solution: bool = False
) -> NotebookDict:
    labels = {"grade_id": name, "solution": solution, "locked": not solution}
    labels |= {"grade": False, "task": False, "schema_version": 3}
    metadata = {"nbgrader": labels, "tags": list(tags)}
    unrun: NotebookDict = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "id": name, "source": source, "metadata": metadata} | unrun
