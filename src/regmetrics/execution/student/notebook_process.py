"""The student's process: it runs cells and answers the kit's requests, one line of JSON each."""

import builtins
import json
import os
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from regmetrics import kit
from regmetrics.execution.alarm import Alarm, TimeLimit
from regmetrics.execution.jobs import JobLimits
from regmetrics.execution.problems import Problem
from regmetrics.execution.scratch_files import WORKING_FOLDER
from regmetrics.execution.student.shell import Recorder, Shell, Stream, describe_error
from regmetrics.kit import subject, workspace

Message = dict[str, Any]

_MOST_ERRORS = 10
_REHEARSAL = """
import pandas, sklearn.metrics
table = pandas.DataFrame({"a": [1, 2], "b": [1.5, 2.5]})
sklearn.metrics.mean_absolute_error(table["a"], table["b"])
(table["a"] - table["b"]).abs().mean()
table[table["a"].between(1, 2)].groupby("a").mean().describe()
"""


class NotebookProcess:
    def __init__(self) -> None:
        with tempfile.TemporaryDirectory() as profile:
            self._shell = Shell.start(profile)
        self._alarm = Alarm(self._shell.student_files)
        self._pristine_hooks = list(self._shell.input_transformers_post)
        # The worker gives the verdicts; a check that raised here would cut a merged cell short.
        for name in ("check", "hint", "progress", "task"):
            setattr(kit, name, _do_nothing)
        self._subject: Path | None = None

    def use_subject(self, folder: Path | None) -> None:
        """Load what the subject gives to notebooks. Its checks stay out of this process."""
        if folder == self._subject:
            return
        self._subject = folder
        subject.use(*filter(None, [folder]))
        # A fault in the teacher's code is named by the tests, which meet it too.
        with suppress(Exception):
            getattr(subject.module("given"), "warm_up", _do_nothing)()

    def rehearse(self) -> None:
        """Pay once, before forking, for what libraries set up on first use."""
        self._shell.run_cell(_REHEARSAL, store_history=True)
        self._shell.reset()

    def serve(self, channel: socket.socket, scratch: Path, limits: JobLimits) -> None:
        self._move_into(scratch)
        pid = os.getpid()
        channel.sendall(b"{}\n")
        for line in channel.makefile("rb"):
            reply = self._handle(json.loads(line), limits)
            if os.getpid() != pid:
                return
            channel.sendall(json.dumps(reply).encode() + b"\n")

    def _move_into(self, scratch: Path) -> None:
        os.chdir(scratch / WORKING_FOLDER)
        self._first_files = _files_here()
        sys.path.insert(0, "")
        sys.dont_write_bytecode = True
        for name in ("HOME", "TMPDIR", "XDG_CACHE_HOME", "MPLCONFIGDIR"):
            os.environ[name] = str(scratch)
        tempfile.tempdir = str(scratch)
        builtins.input = self._no_input
        sys.stdout, sys.stderr = Stream(self._shell, "stdout"), Stream(self._shell, "stderr")

    def _handle(self, request: Message, limits: JobLimits) -> Message:
        recorder = self._shell.recorder = Recorder(limits.output_kb * 1024)
        try:
            with self._alarm.after(limits.cell_seconds):
                if "ask" in request:
                    return {"answer": workspace.answer(self._shell.user_ns, request["ask"])}
                if "clear" in request:
                    return {"is_clear": self._clear()}
                error = self._run(**request)
        except BaseException as escaped:
            error = escaped
        errors = recorder.skipped + ([] if error is None else [error])
        files = self._shell.student_files
        recorder.outputs += [describe_error(each, files) for each in errors[:_MOST_ERRORS]]
        is_late = any(isinstance(each, TimeLimit) for each in errors)
        problem = Problem.TIME if is_late else recorder.problem
        name = problem and problem.name
        return {"outputs": recorder.outputs, "problem": name, "was_cut": recorder.was_cut}

    def _run(
        self, source: str, is_test: bool, is_students: bool, is_lenient: bool
    ) -> BaseException | None:
        shell = self._shell
        shell.is_testing = is_test
        shell.leniency.is_on, shell.leniency.is_total = is_students, is_lenient
        if not is_students:
            shell.ast_transformers = []
            shell.input_transformers_post = list(self._pristine_hooks)
        result = shell.run_cell(source, store_history=True)
        return result.error_before_exec or result.error_in_exec

    def _clear(self) -> bool:
        """Make ready for the next notebook. False if the last one may have changed more."""
        # IPython takes a cell such as `cd /tmp` for a magic, though it reads as Python.
        if any("get_ipython" in cell for cell in self._shell.user_ns["_ih"]):
            return False
        if _files_here() != self._first_files:
            return False
        self._shell.forget_notebook()
        self._alarm = Alarm(self._shell.student_files)
        # A notebook can change a table that the subject hands out without copying it.
        subject.forget()
        kit.use_language("en")
        return True

    def _no_input(self, _prompt: object = "") -> str:
        self._shell.recorder.problem = Problem.INPUT
        raise EOFError("nobody types while a notebook is graded")


def _files_here() -> dict[Path, int]:
    return {path: path.lstat().st_mtime_ns for path in Path().rglob("*")}


def _do_nothing(*_arguments: Any, **_options: Any) -> None:
    pass
