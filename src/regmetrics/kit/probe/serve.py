"""The part that runs among the student's objects: read a name, call it, record what happened."""

import builtins
import io
import logging
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout, suppress
from functools import partial
from numbers import Real
from types import EllipsisType, FunctionType
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.probe import code_shape, drawings, estimators, history, journal
from regmetrics.kit.probe.library_use import may_reach, names_in, noting_modules
from regmetrics.kit.probe.plain import decode, encode
from regmetrics.kit.probe.records import ERROR_TYPES, MAX_TEXT, ObjectKind, kind_of


def serve(namespace: dict[str, Any], request: dict[str, Any]) -> dict[str, Any]:
    name = request["name"]
    value = namespace.get(name)
    reply: dict[str, Any] = {"is_bound": name in namespace, "is_function": callable(value)}
    reply |= {"value": {"kind": "opaque"}, "calls": []}
    with silence(), suppress(Exception, SystemExit):
        reply["value"] = encode(value, request.get("most_cells"))
        if "drawings" in request:
            reply["drawings"] = drawings.describe(value)
        reply["is_estimator"] = bool(estimators.class_path(value))
        if stop := history.stop(namespace, name):
            reply["cell_error"] = _describe(stop.error)
            reply["is_stale"] = stop.before_setting and journal.is_kept()
        reply["left_over"] = history.left_over(namespace, name)
        if name in namespace and not callable(value):
            value = history.earlier_function(namespace, name)
            reply["was_overwritten"] = value is not None
        if callable(value) and "calls" in request:
            watch = request["watch"] if may_reach(request["watch"], value) else ""
            reply["calls"] = [
                _record(value, call, request["keywords"], watch) for call in request["calls"]
            ]
            reply["reads_notebook_data"] = _reads_notebook_data(value)
            if definition := next(history.definitions(namespace, name), None):
                reply["shape"] = code_shape.shape_of(definition)
        errors = [call["error"] and call["error"]["type"] for call in reply["calls"]]
        is_blank = namespace.get(name, ...) is ... or set(errors) == {"NotImplementedError"}
        if is_blank or reply["left_over"] == name:
            reply["similar_names"] = code_shape.similar_names(namespace, name)
    return reply


def serve_model(namespace: dict[str, Any], request: dict[str, Any]) -> dict[str, Any]:
    """Follow a judged test's path into a model, or describe it and have it predict some rows."""
    model, reply = namespace.get(request["name"]), dict[str, Any]()
    with silence(), suppress(Exception, SystemExit):
        if "path" in request:
            return _record(partial(estimators.follow, model, request["path"]), [], {}, "")
        split, rows = [namespace.get(name) for name in request["split"]], request["rows"]
        split[:2] = [estimators.narrowed(model, each, request["use"]) for each in split[:2]]
        reply = estimators.describe(model, None if rows else split)
        if (split or rows) and reply.get("is_fitted"):
            asked = decode(rows) if rows else split[1]
            predict = partial(estimators.predict, model, split[0] if split else asked, asked)
            reply["prediction"] = _record(predict, [], {}, "")
    return reply


class _Sink(io.TextIOBase):
    """Remembers that something was printed, and keeps none of it."""

    was_written = False

    def write(self, text: str) -> int:
        self.was_written = True
        return len(text)


@contextmanager
def silence() -> Iterator[None]:
    """Stock nbgrader gives 0 to a test cell that shows a warning, or anything on stderr."""
    log_level = logging.root.manager.disable
    logging.disable()
    sink: Any = _Sink()
    try:
        with redirect_stdout(sink), redirect_stderr(sink), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(log_level)


def _record(
    function: Callable[..., Any], encoded: list[Any], keywords: dict[str, Any], watch: str
) -> dict[str, Any]:
    arguments = [decode(argument) for argument in encoded]
    named = {key: decode(argument) for key, argument in keywords.items()}
    output: Any = _Sink()
    result, value, error, modules = None, None, None, set[str]()
    try:
        with redirect_stdout(output), noting_modules(modules) if watch else nullcontext():
            result = function(*arguments, **named)
        value = encode(result)
    except (Exception, SystemExit) as raised:
        error = _describe(raised)
    return {
        "value": value,
        "error": error,
        "printed": output.was_written,
        "changed_inputs": list(map(_contents, map(encode, arguments)))
        != list(map(_contents, encoded)),
        "used_library": any(f"{module}.".startswith(f"{watch}.") for module in modules),
        "kind": kind_of(result),
    }


def _contents(encoded: Any) -> Any:
    """Naming a Series or an index is not a change to its data."""
    return {**encoded, "name": None, "levels": None} if isinstance(encoded, dict) else encoded


def _reads_notebook_data(function: Any) -> bool:
    if not isinstance(function, FunctionType):
        return False
    data = pd.Series | pd.DataFrame | np.ndarray | list | Real | EllipsisType
    code, notebook = function.__code__, function.__globals__
    # An attribute can have such a name too, and telling which it is takes longer.
    names = {name for name in names_in(code) if isinstance(notebook.get(name), data)}
    return bool(names) and not names.isdisjoint(history.globals_read(code))


def _describe(error: BaseException | None) -> dict[str, str] | None:
    if error is None:
        return None
    kinds = (name for name in ERROR_TYPES if isinstance(error, getattr(builtins, name)))
    if isinstance(error, SyntaxError):
        text, line = error.msg, error.text
    else:
        text, line = _text_of(error), _own_line(error)
    return {
        "type": next(kinds, "Exception"),
        "text": f"{type(error).__name__}: {text}"[:MAX_TEXT],
        "line": (line or "").strip()[:MAX_TEXT],
        "name": str(error.name or "") if isinstance(error, NameError | AttributeError) else "",
        "owner": kind_of(error.obj) if isinstance(error, AttributeError) else ObjectKind.OTHER,
    }


def _text_of(error: BaseException) -> str:
    try:
        return str(error)
    except ValueError:  # Python refuses to write out an integer of thousands of digits.
        return ""


def _own_line(error: BaseException) -> str | None:
    """The innermost line of the traceback that the student wrote."""
    steps = traceback.walk_tb(error.__traceback__)
    own = [step for step in steps if step[0].f_globals.get("__name__") == "__main__"]
    return traceback.StackSummary.extract(iter(own[-1:]))[0].line if own else None
