"""An IPython shell with no kernel: magics, display and inline plots work, and outputs are kept."""

import ast
import base64
import io
import linecache
import re
import subprocess
import sys
import traceback
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import needs_local_scope, no_var_expand
from IPython.utils.text import SList
from matplotlib_inline.backend_inline import flush_figures
from traitlets.config import Config

from regmetrics.execution.jobs import Output
from regmetrics.execution.problems import Problem
from regmetrics.execution.student.leniency import Leniency
from regmetrics.safe_html import error_output

_INSTALL = re.compile(r"\b(pip[\d.]*|conda|mamba|micromamba|uv|apt|apt-get)\b.*\b(un)?install\b")
_TIMEIT_OPTIONS = re.compile(r"(?:\s*-(?:[nrp] *\d+|[qtc])\b)*")
_KEPT_FORMATS = ["text/plain", "text/html", "image/png", "image/jpeg"]
_LONGEST_ERROR = 2000


class Recorder:
    """The outputs of one cell, up to a size."""

    def __init__(self, room: int = 0) -> None:
        self.outputs: list[Output] = []
        self.skipped: list[BaseException] = []
        self.problem: Problem | None = None
        self.was_cut = False
        self._room = room

    def write(self, stream: str, text: str) -> None:
        kept = text[: self._room]
        self._take(len(text))
        if not kept:
            return
        if self.outputs and self.outputs[-1].get("name") == stream:
            self.outputs[-1]["text"].append(kept)
        else:
            self.outputs.append({"output_type": "stream", "name": stream, "text": [kept]})

    def show(self, output_type: str, data: dict[str, Any]) -> None:
        data = {kind: _as_text(data[kind]) for kind in _KEPT_FORMATS if kind in data}
        if not self._take(sum(map(len, data.values())) + 100):
            if output_type != "execute_result":
                return
            # A test's result may be its partial credit.
            data = {"text/plain": data.get("text/plain", "")[:100]}
        self.outputs.append({"output_type": output_type, "data": data})

    def _take(self, size: int) -> bool:
        fits = size <= self._room
        self._room = max(0, self._room - size)
        self.was_cut |= not fits
        return fits


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "Shell", name: str) -> None:
        self._shell, self._name = shell, name

    def write(self, text: str) -> int:
        # To nbgrader anything on stderr fails a test, so only the test's own words go there.
        is_the_tests = self._name == "stderr" and self._shell.is_test_speaking()
        self._shell.recorder.write("stderr" if is_the_tests else "stdout", text)
        return len(text)

    def close(self) -> None:
        pass


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_args: Any, **_options: Any) -> None:
        Shell.instance().recorder.show("display_data", data)


class _ResultHook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        Shell.instance().recorder.show("execute_result", format_dict)


class Shell(InteractiveShell):
    recorder = Recorder()
    student_files: set[str]
    leniency: Leniency
    is_testing = False

    @classmethod
    def start(cls, ipython_dir: str) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(
            config=config,
            ipython_dir=ipython_dir,
            displayhook_class=_ResultHook,
            display_pub_class=_Publisher,
        )
        shell.student_files, shell.leniency = set(), Leniency()
        assert shell.display_formatter
        shell.display_formatter.active_types = _KEPT_FORMATS
        shell.enable_matplotlib("inline")
        # Without this, pyplot draws each figure once more, for a window that does not exist.
        shell.events.callbacks["post_execute"] = [flush_figures]
        for magic in ("pip", "conda", "mamba", "micromamba", "uv"):
            shell.register_magic_function(shell._skip_installing, magic_name=magic)
        timeit = shell.find_line_magic("timeit")
        shell.register_magic_function(shell._once(timeit), "line_cell", "timeit")
        return shell

    def forget_notebook(self) -> None:
        self.reset()
        self.student_files.clear()
        self.leniency = Leniency()
        vars(sys).pop("last_value", None)

    def transform_ast(self, node: ast.Module) -> ast.Module:
        return self.leniency.prepare(super().transform_ast(node))

    async def run_ast_nodes(self, nodelist: Any, cell_name: str, *args: Any, **options: Any) -> Any:
        if self.leniency.is_on:
            self.student_files.add(cell_name)
        return await super().run_ast_nodes(nodelist, cell_name, *args, **options)

    async def run_code(self, code_obj: Any, result: Any = None, **options: Any) -> bool:
        """IPython runs a cell one statement at a time, and stops when this is true."""
        has_failed = await super().run_code(code_obj, result, **options)
        if has_failed and result and self.leniency.goes_on_after(result.error_in_exec):
            self.recorder.skipped.append(result.error_in_exec)
            result.error_in_exec = None
            return False
        return bool(has_failed)

    def is_test_speaking(self) -> bool:
        if not self.is_testing:
            return False
        frames = (frame for frame, _line in traceback.walk_stack(sys._getframe()))
        return not any(
            frame.f_code.co_filename in self.student_files
            or frame.f_globals.get("__name__") in ("warnings", "_py_warnings")
            for frame in frames
        )

    def system(self, command: str) -> None:
        lines = self.getoutput(command, depth=1)
        self.recorder.write("stdout", "".join(f"{line}\n" for line in lines))

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        if _INSTALL.search(cmd):
            self._skip_installing(cmd)
            return SList()
        # IPython's own way needs a terminal, which a confined process cannot open.
        command = self.var_expand(cmd, depth=depth + 1)
        self.user_ns["_exit_code"], text = subprocess.getstatusoutput(command, errors="replace")
        return SList(text.splitlines()) if split else text

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")

    def ask_exit(self) -> None:
        pass

    def showtraceback(self, *_args: Any, **_options: Any) -> None:
        """IPython's tracebacks are slow and quote the tests; `describe_error` takes their place."""
        # The kit looks here to explain an answer that raised.
        sys.last_value = sys.exception()

    showsyntaxerror = showindentationerror = show_usage_error = showtraceback

    def _format_exception_for_storage(self, *_args: Any, **_options: Any) -> dict[str, Any]:
        """IPython 9 also makes a traceback for its history: a tenth of a second, for nobody."""
        return {}

    def _once(self, timeit: Any) -> Any:
        """%timeit repeats its code for seconds. Where nothing reads the timing, once is enough."""

        @no_var_expand
        @needs_local_scope
        def magic(line: str = "", cell: str | None = None, local_ns: Any = None) -> Any:
            code = _TIMEIT_OPTIONS.sub("", line, count=1).lstrip()
            is_only_shown = self.leniency.is_on and not code.startswith("-")
            return timeit(f"-n1 -r1 {code}" if is_only_shown else line, cell, local_ns)

        return magic

    def _skip_installing(self, _line: str) -> None:
        self.recorder.problem = Problem.INSTALL


def describe_error(error: BaseException, student_files: set[str]) -> Output:
    """With the cell's line that failed, and the last of the student's own that it led to."""
    message = traceback.format_exception_only(error)[-1].strip()[:_LONGEST_ERROR]
    calls = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    top = [call for call in calls if call[0].co_name == "<module>"][:1]
    own = [call for call in calls if call[0].co_filename in student_files and call not in top]
    lines = [linecache.getline(code.co_filename, line or 0) for code, line in top + own[-1:]]
    if isinstance(error, SyntaxError) and not lines:
        lines = [error.text or ""]
    lines = [line.strip()[:_LONGEST_ERROR] for line in lines]
    return error_output(type(error).__name__, message, lines)


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
