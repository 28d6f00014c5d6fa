"""Exercises answered by choosing an option."""

from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_lowercase

from regmetrics.kit.diagnosis import missing_answers
from regmetrics.kit.diagnosis.mistakes import common_mistake
from regmetrics.kit.exercises.base import Exercise
from regmetrics.kit.language import _
from regmetrics.kit.names import name_key
from regmetrics.kit.own_tasks import find_task, typed_name
from regmetrics.kit.verdict import Failed, Outcome, Verdict


@dataclass(frozen=True, kw_only=True, eq=False)
class Choice(Exercise):
    """A graded choice. Its key is in the hidden test alone, so the check sees only the form."""

    name: str
    options: tuple[str, ...] = ("a", "b", "c", "d")

    def chosen(self) -> str:
        """The letter that the student typed. It means nothing without a name, if it is shuffled."""
        if not (task := find_task(self.id)):
            return _read_option(self.name, self.options)
        letter = _read_option(self.name, ascii_lowercase[: len(task.options)] or self.options)
        typed_name()
        return letter

    def diagnose(self) -> Verdict:
        message = _(
            "You chose `{option}`. This question is marked after you hand in, so the check does "
            "not say whether that is right."
        )
        return Verdict(Outcome.RIGHT, message.format(option=self.chosen()), provisional=True)


@dataclass(frozen=True, kw_only=True, eq=False)
class PracticeChoice(Exercise):
    """An ungraded choice, with a reply to each option."""

    name: str
    key: str
    replies: dict[str, str]

    def diagnose(self) -> Verdict:
        option = _read_option(self.name, self.replies)
        outcome = Outcome.RIGHT if option == self.key else Outcome.NOT_YET
        return Verdict(outcome, _(self.replies[option]))


def _read_option(name: str, options: Iterable[str]) -> str:
    """The option meant, however it is dressed: "B", " b)" and "(b)" are all "b"."""
    found = missing_answers.read_answer(name)
    by_key = {name_key(option): option for option in options}
    if isinstance(found.value, str) and name_key(found.value) in by_key:
        return by_key[name_key(found.value)]
    listed = ", ".join(f'`"{option}"`' for option in by_key.values())
    raise Failed(common_mistake("any.not-an-option").verdict(name=name, options=listed))
