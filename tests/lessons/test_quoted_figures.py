"""Every number in the lessons' prose, in order, against its value computed here.

A new number in a lesson fails until it is listed. Plain literals are a story's own inputs.
What the course says of a gap between two models is checked by resampling the test set.
"""

import re

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error as mae
from sklearn.metrics import mean_squared_error as mse
from sklearn.metrics import r2_score as r2
from sklearn.metrics import root_mean_squared_error as rmse
from support.exercises import CELLS as MASTER_CELLS
from support.lessons import FIRST_PART_CELLS, ROOT

from regmetrics.kit import data, exercises

from subject.explore import views
from subject.tasks import VARIANTS

pytestmark = pytest.mark.quick

# Code, links, list numbers, licences, the length of a lesson, and the symbols of a formula.
NOT_FIGURES = re.compile(
    r"`[^`]*`|\]\([^)]*\)|^\d\. |CC0|BY-NC-SA 4\.0|about \d+ minutes|\\frac\{1\}\{n\}|_\{i=1\}|\^2",
    re.MULTILINE,
)

y, p = data.example().to_numpy().T
e, n, mean = y - p, len(y), y.mean()
ss_res, ss_tot = (e**2).sum(), ((y - mean) ** 2).sum()
perfect_error, perfect_r2, mean_r2 = mae(y, y), r2(y, y), r2(y, [mean] * n)
broken_van = [*y[:3], 125]
no_error, app_a, app_b = [0] * 10, [6] * 10, [1] * 9 + [35]

penguins = data.penguins()
mass, predicted = everyone = penguins["mass_g"], penguins["predicted_g"]
chinstrap = [column[penguins["species"] == "Chinstrap"] for column in everyone]
train, test = data.penguin_models("train"), data.penguin_models("test")

halves = [test.sample(frac=0.5, random_state=attempt) for attempt in range(5)]
gaps_in_halves = [mae(h["mass_g"], h["tree"]) - mae(h["mass_g"], h["line"]) for h in halves]
bikes = data.bikes("test")


def rows(*columns):
    return list(np.column_stack(columns).flat)


def practice_table(exercise_id):
    return rows(*exercises.find(exercise_id).data())


