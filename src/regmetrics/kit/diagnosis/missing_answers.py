"""Verdicts for code that stopped with an error, and for answers that are not there."""

import re

from regmetrics.kit import subject
from regmetrics.kit.diagnosis import as_text
from regmetrics.kit.diagnosis.mistakes import Mistake
from regmetrics.kit.diagnosis.python_errors import examine
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe.records import Error, Lookup
from regmetrics.kit.verdict import Outcome, Verdict

_UNREADABLE = ("SyntaxError", "IndentationError")
_MISNAMED = Mistake(
    "any.misnamed",
    N_("The answer under another name"),
    N_(
        "There is no answer in `{name}`, but you have `{other}`. If that is your answer, give it "
        "exactly the name `{name}`: capitals count too."
    ),
)


def quote(error: Error) -> tuple[str, ...]:
    """The line that failed and Python's own words, for `Verdict.detail`."""
    return tuple(filter(None, (error.line, error.text)))


def explain(
    error: Error, what_happened: str, detail: tuple[str, ...] = (), is_hidden: bool = False
) -> Verdict:
    detail += quote(error)
    mistake, code = examine(error)
    if code and not is_hidden:
        what_happened += " " + _("Python stops at {code}.").format(code=as_text.quoted(code))
    if mistake:
        return mistake.verdict(what_happened, detail)
    advice = _("Run that code in a new cell, one step at a time, to see which step fails.")
    return Verdict(Outcome.NOT_YET, f"{what_happened} {advice}", detail=detail)


def is_blank(found: Lookup) -> bool:
    value = found.value
    return not found.is_bound or value is ... or (isinstance(value, str) and not value.strip())


def stopped_cell(name: str, found: Lookup) -> Verdict | None:
    """Why a name has no answer, when its cell stopped with an error."""
    if found.cell_error is None or found.cell_error.type == "NotImplementedError":
        return None
    what_happened = _("The cell that sets `{name}` stopped with an error.").format(name=name)
    return explain(found.cell_error, what_happened)


def stale(name: str, found: Lookup) -> Verdict | None:
    """Right or wrong, a value from before its cell failed is gone when the notebook is marked."""
    if not (found.is_stale and found.cell_error):
        return None
    what_happened = _(
        "`{name}` still holds an earlier answer, which will not count: the cell that sets it "
        "stopped with an error."
    )
    return explain(found.cell_error, what_happened.format(name=name))


def unfinished(name: str, found: Lookup) -> Verdict | None:
    """Why a value is wrong, when a line that would have changed it did not run."""
    error, changes_it = found.cell_error, rf"{re.escape(name)}\s*(\+?=|\.append)"
    if error and (error.type in _UNREADABLE or re.match(changes_it, error.line)):
        return stopped_cell(name, found)
    return None


def unanswered(name: str, found: Lookup) -> Verdict:
    if found.is_bound:
        message = _("Write your answer in `{name}` and run its cell with Shift+Enter.")
    else:
        message = _(
            "Run the cells from the top with Shift+Enter: `{name}` does not exist yet. Your "
            "answer must have that exact name."
        )
    blank = Verdict(Outcome.NOT_ATTEMPTED, message.format(name=name))
    return stopped_cell(name, found) or misnamed(name, found) or blank


def misnamed(name: str, found: Lookup) -> Verdict | None:
    """The verdict when the answer seems to be under a name that no exercise asks for."""
    others = [other for other in found.similar_names if other.isidentifier()]
    for exercise in subject.declared("EXERCISES") if others else ():
        asked = [getattr(exercise, field, "") for field in ("id", "name", "mine")]
        asked += [ask.name for ask in getattr(exercise, "asks", ())]
        others = [other for other in others if other not in asked]
    return _MISNAMED.verdict(name=name, other=others[0]) if others else None
