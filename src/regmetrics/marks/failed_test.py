"""What a student is told of a failed test that has no verdict of the kit's."""

import ast
import builtins
from collections.abc import Iterator

from regmetrics.execution.jobs import CellRun
from regmetrics.execution.problems import TIME_LIMITS
from regmetrics.kit import cell_code
from regmetrics.kit.language import _
from regmetrics.marks.results import Diagnosis


def explain_failure(run: CellRun, test: str, students_lines: set[str]) -> Diagnosis:
    """A hidden test's error could quote it, so only the master's and the student's words are kept.

    What a visible test said is in `run.shown`, and goes with the student's work.
    """
    if any(output["output_type"] == "error" for output in run.shown):
        return Diagnosis(_why(run))
    errors = [output for output in run.outputs if output["output_type"] == "error"]
    # The student's process reports the line, and could report an input in its place.
    lines = [line for error in errors for line in error["traceback"][1:-1]]
    text = errors[0]["evalue"] if errors else run.cause
    said = [_with_gaps(parts) for parts in _messages(test) if all(each in text for each in parts)]
    return Diagnosis(
        _why(run),
        own_line=next((line for line in lines if line in students_lines), ""),
        hidden_message=max(said, key=len, default=""),
    )


def _why(run: CellRun) -> str:
    if run.error == "NotRun":
        return _("The grader could not run this test.")
    if run.share:
        return _("Your answer passed only a part of this test.")
    if run.problem in TIME_LIMITS:
        return _("Your code ran for too long and was stopped. Look for a loop that never ends.")
    if run.was_stopped:
        return _("Your code used too much memory or disk, or made Python crash.")
    # Code can name a class of its own after the input that it was given.
    if run.error == "AssertionError" or not hasattr(builtins, run.error):
        return _("Your answer did not pass this test.")
    return _("The test stopped with the error `{error}`.").format(error=run.error)


def _messages(test: str) -> Iterator[list[str]]:
    """Each message that the test can fail with, in pieces: "" stands for a value put into it."""
    for node in ast.walk(cell_code.parse(test) or ast.Pass()):
        match node:
            case (
                ast.Assert(msg=message)
                | ast.Raise(exc=ast.Call(args=[message]))
                | ast.keyword(arg="msg" | "err_msg", value=message)
            ):
                parts = message.values if isinstance(message, ast.JoinedStr) else [message]
                yield [str(each.value) if isinstance(each, ast.Constant) else "" for each in parts]


def _with_gaps(parts: list[str]) -> str:
    return "".join(part or "…" for part in parts) if any(parts) else ""
