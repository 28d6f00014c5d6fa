"""Keeping hand-ins, delivering the course and questioning a hand-in, with no Hub."""

import asyncio
import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regmetrics.files import read_files, write_files
from regmetrics.hub.host.machine.cgroups import Cgroups
from regmetrics.hub.host.machine.local_home import LocalHome
from regmetrics.hub.service.exchange import boxes
from regmetrics.hub.service.exchange.boxes import Exchange, now, student_id
from regmetrics.hub.service.homes.delivery import deliver, fresh_copy, parts_of
from regmetrics.hub.service.homes.offer import Offer
from regmetrics.hub.service.homes.warnings import Kind, missing_answers

pytestmark = pytest.mark.quick
seeded = settings(derandomize=True, max_examples=50, deadline=None)


def notebook(**answers):
    cells = [
        {"source": text, "metadata": {"nbgrader": {"grade_id": name, "solution": True}}}
        for name, text in answers.items()
    ]
    return json.dumps({"cells": cells}).encode()


BLANK = notebook(a="a = ...", b="b = ...")
HANDOUT = {"start.py": b"", ".lab/x": b"", "lessons/0.ipynb": b"0", "week/1.ipynb": BLANK}
HANDOUT |= {"week/regmetrics/kit.py": b"kit", "week/subject/deep/checks.py": b"checks"}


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


def test_an_exam_is_handed_out_only_while_it_is_open(exchange):
    offer = Offer(parts_of(HANDOUT), ["week"], exams={"week"})
    for is_open in [None, True, False]:
        if is_open is not None:
            exchange.set_open("week", is_open)
        assert ("week" in [part.name for part in offer.handed_out(exchange)]) == bool(is_open)


@seeded
@given(st.lists(st.sampled_from(["edit", "delete", "deliver", "repair", "fresh"]), max_size=8))
def test_no_action_loses_what_a_student_wrote(actions):
    parts, path = parts_of(HANDOUT).values(), "week/1.ipynb"
    with TemporaryDirectory() as scratch:
        root, written = Path(scratch), set()
        home = LocalHome(root)
        for number, action in enumerate([*actions, "deliver"]):
            if action in ("edit", "delete"):
                written.discard(read_files(root).get(path))
                (root / path).unlink(missing_ok=True)
            if action == "edit":
                written.add(b"work %d" % number)
                write_files(root, {path: b"work %d" % number})
            elif action == "fresh":
                asyncio.run(fresh_copy(home, path, BLANK))
                assert (root / path).read_bytes() == BLANK
            elif action != "delete":
                asyncio.run(deliver(home, parts, repair=action == "repair"))
        files = read_files(root)
    assert written <= set(files.values())
    assert set(HANDOUT) - set(files) == {"start.py", ".lab/x"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"1.ipynb": notebook(a="a = 5", b="b = 2")}, []),
        ({"renamed.ipynb": notebook(a="a = 1", b="b = 2")}, []),
        ({"1.ipynb": notebook(a="a  =  ...\n", b="b = 2")}, [(Kind.EMPTIER, 1)]),
        ({"1.ipynb": notebook(a="")}, [(Kind.EMPTIER, 2)]),
        ({"1.ipynb": b'{"cells": ['}, [(Kind.UNREADABLE, 0), (Kind.EMPTIER, 2)]),
    ],
)
def test_answers_that_have_gone_are_counted(tmp_path, files, expected):
    (tmp_path / "1.ipynb").write_bytes(notebook(a="a = 1", b="b = 2"))
    found = missing_answers(files, parts_of(HANDOUT)["week"], tmp_path)
    assert [(doubt.kind, doubt.answers) for doubt in found] == expected


def test_the_files_written_for_version_2_of_cgroups(tmp_path):
    """In a plain folder: the Hub's own tests use whichever version the machine has."""
    write_files(tmp_path, {"cgroup.controllers": b"cpu memory", "cgroup.procs": b""})
    cgroups = Cgroups("ab12", tmp_path)
    assert cgroups.are_usable()
    cgroups.make("ana", memory_mb=600)
    cgroups.join("ana")
    assert (tmp_path / "cgroup.subtree_control").read_text() == "+memory +cpu"
    assert read_files(tmp_path / "regmetrics-ab12-ana") == {
        "memory.max": b"629145600",
        "cgroup.procs": b"%d" % os.getpid(),
    }
