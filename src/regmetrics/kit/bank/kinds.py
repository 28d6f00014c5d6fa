"""The kinds of question, by what the student answers with: a number, a letter or a function."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from string import ascii_lowercase
from textwrap import dedent, indent
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.bank.filling import applied, arguments, as_argument, filled, parameters
from regmetrics.kit.bank.question import ANSWER, BankQuestion, Draw
from regmetrics.kit.diagnosis.mistakes import Formula, Mistake
from regmetrics.kit.diagnosis.trials import agree, rounds_to
from regmetrics.kit.exercises import Ask, Choice, Exercise, Function, Numbers
from regmetrics.kit.exercises.base import Answers
from regmetrics.kit.language import _, ngettext
from regmetrics.kit.own_tasks import Dice, Figures
from regmetrics.kit.verdict import Outcome, Verdict


@dataclass(frozen=True, kw_only=True, eq=False)
class NumberQuestion(BankQuestion):
    """The formulas of `mistakes` get the same arguments as `right`."""

    right: Formula
    decimals: int
    mistakes: Sequence[Mistake]

    def flaw(self, draw: Draw) -> str:
        data = arguments(self.right, draw.figures)

        def is_taken_for(one: float, other: float) -> bool:
            pairs = ((one, other), (other, one))
            return any(rounds_to(round(a, self.decimals), b, self.decimals) for a, b in pairs)

        return _clash(self.right, self.mistakes, lambda each: float(each(*data)), is_taken_for)

    def exercise(self, draw: Draw, name: str) -> Exercise:
        ask = Ask(name, self.right, self.decimals, self.mistakes)
        return Numbers(id=name, asks=[ask], data=partial(arguments, self.right, draw.figures))

    def instruction(self, draw: Draw) -> str:
        if not self.decimals:
            return _("Answer with the nearest whole number.")
        return ngettext(
            "Answer with a number, to {count} decimal.",
            "Answer with a number, to {count} decimals.",
            self.decimals,
        ).format(count=self.decimals)

    def stub(self, draw: Draw, name: str) -> str:
        return f"{name} = ..."

    def model_answer(self, draw: Draw, name: str) -> str:
        return f"{name} = {self.answer_shown(draw):.12g}"

    def answer_shown(self, draw: Draw) -> float:
        # Halves go away from zero, as at school.
        return round(float(applied(self.right, draw.figures)) * (1 + 1e-12), self.decimals) + 0.0


@dataclass(frozen=True)
class Option:
    """It is the key if it has no `mistake` or, where the key depends on the draw, `when` holds."""

    text: str
    mistake: Mistake | None = None
    when: Formula | None = None

    def is_key(self, draw: Draw) -> bool:
        return bool(applied(self.when, draw.figures)) if self.when else self.mistake is None


@dataclass(frozen=True, kw_only=True, eq=False)
class _MarkedChoice(Choice):
    mistakes: dict[str, Mistake]

    def diagnose(self) -> Verdict:
        option = self.chosen()
        chose = _("You chose `{option}`.").format(option=option)
        if mistake := self.mistakes.get(option):
            return replace(mistake.verdict(chose), final=True)
        return Verdict(Outcome.RIGHT, chose, final=True)

    def wrong_answers(self) -> Iterator[tuple[Mistake, Answers]]:
        return ((mistake, {self.name: option}) for option, mistake in self.mistakes.items())


@dataclass(frozen=True, kw_only=True, eq=False)
class ChoiceQuestion(BankQuestion):
    options: Sequence[Option]

    def order(self, dice: Dice, figures: Figures) -> list[int]:
        """Shuffled. But "Model {best}" and its like go 1, 2, 3: the draw has shuffled those."""
        shuffled = dice.shuffled(range(len(self.options)))
        named = (re.fullmatch(r"\w+ \{(\w+)\}", option.text) for option in self.options)
        labels = {str(figures.get(found[1])): at for at, found in enumerate(named) if found}
        in_order = [labels.get(str(number + 1), -1) for number in range(len(labels))]
        if -1 in in_order:
            return shuffled
        return [in_order.pop(0) if at in labels.values() else at for at in shuffled]

    def options_shown(self, draw: Draw) -> dict[str, str]:
        return {letter: draw.fill(option.text) for letter, option in self._lettered(draw).items()}

    def flaw(self, draw: Draw) -> str:
        wrong = [option for option in self.options if not option.is_key(draw)]
        if (keys := len(self.options) - len(wrong)) != 1:
            return f"{keys} options are right"
        if not all(option.mistake for option in wrong):
            return "a wrong option has no mistake"
        return "two options read the same" if len({*draw.options.values()}) <= len(wrong) else ""

    def exercise(self, draw: Draw, name: str) -> Exercise:
        options, key = self._lettered(draw), self._key(draw)
        mistakes = {each: o.mistake for each, o in options.items() if o.mistake and each != key}
        return _MarkedChoice(id=name, name=name, options=tuple(options), mistakes=mistakes)

    def stub(self, draw: Draw, name: str) -> str:
        return f'{name} = ""'

    def model_answer(self, draw: Draw, name: str) -> str:
        return f'{name} = "{self._key(draw)}"'

    def answer_shown(self, draw: Draw) -> str:
        return self._lettered(draw)[self._key(draw)].text

    def _lettered(self, draw: Draw) -> dict[str, Option]:
        return {ascii_lowercase[shown]: self.options[at] for shown, at in enumerate(draw.order)}

    def _key(self, draw: Draw) -> str:
        return next(each for each, option in self._lettered(draw).items() if option.is_key(draw))


@dataclass(frozen=True, kw_only=True, eq=False)
class FunctionQuestion(BankQuestion):
    """The student writes `function`. Its parameters are the first of `right`, one for each value
    of an input; the rest name figures. `solution` is its body, as the working shows it."""

    function: str
    right: Formula
    inputs: Sequence[tuple[Any, ...]]
    mistakes: Sequence[Mistake]
    solution: str
    forbids: str = ""

    def flaw(self, draw: Draw) -> str:
        def results(formula: Formula) -> list[Any]:
            bound = self._bound(formula, draw)
            return [bound(*map(as_argument, each)) for each in self.inputs]

        return _clash(self.right, self.mistakes, results, agree)

    def exercise(self, draw: Draw, name: str) -> Exercise:
        bound = partial(self._bound, draw=draw)
        return Function(
            id=self.function,
            reference=bound(self.right),
            inputs=self.inputs,
            mistakes=[each.giving(*map(bound, each.formulas)) for each in self.mistakes],
            parameters=self._parameters(),
            forbids=self.forbids,
            student_gets=lambda value: pd.Series(value) if isinstance(value, list) else value,
            formulas_get=lambda value: (
                value.to_numpy(float) if isinstance(value, pd.Series) else value
            ),
        )

    def instruction(self, draw: Draw) -> str:
        sentence = _("Answer with the function `{call}`. Each column comes as a pandas Series.")
        return sentence.format(call=self._call())

    def stub(self, draw: Draw, name: str) -> str:
        return f"def {self._call()}:\n    raise NotImplementedError()"

    def model_answer(self, draw: Draw, name: str) -> str:
        body = filled(dedent(self.solution).strip(), draw.figures, is_code=True)
        return f"def {self._call()}:\n{indent(body, '    ')}"

    def answer_shown(self, draw: Draw) -> str:
        return f"```python\n{self.model_answer(draw, ANSWER)}\n```"

    def _parameters(self) -> list[str]:
        return parameters(self.right)[: len(self.inputs[0])]

    def _call(self) -> str:
        return f"{self.function}({', '.join(self._parameters())})"

    def _bound(self, formula: Formula, draw: Draw) -> Formula:
        names = parameters(self.right)[len(self.inputs[0]) :]
        return lambda *given: formula(*given, *(as_argument(draw.figures[n]) for n in names))


def _clash(
    right: Formula,
    mistakes: Sequence[Mistake],
    result_of: Callable[[Formula], Any],
    is_taken_for: Callable[[Any, Any], bool],
) -> str:
    """No form of a mistake may give the right result, and no two usual forms the same one."""
    expected, usual = result_of(right), []
    if not np.all(np.isfinite(expected)):
        return "the right answer is no number"
    for mistake in mistakes:
        results = [result_of(formula) for formula in mistake.formulas]
        if not results:
            return f"the mistake {mistake.id} has no formula"
        if any(is_taken_for(result, expected) for result in results):
            return f"the mistake {mistake.id} gives the right answer"
        usual.append((mistake.id, results[0]))
    for (one, its), (other, theirs) in combinations(usual, 2):
        if is_taken_for(its, theirs):
            return f"the mistakes {one} and {other} give the same answer"
    return ""
