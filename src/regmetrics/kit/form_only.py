"""The check of an exam: it confirms that an answer has the right form, and no more.

An exam's handout has no exercises and no diagnosis, so this imports neither.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit import subject, workspace
from regmetrics.kit.language import _
from regmetrics.kit.names import name_key
from regmetrics.kit.own_tasks import find_task, typed_name
from regmetrics.kit.probe.plain import is_number
from regmetrics.kit.probe.records import ErrorRecord, Lookup
from regmetrics.kit.verdict import Failed, Outcome, Verdict


@dataclass(frozen=True, kw_only=True)
class FormOnly:
    """Each kind sets its own fields, such as the length of each variable (0 for a number)."""

    id: str
    lengths: dict[str, int] = field(default_factory=dict)
    is_table: bool = False
    is_plot: bool = False
    # The variables that may not have labels.
    lists: Sequence[str] = ()
    choice: str = ""
    options: Sequence[str] = ()
    function: str = ""
    arguments: list[Any] | None = None
    returns_number: bool = False
    forbids: str = ""
    split: Sequence[str] = ()
    model: str = ""

    def check(self) -> Verdict:
        try:
            self._require_form()
        except Failed as failure:
            return failure.verdict
        message = _("It has the form that is asked for.")
        if not (self.lengths or self.choice or self.returns_number):
            message = _("It is the right kind of object. Check for yourself what it holds.")
        message += " " + _("The check does not say whether it is right.")
        return Verdict(Outcome.RIGHT, message, provisional=True)

    def _require_form(self) -> None:
        if self.id in subject.versions() or find_task(self.id):
            typed_name()
        if self.choice:
            self._require_option()
        if self.arguments is not None:
            self._require_function(self.arguments)
        for name, length in self.lengths.items():
            value = _answer(name).value
            if length:
                _require_list(name, value, length, may_have_labels=name not in self.lists)
            else:
                _require_number(name, value)
        for name in [*self.split, *([self.id] if self.is_table else [])]:
            other = np.ndarray if self.split else dict
            if not isinstance(_answer(name).value, pd.DataFrame | pd.Series | other):
                raise _not_yet(_("`{name}` must be a table or a column, and it is not."), name)
        if self.model:
            _answer(self.model)
            model = workspace.examine(self.model, ())
            if not (model.can_predict and model.is_fitted):
                raise _not_yet(_("`{name}` must be a fitted model, and it is not."), self.model)
        if self.is_plot:
            found, drawings = workspace.read_drawings(self.id)
            _answer(self.id, found)
            if len(drawings) != 1 or drawings[0].is_too_large or drawings[0].is_empty:
                raise _not_yet(_("`{name}` must be one plot with data, and it is not."), self.id)

    def _require_option(self) -> None:
        found = workspace.read(self.choice)
        # A letter with no quotes stops the cell.
        value = None if found.is_stale else _answer(self.choice, found).value
        if not (isinstance(value, str) and name_key(value) in map(name_key, self.options)):
            message = _("`{name}` should be exactly one of these, with its quotes: {options}.")
            listed = ", ".join(f'`"{option}"`' for option in self.options)
            raise _not_yet(message, self.choice, found.cell_error, options=listed)

    def _require_function(self, arguments: list[Any]) -> None:
        name = self.function or self.id
        found = _answer(name, workspace.call(name, [arguments], watch=self.forbids))
        call = found.calls[0] if found.calls else None
        if call is None:
            message = _("`{name}` must be a function, and it is not.")
        elif call.error and call.error.type == "NotImplementedError":
            message = _(
                "Replace the line `raise NotImplementedError()` in `{name}` with your code, and "
                "run its cell with Shift+Enter."
            )
            raise _unanswered(message, name, found)
        elif call.error:
            message = _("Your code stops with an error.")
        elif call.value is None:
            message = _("Your `{name}` returns nothing.")
        elif self.returns_number and not is_number(call.value):
            message = _("Your `{name}` must return one number, and it does not.")
        elif call.used_library:
            message = _("Your `{name}` must not call `{library}`.")
        elif call.changed_inputs:
            message = _("Your `{name}` must not change its arguments.")
        else:
            return
        raise _not_yet(message, name, call.error if call else None, library=self.forbids)


def _answer(name: str, found: Lookup | None = None) -> Lookup:
    """What the name holds. Raises Failed if it holds no answer that will count."""
    found = found or workspace.read(name)
    error, is_blank = found.cell_error, found.is_blank and not found.calls
    if found.is_stale or (is_blank and error and error.type != "NotImplementedError"):
        raise _not_yet(_("Your code stops with an error."), name, error)
    if is_blank:
        message = _("Write your answer in `{name}` and run its cell with Shift+Enter.")
        raise _unanswered(message, name, found)
    if found.left_over.isidentifier():
        message = _(
            "`{name}` comes from code that you have since changed or deleted, so it will not "
            "count. Set it again in the answer's cell, and run that cell."
        )
        raise _not_yet(message, found.left_over)
    return found


def _unanswered(message: str, name: str, found: Lookup) -> Failed:
    """It points to a name like the answer's, if the notebook has one that no question asks for."""
    others = [other for other in found.similar_names if other.isidentifier()]
    for key, form in subject.forms().items():
        asked = [key, *form.get("lengths", ()), *form.get("split", ())]
        asked += map(form.get, ("choice", "function", "model"))
        others = [other for other in others if other not in asked]
    if not others:
        return Failed(Verdict(Outcome.NOT_ATTEMPTED, message.format(name=name)))
    message = _(
        "There is no answer in `{name}`, but you have `{other}`. If that is your answer, give "
        "it exactly the name `{name}`: capitals count too."
    )
    return _not_yet(message, name, other=others[0])


def _require_number(name: str, value: Any) -> None:
    if is_number(value) and -np.inf < value < np.inf:
        return
    message = _("`{name}` must be one number, and it is not.")
    if isinstance(value, str):
        message = _("`{name}` is text. Write the number alone, with no quotes and no unit.")
    if isinstance(value, str | tuple) and re.fullmatch(r"\(?-?[\d.]+, ?\d+\)?", str(value)):
        message += " " + _("Decimals take a point: `1.5`.")
    raise _not_yet(message, name)


def _require_list(name: str, value: Any, length: int, may_have_labels: bool) -> None:
    items = list(value.values()) if isinstance(value, dict) else value
    is_list = isinstance(items, list | tuple | np.ndarray | pd.Series)
    if not (is_list and len(items) == length and all(map(is_number, items))):
        message = _(
            "`{name}` should be a list of {count} numbers: between square brackets, with commas "
            "between them and no quotes."
        )
        raise _not_yet(message, name, count=length)
    if isinstance(value, dict | pd.Series) and not may_have_labels:
        keys = pd.Index(list(value.keys()))
        # Integers say no more than a list's positions if they rise, or are a table's row numbers.
        are_rows = isinstance(value, pd.Series) and value.index.name is None
        if not (keys.dtype.kind in "iu" and (are_rows or keys.is_monotonic_increasing)):
            message = _(
                "`{name}` has labels, which this task cannot check. Give a list of the values "
                "alone, in the order of the task."
            )
            raise _not_yet(message, name)


def _not_yet(message: str, name: str, error: ErrorRecord | None = None, **fields: object) -> Failed:
    text = message.format(name=name, **fields)
    return Failed(Verdict(Outcome.NOT_YET, text, detail=error.quote if error else ()))
