"""Whatever was typed, a check ends with a verdict, and its replay takes little memory."""

import os
import random
import tracemalloc

import pytest
from support.exercises import Sitting, function

from regmetrics.kit import cell_code, workspace
from regmetrics.kit.verdict import Outcome

pytestmark = pytest.mark.quick

MOST_BYTES = 150 * 2**20
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 150))
START = """
import functools, math, operator, statistics, numpy as np, pandas as pd
from sklearn import metrics
y = pd.Series([3, 1, 2]); table = pd.DataFrame({"a": y, "b": ["x", "y", "z"]})
"""
LEAVES = [
    *("2", "9", "243", "-3", "0", "0.5", "1e-9", "1e308", "999", "30000", "10**6", "10**9"),
    *("-10**9", "10**18", "'ab'", "'U999999999'", "'%999999999d'", "'O'", "y", "table", "[1, 2]"),
    *("[[1]]", "np.arange(30000)", "range(30000)", "np.ones((3000, 1))", "pd.Series(range(9000))"),
]


def each(form, names):
    return [form.replace("$", name) for name in names.split()]


FORMS = [
    *each("({} $ {})", "+ - * ** ^ % << // @ == *2* *2*2*2*2*2*"),
    *each("$({})", "list sum range str sorted math.factorial math.prod"),
    *each("np.$({})", "zeros ones arange cov corrcoef array cumsum prod"),
    *each("$({}, {})", "round pow format sum math.comb pd.DataFrame"),
    *each("np.$({}, {})", "repeat tile outer dot power full diff round"),
    *each("({}).$({})", "repeat astype round pow mul format apply shift"),
    *("np.arange({}, {}, {})", "np.where({}, {}, {})", "({})[{}]", "[{}, {}]", "({}, {})", "-{}"),
    *("pd.Series({})", "pd.Series({}, index={})", "pd.Series({}, dtype={})", "({}).T"),
    *("list(map(pow, {}, {}))", "functools.reduce(operator.mul, {})", "[{} for i in {}]"),
    *("({}).value_counts(bins={})", "({}).agg('repeat', repeats={})", "table.loc[{}]"),
    *("metrics.pairwise_distances({})", "statistics.quantiles({}, n={})", "f'{{{}:{{{}}}}}'"),
    *("pd.concat([{}] * {}, axis=1)", "table.query('9**9**9 > a')", "np.zeros_like({}, shape={})"),
]
CELLS = [
    "x = 9**9**9",
    "x = 2\nwhile True: x = x * x",
    "x = 'ab'\nwhile True: x = x + x",
    "x = [1]\nwhile True: x = [x, x]",
    "x = [1]\nx.append(x)\nx = str(x)",
    "x = [1]\nx.extend(map(abs, x))",
    "x = y\nwhile True: x = pd.concat([x, x])",
    "x = pd.Series(1, index=[0] * 9000) - pd.Series(1, index=[0] * 9001)",
    "x = sum([[1]] * 50000, [])",
    "x = pd.Series([9], dtype='O') ** 10**9",
    "x = np.zeros((999, 999, 999))",
    "x = np.ones((9000, 1)) - np.ones(9000)",
    "x = np.arange(np.cov(range(30000)))",
    "x = round(5, -10**9)",
    "x = (" + " " * 10**5 + "1)",
]


def expression(dice, depth):
    if depth == 0 or dice.random() < 0.15:
        return dice.choice(LEAVES)
    return dice.choice(FORMS).format(*(expression(dice, depth - 1) for _ in range(3)))


def test_a_replay_of_any_cell_ends_in_little_memory():
    """These cells are never run, as when a student has pressed Stop. The replay meets them."""
    dice, namespace = random.Random(int(os.environ.get("FUZZ_SEED", 0))), {}
    exec(START, namespace)
    traced = 0
    tracemalloc.start()
    try:
        for cell in CELLS + [f"x = {expression(dice, dice.randint(1, 3))}" for _ in range(ROUNDS)]:
            tracemalloc.reset_peak()
            reply = workspace.answer(namespace | {"In": [cell]}, {"name": "x", "trace": None})
            assert tracemalloc.get_traced_memory()[1] < MOST_BYTES, cell
            assert "MemoryError" not in str(reply.get("failure")), cell
            traced += "expressions" in reply
    finally:
        tracemalloc.stop()
    assert traced > ROUNDS / 10


@pytest.mark.parametrize(
    "value",
    [
        *("243*2*2*2*2*2*2", "9^9^9", "1 << 10**6", "10**300", "-10**5000", "[10**300] * 5"),
        *("range(10**30)", "'9' * 10**7", "np.zeros(10**6)", "1e308", "float('nan')"),
    ],
)
def test_any_value_gets_a_short_verdict(value):
    for sitting in (
        Sitting("mae-by-hand", f"my_residuals = my_mae = {value}"),
        Sitting("mae-expose", f"exposing = {value}"),
        Sitting("mae", function("mae", f"return {value}")),
        Sitting("mae", function("mae", f"return {{}}[{value}]")),
    ):
        verdict = sitting.visible()
        assert verdict.outcome is Outcome.NOT_YET
        assert len(verdict.message) < 1000 and verdict.mistake != "any.not-a-function"


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ('student_name = "O\'Brien, Pat"', "O'Brien, Pat"),
        ("student_name = 'O\\'Brien, Pat'  # it's me", "O'Brien, Pat"),
        ("student_name = 'O'Brien, Pat'", "O'Brien, Pat"),
        ("student_name: str = '''Pat \"Pip\" Neil'''", 'Pat "Pip" Neil'),
        ('student_name = (\n    "Ana " "Gil"\n)', "Ana Gil"),
        ('student_name = "Ana Gil"\nnot python at all', "Ana Gil"),
        ('student_name = ""\nstudent_name = "Ana Gil"', "Ana Gil"),
        ('student_name = ""  # as in "Ana Gil"', ""),
        ('# student_name = "Ana Gil"', ""),
    ],
)
def test_a_typed_name_is_read_whole(source, name):
    assert cell_code.typed_name(source) == name
