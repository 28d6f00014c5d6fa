import io
import json

import pytest

from regmetrics.course.class_folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.hub.exchange import parcel
from regmetrics.hub.exchange.receiver import HAND_INS_KEPT, take_hand_in
from regmetrics.hub.exchange.rounds import collect
from regmetrics.hub.exchange.store import Store


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "nbgrader_config.py").touch()
    (Store.of_class(tmp_path).outbound / "week1").mkdir(parents=True)
    return ClassFolder.open(tmp_path)


def hand_in(folder, content=b"work", files=None, assignment="week1"):
    listing = {"assignment": assignment, "files": files or {"a.ipynb": len(content)}}
    store = Store.of_class(folder.root)
    take_hand_in(
        io.BytesIO(json.dumps(listing).encode() + b"\n" + content), store, store.box("ana")
    )


def test_the_latest_hand_in_is_collected_once(folder):
    hand_in(folder, b"first")
    hand_in(folder, b"second")
    submitted = folder.root / "submitted/ana/week1/a.ipynb"
    assert collect(folder) == 1
    assert submitted.read_bytes() == b"second"
    submitted.write_bytes(b"mended by the teacher")
    assert collect(folder) == 0
    assert submitted.read_bytes() == b"mended by the teacher"


def test_what_the_teacher_put_in_submitted_is_kept_aside(folder):
    by_hand = folder.root / "submitted/ana/week1/emailed.ipynb"
    by_hand.parent.mkdir(parents=True)
    by_hand.write_bytes(b"emailed")
    hand_in(folder)
    collect(folder)
    assert sorted(path.name for path in by_hand.parent.iterdir()) == ["a.ipynb", "timestamp.txt"]
    assert [path.read_bytes() for path in folder.root.rglob("emailed.ipynb")] == [b"emailed"]


def test_only_the_latest_hand_ins_are_stored(folder):
    for number in range(HAND_INS_KEPT + 2):
        hand_in(folder, b"%d" % number)
    kept = Store.of_class(folder.root).box("ana").hand_ins()
    assert [int((path / "a.ipynb").read_bytes()) for path in kept] == list(
        range(2, HAND_INS_KEPT + 2)
    )


@pytest.mark.parametrize(
    "wrong",
    [
        {"files": {"../a.ipynb": 4}},
        {"files": {"/a.ipynb": 4}},
        {"files": {"a.ipynb": 0, "timestamp.txt": 4}},
        {"files": {"a.ipynb": 0, "deep/nbgrader_config.py": 4}},
        {"files": {"a.ipynb": 5}},
        {"files": {"a.ipynb": -1}},
        {"files": {"a.ipynb": parcel.MAX_MB * 2**20 + 1}},
        {"files": {f"{number}.ipynb": 0 for number in range(parcel.MAX_FILES + 1)}},
        {"files": {"notes.txt": 4}},
        {"assignment": "../../bob/hand-ins/week1"},
        {"assignment": "week2"},
    ],
)
def test_a_wrong_parcel_is_refused_and_leaves_no_file(folder, wrong):
    with pytest.raises((UserError, ValueError)):
        hand_in(folder, **wrong)
    assert not any(path.is_file() for path in (folder.root / "hub").rglob("*"))
