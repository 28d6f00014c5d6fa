"""Delivering the course and warning of a hand-in, with no Hub."""

import asyncio
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regmetrics.files import read_files, write_files
from regmetrics.hub.service.exchange.boxes import Exchange
from regmetrics.hub.service.exchange.openings import LONG_AGO, NEVER, Opening
from regmetrics.hub.service.homes.delivery import CourseDelivery
from regmetrics.hub.service.homes.offer import Offer
from regmetrics.hub.service.homes.warnings import WarningKind, missing_answers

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
OFFER = Offer(HANDOUT, ["week"], exams={"week"})


class FolderAsServer:
    """A stand-in for Jupyter, which likewise makes no parents and renames onto nothing."""

    def __init__(self, root):
        self.root = root

    async def listing(self, folder):
        path = self.root / folder
        return [entry.name for entry in path.iterdir()] if path.is_dir() else None

    async def read(self, path, most_bytes):
        return read_files(self.root).get(path)

    async def make_folder(self, folder):
        (self.root / folder).mkdir()

    async def write(self, path, content):
        (self.root / path).write_bytes(content)

    async def rename(self, old, new):
        (self.root / new).hardlink_to(self.root / old)
        (self.root / old).unlink()


def test_an_exam_is_handed_out_only_to_those_for_whom_it_is_open(tmp_path):
    exchange = Exchange(tmp_path)
    exchange.create()

    def who_gets_it():
        names = ["ana", "bob", None]
        return [name for name in names if OFFER.parts["week"] in OFFER.handed_out(exchange, name)]

    assert who_gets_it() == []
    exchange.note_opening("week", Opening(NEVER))
    assert who_gets_it() == ["ana", "bob"]
    exchange.note_opening("week", Opening(LONG_AGO, own={"bob": NEVER}))
    assert who_gets_it() == ["bob"]


@seeded
@given(st.lists(st.sampled_from(["edit", "delete", "deliver", "repair", "fresh"]), max_size=8))
def test_no_action_loses_what_a_student_wrote(actions):
    parts, path = OFFER.parts.values(), "week/1.ipynb"
    with TemporaryDirectory() as scratch:
        root, written = Path(scratch), set()
        home = FolderAsServer(root)
        for number, action in enumerate([*actions, "deliver"]):
            if action in ("edit", "delete"):
                written.discard(read_files(root).get(path))
                (root / path).unlink(missing_ok=True)
            if action == "edit":
                written.add(b"work %d" % number)
                write_files(root, {path: b"work %d" % number})
            elif action == "fresh":
                asyncio.run(CourseDelivery(home).fresh_copy(path, BLANK))
                assert (root / path).read_bytes() == BLANK
            elif action != "delete":
                asyncio.run(CourseDelivery(home).deliver(parts, repair=action == "repair"))
        files = read_files(root)
    assert written <= set(files.values())
    assert set(HANDOUT) - set(files) == {"start.py", ".lab/x"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"1.ipynb": notebook(a="a = 5", b="b = 2")}, []),
        ({"1.ipynb": b"\xef\xbb\xbf" + notebook(a="a = 5", b="b = 2")}, []),
        ({"renamed.ipynb": notebook(a="a = 1", b="b = 2")}, []),
        ({"1.ipynb": notebook(a="a  =  ...\n", b="b = 2")}, [(WarningKind.EMPTIER, 1)]),
        ({"1.ipynb": notebook(a="")}, [(WarningKind.EMPTIER, 2)]),
        ({"1.ipynb": b'{"cells": ['}, [(WarningKind.UNREADABLE, 0), (WarningKind.EMPTIER, 2)]),
    ],
)
def test_answers_that_have_gone_are_counted(tmp_path, files, expected):
    (tmp_path / "1.ipynb").write_bytes(notebook(a="a = 1", b="b = 2"))
    found = missing_answers(files, OFFER.parts["week"], tmp_path)
    assert [(warning.kind, warning.answers) for warning in found] == expected
