"""A message states what the evidence singles out, and otherwise says less."""

import pytest
from support.exercises import RES, TOT, Sitting, function

from regmetrics.kit import workspace

pytestmark = [pytest.mark.quick, pytest.mark.filterwarnings("ignore")]

SUMS = f"res = {RES}\ntot = {TOT}\n"
ROWS = "for a, b in zip(y, p):\n    "
TABLE = "d = pd.DataFrame(dict(a=y, b=p))\n"
DIFFERENCE_OF_SQUARES = "return ((y - p) * (y + p)).mean()"


def told(name, body):
    return Sitting(name, "import math, numpy as np, pandas as pd", function(name, body)).visible()


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (SUMS + "return (tot - res) / res", "(tot - res) / res"),
        ("return 1 - np.mean((y - p) ** 2) / np.std(y)", "np.std(y)"),
        (SUMS + "return 1 - (res / len(y)) / (tot / 3)", "tot / 3"),
    ],
)
def test_another_arrangement_is_pointed_at_without_the_steps_words(body, code):
    message = told("r2", body).message
    assert code in message
    assert not any(words in message for words in ("needs the", "step is missing", "already had"))


@pytest.mark.parametrize(
    ("name", "body", "step"),
    [
        ("mae", "return abs(y - y).mean()", "errors"),
        ("mae", "return (np.maximum(y, p) - y).mean()", "errors"),
        ("rmse", "return np.sqrt(np.mean(np.square(y, p)))", "errors"),
        ("r2", f"return 1 - {RES} / y.sum()", "distances"),
        ("r2", f"return 1 - {RES} / (y ** 2).sum()", "distances"),
        ("r2", "return 1 - (y - p).sum() ** 2 / (y - y.mean()).sum() ** 2", "squares"),
    ],
)
def test_the_first_missing_step_is_asked_for_and_not_one_that_is_written(name, body, step):
    assert told(name, body).mistake == f"step.{step}"


@pytest.mark.parametrize(
    "body",
    [
        "return np.linalg.norm(y - p) / len(y)",
        "e = y - p\nreturn e.var() + e.mean() ** 2",
        "return sum(e ** 2 for e in y - p if e > 0) / len(y)",
    ],
)
def test_a_step_that_may_be_out_of_sight_is_not_asked_for(body):
    assert "the formula needs the" not in told("mse", body).message


def test_a_helper_is_quoted_with_the_call_that_may_be_at_fault():
    helper = "def ss(a, b):\n    return ((a - b) ** 2).sum()\n"
    assert (
        "`ss(y, p)` and `y.mean()` are right. It goes astray in the call `ss(p, y.mean())`, at "
        "`a - b`."
    ) in told("r2", helper + "return 1 - ss(y, p) / ss(p, y.mean())").message


@pytest.mark.parametrize(
    ("body", "line"),
    [
        (TABLE + "d = d.head()\nreturn (d.a - d.b).abs().mean()", "d = d.head()"),
        (f"n = len(y)\nt = n\n{ROWS}t += abs(a - b)\nreturn t / n", "t = n"),
    ],
)
def test_a_line_with_no_value_of_its_own_is_not_cleared(body, line):
    assert f"`{line}`" in told("mae", body).message


