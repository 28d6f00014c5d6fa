"""Exercises whose model may be any, and is marked only on rows that students never get."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit import workspace
from regmetrics.kit.diagnosis import missing_answers
from regmetrics.kit.diagnosis.typed_values import as_numbers
from regmetrics.kit.exercises.base import Exercise
from regmetrics.kit.exercises.modelling.model import as_column, no_predictions, read_model
from regmetrics.kit.exercises.modelling.split import in_code, slip
from regmetrics.kit.language import _
from regmetrics.kit.verdict import Failed, Outcome, Verdict

# Gives the predictions of the student's model for the rows of a table, or raises Failed.
Predict = Callable[[pd.DataFrame], Any]
# A request holds only so many values.
_ROWS_AT_ONCE = 1000


@dataclass(frozen=True, kw_only=True, eq=False)
class OpenModel(Exercise):
    """The model in `name` may have learned from any rows of `data`, so the check gives no mark.

    `review` gives the check's message. `judge` takes the hidden rows too and gives the verdict,
    which is kept only if predicting those rows is the last thing that it asks of the notebook.
    """

    name: str
    data: Callable[[], pd.DataFrame]
    target: str
    review: Callable[[Predict], str]
    judge: Callable[[Predict, pd.DataFrame], Verdict]
    # The variable with the student's own estimate of the score, if that is what is marked.
    estimate: str = ""

    def diagnose(self) -> Verdict:
        if self.estimate:
            as_numbers(self.estimate, missing_answers.read_answer(self.estimate).value, like=0)
        columns, table = read_model(self.name).columns, self.data()
        features = table.columns.drop(self.target)
        if self.target in columns:
            raise slip("any.target-in-features/model", name=self.name, target=self.target)
        if not set(columns) <= set(features):
            raise slip("any.model-columns", name=self.name, columns=in_code(features))
        self._predict(None, table.head(_ROWS_AT_ONCE))
        return Verdict(Outcome.RIGHT, self.review(partial(self._predict, None)), provisional=True)

    def against(self, hidden: pd.DataFrame) -> Verdict:
        return self.judge(partial(self._predict, hidden), hidden)

    def _predict(self, hidden: pd.DataFrame | None, table: pd.DataFrame) -> Any:
        columns = []
        for start in range(0, len(table), _ROWS_AT_ONCE):
            rows = table.iloc[start : start + _ROWS_AT_ONCE]
            with workspace.hidden_inputs() if table is hidden else nullcontext():
                call = workspace.examine(self.name, (), rows.drop(columns=self.target)).prediction
            columns.append(as_column(call and call.value, like=rows[self.target]))
            if columns[-1] is None:
                # A `fit` that stopped half way leaves a model that looks fitted.
                found = None if table is hidden else workspace.read(self.name)
                if found and (stopped := missing_answers.stopped_cell(self.name, found)):
                    raise Failed(stopped)
                which = _("the rows that it has not seen") if table is hidden else _("your rows")
                raise no_predictions(self.name, which, None if table is hidden else call)
        return np.concatenate(columns)
