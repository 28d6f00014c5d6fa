"""Answering a request for a trace: the values that the student's own expressions give.

The request holds a name and, for a function, inputs. What the values should be is never sent.
"""

import ast
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from regmetrics.kit import cell_code
from regmetrics.kit.probe import history, journal
from regmetrics.kit.probe.plain import decode, encode
from regmetrics.kit.probe.records import ObjectKind, kind_of
from regmetrics.kit.tracing import rereadings
from regmetrics.kit.tracing.allowlist import Refused
from regmetrics.kit.tracing.budget import Exhausted
from regmetrics.kit.tracing.replay import OwnFunction, Replay, Scope
from regmetrics.kit.tracing.trace import MOST_EXPRESSIONS

_LONGEST_CELL = 20_000


def trace(namespace: dict[str, Any], name: str, calls: list[list[Any]] | None) -> dict[str, Any]:
    """The trace of a function on these inputs or, without any, of the cell that sets the name."""
    with suppress(Exception, Refused, Exhausted), np.errstate(all="ignore"):
        return _of_function(namespace, name, calls) if calls else _of_cell(namespace, name)
    return {}


def _of_function(namespace: dict[str, Any], name: str, calls: list[list[Any]]) -> dict[str, Any]:
    replay, results = Replay(namespace), []
    stopped: dict[str, Any] = {}
    for arguments in calls:
        replay.start()
        function = _function(replay, namespace, name)
        try:
            results.append(function(*map(decode, arguments)))
        except ValueError:
            # As from the root of a negative number. The steps before it are still worth seeing.
            stopped = stopped or _stopped(replay)
            replay.result.sources |= replay.failure.observation.sources if replay.failure else set()
            results.append(np.nan)
        except Exception:
            return _stopped(replay)
    caught = {"failure": replay.caught.as_data() | {"doing": "Caught"}} if replay.caught else {}
    report = _report(replay, results) | caught | stopped
    # A wrong number is traced to its step, but a result that is still a column cannot be.
    if kind_of(results[0]) not in (ObjectKind.SERIES, ObjectKind.ARRAY):
        return report

    def result_of(scope: Scope) -> Any:
        return scope.values[name](*map(decode, calls[0]))

    return report | _reread(namespace, ast.unparse(function.definition), result_of)


def _function(replay: Replay, namespace: dict[str, Any], name: str) -> OwnFunction:
    if callable(namespace.get(name)):
        return replay.own(namespace[name])
    # The name now holds a result, so the function is taken from the cell that defined it.
    definition = next(history.definitions(namespace, name))
    text = ast.unparse(getattr(definition, "value", definition))
    node = ast.parse(text).body[0]
    return OwnFunction(replay, getattr(node, "value", node), Scope(text))  # type: ignore[arg-type]


def _of_cell(namespace: dict[str, Any], name: str) -> dict[str, Any]:
    text = next(run.source for run in journal.runs(namespace) if cell_code.sets(run.source, name))
    if len(text) > _LONGEST_CELL:
        return {}
    replay = Replay(namespace)
    scope = _through_cell(replay, text)
    failure = _stopped(replay)
    if name not in scope.values:
        return failure
    replay.result.sources = scope.origins[name]
    reread = _reread(namespace, text, lambda scope: scope.values[name])
    return _report(replay, [scope.values[name]]) | failure | reread


def _reread(
    namespace: dict[str, Any], text: str, result_of: Callable[[Scope], Any]
) -> dict[str, Any]:
    results = []
    # A sum of hundreds of terms is too deep to rewrite.
    with suppress(RecursionError):
        for rereading, rewritten in rereadings.of(text):
            with suppress(Exception, Refused, Exhausted):
                scope = _through_cell(Replay(namespace), rewritten)
                results.append([rereading, encode(result_of(scope))])
    return {"rereadings": results}


def _through_cell(replay: Replay, text: str) -> Scope:
    """Replay a cell as far as it goes. What is refused keeps the value that the notebook has."""
    scope, tree = replay.start(text), cell_code.parse(text)
    with suppress(Exception):
        for statement in tree.body if tree else ():
            replay.failure = None
            with suppress(Refused):
                replay.run([statement], scope)
        replay.failure = None
    return scope


def _stopped(replay: Replay) -> dict[str, Any]:
    return {"failure": replay.failure.as_data()} if replay.failure else {}


def _report(replay: Replay, results: list[Any]) -> dict[str, Any]:
    if len(replay.observations) >= MOST_EXPRESSIONS:
        return {}
    for run, result in enumerate(results):
        replay.result.note(run, result)
    observations = [*replay.observations, replay.result]
    places = {observation: place for place, observation in enumerate(observations)}
    return {
        "expressions": [observation.as_data(len(results), places) for observation in observations]
    }
