"""Make the subject's tasks/variants.json: the vetted figures that students' tasks are drawn from.

A variant is kept only if the usual mistakes all give different results on it, and a question only
if its figures leave no doubt about the right option. Run it after changing the data or a metric's
usual mistakes. A class that exists keeps its own copy.
"""

import json
import random
from collections.abc import Iterator
from itertools import combinations, islice, product
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.course.template import MASTERS
from regmetrics.kit import data

from subject.checks.mae_metric import MAE
from subject.checks.metric import Metric
from subject.checks.mse_metric import MSE
from subject.checks.r2_metric import R2
from subject.checks.rmse_metric import RMSE

TABLES_FOR_EACH_METRIC = 300
MOST_VARIANTS = 300
FEWEST_ROWS = 20

Variants = Iterator[dict[str, Any]]
PENGUINS, BIKES = data.penguins(), data.bikes()
FLIPPERS = [(low, low + width) for low in range(178, 212) for width in range(10, 22)]


def are_apart(values: list[float], decimals: int) -> bool:
    return all(abs(one - other) > 1.5 * 10.0**-decimals for one, other in combinations(values, 2))


def tells_mistakes_apart(metric: Metric, y: np.ndarray, p: np.ndarray, *others: float) -> bool:
    right, forms = metric.reference(y, p), [mistake.formulas for mistake in metric.usual_mistakes]
    usual = [formulas[0](y, p) for formulas in forms]
    rarer = [formula(y, p) for formulas in forms for formula in formulas[1:]]
    return are_apart([right, *usual, *others], metric.decimals) and all(
        are_apart([right, value], metric.decimals) for value in rarer
    )


def tables(metric: Metric) -> Variants:
    """Five rows around a mean that is a multiple of ten, with errors whose squares are known."""
    chance = random.Random(metric.id)
    while True:
        deviations = [chance.randint(-20, 20) for _row in range(4)]
        y = chance.choice([50, 60, 70]) + np.array([*deviations, -sum(deviations)], dtype=float)
        errors = np.array([chance.randint(-12, 12) for _row in range(5)], dtype=float)
        is_friendly = (
            len(set(y)) == len(set(abs(errors))) == 5
            and abs(sum(deviations)) <= 20
            and errors.min() < 0 < errors.max()
            # The model clearly beats the mean, as a first example should.
            and 2 * np.square(errors).mean() < y.var()
            # Otherwise a rounded MAE could not be told from the median.
            and abs(np.median(abs(errors)) - abs(errors).mean()) >= 1
        )
        if is_friendly and tells_mistakes_apart(metric, y, y - errors):
            yield {"actual": y.astype(int).tolist(), "predicted": (y - errors).astype(int).tolist()}


def columns(rows: pd.DataFrame, actual: str, predicted: str) -> tuple[np.ndarray, np.ndarray]:
    return rows[actual].to_numpy(float), rows[predicted].to_numpy(float)


def ranges(metric: Metric, table: pd.DataFrame, names: tuple[str, str, str], ends: Any) -> Variants:
    """Ranges of the first column named, on which leaving out an end changes the result too."""
    by, actual, predicted = names
    for low, high in ends:
        kinds = ("both", "neither", "left", "right")
        rows, *short = (table[table[by].between(low, high, inclusive=kind)] for kind in kinds)
        wrong = [metric.reference(*columns(each, actual, predicted)) for each in [table, *short]]
        if len(rows) >= FEWEST_ROWS and tells_mistakes_apart(
            metric, *columns(rows, actual, predicted), *wrong
        ):
            yield {"low": low, "high": high}


def hours() -> Variants:
    ends = [(low, low + width) for low in range(5, 17) for width in range(3, 8)]
    for model in ("linear", "last_week", "tree"):
        for variant in ranges(RMSE, BIKES, ("hour", "rentals", model), ends):
            yield variant | {"model": model}


def nights() -> Variants:
    """Stretches of the year in which the linear model loses to the mean at night."""
    night = BIKES[BIKES["hour"] <= 5]
    ends = [(low, low + width) for low in range(10, 250, 5) for width in range(80, 125, 5)]
    for variant in ranges(R2, night, ("day", "rentals", "linear"), ends):
        rows = night[night["day"].between(variant["low"], variant["high"])]
        if R2.reference(*columns(rows, "rentals", "linear")) < -0.1:
            yield variant


def penguins_between(low: int, high: int, species: str = "") -> tuple[np.ndarray, np.ndarray]:
    rows = PENGUINS[PENGUINS["flipper_mm"].between(low, high)]
    return columns(rows[rows["species"] == species] if species else rows, "mass_g", "predicted_g")


def baselines() -> Variants:
    for low, high in FLIPPERS:
        y, p = penguins_between(low, high)
        guesses = [y.mean(), np.median(y), p.mean(), np.median(p)]
        scores = [abs(y - guess).mean() for guess in guesses]
        shorter = [penguins_between(low + 1, high)[0], penguins_between(low, high - 1)[0]]
        has_both_ends = all(FEWEST_ROWS <= len(rows) < len(y) for rows in shorter)
        if has_both_ends and are_apart([*scores, MAE.reference(y, p)], 1):
            yield {"low": low, "high": high}


