"""Verdicts for an answer that is not there, or whose cell stopped with an error."""

import re
from dataclasses import replace

from regmetrics.kit import subject, workspace
from regmetrics.kit.diagnosis.evidence import Cause
from regmetrics.kit.diagnosis.python_errors import cause_of
from regmetrics.kit.language import _
from regmetrics.kit.probe.records import CodeShape, Lookup
from regmetrics.kit.verdict import Failed, Outcome, Verdict


def read_answer(name: str) -> Lookup:
    """What the name holds. Raises Failed if it holds no answer that will count."""
    found = workspace.read(name)
    if verdict := missing(name, found):
        raise Failed(verdict)
    return found


def missing(name: str, found: Lookup) -> Verdict | None:
    """Why there is no answer that will count, if there is none."""
    errors = {call.error and call.error.type for call in found.calls}
    if errors == {"NotImplementedError"}:
        return stopped_cell(name, found) or _still_raises(name, found)
    if found.is_blank and not found.calls:
        return stopped_cell(name, found) or _misnamed(name, found) or _blank(name, found)
    # Right or wrong, a value from before its cell failed is gone when the notebook is marked.
    earlier = _(
        "`{name}` still holds an earlier answer, which will not count: the cell that sets it "
        "stopped with an error."
    )
    if found.is_stale:
        return stopped_cell(name, found, earlier)
    return _left_over(name, found) if found.left_over.isidentifier() else None


def stopped_cell(name: str, found: Lookup, what_happened: str = "") -> Verdict | None:
    """What the error in the answer's cell shows, if it had one."""
    error = found.cell_error
    if error is None or (error.type == "NotImplementedError" and not what_happened):
        return None
    what_happened = what_happened or _("The cell that sets `{name}` stopped with an error.")
    cause = cause_of(error, None if error.is_unreadable else workspace.trace(name).failure)
    return replace(cause.verdict(name, what_happened.format(name=name)), detail=error.quote)


def unfinished(name: str, found: Lookup) -> Verdict | None:
    """Why an answer is wrong, when a line that would have changed it did not run."""
    error, changes_it = found.cell_error, rf"{re.escape(name)}\s*(\+?=|\.append)"
    if error and (error.is_unreadable or re.match(changes_it, error.line)):
        return stopped_cell(name, found)
    return None


def _blank(name: str, found: Lookup) -> Verdict:
    if found.is_bound:
        message = _("Write your answer in `{name}` and run its cell with Shift+Enter.")
    else:
        message = _(
            "Run the cells from the top with Shift+Enter: `{name}` does not exist yet. If you "
            "have run them, your answer is not kept under that exact name. Showing a result does "
            "not keep it: write `{name} =` before it, or `def {name}` for a function."
        )
    return Verdict(Outcome.NOT_ATTEMPTED, message.format(name=name))


def _left_over(name: str, found: Lookup) -> Verdict:
    if found.left_over != name:
        return Cause("any.left-over/needed", fields={"other": found.left_over}).verdict(name)
    other = _meant_as_the_answer(found)
    after = _("Is `{other}` meant to be `{name}`?").format(other=other, name=name) if other else ""
    return Cause("any.left-over", after=after).verdict(name)


def _still_raises(name: str, found: Lookup) -> Verdict:
    if CodeShape.CODE_AFTER_RAISE in found.shape:
        return Cause("any.code-after-raise").verdict(name)
    if CodeShape.CODE_BEFORE_RAISE in found.shape:
        return Cause("any.code-before-raise").verdict(name)
    if misnamed := _misnamed(name, found):
        return misnamed
    if found.was_overwritten:
        return Cause("any.not-a-function").verdict(name)
    message = _(
        "Replace the line `raise NotImplementedError()` in `{name}` with your code, and "
        "run its cell with Shift+Enter."
    )
    return Verdict(Outcome.NOT_ATTEMPTED, message.format(name=name))


def _misnamed(name: str, found: Lookup) -> Verdict | None:
    other = _meant_as_the_answer(found)
    return Cause("any.misnamed", fields={"other": other}).verdict(name) if other else None


def _meant_as_the_answer(found: Lookup) -> str:
    """A name like the answer's that no exercise asks for, if the notebook has one."""
    others = [other for other in found.similar_names if other.isidentifier()]
    for exercise in subject.declared("EXERCISES") if others else ():
        asked = [getattr(exercise, field, "") for field in ("id", "name", "mine")]
        asked += [ask.name for ask in getattr(exercise, "asks", ())]
        asked += getattr(exercise, "names", ())
        others = [other for other in others if other not in asked]
    return others[0] if others else ""
