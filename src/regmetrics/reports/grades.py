"""grades.csv: a row for each student and assignment."""

from pathlib import Path

from regmetrics.course.class_folder import ClassFolder
from regmetrics.grading.results import AssignmentResults
from regmetrics.reports.formats import MINUTE, points
from regmetrics.spreadsheets import as_text, write_csv

COLUMNS = [
    *("student", "name", "assignment", "total", "maximum"),
    *("waiting", "handed_in", "minutes_late"),
]


def write_grades(folder: ClassFolder, assignments: list[AssignmentResults]) -> Path:
    rows = [row for results in assignments for row in _rows(results, len(assignments) > 1)]
    header = list(dict.fromkeys([*COLUMNS, *(column for row in rows for column in row)]))
    table = [header, *([row.get(column, "") for column in header] for row in rows)]
    path = folder.root / "grades.csv"
    write_csv(path, ([as_text(cell) for cell in row] for row in table))
    return path


def _rows(results: AssignmentResults, is_one_of_several: bool) -> list[dict[str, str]]:
    def column(notebook: str) -> str:
        is_ambiguous = is_one_of_several or notebook in COLUMNS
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
            "minutes_late": points(submission.seconds_late / MINUTE),
        }
        | {column(notebook.name): points(notebook.score) for notebook in submission.notebooks}
        for submission in results.submissions
    ]
    # As in nbgrader's own export, an enrolled student with no work has 0.
    rows += [
        {"student": student, "name": name, "total": "0", "waiting": "0", "handed_in": "no"}
        for student, name in results.absent.items()
    ]
    return sorted((row | shared for row in rows), key=lambda row: row["student"])
