"""Exercises whose answer is a function. The visible check and the hidden test both end here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from regmetrics.kit import workspace
from regmetrics.kit.checking import errors, habits, text
from regmetrics.kit.checking.cases import VISIBLE_PAIRS, Pair, Trial, as_series
from regmetrics.kit.checking.causes import DECIMAL_COMMA
from regmetrics.kit.checking.exercise import Exercise
from regmetrics.kit.checking.metric import Metric
from regmetrics.kit.checking.mistake import Formula, Mistake, recognise
from regmetrics.kit.checking.reference import Reference
from regmetrics.kit.checking.symptoms import cause
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe.records import Lookup, Slip
from regmetrics.kit.verdict import Failed, Outcome, Verdict

_NOT_A_FUNCTION = Mistake(
    "any.not-a-function",
    N_("A value in place of a function"),
    N_(
        "`{name}` is now a number or another value, and the task asks for a function. Keep the "
        "line that starts with `def {name}`, and write your code under it, indented."
    ),
)


def overwritten(name: str) -> str:
    return _(
        "A line that starts with `{name} =` has replaced your function with a result, so you can "
        "no longer call it. Keep the `def {name}` line, give the result another name, and run "
        "the function's cell again."
    ).format(name=name)


@dataclass(frozen=True, kw_only=True)
class Function(Exercise):
    """The student defines the function named `id`, which computes `metric` from two Series."""

    metric: Metric

    def diagnose(self) -> Verdict:
        return self.against(self.metric.reference, VISIBLE_PAIRS, hidden=False)

    def against(self, reference: Reference, pairs: Sequence[Pair], hidden: bool) -> Verdict:
        """Compare the function with `reference`. If `hidden`, no input or value is shown."""
        found, trials = self.run(reference, [as_series(pair) for pair in pairs])
        if habits.uses_sklearn(trials):
            return habits.CALLS_SKLEARN.verdict(name=self.id)
        if wrong := next((trial for trial in trials if not trial.is_right), None):
            verdict = errors.unfinished(self.id, found) or self._wrong(wrong, trials, found, hidden)
            if found.was_overwritten:
                verdict = replace(verdict, message=f"{overwritten(self.id)} {verdict.message}")
            return replace(verdict, detail=()) if hidden else verdict
        if any(trial.call.changed_inputs for trial in trials):
            return habits.CHANGES_INPUTS.verdict(name=self.id)
        return self._right(found)

    def run(self, reference: Reference, pairs: Sequence[Pair]) -> tuple[Lookup, list[Trial]]:
        """Call the function on each pair. Raises Failed if there is no function to judge."""
        found = workspace.call(self.id, pairs)
        if not found.calls:
            if errors.is_blank(found):
                raise Failed(errors.unanswered(self.id, found))
            raise Failed(errors.stale(self.id, found) or _NOT_A_FUNCTION.verdict(name=self.id))
        if all(call.error and call.error.type == "NotImplementedError" for call in found.calls):
            raise Failed(errors.stopped_cell(self.id, found) or self._still_raises(found))
        if stale := errors.stale(self.id, found):
            raise Failed(stale)
        calls = zip(pairs, found.calls, strict=True)
        return found, [Trial(pair, call, reference) for pair, call in calls]

    def what_happened(self, trial: Trial, hidden: bool) -> str:
        fields = {"name": self.id, "metric": self.metric.label, "rows": str(trial.rows)}
        if trial.call.error:
            message = _("On a table of {rows} rows your `{name}` stops with an error.")
            if hidden:
                message = _("On other data your `{name}` stops with an error.")
        elif hidden or habits.wrong_kind(trial.call):
            message = _("On other data your `{name}` does not give the {metric}.")
        else:
            fields["given"], fields["right"] = text.apart(trial.call.value, trial.expected)
            message = _(
                "On a table of {rows} rows the {metric} is {right}, "
                "but your `{name}` gives {given}."
            )
        return message.format(**fields)

    def _still_raises(self, found: Lookup) -> Verdict:
        if Slip.CODE_AFTER_RAISE in found.slips:
            return habits.CODE_AFTER_RAISE.verdict(name=self.id)
        if found.was_overwritten:
            return _NOT_A_FUNCTION.verdict(name=self.id)
        message = _(
            "Replace the line `raise NotImplementedError()` in `{name}` with your code, and "
            "run its cell with Shift+Enter."
        )
        return Verdict(Outcome.NOT_ATTEMPTED, message.format(name=self.id))

    def _wrong(self, wrong: Trial, trials: list[Trial], found: Lookup, hidden: bool) -> Verdict:
        if habits.has_decimal_comma(trials):
            return DECIMAL_COMMA.verdict(_("`{name}` has a comma in it.").format(name=self.id))
        if kind := habits.wrong_kind(wrong.call):
            return kind.verdict(name=self.id)
        what_happened, detail = self.what_happened(wrong, hidden), wrong.as_code()
        # An error with a known cause also explains wrong values, as `^` does on whole numbers.
        for trial in trials:
            if trial.call.error and cause(trial.call.error):
                what_happened = self.what_happened(trial, hidden)
                return errors.explain(trial.call.error, what_happened, trial.as_code())

        def fits(formula: Formula) -> bool:
            return all(trial.gives(formula(*trial.floats)) for trial in trials)

        mistake = recognise(self.metric.mistakes, fits)
        if mistake := mistake or habits.habit(trials, found):
            return mistake.verdict(what_happened, detail)
        if wrong.call.error:
            return errors.explain(wrong.call.error, what_happened, detail)
        if math.isnan(wrong.call.value):
            advice = _(
                "`nan` means that a step had no answer, such as the root of a negative number. "
                "Try each step on this input in a new cell."
            )
        else:
            advice = _("Run your steps one at a time in a new cell, and compare with the formula.")
        return Verdict(Outcome.NOT_YET, f"{what_happened} {advice}", detail=detail)

    def _right(self, found: Lookup) -> Verdict:
        if found.was_overwritten:
            keeps_marks = _("Your function is right and keeps its marks.")
            return Verdict(Outcome.RIGHT, f"{keeps_marks} {overwritten(self.id)}")
        message = _(
            "Your `{name}` agrees with scikit-learn on short and long tables, on tiny, huge "
            "and negative values, and on good and bad models."
        )
        return Verdict(Outcome.RIGHT, message.format(name=self.id))
