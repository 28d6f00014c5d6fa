"""Exercises that set the student's own function beside scikit-learn's."""

from dataclasses import dataclass, replace

from regmetrics.kit import workspace
from regmetrics.kit.checking import errors, shapes, text
from regmetrics.kit.checking.function import overwritten
from regmetrics.kit.checking.numbers import Numbers, rounds_to
from regmetrics.kit.language import _
from regmetrics.kit.verdict import Outcome, Verdict


@dataclass(frozen=True, kw_only=True)
class Comparison(Numbers):
    """scikit-learn's value earns the marks. `mine`, from the student's `function`, costs none."""

    function: str
    mine: str

    def diagnose(self) -> Verdict:
        verdict = super().diagnose()
        if verdict.outcome is not Outcome.RIGHT:
            return verdict
        (ask,) = self.asks
        theirs, mine = workspace.read(ask.name).value, workspace.read(self.mine)
        if mine.is_stale or not (shapes.is_number(mine.value) and shapes.is_number(theirs)):
            earns = _("`{theirs}` earns the marks.").format(theirs=ask.name)
            stopped = errors.stopped_cell(self.mine, mine)
            message = f"{earns} {self._why_no_number(stopped)}"
            return replace(verdict, message=message, detail=stopped.detail if stopped else ())
        if rounds_to(mine.value, theirs, ask.decimals):
            message = _("Your function and scikit-learn agree: both give {value}.")
        else:
            message = _(
                "`{theirs}` earns the marks, but `{mine}` is different. Check the arguments of "
                "your call, and then your function."
            )
        fields = {"theirs": ask.name, "mine": self.mine, "value": text.number(theirs)}
        return replace(verdict, message=message.format(**fields))

    def _why_no_number(self, stopped: Verdict | None) -> str:
        if workspace.read(self.function).was_overwritten:
            return overwritten(self.function)
        if stopped:
            return stopped.message
        message = _("`{mine}` has no number yet: call your own function there to compare the two.")
        return message.format(mine=self.mine)