def mae_meanings() -> Variants:
    """Groups on which the model leans one way, by much less than it misses."""
    for species, (low, high) in product(sorted(set(PENGUINS["species"])), FLIPPERS):
        y, p = penguins_between(low, high, species)
        if len(y) < FEWEST_ROWS:
            continue
        mae, bias = round(MAE.reference(y, p)), round((y - p).mean())
        baseline = round(abs(y - np.median(y)).mean())
        if 60 <= abs(bias) <= min(0.8 * mae, baseline - 15) and abs(mae - baseline) >= 15:
            figures = {"mae": mae, "bias": bias, "baseline": baseline}
            yield {"species": species, "low": low, "high": high} | figures


def mse_meanings() -> Variants:
    for low, high in FLIPPERS:
        thousands = round(MSE.reference(*penguins_between(low, high)) / 1000)
        yield {
            "low": low,
            "high": high,
            "ours": 1000 * thousands,
            "theirs": round(1.3 * thousands / 1000, 2),
            "over_thousand": thousands,
            "over_million": thousands / 1000,
        }


def rmse_meanings() -> Variants:
    """Hours in which two models have nearly the same MAE, and clearly different RMSEs."""
    starts = product(range(6, 19), range(1, 6), range(5, 250, 5), ("last_week", "tree"))
    for place, (low, width, first, rival) in enumerate(starts):
        ends = {"low": low, "high": low + width, "first": first, "last": first + 115}
        rows = BIKES.query("{low} <= hour <= {high} and {first} <= day <= {last}".format(**ends))
        pairs = [columns(rows, "rentals", model) for model in ("linear", rival)]
        maes, rmses = ([round(each.reference(*pair)) for pair in pairs] for each in (MAE, RMSE))
        sizes = [abs(y - p) for y, p in pairs]
        leans = [(y - p).mean() for y, p in pairs]
        if (
            abs(maes[0] - maes[1]) <= 0.05 * maes[0]
            and rmses[1] >= 1.15 * rmses[0]
            # Each wrong option is false of the rows themselves, and the right one true.
            and sizes[1].max() > sizes[0].max()
            and (sizes[1] > sizes[0]).mean() < 0.6
            and not leans[1] < 0 < leans[0]
        ):
            lower, higher = ("a", "b") if place % 4 < 2 else ("b", "a")
            named = {"lower": lower.upper(), "higher": higher.upper()}
            named |= {f"mae_{lower}": maes[0], f"mae_{higher}": maes[1]}
            yield ends | named | {f"rmse_{lower}": rmses[0], f"rmse_{higher}": rmses[1]}


def r2_meanings() -> Variants:
    """A night with smaller errors than a part of the day, and a lower R² too."""
    for dawn, low, width in product((3, 4, 5), range(6, 18), range(2, 7)):
        parts = [BIKES[BIKES["hour"].between(*ends)] for ends in ((0, dawn), (low, low + width))]
        pairs = [columns(rows, "rentals", "last_week") for rows in parts]
        rmses = [round(RMSE.reference(*pair)) for pair in pairs]
        r2s = [round(R2.reference(*pair), 2) for pair in pairs]
        if 2 * rmses[0] < rmses[1] and 0 < r2s[0] <= r2s[1] - 0.1:
            scores = {"rmse_night": rmses[0], "rmse_day": rmses[1]}
            scores |= {"r2_night": r2s[0], "r2_day": r2s[1]}
            yield {"dawn": dawn, "low": low, "high": low + width} | scores


def limits() -> Variants:
    """Limits that some error equals, and by which `linear` is the best usable model."""
    usable = [model for model in data.BIKE_MODELS if model != "rider_types"]
    sizes = BIKES[usable].sub(BIKES["rentals"], axis=0).abs()
    for limit in range(160, 251):
        if (sizes == limit).any(axis=None) and (sizes > limit).sum().idxmin() == "linear":
            yield {"limit": limit}


def main() -> None:
    masses = ("flipper_mm", "mass_g", "predicted_g")
    variants = {
        f"{metric.id}-by-hand": islice(tables(metric), TABLES_FOR_EACH_METRIC)
        for metric in (MAE, MSE, RMSE, R2)
    } | {
        "mae-sklearn": ranges(MAE, PENGUINS, masses, FLIPPERS),
        "mse-sklearn": ranges(MSE, PENGUINS, masses, FLIPPERS),
        "rmse-sklearn": hours(),
        "r2-sklearn": nights(),
        "mae-baseline": baselines(),
        "mae-meaning": mae_meanings(),
        "mse-meaning": mse_meanings(),
        "rmse-meaning": rmse_meanings(),
        "r2-meaning": r2_meanings(),
        "project-misses": limits(),
    }
    lines = []
    for task, found in variants.items():
        kept = list(found)
        kept = random.Random(task).sample(kept, min(len(kept), MOST_VARIANTS))
        names = sorted(kept[0])
        rows = [names, *([variant[name] for name in names] for variant in kept)]
        lines.append(f'"{task}": {json.dumps(rows, separators=(",", ":"))}')
        print(f"{task}: {len(kept)} variants")
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    (MASTERS / "subject" / "tasks" / "variants.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
