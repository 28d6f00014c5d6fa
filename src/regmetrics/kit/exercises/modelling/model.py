"""Exercises whose answer is a fitted model. The visible check and the hidden test both end here."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit import workspace
from regmetrics.kit.diagnosis import as_text, missing_answers, python_errors
from regmetrics.kit.diagnosis.mistakes import Mistake
from regmetrics.kit.diagnosis.trials import agree
from regmetrics.kit.exercises.base import Answers, Exercise
from regmetrics.kit.exercises.modelling.split import DOES_NOT_FIT, Split, in_code, read_parts, slip
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe import estimators, serve
from regmetrics.kit.probe.estimators import ModelRecord
from regmetrics.kit.probe.plain import is_number
from regmetrics.kit.probe.records import CallRecord
from regmetrics.kit.verdict import Failed, Outcome, Verdict

# Gaps between two models' predictions, in standard deviations of the target: rounding's, a
# solver's that stops early, and the least that is allowed to two draws of a random model.
_SAME, _CLOSE, _BY_CHANCE = 0.001, 0.01, 0.25
# A student may reach the same model without them.
_CONTAINERS = {"ColumnTransformer", "FeatureUnion"}
_NO_PART_OF_THE_MODEL = {"random_state", "n_jobs", "verbose", "copy_X", "warm_start"}


def read_model(name: str, split: Sequence[str] = (), features: Sequence[str] = ()) -> ModelRecord:
    """Raises Failed unless the name holds a fitted model."""
    found = missing_answers.read_answer(name)
    model = workspace.examine(name, split, features=features)
    is_unfinished = not model.is_fitted or (model.prediction and model.prediction.error)
    if is_unfinished and (stopped := missing_answers.stopped_cell(name, found)):
        raise Failed(stopped)
    if not model.parts:
        raise slip("any.not-a-model/class" if model.is_class else "any.not-a-model", name=name)
    if len(model.parts) > estimators.MOST_PARTS:
        raise slip("any.not-a-model/too-large", name=name, most=estimators.MOST_PARTS)
    if not model.can_predict:
        raise slip("any.not-a-model/cannot-predict", name=name)
    if not model.is_fitted:
        raise slip("any.not-fitted", name=name)
    return model


def no_predictions(name: str, rows: str, call: CallRecord | None) -> Failed:
    """Why a model does not predict. Its error is quoted, so `call` is never one on hidden rows."""
    error = call.error if call else None
    cause = python_errors.refusal(error) if error else None
    is_inside = cause in ("any.not-fitted/part", "any.unknown-category", "any.missing-values")
    verdict = slip(str(cause) if is_inside else "any.model-stops", name=name, rows=rows).verdict
    return Failed(replace(verdict, detail=error.quote if error else ()))


def _mean_absolute_error(actual: Any, predicted: Any) -> float:
    return float(np.mean(np.abs(actual - predicted)))


@dataclass(frozen=True, kw_only=True, eq=False)
class Model(Exercise):
    """The student fits the model named `id` on their own training rows of `split`.

    It must predict as `reference` does when fitted on those rows, or have an error below `beats`.
    Either may be a function that makes it when the check runs, as from the student's own task.
    A mistake's formula takes the four parts of the split, and gives a fitted model.
    """

    split: Split
    reference: Any = None
    # An error, or an estimator whose error is the bar.
    beats: Any = None
    error: Callable[[Any, Any], float] = _mean_absolute_error
    # The columns that it may learn from, if not all of the split's.
    features: Sequence[str] = ()
    # Classes that it must hold, if not those of the reference.
    made_of: Sequence[type] = ()
    mistakes: Sequence[Mistake] = ()
    praise: str = N_("Your `{name}` is fitted, and predicts the test rows as the task asks.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.reference is None) == (self.beats is None):
            raise TypeError("give a Model either a reference or a bar that it beats")

    def diagnose(self) -> Verdict:
        return self.against(None)

    def against(self, hidden: pd.DataFrame | None, beats: Any = None) -> Verdict:
        """Judge the model on the student's test rows, or on hidden ones, of which nothing shows."""
        model = read_model(self.id, self.split.names, self._features)
        made = replace(self, reference=_made(self.reference), beats=_made(self.beats))
        return made._judge(model, hidden, beats)

    def _judge(self, model: ModelRecord, hidden: pd.DataFrame | None, beats: Any) -> Verdict:
        parts = self.split.tables(read_parts(self.split.names))
        rows, actual, tried = parts[1], parts[3], model
        if hidden is not None:
            # In the student's order, which is all that a model fitted on an array goes by.
            columns = list(rows if set(rows) == set(self.split.columns) else self.split.columns)
            rows, actual = hidden[columns], hidden[self.split.target]
            with workspace.hidden_inputs():
                tried = workspace.examine(self.id, self.split.names, rows, self._features)
        predicted = as_column(tried.prediction and tried.prediction.value, like=actual)
        with serve.silence():
            try:
                self._require_makeup(model, parts)
                if predicted is None:
                    unseen = _("the rows that it has not seen")
                    which = _("the test rows") if hidden is None else unseen
                    raise no_predictions(self.id, which, model.prediction)
                if self.reference is not None:
                    self._require_reference(model, parts, rows, predicted)
                if (bar := self.beats if beats is None else beats) is not None:
                    self._require_bar(bar, parts, rows, actual, predicted, hidden is not None)
            except Failed as failure:
                return self._listed(model, parts, rows, predicted) or failure.verdict
        return Verdict(Outcome.RIGHT, _(self.praise).replace("{name}", self.id))

    def predictions(self, rows: pd.DataFrame) -> Any:
        """The numbers that the student's model predicts, right or wrong, or else None."""
        tried = workspace.examine(self.id, self.split.names, rows, self._features).prediction
        return as_column(tried and tried.value, like=pd.Series(0.0, rows.index))

    def wrong_answers(self) -> Iterator[tuple[Mistake, Answers]]:
        parts = self.split.sample()
        for mistake in self.mistakes:
            model = mistake.formula and mistake.formula(*parts)
            yield mistake, dict(zip(self.split.names, parts, strict=True)) | {self.id: model}

    @property
    def _features(self) -> list[str]:
        return list(self.features or self.split.columns)

    @property
    def _wanted(self) -> list[str]:
        return list(map(estimators.class_name, self.made_of or estimators.parts_of(self.reference)))

    def _require_makeup(self, model: ModelRecord, parts: list[Any]) -> None:
        names = {"name": self.id, "train": self.split.names[0]}
        if self.split.target in (model.columns or parts[0]):
            raise slip("any.target-in-features/model", **names, target=self.split.target)
        # Beside a reference, spare columns do no harm unless they change the predictions.
        allowed = self._features if self.reference is None else self.split.columns
        if not set(model.columns) <= set(allowed):
            raise slip("any.model-columns", **names, columns=in_code(self._features))
        if model.fitted_on in ("all", "test"):
            is_all = model.fitted_on == "all"
            raise slip("any.fitted-on-all" if is_all else "any.fitted-on-test", **names)
        present = {*model.parts, *(() if self.made_of else _CONTAINERS)}
        if absent := [each for each in self._wanted if each not in present]:
            raise slip("any.model-parts", name=self.id, part=absent[0])

    def _require_reference(
        self, model: ModelRecord, parts: list[Any], rows: pd.DataFrame, predicted: Any
    ) -> None:
        settings = model.settings if isinstance(model.settings, dict) else {}
        seed = settings.get("random_state")
        is_seed = isinstance(seed, int) and 0 <= seed < 2**32
        right = self._predictions(self.reference, parts, rows, seed if is_seed else 0)
        if (gap := _gap(predicted, right, parts[2])) <= _SAME:
            return
        if model.columns and set(model.columns) != set(self._features):
            raise slip("any.model-columns", name=self.id, columns=in_code(self._features))
        for key, value in estimators.settings_of(self.reference).items():
            if key not in _NO_PART_OF_THE_MODEL and not agree(settings.get(key, value), value):
                raise slip("any.model-settings", name=self.id, setting=key)
        if gap <= _CLOSE:
            return
        # A model that draws random numbers is allowed the gap that another draw makes, and more.
        dice = np.random.RandomState(1)
        other = self._predictions(self.reference, parts, rows, dice)
        is_random = dice.random() != np.random.RandomState(1).random()
        if not (is_random and gap <= _BY_CHANCE + 3 * _gap(other, right, parts[2])):
            raise slip("any.model-differs", name=self.id, train=in_code(self.split.names[::2]))

    def _require_bar(
        self, bar: Any, parts: list[Any], rows: Any, actual: Any, predicted: Any, is_hidden: bool
    ) -> None:
        self.split.require_fair_test(parts, self.split.data())
        if not is_number(bar):
            bar = self.error(actual.to_numpy(), self._predictions(bar, parts, rows, 0))
        # Some errors have no value on some predictions, as a logarithm's on a negative one.
        error = np.nan
        with suppress(*DOES_NOT_FIT):
            error = self.error(actual.to_numpy(), predicted)
        if error < bar:
            return
        if is_hidden:
            raise slip("any.model-too-weak/hidden", name=self.id)
        given, wanted = (as_text.number(float(each), 4) for each in (error, bar))
        raise slip("any.model-too-weak", name=self.id, given=given, bar=wanted)

    def _predictions(self, estimator: Any, parts: list[Any], rows: Any, seed: Any) -> Any:
        """Those of a copy of the author's estimator, fitted on the student's training rows."""
        from sklearn.base import clone

        twin = clone(estimator)
        twin.set_params(**{key: seed for key in twin.get_params() if key.endswith("random_state")})
        try:
            return twin.fit(parts[0][self._features], parts[2]).predict(rows[self._features])
        except DOES_NOT_FIT:
            # A right split that it cannot be fitted on is the author's fault, and must show.
            if (verdict := self.split.check()).outcome is Outcome.RIGHT:
                raise
            raise Failed(verdict) from None

    def _listed(
        self, model: ModelRecord, parts: list[Any], rows: pd.DataFrame, predicted: Any
    ) -> Verdict | None:
        # Other models may predict alike, and nobody is to be asked for a step that they have.
        has = (set(self._wanted) & set(model.parts)) - {"Pipeline", *_CONTAINERS}
        for mistake in self.mistakes if predicted is not None else ():
            for formula in mistake.formulas:
                with suppress(*DOES_NOT_FIT):
                    wrong = formula(*parts)
                    theirs = np.ravel(estimators.predict(wrong, parts[0], rows))
                    is_alike = has <= set(map(estimators.class_name, estimators.parts_of(wrong)))
                    if is_alike and _gap(predicted, theirs, parts[2]) <= _SAME:
                        return mistake.verdict()
        return None


def _made(declared: Any) -> Any:
    return declared() if callable(declared) else declared


def as_column(value: Any, like: pd.Series) -> Any:
    """One prediction for each row, or None. A number as a target needs finite numbers."""
    if not isinstance(value, np.ndarray | pd.Series | pd.DataFrame) or value.size != len(like):
        return None
    column = np.ravel(value)
    if like.dtype.kind not in "iuf":
        return column
    return column if column.dtype.kind in "iuf" and np.isfinite(column).all() else None


def _gap(first: Any, second: Any, target: pd.Series) -> float:
    """How far apart two sets of predictions are. For labels, the share that differ."""
    if first.dtype.kind not in "iuf" or second.dtype.kind not in "iuf":
        return float(np.mean(first != second))
    return _mean_absolute_error(first.astype(float), second) / (float(target.std()) or 1)