FIGURES = {
    "start-lesson-title": [p[0], y[0]],
    "start-lesson-residuals": [y[0], p[0], y[0], p[0], e[0]],
    "start-lesson-suspicious": [e.mean(), abs(e).min()],
    "start-lesson-cancel": [abs(y - y[::-1]).max(), (y - y[::-1]).mean()],
    "start-lesson-penguins": [len(penguins)],
    "start-lesson-try": practice_table("try-residual")[::-1],
    "start-lesson-try-bias": [0],
    "mae-lesson-idea": [2, 2, 2],
    "mae-lesson-hand": [*rows(y, p, e, abs(e)), *abs(e), n, abs(e).sum(), n, mae(y, p)],
    "mae-lesson-meaning": [mae(y, p), perfect_error],
    "mae-lesson-baseline": [
        mae(*everyone),
        (abs(mass - predicted) > mae(*everyone)).mean(),
        mae(*everyone),
    ],
    "mae-lesson-explore": [mae(mass, [mass.median()] * len(mass)), *views.TIMES],
    "mae-lesson-try": practice_table("try-mae"),
    "mse-lesson-idea": [3, 10 * 3, 3, 10 * 3],
    "mse-lesson-hand": [*rows(y, p, e, e**2), *e**2, n, ss_res, n, mse(y, p)],
    "mse-lesson-meaning": [mse(y, p), perfect_error, mse(y, p), abs(e).max()],
    "mse-lesson-outlier": [mae(*everyone), mse(*everyone), broken_van[-1], y[-1]],
    "mse-lesson-explore": [
        mae(broken_van, p) / mae(y, p),
        mse(broken_van, p) / mse(y, p),
        *views.TIMES,
    ],
    "mse-lesson-try": practice_table("try-mse"),
    "rmse-lesson-hand": [*e, *e**2, n, mse(y, p), rmse(y, p)],
    "rmse-lesson-meaning": [rmse(y, p), perfect_error],
    "rmse-lesson-gap": [
        rmse(*everyone),
        mae(*everyone),
        rmse(no_error, app_a) / mae(no_error, app_a),
        np.sqrt(np.pi / 2),  # The ratio for normally distributed errors.
        rmse(*everyone) / mae(*everyone),
        2,
    ],
    "rmse-lesson-explore": [views.SMALL_ERRORS[0]],
    "rmse-lesson-try": practice_table("try-rmse"),
    "r2-lesson-title": [perfect_r2, mean_r2],
    "r2-lesson-formula": [ss_tot, ss_res, 1, 1],
    "r2-lesson-hand": [
        *(*y, n, mean),
        *rows(y, p, y, p, e**2, y, [mean] * n, (y - mean) ** 2),
        *(ss_res, ss_tot),
        *(1, ss_res, ss_tot, 1, ss_res / ss_tot, r2(y, p), r2(y, p)),
    ],
    "r2-lesson-meaning": [*[r2(y, p)] * 3, perfect_r2, mean_r2, perfect_r2, mean_r2, mean_r2],
    "r2-lesson-negative": [r2(*everyone), 0, 1],
    "r2-lesson-explore": [r2(y, p[::-1])],
    "r2-lesson-data-sets-words": [rmse(*everyone), rmse(*chinstrap), r2(*everyone), r2(*chinstrap)],
    "r2-lesson-try": practice_table("try-r2"),
    "r2-lesson-summary": [perfect_r2, mean_r2, mean_r2],
    "choosing-lesson-disagree": [app_a[0], app_b[0], app_b[-1]],
    "choosing-lesson-costs": [
        *(mae(no_error, app_b), mae(no_error, app_a)),
        *(rmse(no_error, app_a), rmse(no_error, app_b)),
    ],
    "choosing-lesson-overfitting": [
        mae(train["mass_g"], train["tree"]),
        mae(test["mass_g"], test["tree"]),
    ],
    "choosing-lesson-luck": [
        mae(test["mass_g"], test["line"]),
        mae(test["mass_g"], test["tree"]),
        len(test),
    ],
    "choosing-lesson-luck-words": [
        round(max(gaps_in_halves), -1),
        mae(train["mass_g"], train["tree"]),
    ],
    "choosing-lesson-leak-words": [r2(test["mass_g"], test["mass_g"].round(-2))],
    "choosing-lesson-traps": [mae(y, p)],
    "choosing-lesson-trap-type": [0, np.iinfo("uint8").max, e[0], e.astype("uint8")[0]],
    "choosing-lesson-scorers": [r2([5, 5], [5, 5]), r2([5, 5], [5, 6])],
}


def written_like(quoted, value):
    """The value with the decimals and the style of the quoted figure."""
    decimals = len(quoted.rstrip("%").partition(".")[2])
    return f"{value:z.{decimals}{'%' if quoted.endswith('%') else 'f'}}".replace("-", "−")


def assert_quotes(text, values):
    quoted = re.findall(r"−?\d+(?:\.\d+)?%?", NOT_FIGURES.sub("", text))
    assert len(quoted) == len(values), f"{quoted} are quoted in: {text}"
    assert quoted == list(map(written_like, quoted, values)), text


@pytest.mark.parametrize("name", sorted({cell_id.split("-")[0] for cell_id in FIRST_PART_CELLS}))
def test_every_quoted_figure_is_right(name):
    for cell_id, cell in FIRST_PART_CELLS.items():
        is_prose = cell.cell_type == "markdown" and "next" not in cell.metadata.get("tags", [])
        if cell_id.startswith(name) and is_prose:
            assert_quotes(cell.source, FIGURES.get(cell_id, []))


def test_no_figure_is_listed_for_a_cell_that_is_gone():
    assert FIGURES.keys() <= FIRST_PART_CELLS.keys()


