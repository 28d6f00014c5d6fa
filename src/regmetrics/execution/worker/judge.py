"""Running a `judged` test cell outside the student's process, on stand-ins for their names."""

import ast
import builtins
import io
import sys
import traceback
import warnings
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import lru_cache, partial
from types import CodeType
from typing import Any

from IPython.core.displayhook import DisplayHook

from regmetrics.errors import UserError
from regmetrics.execution.alarm import TimeLimit, wall_limit
from regmetrics.execution.jobs import CellRun, Job, JobStep, MachineDoubt, Output, Role
from regmetrics.execution.problems import Problem
from regmetrics.execution.worker.supervisor import Stopped, Supervisor
from regmetrics.kit import cell_code, hidden_tests, subject, workspace
from regmetrics.kit.exercises import UnknownExercise
from regmetrics.kit.part_marks import held
from regmetrics.kit.verdict import Failed
from regmetrics.safe_html import error_output, printable

_LONGEST_NAME = 200
_TEST_FILE = "<test>"


class _HiddenPart(BaseException):
    """A test has come to its hidden inputs, in a run that must not see them."""


class _Complaints(io.StringIO):
    """What the test itself prints on stderr, which to nbgrader fails it. A library's is dropped."""

    def write(self, text: str) -> int:
        is_the_tests = sys._getframe(1).f_code.co_filename == _TEST_FILE
        return super().write(text) if is_the_tests else len(text)


class _Namespace(dict[str, Any]):
    """A name comes from the master's own cells if they bind it, else from the student."""

    def __init__(self, given: list[str]) -> None:
        super().__init__(__name__="__main__")
        self._given = given

    def __missing__(self, name: str) -> Any:
        if name.startswith("__") and name.endswith("__"):
            # Python itself looks such names up, as an import does with `__lazy_modules__`.
            raise KeyError(name)
        binding = [source for source in self._given if name in cell_code.bound_names(source)]
        for source in binding:
            self._given.remove(source)
            exec(_compiled(source), self)
        if name in self:
            return self[name]
        if hasattr(builtins, name):
            raise KeyError(name)
        return workspace.stand_in(name)


class Judge:
    def __init__(self, job: Job, supervisor: Supervisor, stops_at_hidden: bool = False) -> None:
        self._supervisor = supervisor
        self._seconds = job.limits.notebook_seconds
        self._given = [step.source for step in job.steps if step.role is Role.GIVEN]
        self._namespace = _Namespace(list(self._given))
        self._stops_at_hidden = stops_at_hidden
        # The functions that each test gave hidden inputs to, and the tests that ended on those.
        self.given_hidden: dict[int, set[str]] = {}
        self.ended_hidden: set[int] = set()

    def forget(self) -> None:
        """Drop what was worked out from the student's earlier values."""
        self._namespace = _Namespace(list(self._given))

    def run(self, step: JobStep) -> CellRun:
        """The test earns marks only if it runs to its end. Its outputs say how many."""
        self._supervisor.last_problem = None
        hidden_tests.passed.clear()
        with held.holding() as partly_right:
            cell = self._run(step)
        has_complained = any(output["output_type"] == "stream" for output in cell.outputs)
        if partly_right and not (cell.error or has_complained):
            verdict = held.lowest(partly_right)
            cell = CellRun(error="Failed", verdict=verdict, share=verdict.share)
            # It may be the check's verdict, which quotes values, though a hidden part came after.
            if verdict.measured is None:
                self.ended_hidden.discard(step.index)
        if cell.error:
            cell.problem = cell.problem or self._supervisor.last_problem
        elif hidden_tests.passed:
            cell.verdict = hidden_tests.passed.pop()
        return cell

    def _run(self, step: JobStep) -> CellRun:
        complaints, result = _Complaints(), None
        try:
            with (
                workspace.redirect(partial(self._ask, step)),
                warnings.catch_warnings(action="ignore"),
                redirect_stdout(io.StringIO()),
                redirect_stderr(complaints),
                wall_limit(self._seconds),
            ):
                statements, last_expression = _compiled_test(step.source)
                exec(statements, self._namespace)
                result = eval(last_expression, self._namespace)
        except _HiddenPart:
            pass
        except Failed as failure:
            return CellRun(error="Failed", verdict=failure.verdict)
        except Stopped as stop:
            return CellRun(error="Stopped", problem=stop.problem)
        except TimeLimit:
            self._supervisor.doubts.add(MachineDoubt.STALLED)
            self._supervisor.close()
            return CellRun(error="Stopped", problem=Problem.NOTEBOOK_TIME)
        except Exception as error:
            if fault := str(error) if isinstance(error, UnknownExercise) else subject.fault(error):
                raise UserError(f"The checks cannot be used: {fault.rstrip('.')}.") from None
            return _failure(step, error)
        return CellRun(_outputs(complaints.getvalue(), result))

    def _ask(self, test: JobStep, request: dict[str, Any]) -> dict[str, Any]:
        self.ended_hidden.discard(test.index)
        if workspace.holds_hidden_inputs(request):
            # The inputs of a test that students got whole are no secret.
            if self._stops_at_hidden and test.released is not None:
                raise _HiddenPart
            self.given_hidden.setdefault(test.index, set()).add(request["name"])
            self.ended_hidden.add(test.index)
        return self._supervisor.ask(request)

    def typed_name(self) -> str:
        try:
            with workspace.redirect(self._supervisor.ask):
                name = workspace.stand_in(cell_code.NAME_VARIABLE)
        except (Exception, Stopped):
            return ""
        return printable(name[:_LONGEST_NAME]) if isinstance(name, str) else ""


def _failure(test: JobStep, error: Exception) -> CellRun:
    name, lines = type(error).__name__, test.source.split("\n")
    calls = traceback.walk_tb(error.__traceback__)
    numbers = [number for frame, number in calls if frame.f_code.co_filename == _TEST_FILE]
    failed = [lines[number - 1].strip() for number in numbers[:1]]
    cause = printable(f"{name}: {error}")
    return CellRun(error=name, cause=cause, shown=[error_output(name, cause, failed)])


@lru_cache(maxsize=256)
def _compiled(source: str) -> CodeType:
    return compile(cell_code.parse(source) or source, "<given>", "exec")


@lru_cache(maxsize=256)
def _compiled_test(source: str) -> tuple[CodeType, CodeType]:
    """Its statements, and the expression whose value a notebook would show as its result."""
    body = (cell_code.parse(source) or ast.parse(source)).body
    result = ast.parse("None", mode="eval")
    is_quiet = ";" in source and DisplayHook.semicolon_at_end_of_expression(source)
    if body and isinstance(last := body[-1], ast.Expr) and not is_quiet:
        body, result = body[:-1], ast.Expression(last.value)
    return compile(ast.Module(body, []), _TEST_FILE, "exec"), compile(result, _TEST_FILE, "eval")


def _outputs(complaints: str, result: Any) -> list[Output]:
    """The outputs by which nbgrader scores a cell."""
    outputs: list[Output] = []
    if complaints:
        outputs.append({"output_type": "stream", "name": "stderr", "text": complaints})
    # nbgrader takes a result for a score if its text reads as a number.
    with suppress(ValueError):
        score = float(repr(result))
        outputs.append({"output_type": "execute_result", "data": {"text/plain": repr(score)}})
    return outputs
