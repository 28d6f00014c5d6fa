"""Mechanical changes to each model function are caught, unless they change nothing."""

import ast
import copy

import numpy as np
import pandas as pd
import pytest
from support.exercises import CELLS, Sitting

from regmetrics.kit.verdict import Outcome

pytestmark = pytest.mark.quick

OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Pow, ast.Mod]
METHODS = ["mean", "sum", "median", "max", "min", "std", "abs", "sqrt", "square", "copy"]
OTHER_NAME = {"y_true": "y_pred", "y_pred": "y_true", "float": "int", "ValueError": "TypeError"}


def changes(node):
    """Nodes that differ from this one in one way."""
    match node:
        case ast.BinOp(left=left, op=op, right=right):
            yield from (ast.BinOp(left, new(), right) for new in OPERATORS if new is not type(op))
            yield from (ast.BinOp(right, op, left), left, right)
        case ast.Compare(left=left, comparators=others):
            yield from (ast.Compare(left, [new()], others) for new in (ast.Lt, ast.Gt, ast.Eq))
        case ast.Constant(value=int(number)):
            yield from (ast.Constant(number + step) for step in (-1, 1, 0.001))
        case ast.Attribute(value=owner, attr=name):
            yield from (ast.Attribute(owner, new) for new in METHODS if new != name)
        case ast.Call(func=func, args=arguments, keywords=keywords):
            yield from arguments or [func.value]
            if keywords:
                yield ast.Call(func, arguments, [])
        case ast.Name(id=name) if name in OTHER_NAME:
            yield ast.Name(OTHER_NAME[name])


def mutants(source):
    tree = ast.parse(source)
    for position, node in enumerate(ast.walk(tree)):
        for change in changes(node):
            mutant = copy.deepcopy(tree)
            target = list(ast.walk(mutant))[position]
            target.__class__, target.__dict__ = type(change), vars(change)
            yield ast.unparse(mutant)


def behaviour(sitting):
    """What the function does on inputs that owe nothing to the tests under trial."""
    random = np.random.default_rng(7)
    pairs = [[pd.Series(side) for side in random.normal(0, 9, (2, rows))] for rows in (3, 8, 31)]
    if sitting.id == "safe_mae":
        pairs += [random.integers(0, 255, (2, 9), dtype="uint8"), ([1], [2, 3]), ([1, 2], [3])]
    results = []
    for pair in pairs:
        try:
            results.append(f"{sitting.namespace[sitting.id](*pair):.9g}")
        except Exception as error:
            results.append(type(error))
    return results


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["mae", "mse", "rmse", "r2", "safe_mae"])
def test_both_tests_catch_every_mutant_that_behaves_differently(name):
    model = behaviour(Sitting(name, CELLS[name].source))
    caught = 0
    for source in set(mutants(CELLS[name].source)):
        sitting = Sitting(name, source)
        is_equivalent = behaviour(sitting) == model
        assert (sitting.hidden() is None) == is_equivalent, source
        assert (sitting.visible().outcome is Outcome.RIGHT) == is_equivalent, source
        caught += not is_equivalent
    assert caught >= 25