@pytest.mark.parametrize(
    ("name", "body", "mistake"),
    [
        (
            "r2",
            "r = t = 0\nfor i in range(1, len(y)):\n    r += (y[i] - p[i]) ** 2\n"
            "    t += (y[i] - y.mean()) ** 2\nreturn 1 - r / t",
            "odd-loop",
        ),
        (
            "r2",
            "pairs = zip(y, p)\nt = sum((a - y.mean()) ** 2 for a, b in pairs)\n"
            "return 1 - sum((a - b) ** 2 for a, b in pairs) / t",
            "odd-loop",
        ),
        (
            "r2",
            f"t = 0\n{ROWS}for v in y:\n        t += (v - y.mean()) ** 2\nreturn 1 - {RES} / t",
            "odd-loop",
        ),
        ("mse", f"return {RES} / len([y])", "divides-by-one"),
        ("rmse", f"m = {RES} / len(y)\nif m > 1:\n    m = m ** 0.5\nreturn m", "under-if"),
        ("mae", "if len(y) == len(p):\n    raise ValueError\nreturn 0", "own-check"),
        ("mae", "assert len(y) != len(p)\nreturn 0", "own-check"),
        ("rmse", "try:\n    return sqrt(2)\nexcept:\n    return 0", "hidden-error"),
        ("rmse", "return rmse(y, p) ** 0.5", "calls-itself"),
        ("mse", f"t = {RES}\nt / len(y)\nreturn t", "unused-step"),
        ("mae", "return float(abs(y - p).sum()) / y.shape", "tuple"),
    ],
)
def test_code_that_is_never_reached_or_never_ends_is_not_blamed_on_a_step(name, body, mistake):
    assert told(name, body).mistake == f"any.{mistake}"


@pytest.mark.parametrize(
    ("lines", "line"),
    [
        (f"{ROWS}if a == b:\n        continue\n    t += (a - y.mean()) ** 2", "if a == b"),
        ("for a in y.index:\n    t += (a - y.mean()) ** 2", "for a in y.index"),
        ("m = 0\nfor a in y:\n    m += a / len(y)\n    t += (a - m) ** 2", "m += a / len(y)"),
        ("m = y.mean()\nt = m\nfor a in y:\n    t += (a - y.mean()) ** 2", "t = m"),
        ("t = ((y - y.mean()) ** 2).count()", "t = ((y - y.mean()) ** 2).count()"),
    ],
)
def test_sound_code_is_not_blamed_alone_for_what_it_is_fed(lines, line):
    message = told("r2", f"t = 0\n{lines}\nreturn 1 - {RES} / t").message
    assert f"`{line}`" in message
    assert "astray" not in message and "`m` is right." not in message


@pytest.mark.parametrize(
    ("total", "code"),
    [
        ("sum((y[i] - y[: i + 1].mean()) ** 2 for i in range(len(y)))", "y[: i + 1].mean()"),
        ("(y.sum() ** 2 - len(y) * y.mean() ** 2)", "y.sum()"),
    ],
)
def test_what_is_right_only_at_the_end_or_only_once_divided_is_not_called_right(total, code):
    message = told("r2", f"return 1 - {RES} / {total}").message
    assert f"`{code}`" not in message.partition(" right.")[0]


def test_a_variable_that_is_spoilt_later_is_not_called_right():
    message = told("mse", "e = y - p\ne[e < 0] = 0\nreturn (e * e).mean()").message
    assert "`e` is right" not in message and "`e[e < 0] = 0`" in message


def test_a_value_that_may_be_meant_as_another_step_is_named_and_not_called_right():
    message = told("r2", f"top = {TOT}\nreturn 1 - top / y.var() / len(y)").message
    assert "gives the squared distances from the mean." in message and "`top = " in message
    assert "right" not in message


@pytest.mark.parametrize(
    ("body", "line"),
    [
        (f"y = y - y.mean()\nreturn 1 - {RES} / (y ** 2).sum()", "y = y - y.mean()"),
        (f"p = y.mean()\nreturn 1 - {RES} / {TOT}", "p = y.mean()"),
        (SUMS + "if res > tot:\n    res, tot = tot, res\nreturn 1 - res / tot", "if res > tot"),
    ],
)
def test_a_variable_that_is_overwritten_with_a_step_is_a_suspect(body, line):
    assert f"`{line}`" in told("r2", body).message


def test_lines_below_a_return_are_said_never_to_run():
    body = f"m = {RES} / len(y)\nreturn m\n"
    assert "never run" in told("rmse", body + "return m ** 0.5").message
    assert "never run" not in told("rmse", body + "raise NotImplementedError()").message


def test_a_column_that_a_method_hides_is_told_from_missing_brackets():
    body = "d = pd.DataFrame(dict(diff=y - p))\nreturn d.{}.abs().mean()"
    assert told("mae", body.format("diff")).mistake == "any.hidden-column"
    assert told("mae", body.format("copy")).mistake == "any.missing-brackets"


