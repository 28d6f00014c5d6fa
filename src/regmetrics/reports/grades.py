"""grades.csv and questions.csv: a row for each student and assignment."""

from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.marks.results import AssignmentResults, Status, Submission
from regmetrics.reports import attention
from regmetrics.reports.formats import MINUTE, points
from regmetrics.spreadsheets import as_text, write_csv

COLUMNS = [
    *("student", "name", "assignment", "total", "maximum"),
    *("waiting", "handed_in", "minutes_late"),
]
# These follow the notebooks, so that older columns keep their places.
LAST_COLUMNS = ["mark", "attention"]
GRADES_FILE, QUESTIONS_FILE = "grades.csv", "questions.csv"


def write_grades(folder: ClassFolder, assignments: list[AssignmentResults]) -> Path:
    rows = [row for results in assignments for row in _rows(results, len(assignments) > 1)]
    used = dict.fromkeys([*COLUMNS, *(column for row in rows for column in row)])
    header = sorted(used, key=lambda name: name in LAST_COLUMNS and 1 + LAST_COLUMNS.index(name))
    return _write(folder.root / GRADES_FILE, header, rows)


def write_questions(folder: ClassFolder, assignments: list[AssignmentResults]) -> Path:
    """A column for each question, before any late penalty. An answer that waits has no mark."""
    rows = []
    for results in assignments:
        prefix = f"{results.name}/" if len(assignments) > 1 else ""
        marks = {one.student: _by_question(one, prefix) for one in results.submissions}
        no_work = {column: _absent_mark(results) for row in marks.values() for column in row}
        names = {one.student: one.name for one in results.submissions} | results.absent
        rows += [
            {"student": student, "name": name, "assignment": results.name}
            | {"handed_in": "yes" if student in marks else "no"}
            | marks.get(student, no_work)
            for student, name in sorted(names.items())
        ]
    header = ["student", "name", "assignment", "handed_in", *(key for row in rows for key in row)]
    return _write(folder.root / QUESTIONS_FILE, list(dict.fromkeys(header)), rows)


def _by_question(submission: Submission, prefix: str) -> dict[str, str]:
    return {
        f"{prefix}{book.name}/{one.id}": "" if one.status is Status.WAITING else points(one.score)
        for book in submission.notebooks
        for one in book.exercises
    }


def _write(path: Path, header: list[str], rows: list[dict[str, str]]) -> Path:
    table = [header, *([row.get(column, "") for column in header] for row in rows)]
    write_csv(path, ([as_text(cell) for cell in row] for row in table))
    return path


def _absent_mark(results: AssignmentResults) -> str:
    """0, as in nbgrader's export, but for a resit: they may have had no need to sit it."""
    return "" if results.may_be_resit else "0"


def _rows(results: AssignmentResults, is_one_of_several: bool) -> list[dict[str, str]]:
    def column(notebook: str) -> str:
        is_ambiguous = is_one_of_several or notebook in COLUMNS + LAST_COLUMNS
        return f"{results.name}/{notebook}" if is_ambiguous else notebook

    maximum = max((submission.max_score for submission in results.submissions), default=0)
    shared = {"assignment": results.name, "maximum": points(maximum)}
    rows = [
        {
            "student": submission.student,
            "name": submission.name,
            "total": points(submission.score),
            "waiting": str(submission.waiting),
            "handed_in": "yes",
            "minutes_late": _minutes_late(submission),
        }
        | ({"mark": points(submission.on_scale(results.scale))} if results.scale else {})
        | {column(notebook.name): points(notebook.score) for notebook in submission.notebooks}
        for submission in results.submissions
    ]
    nothing = _absent_mark(results)
    rows += [
        {"student": student, "name": name, "total": nothing, "waiting": "0", "handed_in": "no"}
        | ({"mark": nothing} if results.scale else {})
        for student, name in results.absent.items()
    ]
    words = attention.words(results)
    for row in rows:
        row |= shared | {"attention": " ".join(words.get(row["student"], []))}
    return sorted(rows, key=lambda row: row["student"])


def _minutes_late(submission: Submission) -> str:
    seconds = submission.seconds_late
    return "unknown" if seconds is None else points(seconds / MINUTE)
