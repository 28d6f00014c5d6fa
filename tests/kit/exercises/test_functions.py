"""Each mistake fails both tests under its own name, and each right idiom passes both."""

import re

import pytest
from support.exercises import CELLS, RES, TOT, Sitting, function

from regmetrics.kit import exercises
from regmetrics.kit.verdict import Outcome

pytestmark = pytest.mark.quick

RIGHT = {
    "mae": "(y - p).abs().mean()",
    "mse": "((y - p) ** 2).mean()",
    "rmse": "((y - p) ** 2).mean() ** 0.5",
    "r2": f"1 - {RES} / {TOT}",
}
SKLEARN = {name: exercises.find(name).reference.__self__.sklearn for name in RIGHT}

# (mistake, what the function returns, its value on the lesson's example)
WRONG = [
    ("mae.no-abs", "(y - p).mean()", -0.75),
    ("mae.abs-outside", "abs((y - p).mean())", 0.75),
    ("mae.sum", "(y - p).abs().sum()", 11),
    ("mae.median", "(y - p).abs().median()", 2),
    ("mae.n-minus-1", "sum(abs(y - p)) / (len(y) - 1)", 3.667),
    ("mae.max", "max(abs(y - p))", 5),
    ("mae.abs-before-subtracting", "(y.abs() - p.abs()).mean()", -0.75),
    ("mae.squared", RIGHT["mse"], 9.25),
    ("mse.square-of-mean", "(y - p).mean() ** 2", 0.5625),
    ("mse.mae-squared", "(y - p).abs().mean() ** 2", 7.5625),
    ("mse.sum", RES, 37),
    ("mse.n-minus-1", f"{RES} / (len(y) - 1)", 12.333),
    ("mse.variance", "(y - p).var()", 11.583),
    ("mse.variance", "np.var(y - p)", 8.6875),
    ("mse.times-two", "((y - p) * 2).mean()", -1.5),
    ("mse.missing-brackets", "(y - p ** 2).mean()", -4414.25),
    ("mse.difference-of-squares", "(y ** 2 - p ** 2).mean()", -129.25),
    ("mse.halved", f"{RES} / (2 * len(y))", 4.625),
    ("mse.no-square", "(y - p).mean()", -0.75),
    ("mse.absolute", RIGHT["mae"], 2.75),
    ("mse.root", RIGHT["rmse"], 3.0414),
    ("mse.square-of-sum", "sum(y - p) ** 2 / len(y)", 2.25),
    ("rmse.no-root", RIGHT["mse"], 9.25),
    ("rmse.root-inside", "np.sqrt((y - p) ** 2).mean()", 2.75),
    ("rmse.root-of-sum-over-n", f"np.sqrt({RES}) / len(y)", 1.5207),
    ("rmse.halved", "((y - p) ** 2).mean() ** 1/2", 4.625),
    ("rmse.std", "(y - p).std()", 3.4034),
    ("rmse.root-of-mae", "(y - p).abs().mean() ** 0.5", 1.6583),
    ("rmse.root-of-sum", f"{RES} ** 0.5", 6.0828),
    ("rmse.n-minus-1", f"({RES} / (len(y) - 1)) ** 0.5", 3.5119),
    ("rmse.square-of-mean", "((y - p).mean() ** 2) ** 0.5", 0.75),
    ("rmse.no-square", "np.sqrt((p - y).mean())", 0.866),
    ("rmse.squared-again", "((y - p) ** 2).mean() ** 2", 85.5625),
    ("r2.swapped", f"1 - {RES} / ((p - p.mean()) ** 2).sum()", 0.9408),
    ("r2.correlation", "y.corr(p) ** 2", 0.9509),
    ("r2.no-one-minus", f"{RES} / {TOT}", 0.074),
    ("r2.sample-variance", "1 - ((y - p) ** 2).mean() / y.var()", 0.9445),
    ("r2.mean-of-predictions", f"1 - {RES} / ((y - p.mean()) ** 2).sum()", 0.9263),
    ("r2.explained-over-total", f"((p - y.mean()) ** 2).sum() / {TOT}", 1.254),
    ("r2.explained-variance", "1 - (y - p).var() / y.var()", 0.9305),
    ("r2.absolute", "1 - (y - p).abs().sum() / (y - y.mean()).abs().sum()", 0.725),
    ("r2.clipped", f"max(0, {RIGHT['r2']})", 0.926),
    ("r2.inverted", f"1 - {TOT} / {RES}", -12.5135),
    ("r2.inverted", "1 - sum((y - y.mean()) ** 2) / sum((y - p) ** 2)", -12.5135),
    ("r2.brackets", f"(1 - {RES}) / {TOT}", -0.072),
    ("r2.sum-and-mean", f"1 - {RES} / y.var()", 0.778),
    ("r2.percentage", f"100 * ({RIGHT['r2']})", 92.6),
]

