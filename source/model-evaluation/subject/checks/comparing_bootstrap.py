"""The check of a bootstrap, which gives other gaps for every random state.

Right gaps have a known mean and a known spread, so those two are judged, and no single gap is.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from regmetrics.kit.author import N_, Example, Mistake, Section, _, figures, number

from .. import datasets

RESAMPLES = 500
# Six standard errors of the mean and of the spread of 500 gaps, both as shares of the true spread.
# Chance takes a right bootstrap that far less than once in a million times.
MEAN_TOLERANCE = 6 / np.sqrt(RESAMPLES)
SPREAD_TOLERANCE = 6 / np.sqrt(2 * RESAMPLES)

Values = np.ndarray
# Takes the residuals of model A and of model B, and gives a list of gaps.
Bootstrap = Callable[[Values, Values], Values]


@cache
def _residuals() -> tuple[Values, Values]:
    table = datasets.house_predictions()
    a, b = ((table["price"] - table[model]).to_numpy() for model in ("pred_a", "pred_b"))
    return a, b


def _own_residuals() -> tuple[Values, ...]:
    rows = slice(*figures("compare-bootstrap", "start", "stop"))
    return tuple(model[rows] for model in _residuals())


def _means(values: Values, size: int = 0, seed: int = 0) -> Values:
    """The mean of each resample."""
    return np.random.RandomState(seed).choice(values, (RESAMPLES, size or len(values))).mean(axis=1)


def _paired(a: Values, b: Values) -> Values:
    return _means(abs(a) - abs(b))


def _fits(gaps: Values, mean: float, spread: float) -> bool:
    return (
        abs(gaps.mean() - mean) <= MEAN_TOLERANCE * spread
        and abs(gaps.std() - spread) <= SPREAD_TOLERANCE * spread
    )


def _is_paired(gaps: Values, a: Values, b: Values) -> bool:
    differences = abs(a) - abs(b)
    return _fits(gaps, differences.mean(), differences.std() / np.sqrt(len(differences)))


def _known_by_its_gaps(mistake_id: str, name: str, advice: str, wrong: Bootstrap) -> Mistake:
    def when(gaps: Values, a: Values, b: Values) -> bool:
        if _is_paired(gaps, a, b):
            return False
        theirs = wrong(a, b)
        return _fits(gaps, theirs.mean(), theirs.std())

    return Mistake(mistake_id, name, advice, wrong, when=when)


def _are_of_another_size(gaps: Values, a: Values, b: Values) -> bool:
    """Errors are whole dollars, so a gap times the number of houses must be a whole number.

    The spread cannot show this: halves drawn without replacement have that of a bootstrap.
    Gaps that the student has rounded are allowed what the rounding may have moved them.
    """
    decimals = next((d for d in range(6) if abs(gaps - gaps.round(d)).max() < 1e-8), 6)
    totals = gaps * len(a)
    return abs(totals - totals.round()).max() > len(a) * 10.0**-decimals


def _describe(gaps: Values, a: Values, b: Values) -> str:
    low, high = (number(end, 0) for end in np.quantile(gaps, [0.025, 0.975]))
    return _("The middle 95% of your gaps goes from {low} to {high}.").format(low=low, high=high)


BOOTSTRAP = Example(
    id="compare-bootstrap",
    reread=Section("09-comparing", N_("The bootstrap")),
    name="gaps",
    data=_own_residuals,
    sample=_paired,
    describe=_describe,
    mistakes=(
        Mistake(
            "bootstrap.no-replacement",
            N_("Resampled without replacement"),
            N_(
                "Every gap is that of your whole table, so no resample differs from it. Can a "
                "house be drawn twice in yours? And do you score the resample, or the table?"
            ),
            lambda a, b: np.full(RESAMPLES, np.mean(abs(a) - abs(b))),
            when=lambda gaps, a, b: abs(gaps - np.mean(abs(a) - abs(b))).max() <= 0.5,
        ),
        Mistake(
            "bootstrap.one-resample",
            N_("The same resample every time"),
            N_(
                "All your gaps are the same. Draw the resample inside the loop, and give each one "
                "another `random_state`."
            ),
            lambda a, b: np.full(RESAMPLES, _paired(a, b).max()),
            when=lambda gaps, a, b: np.ptp(gaps) < 0.01,
        ),
        Mistake(
            "bootstrap.other-size",
            N_("Not the MAEs of a whole resample"),
            N_(
                "These cannot be gaps in MAE, in dollars, on as many houses as your task gives. "
                "Check your `start` and `stop`, the metric, and that each resample is as long as "
                "your table."
            ),
            lambda a, b: _means(abs(a) - abs(b), size=len(a) // 2),
            when=_are_of_another_size,
        ),
        Mistake(
            "bootstrap.no-sign",
            N_("The sign of the gap removed"),
            N_(
                "None of your gaps is negative, yet model A wins some resamples of your houses. "
                "Keep the sign of each gap: it says which model won."
            ),
            lambda a, b: abs(_paired(a, b)),
            when=lambda gaps, a, b: gaps.min() >= 0 and gaps.mean() < _paired(a, b).std() * 2,
        ),
        _known_by_its_gaps(
            "bootstrap.reversed",
            N_("The gap the wrong way round"),
            N_("Your gaps look like B's MAE minus A's. The task asks for A's minus B's."),
            lambda a, b: _paired(b, a),
        ),
        replace(
            _known_by_its_gaps(
                "bootstrap.apart",
                N_("The two models resampled apart"),
                N_(
                    "Your gaps spread as widely as if each model had been scored on other houses. "
                    "Draw one resample, and score both models on it."
                ),
                lambda a, b: _means(abs(a)) - _means(abs(b), seed=1),
            ),
            reread=Section("09-comparing", N_("Keep the pairs together")),
        ),
        _known_by_its_gaps(
            "bootstrap.signed-errors",
            N_("Residuals in place of absolute errors"),
            N_(
                "Your gaps look like gaps in the mean residual, where errors cancel. The MAE takes "
                "the absolute value of each residual first."
            ),
            lambda a, b: _means(a - b),
        ),
        Mistake(
            "bootstrap.other-gaps",
            N_("Not a bootstrap of the task's houses"),
            N_(
                "A paired bootstrap of your houses gives other gaps. Check that you draw from "
                "`my_houses`, and that each price stays with its own two predictions."
            ),
            lambda a, b: _paired(a, b) + 100_000,
            when=lambda gaps, a, b: not _is_paired(gaps, a, b),
        ),
    ),
    praise=N_("Another random state would move those two ends a little. Is 0 between them?"),
    hints=(
        N_("First work out the gap once, on `my_houses`. Then put those lines in a loop."),
        N_(
            "Start with an empty list. In each turn of the loop, draw one resample, work out both "
            "MAEs on it, and append their difference."
        ),
        N_(
            "`my_houses.sample(frac=1, replace=True, random_state=attempt)` draws a resample, if "
            "`attempt` is the variable of your loop."
        ),
    ),
)
