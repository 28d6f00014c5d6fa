"""A metric, described once for every exercise that uses it."""

from dataclasses import dataclass

import numpy as np

from regmetrics.kit.checking.ask import Ask
from regmetrics.kit.checking.mistake import Mistake
from regmetrics.kit.checking.reference import sklearn_score


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    id: str
    label: str
    # The name of its function in sklearn.metrics, which is the only reference.
    sklearn: str
    # The decimals that a typed value needs to tell the usual mistakes apart.
    decimals: int
    # Students' own tables are chosen to tell these apart, so changing them changes the tables.
    usual_mistakes: tuple[Mistake, ...]
    # Recognised as well, with no effect on the tables.
    other_mistakes: tuple[Mistake, ...] = ()

    @property
    def mistakes(self) -> tuple[Mistake, ...]:
        return self.usual_mistakes + self.other_mistakes

    def reference(self, actual: np.ndarray, predicted: np.ndarray) -> float:
        return sklearn_score(self.sklearn, actual, predicted)

    def ask(self, name: str, decimals: int | None = None, also: tuple[Mistake, ...] = ()) -> Ask:
        """Ask for this metric as a number. The mistakes in `also` are tried first."""
        decimals = self.decimals if decimals is None else decimals
        return Ask(name, self.reference, decimals, also + self.mistakes)
