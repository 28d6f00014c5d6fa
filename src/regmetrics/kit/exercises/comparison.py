"""Exercises that set the student's own function beside a library's."""

from dataclasses import dataclass, replace

from regmetrics.kit import workspace
from regmetrics.kit.diagnosis import as_text, missing_answers
from regmetrics.kit.diagnosis.trials import rounds_to
from regmetrics.kit.exercises.function import overwritten
from regmetrics.kit.exercises.numbers import Numbers
from regmetrics.kit.language import _
from regmetrics.kit.probe.plain import is_number
from regmetrics.kit.verdict import Outcome, Verdict


@dataclass(frozen=True, kw_only=True, eq=False)
class Comparison(Numbers):
    """The library's value earns the marks. `mine`, from the student's `function`, costs none."""

    library: str
    function: str
    mine: str

    def diagnose(self) -> Verdict:
        verdict = super().diagnose()
        if verdict.outcome is not Outcome.RIGHT:
            return verdict
        (ask,) = self.asks
        theirs, mine = workspace.read(ask.name).value, workspace.read(self.mine)
        if mine.is_stale or not (is_number(mine.value) and is_number(theirs)):
            earns = _("`{theirs}` earns the marks.").format(theirs=ask.name)
            stopped = missing_answers.stopped_cell(self.mine, mine)
            message = f"{earns} {self._why_no_number(stopped)}"
            return replace(verdict, message=message, detail=stopped.detail if stopped else ())
        if rounds_to(mine.value, theirs, ask.decimals):
            message = _("Your function and {library} agree: both give {value}.")
        else:
            message = _(
                "`{theirs}` earns the marks, but `{mine}` is different. Check the arguments of "
                "your call, and then your function."
            )
        fields = {"theirs": ask.name, "mine": self.mine, "value": as_text.number(theirs)}
        return replace(verdict, message=message.format(library=self.library, **fields))

    def _why_no_number(self, stopped: Verdict | None) -> str:
        if workspace.read(self.function).was_overwritten:
            return overwritten(self.function)
        if stopped:
            return stopped.message
        message = _("`{mine}` has no number yet: call your own function there to compare the two.")
        return message.format(mine=self.mine)