def test_claims_made_in_words():
    assert mae(*everyone) < mae(mass, [mass.median()] * len(mass)) / 2
    assert e[-1] ** 2 > (e[:-1] ** 2).sum()
    assert chinstrap[0].std() < mass.std() / 2
    assert (chinstrap[0] < chinstrap[1]).mean() > 0.5
    assert len(test) == pytest.approx(len(penguins) / 4, abs=1)


def test_random_halves_move_the_penguins_gap_but_not_the_overfitting():
    assert round(min(gaps_in_halves)) == 0
    sizes = test[["line", "tree"]].sub(test["mass_g"], axis=0).abs().to_numpy()
    orders = np.random.default_rng(0).permuted(np.tile(range(len(test)), (5000, 1)), axis=1)
    line, tree = sizes[orders[:, : len(halves[0])]].mean(axis=1).T
    assert round(1 / (tree < line).mean()) == 7
    assert tree.min() > 200


def bike_score(metric, model, table=bikes):
    return metric(table["rentals"], table[model])


def big_misses(model, limit):
    return ((bikes["rentals"] - bikes[model]).abs() > limit).sum()


def test_the_test_days_that_the_project_names():
    assert "Day 100 is in `test`" in MASTER_CELLS["project-ex-data"].source
    assert 100 in set(bikes["day"]) and {101, 102} <= set(data.bikes("train")["day"])
    for last_digit, winner, loser in [(5, "linear", "last_week"), (0, "last_week", "linear")]:
        days = bikes[bikes["day"] % 10 == last_digit]
        assert bike_score(rmse, winner, days) < bike_score(rmse, loser, days)


def test_the_model_answers_figures():
    assert_quotes(
        MASTER_CELLS["project-recommendation"].source.replace("4:00", ""),
        [
            *(bike_score(rmse, model) for model in ("linear", "last_week", "always_mean")),
            *(bike_score(mae, "last_week"), bike_score(mae, "linear")),
            *(250, big_misses("linear", 250), big_misses("last_week", 250)),
            *(bike_score(rmse, "tree"), bike_score(mae, "linear"), 100),
        ],
    )


def resampled(score, table, target, models, groups):
    """Both models' scores, and their gap's 95% interval when whole groups are drawn again."""
    sizes = table[models].sub(table[target], axis=0).abs()
    if score == "MAE":
        losses, finish = sizes, lambda mean: mean
    elif score == "RMSE":
        losses, finish = sizes**2, np.sqrt
    else:
        losses, finish = sizes > int(re.search(r"\d+", score)[0]), lambda mean: mean * len(table)
    totals = losses.assign(rows=1).groupby(groups).sum().to_numpy(float)
    draws = np.random.default_rng(0).integers(len(totals), size=(5000, len(totals)))
    drawn = totals[draws].sum(axis=1)
    first, second = finish(drawn[:, :2] / drawn[:, 2:]).T
    return finish(losses.mean().to_numpy()), np.percentile(first - second, [2.5, 97.5])


def test_the_teaching_plans_gaps():
    plan = (ROOT / "docs" / "teaching-plan.md").read_text(encoding="utf-8")
    section = plan.split("## Which gaps are real")[1].split("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("| ")][1:]
    assert lines
    for line in lines:
        score, *figures, reading = (cell.strip() for cell in line.split("|")[1:-1])
        models = re.findall(r"`(\w+)`", " ".join(figures))
        if score.startswith("Penguins"):
            (first, second), interval = resampled("MAE", test, "mass_g", models, test.index)
        else:
            (first, second), interval = resampled(score, bikes, "rentals", models, bikes["day"])
        assert_quotes(" ".join(figures), [first, second, first - second, *interval])
        assert (reading == "Too close to call") == (interval[0] < 0 < interval[1]), line


def test_the_limits_of_a_big_miss_that_the_course_names():
    limits = [limit for [limit] in VARIANTS["project-misses"][1:]]
    assert (min(limits), max(limits)) == (160, 250)
    assert big_misses("last_week", 100) < big_misses("linear", 100)
    assert big_misses("last_week", 250) > big_misses("linear", 250)
