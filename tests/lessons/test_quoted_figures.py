"""Every number in the lessons' prose, in order, against its value computed here.

A new number in a lesson fails until it is listed. Plain literals are a story's own inputs.
"""

import re

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error as mae
from sklearn.metrics import mean_squared_error as mse
from sklearn.metrics import r2_score as r2
from sklearn.metrics import root_mean_squared_error as rmse
from support.lessons import CELLS

from regmetrics.kit import data, exercises

from subject.explore import views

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
        mae(test["mass_g"], test["line"]),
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


@pytest.mark.parametrize("name", sorted({cell_id.split("-")[0] for cell_id in CELLS}))
def test_every_quoted_figure_is_right(name):
    for cell_id, cell in CELLS.items():
        is_prose = cell.cell_type == "markdown" and "next" not in cell.metadata.get("tags", [])
        if cell_id.startswith(name) and is_prose:
            quoted = re.findall(r"−?\d+(?:\.\d+)?%?", NOT_FIGURES.sub("", cell.source))
            values = FIGURES.get(cell_id, [])
            assert len(quoted) == len(values), f"{cell_id} quotes {quoted}"
            assert quoted == list(map(written_like, quoted, values)), cell_id


def test_no_figure_is_listed_for_a_cell_that_is_gone():
    assert FIGURES.keys() <= CELLS.keys()


def test_claims_made_in_words():
    assert mae(*everyone) < mae(mass, [mass.median()] * len(mass)) / 2
    assert e[-1] ** 2 > (e[:-1] ** 2).sum()
    assert chinstrap[0].std() < mass.std() / 2
    assert (chinstrap[0] < chinstrap[1]).mean() > 0.5
    assert len(test) == pytest.approx(len(penguins) / 4, abs=1)
