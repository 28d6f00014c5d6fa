import os
import shutil
from datetime import datetime

import pytest
from nbgrader.converters import GenerateAssignment
from support.commands import gradebook, run
from support.course import refusal
from traitlets.utils.importstring import import_item

from regmetrics.authoring.new_class import create_class
from regmetrics.course.steps import RELEASE_STEPS
from regmetrics.course.template import ASSIGNMENT
from regmetrics.files import read_files, write_if_changed

# Central European time, spelled out so that it needs no time zone database.
VALENCIA = "CET-1CEST,M3.5.0,M10.5.0/3"


def test_a_private_class_with_a_local_due_date_at_any_path(tmp_path):
    root = tmp_path / "curs" / "2n [IA] matí 100%20"
    # With no PATH, as when the environment has not been activated.
    run("regmetrics", "new", root, "--due", "2027-07-15 23:59", env={"TZ": VALENCIA, "PATH": ""})
    assert root.stat().st_mode & 0o777 == 0o700
    with gradebook(root) as book:
        assignment = book.find_assignment(ASSIGNMENT)
        assert assignment.duedate == datetime(2027, 7, 15, 21, 59)
        assert assignment.max_score == 100
    assert os.listdir(root.parent) == [root.name]  # noqa: PTH208


def test_stock_nbgrader_makes_the_same_release(made_class, classroom):
    shutil.rmtree(classroom / "release")
    draft = classroom / "source" / ASSIGNMENT / "old" / "draft.ipynb"
    write_if_changed(draft, (draft.parents[1] / "01-mae.ipynb").read_bytes())
    run("nbgrader", "generate_assignment", ASSIGNMENT, cwd=classroom)
    assert read_files(classroom / "release") == read_files(made_class / "release")
    run("regmetrics", "build", "--check", cwd=classroom)


def test_our_steps_are_nbgraders_own():
    stock = GenerateAssignment().preprocessors
    steps = [step for step in RELEASE_STEPS if not step.endswith("FollowTheCourse")]
    pairs = zip(map(import_item, steps), stock, strict=True)
    assert all(issubclass(ours, theirs) for ours, theirs in pairs)


def test_bad_input_makes_and_changes_nothing(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    assert "already in use" in refusal("new", tmp_path)
    assert "already in use" in refusal("new", tmp_path / "notes.txt")
    assert "en, ca, es" in refusal("new", tmp_path / "class", "--lang", "fr")
    assert "not a due date" in refusal("new", tmp_path / "class", "--due", "soon")
    assert list(tmp_path.iterdir()) == [tmp_path / "notes.txt"]
    assert (tmp_path / "notes.txt").read_bytes() == b"mine"


def test_a_full_disk_leaves_nothing_half_made(tmp_path, monkeypatch):
    move = shutil.move

    def move_until_full(source, target):
        if target.name == "source":
            raise OSError("No space left on device")
        move(source, target)

    monkeypatch.setattr(shutil, "move", move_until_full)
    with pytest.raises(OSError, match="No space"):
        create_class(tmp_path / "class")
    assert list(tmp_path.iterdir()) == []
