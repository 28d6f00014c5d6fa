"""A function that must also survive the inputs that real projects produce."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regmetrics.kit.checking import errors, habits
from regmetrics.kit.checking.cases import VISIBLE_PAIRS, Pair, Trial
from regmetrics.kit.checking.function import Function
from regmetrics.kit.checking.mistake import Mistake
from regmetrics.kit.checking.reference import Reference
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe.plain import Opaque
from regmetrics.kit.probe.records import Call
from regmetrics.kit.verdict import Outcome, Verdict

_INDEX = Mistake(
    "trap.index",
    N_("Rows paired by index, not by position"),
    N_(
        "The index is not 0, 1, 2… here, as happens after a shuffled split, and pandas matches "
        "rows by their labels. Leave the labels behind before you subtract."
    ),
)
_LISTS = Mistake(
    "trap.lists",
    N_("Works only on Series"),
    N_(
        "An input here is a list or an array, which lacks some of what a Series can do. Begin by "
        "turning both inputs into one kind of thing."
    ),
)
_SMALL_INTEGERS = Mistake(
    "trap.small-integers",
    N_("Small integers overflow"),
    N_(
        "These are small integer types, which wrap round without warning: in `uint8`, 1 − 2 is "
        "255. Change the type of both inputs before you subtract."
    ),
)
_LENGTHS = Mistake(
    "trap.lengths",
    N_("Unequal lengths are not refused"),
    N_(
        "Given inputs of different lengths, your `{name}` should raise `ValueError`, and it does "
        "not always. Do not leave it to NumPy or pandas: compare the two lengths yourself, first."
    ),
)
_NOT_RAISED = Mistake(
    "trap.not-raised",
    N_("Unequal lengths noticed, but no ValueError raised"),
    N_(
        "Your `{name}` notices the different lengths, but it must stop with `raise ValueError`. "
        "`return`, `print`, `assert` or another kind of error will not do."
    ),
)


def _visible_traps() -> list[Pair]:
    actual, predicted = VISIBLE_PAIRS[0]
    return [
        (actual, predicted),
        ([1.5, -2.25, 4.0], np.array([0.75, 1.5, 4.5])),
        (np.array(actual), predicted),
        (np.array(actual), np.array(predicted)),
        (pd.Series(actual), predicted),
        (actual, pd.Series(predicted)),
        (pd.Series(actual), pd.Series(predicted, index=[3, 2, 1, 0])),
        (pd.Series(actual, index=[17, 2, 40, 9]), pd.Series(predicted)),
        (pd.Series(actual, index=[2, 0, 3, 1]), np.array(predicted)),
        (pd.Series(actual, index=[8, 5, 9, 6]), pd.Series(predicted, index=[8, 5, 9, 6])),
        (np.array(actual, dtype="uint8"), np.array(predicted, dtype="uint8")),
        (pd.Series([100, -120, 5], dtype="int8"), pd.Series([-100, 90, 7], dtype="int8")),
        (np.array([30000, -9], dtype="int16"), np.array([-30000, 4], dtype="int16")),
        (pd.Series([60000, 3], dtype="uint16"), pd.Series([5, 65000], dtype="uint16")),
        (actual, predicted[:3]),
        (pd.Series(actual[:3]), pd.Series(predicted)),
        (np.array(actual), np.array(predicted[:1])),
        (actual[:1], predicted),
    ]


@dataclass(frozen=True, kw_only=True)
class HardenedFunction(Function):
    """Its pairs are passed as they are written. Unequal lengths must raise ValueError."""

    def diagnose(self) -> Verdict:
        verdict = super().against(self.metric.reference, VISIBLE_PAIRS, hidden=False)
        if verdict.outcome is not Outcome.RIGHT:
            return verdict
        return self.against(self.metric.reference, _visible_traps(), hidden=False)

    def against(self, reference: Reference, pairs: Sequence[Pair], hidden: bool) -> Verdict:
        _found, trials = self.run(reference, pairs)
        if habits.uses_sklearn(trials):
            return habits.CALLS_SKLEARN.verdict(name=self.id)
        for trial in trials:
            if verdict := self._fault(trial, hidden):
                return verdict
        if any(trial.call.changed_inputs for trial in trials):
            return habits.CHANGES_INPUTS.verdict(name=self.id)
        message = _("Your `{name}` is right on ordinary tables and gets past all four traps.")
        return Verdict(Outcome.RIGHT, message.format(name=self.id))

    def _fault(self, trial: Trial, hidden: bool) -> Verdict | None:
        error = trial.call.error
        detail = () if hidden else trial.as_code() + (errors.quote(error) if error else ())
        if trial.rows != len(trial.arguments[1]):
            if error and error.type == "ValueError":
                return None
            mistake = _NOT_RAISED if _objects(trial.call) else _LENGTHS
            return mistake.verdict("", detail, name=self.id)
        if trial.is_right:
            return None
        what_happened = self.what_happened(trial, hidden)
        if trap := _trap_in(trial.arguments):
            return trap.verdict(what_happened, detail)
        return Verdict(Outcome.NOT_YET, what_happened, detail=detail)


def _objects(call: Call) -> bool:
    """Whether the function refused its inputs on purpose."""
    if call.error:
        return call.error.type == "AssertionError" or call.error.line.startswith("raise ")
    return isinstance(call.value, str | Opaque | None)


def _trap_in(pair: Pair) -> Mistake | None:
    typed = [values for values in pair if hasattr(values, "dtype")]
    if any(values.dtype.kind in "iu" and values.dtype.itemsize <= 2 for values in typed):
        return _SMALL_INTEGERS
    series = [values for values in pair if isinstance(values, pd.Series)]
    if any(list(values.index) != list(range(len(values))) for values in series):
        return _INDEX
    return _LISTS if len(series) < 2 else None
