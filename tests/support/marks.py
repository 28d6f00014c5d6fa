"""Made-up results, for the tests of what displays or exports them."""

import csv
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from traitlets.config import Config

from regmetrics.classroom.folder import ClassFolder
from regmetrics.marks.results import (
    AssignmentResults,
    ExerciseResult,
    NotebookResult,
    Status,
    Submission,
)
from regmetrics.migration.upgrade import open_class

ASSIGNMENT = "week1"


def empty_class(root, assignments=None):
    for assignment, notebook in (assignments or {ASSIGNMENT: "sums"}).items():
        (root / "source" / assignment).mkdir(parents=True)
        (root / "source" / assignment / f"{notebook}.ipynb").touch()
    (root / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "sample"')
    (root / "gradebook.db").write_bytes(_empty_gradebook())
    return open_class(root)


@cache
def _empty_gradebook():
    """Making its tables takes longer than most tests do."""
    with TemporaryDirectory() as scratch:
        config = Config({"CourseDirectory": {"course_id": "sample"}})
        ClassFolder(Path(scratch), config).gradebook().close()
        return Path(scratch, "gradebook.db").read_bytes()


def automatic(score=6, **details):
    status = {6: Status.RIGHT, 0: Status.WRONG}.get(score, Status.PARTIAL)
    return ExerciseResult("add", "Add them up", status, score, 6, True, **details)


def written(score=None, **details):
    status = Status.WAITING if score is None else Status.PARTIAL
    return ExerciseResult("why", "Say why", status, score or 0, 2, False, **details)


def submission(student, *exercises, name=None, typed_name="", **details):
    exercises = list(exercises or [automatic(), written(2)])
    notebook = NotebookResult("sums", "Sums", exercises, typed_name=typed_name)
    return Submission(student, name or student, [notebook], **details)


def results(*submissions, **details):
    return AssignmentResults(ASSIGNMENT, list(submissions), **details)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def file_times(root):
    return {path: path.stat().st_mtime_ns for path in root.rglob("*") if path.is_file()}
