"""What a wrong function is told when its mistake is on no list."""

import json
import re
from collections import Counter
from dataclasses import replace

import pytest
from support import mutants
from support.exercises import RES, TOT, Sitting, function

from regmetrics.kit import exercises, workspace
from regmetrics.kit.exercises import Function
from regmetrics.kit.verdict import Failed, Outcome

pytestmark = [pytest.mark.quick, pytest.mark.filterwarnings("ignore")]

LOOP = "t = 0\nfor i in range({}):\n    {}\nreturn t{}"
ADD = "t += abs(y[i] - p[i])"
# The cause of each of these is told without declared steps.
CAUSES = [
    ("mae", LOOP.format("len(y)", ADD.replace("+", ""), " / len(y)"), "any.only-last-row"),
    ("mae", LOOP.format("len(y)", ADD + "\n    t /= len(y)", ""), "any.divides-in-loop"),
    ("mae", LOOP.format("1, len(y)", ADD, " / len(y)"), "any.first-row-left-out"),
    ("mae", LOOP.format("len(y) - 1", ADD, " / len(y)"), "any.last-row-left-out"),
    ("mae", "return sum(abs(a - b) for a in y for b in p) / len(y)", "any.all-pairs"),
    ("mae", "return abs(y.iloc[len(y)] - p).mean()", "any.no-such-row"),
    ("mae", "return mae", "any.returns-function"),
    ("mae", "e = (y - p).abs().mean()\nraise NotImplementedError()", "any.code-before-raise"),
    ("mae", "for a, b in zip(y, p):\n    t += abs(a - b)", "any.no-value-yet"),
    ("mae", "return np.mean(abs(a - b) for a, b in zip(y, p))", "any.generator"),
    ("mae", "return (y['a'] - p).abs().mean()", "any.already-a-column"),
    ("mae", "return np.mean[abs(y - p)]", "any.square-brackets"),
    ("mae", "return abs(y - p).sum() / y.size()", "any.not-a-method"),
    ("mse", "return ((y - p) ** 2).mean() / len(y)", "any.n-times-too-small"),
    ("mse", f"return {RES} / (len(y) - 2)", "any.wrong-count"),
    ("rmse", f"import cmath\nreturn cmath.sqrt({RES} / len(y))", "any.returns-complex"),
    ("r2", f"return 1 - {RES} / ({TOT} + 1e-8)", "any.tiny-values"),
]
PLACES = [
    (
        "rmse",
        "return ((np.log(y) - np.log(p)) ** 2).mean() ** 0.5",
        "errors",
        "np.log(y) - np.log(p)",
    ),
    ("r2", "return y.corr(p)", "errors", "y.corr(p)"),
    (
        "r2",
        "return 1 - ((y - p) ** 2 / (y - y.mean()) ** 2).sum()",
        "share",
        "((y - p) ** 2 / (y - y.mean()) ** 2).sum()",
    ),
    ("r2", f"return 1 - {RES} / (y - y.mean()).sum()", "spreads", "y - y.mean()"),
    (
        "r2",
        f"r = 1 - {RES} / {TOT}\nreturn 1 - (1 - r) * (len(y) - 1) / (len(y) - 2)",
        "share",
        "(1 - r) * (len(y) - 1) / (len(y) - 2)",
    ),
]
SPREAD = function(
    "r2", "errors = y - p\ntop = (errors ** 2).sum()\nreturn 1 - top / ((p - y.mean()) ** 2).sum()"
)


@pytest.mark.parametrize(("name", "body", "mistake"), CAUSES)
def test_the_cause_is_named_with_steps_or_without(name, body, mistake):
    sitting = Sitting(name, function(name, body))
    assert sitting.visible().mistake == mistake
    with workspace.redirect(sitting.ask):
        assert replace(exercises.find(name), steps={}).check().mistake == mistake


@pytest.mark.parametrize(("name", "body", "step", "code"), PLACES)
def test_the_step_is_found(name, body, step, code):
    verdict = Sitting(name, function(name, body)).visible()
    assert (verdict.mistake, f"`{code}`" in verdict.message) == (f"step.{step}", True), verdict


def test_the_message_says_what_is_right_and_gives_both_values():
    assert (
        "`errors`, `top` and `y.mean()` are right. `p - y.mean()` is where it goes astray. "
        "It gives [-13, -7, 3, 20] in place of [-15, -5, 5, 15]."
    ) in Sitting("r2", SPREAD).visible().message