HABITS = [
    ("any.prints", "print({right})"),
    ("any.no-return", "result = {right}"),
    ("any.returns-series", "return (y - p).abs()"),
    ("any.returns-text", "return str({right})"),
    ("any.returns-other", "return (y - p).abs().mean"),
    ("any.rounds", "return round({right}, 2)"),
    ("any.rounds", "return round({right}, 5)"),
    ("any.notebook-variables", "y, p = y_true, y_pred\nreturn {right}"),
    ("any.notebook-variables", "y = y_true\nreturn {right}"),
    ("any.fixed-number", "return {on_example}"),
    ("any.changes-inputs", "result = {right}\ny -= p\nreturn result"),
    ("any.calls-sklearn", "from sklearn.metrics import {sklearn} as f\nreturn f(y, p)"),
    ("any.calls-sklearn", "import sklearn.metrics as m\nreturn m.{sklearn}(list(y), list(p))"),
    ("any.missing-import", "return math.fsum([{right}])"),
    ("any.unknown-name", "return errors.mean()"),
    ("any.missing-brackets", "return (y - p).abs.mean()"),
    ("any.no-such-method", "return (y - p).average()"),
    ("any.number-as-series", "return (y - p).mean().abs()"),
    ("any.series-as-number", "return 1 if y > p else 0"),
    ("any.code-after-raise", "raise NotImplementedError()\nreturn {right}"),
    ("any.return-in-loop", "for a, b in zip(y, p):\n    return abs(a - b) / len(y)"),
    ("any.decimal-comma", "return ((y - p) ** 2).mean() ** 0,5"),
    ("any.not-a-plain-number", "return {right}, len(y)"),
    ("any.function-as-method", "return ((y - p) ** 2).mean().sqrt()"),
    ("any.function-as-method", "return np.array(y - p).abs().mean()"),
    ("any.calls-sklearn", "return mean_squared_error(y, p, squared=False)"),
    ("any.not-callable", "return (1 / len(y))(y - p)"),
]

IDIOMS = [
    ("mae", "def mae(a, b): return sum(abs(a - b)) / len(a)"),
    ("mae", "mae = lambda real, guess: np.mean(np.abs(guess - real))"),
    (
        "mae",
        function("mae", "t = 0\nfor i in y.index: t += abs(y[i] - p[i])\nreturn t / len(y)"),
    ),
    ("mae", function("mae", "return pd.DataFrame({'a': y, 'b': p}).eval('abs(a - b)').mean()")),
    ("mae", function("mae", "y.name = 'actual'\ny = y - p\nreturn np.array(y.abs().mean())")),
    ("mae", function("mae", f"print('working')\nreturn float({RIGHT['mae']})")),
    (
        "mae",
        "def mean_absolute_error(y, p): return (y - p).abs().mean()\nmae = mean_absolute_error",
    ),
    ("mae", "from statistics import fmean\n" + function("mae", "return fmean(abs(y - p))")),
    ("mse", function("mse", "return np.power(y - p, 2).sum() / y.size")),
    ("mse", function("mse", "return y.sub(p).pow(2).mean()")),
    ("mse", function("mse", "return (y - p) @ (y - p) / len(y)")),
    ("mse", function("mse", "return sum((a - b) * (a - b) for a, b in zip(y, p)) / len(y)")),
    ("rmse", "import math\n" + function("rmse", f"return math.sqrt({RIGHT['mse']})")),
    ("rmse", function("rmse", f"return ({RIGHT['mse']}) ** (1 / 2)")),
    ("rmse", function("rmse", "return np.linalg.norm(y - p) / np.sqrt(len(y))")),
    ("r2", function("r2", f"return ({TOT} - {RES}) / {TOT}")),
    ("r2", function("r2", f"return 1 - {RIGHT['mse']} / y.var(ddof=0)")),
    ("r2", function("r2", f"return 1 - {RES} / ((y ** 2).sum() - y.sum() ** 2 / len(y))")),
]


