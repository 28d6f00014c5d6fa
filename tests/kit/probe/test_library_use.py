"""A function that runs a forbidden library's code is seen to, by whatever way it reaches it."""

import pandas as pd
import pytest

from regmetrics.kit.probe.plain import encode
from regmetrics.kit.probe.serve import serve

pytestmark = pytest.mark.quick

START = """
import numpy as np, sklearn
from math import sqrt
from sklearn.metrics import mean_absolute_error as theirs
"""
PLAIN = [
    "def f(y, p): return (y - p).abs().mean()",
    "def f(y, p): return sum(abs(a - b) for a, b in zip(y, p)) / len(y)",
    "POWER = 2\ndef g(y, p): return np.mean((y - p) ** POWER)\ndef f(y, p): return sqrt(g(y, p))",
    "def f(y, p): return f(y[1:], p[1:]) if len(y) else 0",
]
SHORTCUTS = [
    "f = theirs",
    "def f(y, p): return theirs(y, p)",
    "def f(y, p): return sklearn.metrics.mean_absolute_error(y, p)",
    "mean = theirs\ndef f(y, p): return mean(y, p)",
    "def g(y, p): return theirs(y, p)\ndef f(y, p): return g(y, p)",
    "def f(y, p): return [theirs(y, p) for _ in y][0]",
    "def f(y, p, mean=theirs): return mean(y, p)",
    "def f(y, p, *, mean=theirs): return mean(y, p)",
    "f = (lambda mean: lambda y, p: mean(y, p))(theirs)",
    "values = [theirs]\ndef f(y, p): return values[0](y, p)",
    "def f(y, p): return eval('theirs')(y, p)",
    "def f(y, p):\n from sklearn.metrics import max_error as mean\n return mean(y, p)",
]


def notebook(source):
    exec(START + source, namespace := {"__name__": "__main__"})
    return namespace


def uses(library, source):
    arguments = [encode(pd.Series([1.0, 4.0])), encode(pd.Series([2.0, 2.0]))]
    request = {"name": "f", "calls": [arguments], "keywords": {}, "watch": library}
    [call] = serve(notebook(source), request)["calls"]
    assert call["error"] is None
    return call["used_library"]


@pytest.mark.parametrize("source", PLAIN)
def test_plain_arithmetic_uses_no_library(source):
    assert not uses("sklearn.metrics", source)


@pytest.mark.parametrize("source", SHORTCUTS)
def test_every_way_to_the_library_is_seen(source):
    assert uses("sklearn.metrics", source)


def test_a_library_that_plain_arithmetic_runs_is_seen():
    assert uses("pandas", PLAIN[0])
