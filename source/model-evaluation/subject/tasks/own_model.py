"""Each student's own tasks in the exercises on a model of their own. No answer is here."""

from itertools import combinations

from regmetrics.kit.author import N_, Dice, Figures, Task

_OTHERS = ("year_built", "lot_m2", "bedrooms", "bathrooms", "garage_cars")
# The first pair is the lesson's.
FEATURES = [["area_m2", *pair] for pair in combinations(_OTHERS, 2)][1:]
PERCENTS = [percent for percent in range(15, 36) if percent != 25]
# Not 5, which `cross_val_score` takes when it is given none.
FOLDS = (3, 4, 6, 7, 8, 9, 10)
SCORINGS = {"MAE": "neg_mean_absolute_error", "RMSE": "neg_root_mean_squared_error"}
# Under the first prediction the errors are well below the MAE, and over the second well above it.
CHEAP, DEAR = 150_000, 250_000


def _split(dice: Dice) -> Figures:
    features, percent = dice.pick(FEATURES), dice.pick(PERCENTS)
    names = ", ".join(f"`{name}`" for name in features)
    return {"features": features, "names": names, "percent": percent, "share": percent / 100}


def _price_range(dice: Dice) -> Figures:
    smaller, larger = N_("smaller than my test MAE"), N_("larger than my test MAE")
    cheap = {"side": N_("less than"), "price": CHEAP, "way": smaller, "other": larger}
    dear = {"side": N_("more than"), "price": DEAR, "way": larger, "other": smaller}
    return dice.pick([cheap, dear])


def _folds(dice: Dice) -> Figures:
    metric = dice.pick(sorted(SCORINGS))
    return {"folds": dice.pick(FOLDS), "metric": metric, "scoring": SCORINGS[metric]}


def _diluted(dice: Dice) -> Figures:
    tested = dice.pick(range(200, 500, 50))
    trained = tested * dice.pick([3, 4])
    reported = dice.pick(range(6100, 9000, 100))
    return {"trained": trained, "tested": tested, "rows": trained + tested, "reported": reported}


def _two_models(dice: Dice) -> Figures:
    """One model has overfitted: it is far better in training, and clearly worse in every fold."""
    cross = dice.pick(range(24_000, 30_000, 500))
    steady = (cross - dice.pick([2000, 2500, 3000]), dice.pick([0.74, 0.76, 0.78]), cross)
    overfitted = (dice.pick(range(3000, 9000, 500)), dice.pick([0.96, 0.97, 0.98]), cross + 7000)
    drawn: Figures = {"houses": dice.pick(range(20, 100, 10))}
    for name, (train, r2, mean) in zip("ab", dice.shuffled([steady, overfitted]), strict=True):
        scores = [-(mean + gap) for gap in dice.shuffled([-1500, 500, 1000])]
        drawn |= {f"train_{name}": train, f"r2_{name}": r2, f"scores_{name}": scores}
    return drawn


TASKS = (
    Task(
        "own-split",
        N_("Your features are {names}. Keep **{percent}%** of the houses for the test."),
        _split,
    ),
    Task(
        "own-reading",
        N_(
            "In your plot, look at the houses that your model values at **{side} {price}** "
            "dollars. The owner of one asks how far off you may be. What is the honest answer?"
        ),
        _price_range,
        options=(
            N_("For such houses, errors are about as large as my test MAE."),
            N_("For such houses, errors tend to be {way}."),
            N_("For such houses, errors tend to be {other}."),
            N_("For such houses, errors are never larger than my test MAE."),
        ),
    ),
    Task("own-folds", N_("Use **{folds}** folds. Your metric is the **{metric}**."), _folds),
    Task(
        "own-diluted",
        N_(
            "The tree learned from **{trained}** houses, and **{tested}** others were kept for "
            "the test. On all **{rows}** houses together, its MAE is **{reported}** dollars."
        ),
        _diluted,
    ),
    Task(
        "own-promise",
        N_(
            "The agency will value **{houses}** new houses.\n\n"
            "| Result | Model A | Model B |\n"
            "|---|--:|--:|\n"
            "| MAE on the training set | {train_a} | {train_b} |\n"
            "| `model.score(X_train, y_train)` | {r2_a} | {r2_b} |\n"
            "| `cross_val_score`, with `neg_mean_absolute_error` | {scores_a} | {scores_b} |"
        ),
        _two_models,
    ),
)