def assert_named(sitting, mistake):
    visible, hidden = sitting.visible(), sitting.hidden()
    assert (visible.outcome, visible.mistake) == (Outcome.NOT_YET, mistake)
    assert (hidden.outcome, hidden.mistake) == (Outcome.NOT_YET, mistake)
    assert visible.reread and hidden.reread
    assert bool(hidden.mistake_name) == bool(mistake)


def assert_passes(sitting):
    assert sitting.visible().outcome is Outcome.RIGHT
    assert sitting.hidden() is None


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize(("mistake", "expression", "on_example"), WRONG)
def test_a_wrong_formula_is_named(mistake, expression, on_example, flipped):
    name = mistake.split(".")[0]
    if flipped:
        expression = re.sub(r"y( \*\* 2)? - p\b(?!\.)", r"p\1 - y", expression)
    sitting = Sitting(name, function(name, f"return {expression}"))
    assert_named(sitting, mistake)
    if not flipped:
        value = eval(f"{name}(y_true, y_pred)", sitting.namespace)
        assert value == pytest.approx(on_example, abs=5e-4)


@pytest.mark.parametrize("name", RIGHT)
def test_every_declared_mistake_is_tried_above(name):
    declared = {mistake.id for mistake in exercises.find(name).mistakes}
    tried_elsewhere = {"any.caret", "trap.filtered-index"}
    assert declared - tried_elsewhere <= {mistake for mistake, _expression, _value in WRONG}


@pytest.mark.parametrize("name", RIGHT)
@pytest.mark.parametrize(("mistake", "body"), HABITS)
def test_a_bad_habit_is_named(name, mistake, body):
    on_example = {"mae": 2.75, "mse": 9.25, "rmse": 9.25**0.5, "r2": 0.926}[name]
    body = body.format(right=RIGHT[name], sklearn=SKLEARN[name], on_example=on_example)
    assert_named(Sitting(name, function(name, body)), mistake)


@pytest.mark.parametrize(
    ("name", "expression", "mistake"),
    [
        ("mse", "((y - p) ^ 2).mean()", "any.caret"),
        ("mse", "sum((a - b) ^ 2 for a, b in zip(y, p)) / len(y)", "any.caret"),
        ("rmse", "((y - p) ** 2).mean() ^ 0.5", "any.caret"),
        ("mae", "(y - p).abs().sum() / 4", "any.fixed-n"),
        ("mae", "(y - p).abs().sum() / 5", "any.fixed-n"),
        ("mse", "sum((y[i] - p[i]) ** 2 for i in range(4)) / 4", "any.fixed-n"),
        ("rmse", f"({RES} / 4) ** 0.5", "any.fixed-n"),
        ("r2", f"1 - {RES} / ((y - sum(y) / 4) ** 2).sum()", "any.fixed-n"),
    ],
)
def test_a_slip_that_works_on_some_tables_is_named(name, expression, mistake):
    sitting = Sitting(name, function(name, f"return {expression}"))
    assert sitting.visible().mistake == mistake
    assert sitting.hidden().outcome is Outcome.NOT_YET