def test_a_hidden_test_names_the_step_and_quotes_nothing_from_the_students_process():
    verdict = Sitting("r2", SPREAD).hidden()
    assert verdict.mistake == "step.distances"
    assert not re.search(r"[\d`]", verdict.message.replace("`r2`", ""))


def test_seeded_faults_are_explained():
    counts = Counter(mutants.judge(mutant)[0] for mutant in mutants.mutants(seed=1, count=200))
    wrong = counts.total() - counts["equivalent"]
    assert counts["true"] >= 0.9 * wrong > 150
    # The aim is under 1 in 100 of the whole, and a sample this small needs a margin.
    assert counts["false"] < 0.02 * wrong


@pytest.mark.parametrize("name", mutants.RIGHT)
def test_a_right_answer_is_never_traced(name):
    for body in mutants.RIGHT[name]:
        sitting = Sitting(name, function(name, body))
        assert sitting.visible().outcome is Outcome.RIGHT
        assert len(sitting.requests) == 1


def test_a_trace_request_holds_only_a_name_and_inputs():
    sitting = Sitting("r2", SPREAD)
    sitting.visible()
    first, second = json.loads(json.dumps(sitting.requests))
    assert set(second) == {"name", "trace"}
    assert all(arguments in first["calls"] for arguments in second["trace"])


@pytest.mark.parametrize(
    "effect",
    [
        "log.append(1)",
        "global count\ncount += 1",
        "table['x'] += 1",
        "add(1)",
        "open(path, 'a').write('x')",
        "y.to_csv(path, mode='a')",
        "list(map(add, [1]))",
        "log.append(1)\nwhile len(log) > 10:\n    pass",
    ],
)
def test_a_trace_leaves_nothing_behind(tmp_path, effect):
    def state_after_check(path):
        data = f"log, count, table, path = [], 0, pd.DataFrame(dict(x=[0])), {str(path)!r}"
        body = f"{effect}\nreturn (y + p).abs().mean()"
        sitting = Sitting("mae", data, "add = log.append", function("mae", body))
        assert sitting.visible().outcome is Outcome.NOT_YET
        names = sitting.namespace
        return names["log"], names["count"], names["table"].x[0], path.exists() and path.read_text()

    with workspace.untraced():
        untraced = state_after_check(tmp_path / "untraced")
    assert state_after_check(tmp_path / "traced") == untraced


def test_a_process_lost_while_tracing_leaves_the_verdict():
    sitting = Sitting("r2", SPREAD)
    ask = sitting.ask

    def lose(request):
        if "trace" in request:
            raise workspace.Lost
        return ask(request)

    sitting.ask = lose
    assert (sitting.visible().outcome, sitting.visible().mistake) == (Outcome.NOT_YET, "")


@pytest.mark.parametrize("stub", [[], [function("mse", "raise NotImplementedError()")]])
def test_a_function_under_another_name_is_an_attempt(stub):
    verdict = Sitting("mse", *stub, function("MSE", f"return {RES} / len(y)")).visible()
    assert (verdict.outcome, verdict.mistake) == (Outcome.NOT_YET, "any.misnamed")


def test_another_exercises_function_is_not_taken_for_a_misnamed_one():
    assert Sitting("rmse", function("mse", "return 1")).visible().outcome is Outcome.NOT_ATTEMPTED


def mape(**steps):
    mae = exercises.find("mae")
    return Function(
        id="mae",
        reference=lambda y, p: abs((y - p) / y).mean(),
        inputs=[([4, 8, 5], [3, 9, 7]), ([2, 10, 20, 5], [3, 7, 21, 1])],
        student_gets=mae.student_gets,
        formulas_get=mae.formulas_get,
        steps={"errors": lambda y, p: y - p, "shares": lambda errors, y: errors / y, **steps},
    )


def test_a_teachers_exercise_needs_only_lambdas():
    sitting = Sitting("mae", function("mae", "e = y - p\nreturn (e / p).abs().mean()"))
    with workspace.redirect(sitting.ask):
        verdict = mape(mape=lambda shares: abs(shares).mean()).check()
    assert verdict.mistake == "step.shares"
    assert "`e` is right. `e / p` is where it goes astray." in verdict.message


def test_steps_that_do_not_give_the_reference_stop_the_build():
    with pytest.raises(Failed, match="do not give its reference"):
        list(mape(mape=lambda shares: shares.mean()).wrong_answers())


def test_a_hidden_test_gives_no_factor_that_could_be_its_input():
    sitting = Sitting("mae", function("mae", "return 18 * (y - p).abs().mean()"))
    assert "multiplied by 18" in sitting.visible().message
    assert "18" not in sitting.hidden().message
