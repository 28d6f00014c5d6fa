"""Keeping hand-ins, with no Hub."""

from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regmetrics.hub.service.exchange import boxes
from regmetrics.hub.service.exchange.boxes import Exchange, now, student_id

pytestmark = pytest.mark.quick
seeded = settings(derandomize=True, max_examples=50, deadline=None)


@pytest.fixture
def exchange(tmp_path):
    exchange = Exchange(tmp_path)
    exchange.create()
    return exchange


@seeded
@given(st.text(min_size=1, max_size=12) | st.sampled_from(["..", ".", "a/b", "%2E", "a,b", "a*"]))
def test_any_username_has_a_folder_of_its_own(username):
    name = student_id(username)
    assert unquote(name) == username
    assert Path(name).parts == (name,)
    assert not name.startswith(".")


def test_only_the_oldest_hand_ins_go_past_the_limit(exchange, monkeypatch):
    monkeypatch.setattr(boxes, "KEPT_MB", 1)
    box = exchange.box("ana")
    kept = [box.keep("week", {"1.ipynb": bytes(400_000)}, now(), False) for _ in range(4)]
    assert box.hand_ins("week") == kept[2:]


def test_a_hand_in_that_cannot_be_written_whole_is_not_there_at_all(exchange):
    with pytest.raises(OSError):
        exchange.box("ana").keep("week", {"a": b"", "a/b": b""}, now(), False)
    assert exchange.box("ana").assignments() == []
    assert list(exchange.root.glob("tmp*")) == []
