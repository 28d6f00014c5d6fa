"""grades.csv: a row for each student and assignment."""

from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.marks.results import AssignmentResults, Submission
from regmetrics.reports import attention
from regmetrics.reports.formats import MINUTE, points
from regmetrics.spreadsheets import as_text, write_csv

COLUMNS = [
    *("student", "name", "assignment", "total", "maximum"),
    *("waiting", "handed_in", "minutes_late"),
]
# These follow the notebooks, so that older columns keep their places.
LAST_COLUMNS = ["mark", "attention"]


def write_grades(folder: ClassFolder, assignments: list[AssignmentResults]) -> Path:
    rows = [row for results in assignments for row in _rows(results, len(assignments) > 1)]
    used = dict.fromkeys([*COLUMNS, *(column for row in rows for column in row)])
    header = sorted(used, key=lambda name: name in LAST_COLUMNS and 1 + LAST_COLUMNS.index(name))
    table = [header, *([row.get(column, "") for column in header] for row in rows)]
    path = folder.root / "grades.csv"
    write_csv(path, ([as_text(cell) for cell in row] for row in table))
    return path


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
    # As in nbgrader's own export, an enrolled student with no work has 0. But a 0 in a resit that
    # they need not sit could be taken for their mark.
    nothing = "" if results.may_be_resit else "0"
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
