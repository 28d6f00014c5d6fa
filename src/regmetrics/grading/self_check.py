"""The grader's check of itself: before it marks anybody, the masters' answers must pass.

They take the same path as a student's work.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.notebooks import to_bytes
from regmetrics.course.release.solutions import solution_files
from regmetrics.errors import UserError
from regmetrics.execution.jobs import CellRun, NotebookRun
from regmetrics.execution.pool import Pool
from regmetrics.execution.problems import TIME_LIMITS
from regmetrics.files import Files, write_if_changed
from regmetrics.grading.assignment import Assignment
from regmetrics.grading.hand_in import HandIn, prepare
from regmetrics.grading.scoring import score_hand_in
from regmetrics.kit.verdict import Outcome
from regmetrics.marks.state_files import decode, encode, read_bytes
from regmetrics.submissions.file_reader import FileReader
from regmetrics.submissions.masters import Slot, SlotKind


@dataclass(frozen=True)
class TestResult:
    """What one test gave. `cause` is why it failed, in words for the teacher."""

    notebook: str
    test: Slot
    score: float
    cause: str
    # A check ran to its end and found the answer wrong, so no error is to blame.
    was_judged_wrong: bool


@dataclass(frozen=True)
class Shortfall:
    """A test that the master's own answer does not pass, with a sentence for the teacher."""

    notebook: str
    grade_id: str
    sentence: str


@dataclass(frozen=True)
class _LastCheck:
    digest: str
    shortfalls: list[Shortfall]


def check_masters(
    folder: ClassFolder, assignment: Assignment, pool: Pool, digest: str
) -> list[Shortfall]:
    """The ordinary tests that the masters fail. A judged one raises UserError.

    The result is remembered for as long as `digest` stays the same.
    """
    path = folder.state / "self-checks" / f"{assignment.name}.json"
    if (kept := decode(read_bytes(path), _LastCheck)) and kept.digest == digest:
        return kept.shortfalls
    shortfalls = []
    for result in grade_model_answers(folder, assignment, pool):
        if result.score >= result.test.points:
            continue
        sentence = _describe(assignment, result)
        if result.test.is_judged:
            raise UserError(f"{sentence} No mark of {assignment.name} was recorded.")
        shortfalls.append(Shortfall(result.notebook, result.test.grade_id, sentence))
    write_if_changed(path, encode(_LastCheck(digest, shortfalls)))
    return shortfalls


def _describe(assignment: Assignment, result: TestResult) -> str:
    return (
        f"In {assignment.name}/{result.notebook}.ipynb, the master's own answer earns "
        f"{result.score:g} of {result.test.points:g} points in the test {result.test.grade_id}"
        + (f": {result.cause}." if result.cause else ".")
    )


def grade_model_answers(
    folder: ClassFolder, assignment: Assignment, pool: Pool
) -> list[TestResult]:
    return _grade(folder, assignment, pool, solution_files(assignment.states))


def grade_blanks(folder: ClassFolder, assignment: Assignment, pool: Pool) -> list[TestResult]:
    files = {f"{each.name}.ipynb": to_bytes(each.released) for each in assignment.states}
    return _grade(folder, assignment, pool, files)


def _grade(
    folder: ClassFolder, assignment: Assignment, pool: Pool, notebooks: Files
) -> list[TestResult]:
    reader = FileReader([], folder.settings.submission_mb)
    reader.files.content = {PurePosixPath(name): content for name, content in notebooks.items()}
    hand_in = prepare(folder, assignment, "", reader)
    # Nothing else runs meanwhile, so where a process is cheap each worker takes some notebooks.
    jobs, count = list(hand_in.jobs.items()), pool.workers if pool.forks else 1
    shares = ((turn, dict(jobs[turn::count])) for turn in range(count))
    runs = {name: run for _turn, share in pool.run(shares) for name, run in share.items()}
    if failure := next(filter(None, (run.failure for run in runs.values())), ""):
        raise UserError(f"The masters of {assignment.name} could not be run: {failure}.")
    record = score_hand_in(assignment, hand_in, runs)
    return [
        TestResult(
            name,
            test,
            record.notebooks[name].exercises[test.grade_id].auto_score or 0,
            " ".join(cause.split()).rstrip("."),
            was_judged_wrong,
        )
        for name in sorted(runs)
        for test, cause, was_judged_wrong in _causes(hand_in, name, runs[name])
    ]


def _causes(hand_in: HandIn, notebook: str, run: NotebookRun) -> Iterator[tuple[Slot, str, bool]]:
    """Each test, with the first error since the test before it, or else with its own."""
    earlier = ""
    for index, entry in enumerate(hand_in.rebuilt[notebook].entries):
        cell = run.cells.get(index, CellRun())
        if entry.carries_labels and entry.slot.kind is SlotKind.TEST:
            yield entry.slot, earlier or _cause(cell), bool(cell.verdict and not earlier)
            earlier = ""
        elif cause := not earlier and _cause(cell):
            earlier = f"cell {entry.slot.grade_id or index + 1} stops with {cause}"


def _cause(run: CellRun) -> str:
    if (verdict := run.verdict) and run.error:
        if verdict.outcome is Outcome.NOT_ATTEMPTED:
            return "it does not set the name that the check asks for"
        found = verdict.message.replace(verdict.advice, "")
        named = f"(a student would get “{verdict.mistake_name}”)" if verdict.mistake_name else ""
        return " ".join([found, *verdict.detail, named])
    if run.problem and (run.was_stopped or run.problem in TIME_LIMITS):
        return f"the limit on {run.problem.name.lower().replace('_', ' ')}"
    errors = (each for each in run.outputs if each["output_type"] == "error")
    if run.cause or not (error := next(errors, None)):
        return run.cause
    line = "".join(f", at `{each.strip()}`" for each in error["traceback"][1:-1][-1:])
    return f"{error['evalue']}{line}"