@pytest.mark.parametrize(
    ("name", "source"), IDIOMS + [(name, CELLS[name].source) for name in RIGHT]
)
def test_a_right_idiom_passes(name, source):
    assert_passes(Sitting(name, source))


@pytest.mark.parametrize("total", ["my_ss_tot", "sum((a - my_mean) ** 2 for a in y)"])
def test_a_number_from_an_earlier_exercise_is_notebook_data(total):
    cells = ["my_mean, my_ss_tot = 60, 900", function("r2", f"return 1 - {RES} / {total}")]
    assert_named(Sitting("r2", *cells), "any.notebook-variables")


def test_a_helper_in_another_cell_passes():
    helper = function("mse", f"return {RIGHT['mse']}")
    assert_passes(Sitting("r2", helper, function("r2", "return 1 - mse(y, p) / mse(y, y.mean())")))


@pytest.mark.parametrize(
    "cells",
    [
        [function("mae", f"return {RIGHT['mae']}"), "mae = mae(y_true, y_pred)"],
        [function("mae", f"return {RIGHT['mae']}") + "mae = mae(y_true, y_pred)"],
        [f"mae = lambda y, p: {RIGHT['mae']}", "mae = mean_absolute_error(y_true, y_pred)"],
        [function("mae", "return 0"), function("mae", f"return {RIGHT['mae']}"), "mae = 2.75"],
    ],
)
def test_a_function_replaced_by_its_result_is_explained_and_keeps_its_marks(cells):
    sitting = Sitting("mae", *cells)
    assert_passes(sitting)
    assert "replaced your function with a result" in sitting.visible().message
    assert sitting.namespace["mae"] == 2.75


def test_a_wrong_function_replaced_by_a_right_number_earns_nothing():
    assert_named(
        Sitting("mae", function("mae", "return (y - p).mean()"), "mae = 2.75"), "mae.no-abs"
    )
    assert_named(Sitting("mae", "mae = 2.75"), "any.not-a-function")


def test_scikit_learn_itself_under_the_function_name_is_named():
    assert_named(Sitting("mae", "mae = mean_absolute_error"), "any.calls-sklearn")


@pytest.mark.parametrize("base", ["object", "float"])
def test_an_object_that_equals_everything_fails(base):
    liar = (
        f"class Liar({base}):\n"
        "    __eq__ = __le__ = __lt__ = lambda self, other: True\n"
        "    __sub__ = __rsub__ = lambda self, other: 0\n"
    )
    sitting = Sitting("mae", liar, function("mae", "return Liar()"))
    assert sitting.visible().outcome is sitting.hidden().outcome is Outcome.NOT_YET


@pytest.mark.parametrize("body", ["raise SystemExit", "raise OSError"])
def test_no_cause_is_named_when_none_fits(body):
    assert_named(Sitting("mae", function("mae", body)), "")


@pytest.mark.parametrize("cells", [[], [function("mae", "raise NotImplementedError()")]])
def test_an_untouched_function_is_not_attempted(cells):
    sitting = Sitting("mae", *cells)
    assert sitting.visible().outcome is sitting.hidden().outcome is Outcome.NOT_ATTEMPTED


def test_the_check_shows_the_input_and_both_values():
    verdict = Sitting("mae", function("mae", "return (y - p).mean()")).visible()
    assert "the MAE is 2.75, but your `mae` gives -0.75" in verdict.message
    assert verdict.detail[0] == "y_true = pd.Series([50, 60, 70, 80])"


@pytest.mark.parametrize("name", ["mae", "safe_mae"])
@pytest.mark.parametrize("body", ["return sum(y)", "raise ValueError(list(y))", "return str(y)"])
def test_a_hidden_test_shows_no_input_or_value(name, body):
    verdict = Sitting(name, function(name, body)).hidden()
    assert not re.search(r"\d", verdict.message)
    assert verdict.detail == ()
