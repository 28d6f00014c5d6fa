"""An exam's times, and which saved work counts at its close, with no Hub."""

import asyncio
import errno
import json
import os
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from support.commands import ASSIGNMENT

from regmetrics.classroom.deadlines import Deadlines
from regmetrics.files import write_files
from regmetrics.hub.service import invigilator
from regmetrics.hub.service.exchange.boxes import SET_ASIDE, Exchange, Seat, files_of, now
from regmetrics.hub.service.exchange.openings import NEVER, Opening, utc_now
from regmetrics.hub.service.exchange.rounds import collect
from regmetrics.hub.service.homes import saved_work
from regmetrics.hub.service.homes.offer import Offer
from regmetrics.hub.service.homes.student_server import DirectoryEntry
from regmetrics.hub.service.state import ServiceState
from regmetrics.migration.upgrade import open_class

pytestmark = pytest.mark.quick
MINUTE = timedelta(minutes=1)


def notebook(a="...", b="...", printed="", extra=""):
    cells = [
        {"source": text, "metadata": {"nbgrader": {"grade_id": name, "solution": True}}}
        for name, text in [("a", a), ("b", b)]
    ]
    return json.dumps({"cells": [*cells, {"source": extra, "outputs": [printed]}]}).encode()


class Room:
    """One student's exam under a real invigilator. It stands in for the Hub and for her server."""

    def __init__(self, root):
        self.home, self.exchange, self.is_running = root / "home", Exchange(root), True
        self.exchange.create()
        self.box, self.offer = self.exchange.box("ana"), Offer({"e/1.ipynb": notebook()}, [], {"e"})
        self.box.note_seat("e", Seat())
        self.exchange.note_opening("e", Opening(NEVER))
        self.restart()

    def restart(self):
        state = SimpleNamespace(exchange=self.exchange, offer=self.offer, hub=self)
        state.opening = lambda name: ServiceState.opening(state, name)
        state.awaits_collection = lambda *given: ServiceState.awaits_collection(state, *given)
        state.busy = {"ana": asyncio.Lock()}
        self.invigilator = invigilator.Invigilator(state)

    def save(self, content, name="1.ipynb", late=timedelta()):
        write_files(self.home / "e", {name: content})
        os.utime(self.home / "e" / name, (0, (datetime.now(UTC) + late).timestamp()))

    def look(self):
        async def once():
            self.invigilator.try_again()
            running = asyncio.create_task(self.invigilator.run())
            await asyncio.sleep(0)
            running.cancel()
            await asyncio.wait(asyncio.all_tasks() - {asyncio.current_task()})

        asyncio.run(once())

    def close(self):
        self.exchange.note_opening("e", Opening(utc_now()))
        self.look()

    def counted(self):
        return [files_of(each)["1.ipynb"] for each in self.box.hand_ins("e")]

    def set_aside(self):
        return (work := self.box.only(SET_ASIDE, "e")) and files_of(work)["1.ipynb"]

    async def server_of(self, box, wait=False):
        return self if self.is_running else None

    async def start_server(self, box):
        return True

    async def listing(self, folder):
        return {
            path.name: DirectoryEntry(
                path.name,
                "file",
                datetime.fromtimestamp(path.stat().st_mtime, UTC),
                path.stat().st_size,
            )
            for path in (self.home / folder).glob("*")
        }

    async def read(self, path, most_bytes):
        return (self.home / path).read_bytes()


@pytest.fixture
def room(tmp_path):
    return Room(tmp_path)


def test_extra_time_follows_the_class_and_another_sitting_is_one_students():
    opening = Opening()
    opening.give_time(15 * MINUTE, "ana")
    assert not opening.is_open("ana")
    opening.open(50 * MINUTE)
    assert opening.closes_for("ana") - opening.closes_for("bob") == 15 * MINUTE
    opening.close()
    assert 14 * MINUTE < opening.time_left("ana") <= 15 * MINUTE
    opening.close("ana")
    opening.give_time(5 * MINUTE, "bob")
    assert [name for name in ["ana", "bob", "cai"] if opening.is_open(name)] == ["bob"]
    opening.open(None, but_not_for=["cai"])
    assert [name for name in ["ana", "bob", "cai"] if opening.is_open(name)] == ["ana", "bob"]


