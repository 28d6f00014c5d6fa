"""What every question of the bank has, and one numbered draw of it."""

from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from regmetrics.kit import subject
from regmetrics.kit.bank.filling import applied, filled
from regmetrics.kit.diagnosis.mistakes import Formula, Mistake
from regmetrics.kit.exercises.base import Answers, Exercise, place_of_declaration
from regmetrics.kit.exercises.forms import form_of
from regmetrics.kit.language import _
from regmetrics.kit.own_tasks import Dice, Figures
from regmetrics.kit.pictures.picture import Picture
from regmetrics.kit.verdict import Failed, Outcome, Section, Verdict

ANSWER = "answer"
# `build` asks that one roll in twenty be sound, so this many do not all fail.
MOST_ROLLS = 1000


@dataclass(frozen=True)
class Objective:
    """Something that a lesson teaches. `notebook` is the master that it goes with, and
    `exercises` are the ids of those that test it there."""

    id: str
    text: str
    reread: Section
    notebook: str
    exercises: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class BankQuestion(ABC):
    """Its texts are Markdown with figures as `{name}`. A formula's parameters name figures too."""

    id: str
    objective: Objective
    # Also its difficulty: 1 for one step, 2 for several, 3 for something not seen before.
    points: int
    minutes: float
    text: str
    working: str
    draw: Callable[[Dice], Figures] = lambda dice: {}
    # A roll for which this is false is made again.
    where: Formula = lambda: True
    # Gives more figures, which only the working and the advice can show.
    worked: Callable[..., Figures] = lambda: {}
    # Python, never translated. It goes where the text has `{code}`.
    code: str = ""
    picture: Callable[..., Picture] | None = None
    place: str = field(default_factory=place_of_declaration)

    def deal(self, number: int, seed: str | None = None) -> "Draw":
        """The first sound roll of those that belong to this number."""
        for roll in range(number * MOST_ROLLS, (number + 1) * MOST_ROLLS):
            if not (flaw := (draw := self.rolled(roll, seed)).flaw()):
                return draw
        raise Failed(Verdict(Outcome.NOT_YET, f"{self.place}: in the question {self.id}, {flaw}"))

    def rolled(self, roll: int, seed: str | None = None) -> "Draw":
        """A draw again, from its `roll`. It stays the same when a mistake or a text is edited."""
        seed = subject.settings().get("seed", "") if seed is None else seed
        dice = Dice(f"{seed} {self.id} {roll}")
        figures = self.draw(dice)
        return Draw(self, roll, figures, self.order(dice, figures))

    def order(self, dice: Dice, figures: Figures) -> list[int]:
        """The order in which a draw shows the options."""
        return []

    def options_shown(self, draw: "Draw") -> dict[str, str]:
        return {}

    def instruction(self, draw: "Draw") -> str:
        """What form the answer takes, in a sentence."""
        return ""

    def wrong_answers(self, draw: "Draw") -> Iterator[tuple[Mistake, Answers]]:
        return self.exercise(draw, ANSWER).wrong_answers()

    @abstractmethod
    def flaw(self, draw: "Draw") -> str:
        """Why the draw has not exactly one right answer, apart from each mistake, if it has not."""

    @abstractmethod
    def exercise(self, draw: "Draw", name: str) -> Exercise:
        """What marks the draw, when its answer is in the variable `name`."""

    @abstractmethod
    def stub(self, draw: "Draw", name: str) -> str:
        """The code that a student starts from."""

    @abstractmethod
    def model_answer(self, draw: "Draw", name: str) -> str:
        """Code that earns the marks."""

    @abstractmethod
    def answer_shown(self, draw: "Draw") -> Any:
        """The figure `{answer}` of the working."""


@dataclass(frozen=True, eq=False)
class Draw:
    """A question with its figures. Its texts are in the language of the moment."""

    question: BankQuestion
    roll: int
    figures: Figures
    order: list[int]

    def flaw(self) -> str:
        try:
            with np.errstate(divide="raise", invalid="raise"):
                is_wanted = applied(self.question.where, self.figures)
                return self.question.flaw(self) if is_wanted else "`where` is false"
        except ArithmeticError as error:
            return f"a formula fails: {error}"

    def fill(self, text: str, more: Figures | None = None) -> str:
        code = f"```python\n{self.question.code.strip()}\n```"
        return filled(_(text), {"code": code} | self.figures | (more or {}))

    @property
    def text(self) -> str:
        """All that the student is asked, as Markdown, but for the options and the picture."""
        return f"{self.fill(self.question.text)}\n\n{self.question.instruction(self)}".strip()

    @property
    def options(self) -> dict[str, str]:
        return self.question.options_shown(self)

    @property
    def picture(self) -> Picture | None:
        return applied(self.question.picture, self.figures) if self.question.picture else None

    @property
    def working(self) -> str:
        return self.fill(self.question.working, self._worked())

    def stub(self, name: str = ANSWER) -> str:
        return self.question.stub(self, name)

    def model_answer(self, name: str = ANSWER) -> str:
        return self.question.model_answer(self, name)

    def as_data(self, name: str = ANSWER) -> dict[str, Any]:
        """The draw as JSON, with nothing that tells its answer. `form` is for FormOnly."""
        exercise, picture = self.question.exercise(self, name), self.picture
        return {
            "id": self.question.id,
            "text": self.text,
            "options": self.options,
            "picture": picture and vars(picture) | {"png": b64encode(picture.png).decode()},
            "stub": self.stub(name),
            "form": form_of(exercise),
        }

    def mark(self, name: str = ANSWER) -> Verdict:
        """The verdict on the student's answer. A function has the name that the question gives."""
        try:
            verdict = self.question.exercise(self, name).diagnose()
        except Failed as failure:
            verdict = failure.verdict
        if verdict.outcome is Outcome.RIGHT:
            return verdict
        message = filled(verdict.message, self.figures | self._worked())
        reread = verdict.reread or str(self.question.objective.reread)
        return replace(verdict, message=message, reread=reread)

    def _worked(self) -> Figures:
        worked = applied(self.question.worked, self.figures)
        shortened = {
            name: np.round(value, 4) if isinstance(value, float | np.ndarray) else value
            for name, value in worked.items()
        }
        return shortened | {ANSWER: self.question.answer_shown(self)}
