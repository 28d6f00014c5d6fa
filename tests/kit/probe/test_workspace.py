"""Plain data crosses to and from the student's process, and nothing else does."""

import json
import logging
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.exercises import CELLS, GRADED, Sitting

from regmetrics.kit import exercises, workspace
from regmetrics.kit.probe.plain import MAX_ITEMS, Opaque, decode, encode
from regmetrics.kit.verdict import Outcome

pytestmark = pytest.mark.quick

seeded = settings(derandomize=True, deadline=None, database=None)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=12,
)
words = st.sampled_from(["array", "series", "frame", "dict", "set", "float", "uint8", "U999999999"])
fields = st.sampled_from(["kind", "items", "dtype", "shape", "array", "index", "name", "text"])
forgeries = st.recursive(
    scalars | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(fields, inner),
    max_leaves=8,
)


def crossed(value):
    return decode(json.loads(json.dumps(encode(value), allow_nan=False)))


def students(**namespace):
    return workspace.redirect(lambda request: workspace.answer(namespace, request))


@seeded
@given(values)
def test_plain_values_cross_unchanged(value):
    assert repr(crossed(value)) == repr(value)


def test_arrays_and_tables_cross_with_their_types_and_labels():
    array = np.array([[1, 200], [3, 4]], dtype="uint8")
    np.testing.assert_array_equal(crossed(array), array, strict=True)
    frame = pd.DataFrame({"a": [1.5, np.nan], "b": ["x", "y"]}, index=[7, 2])
    pd.testing.assert_frame_equal(crossed(frame), frame)
    pd.testing.assert_series_equal(crossed(frame["a"]), frame["a"])


def test_what_is_too_large_or_endless_becomes_opaque():
    loop = []
    loop.append(loop)
    for value in (loop, np.zeros(MAX_ITEMS + 1), "x" * (MAX_ITEMS + 1), 10**5000, object()):
        assert isinstance(crossed(value), Opaque)


def test_a_small_reply_cannot_ask_for_a_huge_array():
    empty = {"kind": "array", "dtype": "float64", "items": []}
    for shape in ([10**12], [0, 10**12], [10**5, 10**5, 0]):
        assert isinstance(decode(empty | {"shape": shape}), Opaque)


@settings(seeded, max_examples=300)
@given(
    st.sampled_from(["mae", "safe_mae", "mae-baseline", "project-mae", "mae-meaning"]), st.data()
)
def test_a_forged_reply_neither_passes_nor_breaks_a_test(name, data):
    sitting = Sitting(name, "def mae(y, p): return -1", "safe_mae = mae")

    def forge(request):
        reply = workspace.answer(sitting.namespace, request) | {"is_bound": True}
        target = data.draw(
            st.sampled_from([reply, *reply.get("calls", [])[:1], *reply.get("expressions", [])[:1]])
        )
        target[data.draw(st.sampled_from(sorted(target)))] = data.draw(forgeries)
        return reply

    sitting.ask = forge
    assert sitting.hidden().outcome is not Outcome.RIGHT
    assert sitting.visible().outcome is not Outcome.RIGHT


def test_a_reply_that_skips_calls_does_not_pass():
    sitting = Sitting("mae", CELLS["mae"].source)
    sitting.ask = lambda request: workspace.answer(
        sitting.namespace, request | {"calls": request["calls"][:1]}
    )
    assert sitting.hidden() is not None


@pytest.mark.parametrize("name", GRADED)
def test_requests_hold_only_names_and_inputs(name):
    sitting = Sitting(name)
    sitting.hidden()
    assert sitting.requests
    for request in sitting.requests:
        assert set(request) <= {"name", "calls", "keywords", "watch"}
        assert all(len(arguments) == 2 for arguments in request.get("calls", []))


def test_a_time_out_passes_through_a_check():
    def hang(request):
        raise KeyboardInterrupt

    with workspace.redirect(hang), pytest.raises(KeyboardInterrupt):
        exercises.find("mae").check()


def test_a_stand_in_serves_a_teachers_own_assert():
    def scale(values, by=1):
        if by == 0:
            raise ValueError("the student's words")
        return values * by

    with students(scale=scale, total=np.float64(2.5)):
        assert workspace.stand_in("total") == 2.5
        assert workspace.stand_in("scale")(pd.Series([1, 2]), by=3).tolist() == [3, 6]
        with pytest.raises(ValueError, match=r"^$"):
            workspace.stand_in("scale")([1], by=0)
        with pytest.raises(NameError):
            workspace.stand_in("missing")


def test_a_noisy_function_shows_nothing(capsys, caplog, recwarn):
    def noisy():
        print("out")
        print("err", file=sys.stderr)
        warnings.warn("careful", stacklevel=1)
        logging.error("logged")
        return 1

    with students(noisy=noisy):
        assert workspace.stand_in("noisy")() == 1
    assert capsys.readouterr() == ("", "")
    assert not caplog.records and not recwarn