@pytest.mark.parametrize("work", [notebook(a="1"), notebook(extra="a = 1")])
def test_saved_work_is_handed_in_once_whatever_restarts(room, work):
    room.save(work)
    room.close()
    room.restart()
    room.save(notebook(a="2"))
    room.look()
    assert room.counted() == [work]


def test_a_notebook_that_was_only_run_is_no_hand_in(room):
    room.save(notebook(printed="an output"))
    room.close()
    assert room.counted() == []
    assert room.box.seat("e").collected_for


def test_after_an_exam_left_open_by_format_2_whoever_never_had_it_has_no_seat(room):
    (room.box.root / "seats/e").unlink()
    opening = Opening(utc_now(), anyone_may_have_it=True)
    room.exchange.note_opening("e", opening)
    assert ServiceState.awaits_collection(room, room.box, "e", opening)
    room.look()
    assert not ServiceState.awaits_collection(room, room.box, "e", opening)
    assert room.box.seat("e") is None


def test_work_saved_too_late_is_kept_and_does_not_count(room):
    room.save(notebook(a="1"))
    room.look()
    room.save(notebook(a="2"), late=2 * MINUTE)
    room.close()
    assert (room.counted(), room.set_aside()) == ([notebook(a="1")], notebook(a="2"))


def test_a_fresh_copy_does_not_displace_a_hand_in(room):
    room.box.keep("e", {"1.ipynb": notebook("1", "2")}, now(), False)
    room.save(notebook(a="3"))
    room.close()
    assert (room.counted(), room.set_aside()) == ([notebook("1", "2")], notebook(a="3"))


@pytest.mark.parametrize("is_deleted", [False, True])
def test_the_copy_stands_in_for_a_broken_or_missing_notebook(room, is_deleted):
    room.save(notebook(a="1"))
    room.look()
    room.save(notebook(a="2")[:50])
    if is_deleted:
        (room.home / "e/1.ipynb").unlink()
    room.close()
    assert room.counted() == [notebook(a="1")]
    assert room.box.seat("e").unread


def test_the_copy_counts_until_a_dead_server_is_back(room):
    room.save(notebook(a="1"))
    room.look()
    room.save(notebook(a="2"))
    room.is_running = False
    room.close()
    assert room.counted() == [notebook(a="1")]
    room.is_running = True
    room.look()
    assert room.counted() == [notebook(a="1"), notebook(a="2")]


def test_a_folder_over_the_limit_still_gives_its_answers(room, monkeypatch):
    monkeypatch.setattr(saved_work, "MAX_MB", 1)
    room.save(notebook(a="a = 1", printed="x" * 2**21))
    room.save(bytes(2**21), "film.mp4")
    room.save(b"", "odd\tname")
    room.close()
    assert b"a = 1" in room.counted()[0]
    assert sorted(room.box.seat("e").unread) == ["film.mp4", "odd\tname"]


def test_what_was_read_at_the_close_waits_for_room_on_the_disk(room, monkeypatch):
    def no_room(*given):
        raise OSError(errno.ENOSPC, "No space left on device")

    room.save(notebook(a="1"))
    with monkeypatch.context() as patch:
        patch.setattr(Exchange, "store", no_room)
        room.close()
    assert (room.counted(), room.invigilator.disk_problem) == ([], "No space left on device")
    room.save(notebook(a="2"), late=2 * MINUTE)
    room.look()
    assert (room.counted(), room.invigilator.disk_problem) == ([notebook(a="1")], "")


@pytest.mark.parametrize(("length", "is_excused"), [(50 * MINUTE, True), (None, False)])
def test_work_done_while_the_clock_runs_is_not_late(classroom, length, is_excused):
    folder, exchange, opening = open_class(classroom), Exchange(classroom), Opening()
    exchange.create()
    opening.open(length)
    opening.close()
    exchange.note_opening(ASSIGNMENT, opening)
    exchange.box("ana").keep(ASSIGNMENT, {"1.ipynb": notebook("1")}, now(), False)
    assert collect(folder) == 1
    assert ("ana" in Deadlines.load(folder, ASSIGNMENT).extensions) == is_excused


def test_extra_minutes_can_be_taken_back_only_before_they_begin():
    opening = Opening()
    opening.open(MINUTE)
    for student in ("ana", "pau"):
        opening.give_time(15 * MINUTE, student)
    opening.take_back("ana")
    opening.close()
    opening.take_back("pau")
    assert (opening.is_open("ana"), opening.is_open("pau")) == (False, True)
