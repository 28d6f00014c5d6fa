"""Among the student's objects: what a scikit-learn model is made of, has seen and predicts.

scikit-learn is imported only where a model is found, since most notebooks have none.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.probe.plain import decode, encode
from regmetrics.kit.probe.records import CallRecord

MOST_PARTS = 100
# These keep no count of their rows, and fitting them again is quick and gives the same model.
_REFITTED = ("sklearn.linear_model", "sklearn.dummy")
_FITTED_COPIES = ("best_estimator_", "regressor_")
# Where an estimator keeps the number of rows that it was fitted on.
_ROW_COUNTS = (
    lambda part: np.max(part.n_samples_seen_),
    lambda part: part.n_samples_fit_,
    lambda part: part.shape_fit_[0],
    lambda part: part.tree_.weighted_n_node_samples[0],
    lambda part: np.ravel(part.estimators_[:1])[0].tree_.weighted_n_node_samples[0],
    lambda part: part._predictors[0][0].nodes["count"][0],
)


@dataclass(frozen=True)
class ModelRecord:
    """A model as plain data. It has no `parts` if the name holds something else."""

    # The names of its estimators' classes, and the settings of the one that predicts.
    parts: tuple[str, ...] = ()
    settings: Any = None
    is_class: bool = False
    can_predict: bool = True
    is_fitted: bool = False
    # Empty if it was fitted on an array.
    columns: tuple[str, ...] = ()
    # "train", "test" or "all", where the model shows which rows it or a part of it learned from.
    fitted_on: str = ""
    prediction: CallRecord | None = None


def class_path(value: Any) -> str:
    """Such as "pipeline.Pipeline", for an estimator or its class. For anything else, nothing."""
    family = (value if isinstance(value, type) else type(value)).__mro__
    own = [each for each in family if str(each.__module__).startswith("sklearn.")]
    if not any(each.__name__ == "BaseEstimator" for each in own):
        return ""
    known = next(each for each in own if not each.__name__.endswith("Mixin"))
    return f"{known.__module__.split('.')[1]}.{known.__name__}"


def class_name(value: Any) -> str:
    return class_path(value).partition(".")[2]


def parts_of(model: Any) -> Iterator[Any]:
    """The estimators inside a model, then the model itself. A list of steps is searched too."""
    if isinstance(model, list | tuple):
        for each in model:
            yield from parts_of(each)
    elif class_path(model) and not isinstance(model, type):
        yield from parts_of(list(model.get_params(deep=False).values()))
        yield model


def _fitted_parts(model: Any) -> Iterator[Any]:
    """The estimators that its last `fit` reached, ending with the one that predicts.

    A Pipeline fits its steps in place, but a search or a ColumnTransformer fits copies.
    """
    steps = getattr(model, "steps", None) or getattr(model, "transformers_", ())
    copies = [getattr(model, name) for name in _FITTED_COPIES if hasattr(model, name)]
    inner = [step[1] for step in steps] or copies
    if not inner:
        yield model
    for part in inner:
        yield from _fitted_parts(part)


def predictor(model: Any) -> Any:
    """The estimator that makes the predictions."""
    return [*_fitted_parts(model)][-1]


def settings_of(model: Any) -> dict[str, Any]:
    """Those of its predictor that are numbers, text or None."""
    settings = predictor(model).get_params(deep=False)
    return {key: value for key, value in settings.items() if value is None or np.isscalar(value)}


def describe(model: Any, split: list[Any] | None) -> dict[str, Any]:
    """The fields of a ModelRecord, but for its prediction. `split` has the split's four parts."""
    if isinstance(model, type) or not class_path(model):
        return {"is_class": bool(class_path(model))}
    from sklearn.utils.validation import check_is_fitted

    parts = islice(parts_of(model), MOST_PARTS + 1)
    record: dict[str, Any] = {"parts": list(map(class_name, parts))}
    # Each line may fail on a model that is unfitted or badly made. What was found by then stands.
    with suppress(Exception):
        record["can_predict"] = hasattr(predictor(model), "predict")
        check_is_fitted(predictor(model))
        record |= {"is_fitted": True, "settings": encode(settings_of(model))}
        record["columns"] = list(getattr(model, "feature_names_in_", ()))
        record["fitted_on"] = _fitted_on(model, *split) if split else ""
    return record


