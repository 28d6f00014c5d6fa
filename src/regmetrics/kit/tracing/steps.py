"""The steps of a formula, as an exercise declares them, and their values on one input."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from regmetrics.kit.verdict import Section

Formula = Callable[..., Any]
"""Works out a value from an exercise's inputs or data."""


@dataclass(frozen=True)
class Step:
    """`name` says what it gives, as "the squared errors". `advice` never gives the code."""

    name: str
    formula: Formula
    advice: str = ""
    reread: Section | None = None

    @cached_property
    def needs(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.formula).parameters)


Steps = Mapping[str, Step | Formula]
"""By id, in order. The first takes the exercise's arguments. Each later one takes any of those,
or earlier steps, by name. The last gives the answer."""


class Working:
    """The steps, worked out on one input. `values` has the arguments too."""

    def __init__(self, steps: Steps, arguments: Sequence[Any]) -> None:
        self.steps = {
            key: step if isinstance(step, Step) else Step(f"`{key}`", step)
            for key, step in steps.items()
        }
        self.inputs = next(iter(self.steps.values())).needs
        self.final = list(self.steps)[-1]
        self.values = dict(zip(self.inputs, arguments, strict=True))
        self.rows = int(np.size(arguments[0]))
        for key, step in self.steps.items():
            self.values[key] = step.formula(*(self.values[name] for name in step.needs))

    @property
    def column_lengths(self) -> set[int]:
        """How many rounds a right loop may make."""
        return {np.size(each) for each in self.values.values() if np.ndim(each)} or {0}

    def is_column(self, key: str) -> bool:
        return bool(np.ndim(self.values[key]))

    def result_with(self, key: str, value: Any) -> Any:
        """What the formula comes to if this step gives `value`, and the later ones are right."""
        values, changed = self.values | {key: value}, {key}
        try:
            for later, step in self.steps.items():
                if changed.intersection(step.needs):
                    values[later] = step.formula(*(values[name] for name in step.needs))
                    changed.add(later)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            return None
        return values[self.final]

    def on_rows(self, key: str, rows: Any) -> Any:
        """The step's value from only these rows of what it needs."""
        step = self.steps[key]
        needed = (self.values[name] for name in step.needs)
        return step.formula(*(np.asarray(each)[rows] if np.ndim(each) else each for each in needed))

    def scales(self, key: str) -> tuple[float, ...]:
        """A mean serves as well as the sum that a step takes, and the other way round."""
        value, step = self.values[key], self.steps.get(key)
        if step and not np.ndim(value):
            total = np.sum(self.values[step.needs[0]])
            if same(value, total):
                return 1, 1 / self.rows
            if same(value, total / self.rows):
                return 1, self.rows
        return (1,)

    def before(self, key: str) -> set[str]:
        """The steps and arguments that this step comes from."""
        needs = self.steps[key].needs if key in self.steps else ()
        return set(needs).union(*map(self.before, needs))


def same(given: Any, right: Any, within: float = 1e-7) -> bool:
    """Whether two numbers or columns are equal but for floating point's noise."""
    if given is None or right is None:
        return False
    if isinstance(given, float) and isinstance(right, float):
        is_close = abs(given - right) <= within * min(abs(given), abs(right))
        return bool(is_close or given == right or (given != given and right != right))
    given, right = np.asarray(given, dtype=float), np.asarray(right, dtype=float)
    if given.shape != right.shape:
        return False
    scale = np.abs(right[np.isfinite(right)]).max(initial=0)
    alike = (np.abs(given - right) <= within * scale) | (given == right)
    return bool((alike | (np.isnan(given) & np.isnan(right))).all())
