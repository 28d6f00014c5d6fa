"""The grader's check of itself: before it marks anybody, the masters' answers must pass."""

from dataclasses import dataclass

from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.execution.pool import Pool
from regmetrics.files import write_if_changed
from regmetrics.grading.assignment import Assignment
from regmetrics.grading.trial_runs import TestResult, grade_model_answers
from regmetrics.marks.state_files import decode, encode, read_bytes


@dataclass(frozen=True)
class Shortfall:
    """A test that the master's own answer does not pass, with a sentence for the teacher."""

    notebook: str
    grade_id: str
    sentence: str


@dataclass(frozen=True)
class _Remembered:
    digest: str
    shortfalls: list[Shortfall]


def check_masters(
    folder: ClassFolder, assignment: Assignment, pool: Pool, digest: str
) -> list[Shortfall]:
    """The ordinary tests that the masters fail. A judged one raises UserError.

    The result is remembered for as long as `digest` stays the same.
    """
    path = folder.state / "self-checks" / f"{assignment.name}.json"
    if (kept := decode(read_bytes(path), _Remembered)) and kept.digest == digest:
        return kept.shortfalls
    shortfalls = []
    for result in grade_model_answers(folder, assignment, pool):
        if result.score >= result.test.points:
            continue
        sentence = _describe(assignment, result)
        if result.test.is_judged:
            raise UserError(f"{sentence} No mark of {assignment.name} was recorded.")
        shortfalls.append(Shortfall(result.notebook, result.test.grade_id, sentence))
    write_if_changed(path, encode(_Remembered(digest, shortfalls)))
    return shortfalls


def _describe(assignment: Assignment, result: TestResult) -> str:
    cause = " ".join(result.cause.split()).rstrip(".")
    return (
        f"In {assignment.name}/{result.notebook}.ipynb, the master's own answer earns "
        f"{result.score:g} of {result.test.points:g} points in the test {result.test.grade_id}"
        + (f": {cause}." if cause else ".")
    )