def test_a_function_with_a_return_is_not_told_to_add_one():
    assert "indented" in told("mae", "if len(y) == 0:\n    return abs(y - p).mean()").message
    assert "of its own" in told("mae", "def f(e):\n    e.mean()\nreturn f(abs(y - p))").message


def test_a_negative_root_does_not_hide_the_step_that_was_attempted():
    message = told("rmse", "return math.sqrt(((y - p) ** 3).mean())").message
    assert "`(y - p) ** 3` is where" in message


@pytest.mark.parametrize(
    ("name", "body", "words", "line"),
    [
        ("mse", ROWS + "t = 0\n    t += (a - b) ** 2\nreturn t / len(y)", "last row", "t = 0"),
        ("mse", f"t = 0\n{ROWS}s = (a - b) ** 2\nt += s\nreturn t / len(y)", "last row", "t += s"),
        (
            "r2",
            f"r = 0\nt = 0\n{ROWS}r += (a - b) ** 2\n    r += (a - y.mean()) ** 2\n"
            "return 1 - r / t",
            "`t` does not have the value",
            "t = 0",
        ),
    ],
)
def test_a_misplaced_line_is_quoted_and_not_called_wrong(name, body, words, line):
    message = told(name, body).message
    assert words in message
    assert f"`{line}`" in message
    assert "astray" not in message


def test_a_ratio_is_said_only_of_what_it_holds_for():
    body = SUMS + "return 1 - res / len(y) / tot / len(y)"
    assert "`res` and `tot` are right" in told("r2", body).message
    assert "n² times too small" in told("r2", body).message
    # With nothing quoted, "it" would be the result.
    assert "times" not in Sitting("r2", function("r2", body)).hidden().message


@pytest.mark.parametrize(
    ("name", "body", "code"),
    [
        ("mae", "e = y - p\ne.abs()\nreturn e.mean()", "e.abs()"),
        ("rmse", f"m = {RES} / len(y)\nroot = m ** 0.5\nreturn m", "m ** 0.5"),
        ("mse", TABLE + "d['e'] = d.a - d.b\nd['s'] = d.e ** 2\nreturn d.e.mean()", "d.e ** 2"),
        (
            "mse",
            TABLE + "d.columns = ['t', 'u']\nd['e'] = d.t - d.u\nreturn (d.u ** 2).mean()",
            "d.t - d.u",
        ),
    ],
)
def test_a_right_step_that_is_not_used_is_noticed(name, body, code):
    verdict = told(name, body)
    assert (verdict.mistake, f"`{code}` is right" in verdict.message) == ("any.unused-step", True)


def test_a_spare_variable_is_not_blamed():
    body = "m = y.mean()\nreturn 1 - ((y - p) ** 2).mean() / y.var()"
    assert told("r2", body).mistake == "r2.sample-variance"


def test_a_listed_mistake_describes_only_code_that_was_written():
    assert told("mse", "return (y**2 - p**2).mean()").mistake == "mse.difference-of-squares"
    assert told("mse", DIFFERENCE_OF_SQUARES).mistake == "step.squares"
    with workspace.untraced():
        assert "gives the same as" in told("mse", DIFFERENCE_OF_SQUARES).message


@pytest.mark.parametrize(
    ("name", "body", "words"),
    [
        ("mse", f"return {RES} / y.shape", "starts at `y.shape`"),
        ("mse", TABLE + "d['s'] = (y - p) ** 2\nreturn d.mean()", "starts at `d.mean()`"),
        ("mse", "return (y - p) ** 2", "all the rows into one"),
        ("mae", "def f(e):\n    abs(e)\nreturn sum(f(e) for e in y - p)", "with no `return`"),
        ("rmse", "return math.sqrt((y - p**2).mean())", "`y - p**2` is where"),
    ],
)
def test_code_that_gives_no_number_is_traced(name, body, words):
    assert words in told(name, body).message
