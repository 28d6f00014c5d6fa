"""`safe_mae`: each trap left open is named, and different cures pass."""

import pytest
from support.exercises import CELLS, Sitting, function

from regmetrics.kit.verdict import Outcome

pytestmark = pytest.mark.quick

GUARD = "if len(y) != len(p): raise ValueError('lengths')\n"
FLOATS = "y, p = np.asarray(y, dtype=float), np.asarray(p, dtype=float)\n"
MEAN = "return np.abs(y - p).mean()"


@pytest.mark.parametrize(
    ("mistake", "body"),
    [
        ("trap.lists", GUARD + "return (y - p).abs().mean()"),
        ("trap.lists", GUARD + "y, p = y.to_numpy(float), p.to_numpy(float)\n" + MEAN),
        (
            "trap.index",
            GUARD + "y, p = pd.Series(y, dtype=float), pd.Series(p, dtype=float)\n" + MEAN,
        ),
        (
            "trap.index",
            GUARD + "return np.mean([abs(float(y[i]) - float(p[i])) for i in range(len(y))])",
        ),
        ("trap.small-integers", GUARD + "y, p = np.array(y), np.array(p)\n" + MEAN),
        (
            "trap.small-integers",
            GUARD + "return np.abs((np.array(y) - np.array(p)).astype(float)).mean()",
        ),
        ("trap.lengths", FLOATS + MEAN),
        ("trap.not-raised", "assert len(y) == len(p)\n" + FLOATS + MEAN),
        ("trap.not-raised", "if len(y) != len(p): return ValueError('no')\n" + FLOATS + MEAN),
        ("trap.not-raised", "if len(y) != len(p): return None\n" + FLOATS + MEAN),
        ("trap.lengths", "if len(y) > len(p): raise ValueError\n" + FLOATS + MEAN),
        ("any.calls-sklearn", "return mean_absolute_error(y, p)"),
        (
            "any.changes-inputs",
            GUARD + FLOATS + "y.flags.writeable = True\ny -= p\nreturn np.abs(y).mean()",
        ),
    ],
)
def test_a_trap_left_open_is_named(mistake, body):
    sitting = Sitting("safe_mae", function("safe_mae", body))
    assert sitting.visible().mistake == mistake
    assert sitting.hidden().mistake == mistake


def test_a_wrong_formula_is_named_before_any_trap():
    sitting = Sitting("safe_mae", function("safe_mae", GUARD + FLOATS + "return (y - p).mean()"))
    assert sitting.visible().mistake == "mae.no-abs"
    assert sitting.hidden().outcome is Outcome.NOT_YET


@pytest.mark.parametrize(
    "source",
    [
        CELLS["safe_mae"].source,
        function(
            "safe_mae",
            "return np.mean([abs(float(a) - float(b)) for a, b in zip(y, p, strict=True)])",
        ),
        function(
            "safe_mae", GUARD + "y, p = (pd.Series(list(v), dtype=float) for v in (y, p))\n" + MEAN
        ),
        "from sklearn.utils import check_consistent_length as same\n"
        + function("safe_mae", "same(y, p)\n" + FLOATS + MEAN),
    ],
)
def test_a_cure_for_every_trap_passes(source):
    sitting = Sitting("safe_mae", source)
    assert sitting.visible().outcome is Outcome.RIGHT
    assert sitting.hidden() is None


def test_rows_sorted_by_their_labels_are_told_not_to_be():
    rows = "y, p = (pd.Series(v, dtype=float).sort_index().to_numpy() for v in (y, p))\n"
    verdict = Sitting("safe_mae", function("safe_mae", GUARD + rows + MEAN)).visible()
    assert verdict.mistake == "trap.index" and "do not sort" in verdict.message