def narrowed(model: Any, table: Any, features: list[str]) -> Any:
    """A model fitted on an array of fewer columns took the task's features, or else the numbers."""
    # A model that is unfitted or badly made may fail on any attribute.
    with suppress(Exception):
        if isinstance(table, pd.DataFrame) and not hasattr(model, "feature_names_in_"):
            choices = (table, table.filter(features), table.select_dtypes("number"))
            return next(each for each in choices if each.shape[1] == model.n_features_in_)
    return table


def predict(model: Any, training: Any, rows: Any) -> Any:
    return model.predict(_as_fitted(model, training, rows))


def _as_fitted(model: Any, training: Any, rows: Any) -> Any:
    """The rows with the columns that the model was given, in their order and with their types."""
    if not (isinstance(rows, pd.DataFrame) and isinstance(training, pd.DataFrame)):
        return np.asarray(rows)
    columns = list(getattr(model, "feature_names_in_", training.columns))
    categories = dict.fromkeys(training[columns].select_dtypes("category"), "category")
    return rows[columns].astype(categories)


def _fitted_on(model: Any, x_train: Any, x_test: Any, y_train: Any, y_test: Any) -> str:
    from sklearn.base import clone

    counts = set(_row_counts(model)) if len(x_train) != len(x_test) else set()
    sizes = {"all": len(x_train) + len(x_test), "test": len(x_test), "train": len(x_train)}
    if found := next((rows for rows, size in sizes.items() if size in counts), ""):
        return found
    if not type(predictor(model)).__module__.startswith(_REFITTED):
        return ""
    model = getattr(model, "best_estimator_", model)
    join = pd.concat if isinstance(x_train, pd.DataFrame) else np.concatenate
    everything = join([x_train, x_test]), np.concatenate([y_train, y_test])
    guesses = {"train": (x_train, y_train), "test": (x_test, y_test), "all": everything}
    asked = _as_fitted(model, x_train, x_test)
    # A classifier's labels may be the same whichever rows it saw, but its scores are not.
    method = "decision_function" if hasattr(model, "decision_function") else "predict"
    own = np.ravel(getattr(model, method)(asked))
    for rows, (features, target) in guesses.items():
        twin = clone(model).fit(_as_fitted(model, x_train, features), target)
        if np.allclose(np.ravel(getattr(twin, method)(asked)), own, rtol=1e-7, atol=0):
            return rows
    return ""


def _row_counts(model: Any) -> Iterator[int]:
    for part in _fitted_parts(model):
        # A tree that is grown on a share of the rows counts only those.
        shares = {getattr(part, name, None) for name in ("subsample", "max_samples")}
        for count_in in _ROW_COUNTS if shares <= {None, 1} else ():
            with suppress(AttributeError, LookupError, TypeError, ValueError):
                yield round(float(count_in(part)))


def follow(value: Any, path: list[list[Any]]) -> Any:
    """What a judged test reaches: each step is an attribute's name, or a call's arguments."""
    for step in path:
        match step:
            case [attribute]:
                value = getattr(value, attribute)
            case [arguments, keywords]:
                value = value(*decode(arguments), **decode(keywords))
    return _referring(value, path)


def _referring(value: Any, path: list[list[Any]]) -> Any:
    """The value, with the path to each estimator or method in place of the object."""

    def item(key: Any) -> Any:
        return _referring(value[key], [*path, ["__getitem__"], [encode([key]), encode({})]])

    if class_path(value) or callable(value):
        is_class = isinstance(value, type)
        return {"__path__": path, "class": class_path(value), "is_class": is_class}
    if isinstance(value, dict):
        return {key: item(key) for key in value}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(item, range(len(value))))
    return value
