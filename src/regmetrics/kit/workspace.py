"""The one door to the student's objects.

A check never holds them. It sends a request and gets plain data back, from this notebook or,
under the grader, from another process. Replies from there are untrusted.
"""

import _thread
import builtins
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from regmetrics.kit.language import _
from regmetrics.kit.probe import journal, remote_estimator, serve
from regmetrics.kit.probe.drawings import Drawing
from regmetrics.kit.probe.estimators import ModelRecord
from regmetrics.kit.probe.plain import Opaque, encode
from regmetrics.kit.probe.records import CallRecord, Lookup, parse, parse_lookup
from regmetrics.kit.verdict import Failed, Outcome, Verdict

# An exam's handout has no tracing, so it is imported when a trace is asked for.
if TYPE_CHECKING:
    from regmetrics.kit.tracing.trace import Trace

Message = dict[str, Any]

PATIENCE_SECONDS = 10

_redirections: list[Callable[[Message], Message]] = []
_is_tracing = True
_is_hidden = False


class Lost(BaseException):
    """The student's process passed a limit or died before it answered."""


def answer(namespace: dict[str, Any], request: Message) -> Message:
    """Serve one request from the student's namespace. Request and reply are JSON-safe."""
    if "split" in request or "path" in request:
        return serve.serve_model(namespace, request)
    if "trace" not in request:
        return serve.serve(namespace, request)
    from regmetrics.kit.tracing import recording

    with serve.silence():
        return recording.trace(namespace, request["name"], request["trace"])


@contextmanager
def redirect(ask: Callable[[Message], Message]) -> Iterator[None]:
    """Send every request to `ask` in place of this notebook."""
    _redirections.append(ask)
    try:
        yield
    finally:
        _redirections.pop()


@contextmanager
def untraced() -> Iterator[None]:
    """Ask for no traces, where only the mark is wanted."""
    global _is_tracing
    before, _is_tracing = _is_tracing, False
    try:
        yield
    finally:
        _is_tracing = before


@contextmanager
def hidden_inputs() -> Iterator[None]:
    """Mark the requests whose inputs no student may see. Nothing in their replies may be shown."""
    global _is_hidden
    before, _is_hidden = _is_hidden, True
    try:
        yield
    finally:
        _is_hidden = before


def holds_hidden_inputs(request: Message) -> bool:
    """Whether the request that is being sent gives the student's code what a hidden test has."""
    return _is_hidden and any(map(request.get, ("calls", "trace", "rows", "path")))


def read(name: str, most_cells: int | None = None) -> Lookup:
    """What the student's name holds. A table of more than `most_cells` is not sent."""
    limit = {"most_cells": most_cells} if most_cells else {}
    return parse_lookup(_ask({"name": name, **limit}), 0)


def read_drawings(name: str) -> tuple[Lookup, tuple[Drawing, ...]]:
    """What the student's name holds, and what the plots that it leads to draw."""
    reply = _ask({"name": name, "drawings": True, "most_cells": 1})
    with suppress(LookupError, TypeError, ValueError):
        return parse_lookup(reply, 0), parse(tuple[Drawing, ...], reply["drawings"])
    return parse_lookup(reply, 0), ()


def call(
    name: str, inputs: list[list[Any]], keywords: dict[str, Any] | None = None, watch: str = ""
) -> Lookup:
    """Call the student's function once for each list of encoded arguments, on fresh copies.

    Each call notes whether it ran code of the module `watch`.
    """
    request = {"name": name, "calls": inputs, "keywords": keywords or {}, "watch": watch}
    return parse_lookup(_ask(request), len(inputs))


def trace(name: str, inputs: list[list[Any]] | None = None) -> "Trace":
    """What each expression gives in a function on these inputs, or else in the name's cell.

    It serves only to explain an answer already found wrong, so a failure is an empty trace.
    """
    from regmetrics.kit.tracing.trace import Trace, parse_trace

    if _is_tracing:
        with suppress(Lost):
            return parse_trace(_ask({"name": name, "trace": inputs}), len(inputs or [[]]))
    return Trace()


def examine(
    name: str, split: Sequence[str], rows: Any = None, features: Sequence[str] = ()
) -> ModelRecord:
    """The student's model, with its predictions for these rows, or else for the test rows."""
    reply = _ask({"name": name, "split": list(split), "rows": encode(rows), "use": list(features)})
    with suppress(LookupError, TypeError, ValueError):
        model: ModelRecord = parse(ModelRecord, reply)
        return model
    return ModelRecord()


def stand_in(name: str) -> Any:
    """The student's value as plain data, or an object that forwards to their function or model."""
    found = read(name)
    if not found.is_bound:
        raise NameError(f"name {name!r} is not defined", name=name)
    if found.is_estimator:
        return remote_estimator.reached(partial(_reach, name), [])
    if not (found.is_function or found.was_overwritten):
        return found.value

    def forward(*arguments: Any, **keywords: Any) -> Any:
        named = {key: encode(value) for key, value in keywords.items()}
        with hidden_inputs():
            calls = call(name, [list(map(encode, arguments))], named).calls
        return _result(calls[0]) if calls else Opaque()

    return forward


def _reach(name: str, path: list[Any]) -> Any:
    with hidden_inputs():
        reply = _ask({"name": name, "path": path})
    return _result(parse(CallRecord, reply))


def _result(record: CallRecord) -> Any:
    if record.error is None:
        return record.value
    # The type is one of a fixed list, and the student's text stays behind.
    raise getattr(builtins, record.error.type)


def _ask(request: Message) -> Message:
    if _redirections:
        return _redirections[-1](request)
    # IPython makes the notebook's namespace the module __main__.
    with _patience() if journal.is_kept() else nullcontext():
        return answer(vars(sys.modules["__main__"]), request)


@contextmanager
def _patience() -> Iterator[None]:
    """Press Stop for a student whose function never ends. The grader has a limit of its own."""
    timer = threading.Timer(PATIENCE_SECONDS, _thread.interrupt_main)
    deadline = time.monotonic() + PATIENCE_SECONDS
    if threading.current_thread() is threading.main_thread():
        timer.start()
    try:
        yield
    except KeyboardInterrupt:
        # Clocks differ by a tick.
        if time.monotonic() < deadline - 0.1:
            raise
        message = _("Your code ran for too long and was stopped. Look for a loop that never ends.")
        raise Failed(Verdict(Outcome.NOT_YET, message)) from None
    finally:
        timer.cancel()
