"""A class of format 2, with a check of its teacher's own, opened by today's commands."""

import ast
import json
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

import pytest
from support.commands import ASSIGNMENT, run
from support.course import handout, run_in_kernel
from support.handing_in import stored_class
from support.marks import read_csv

from regmetrics.files import read_files, write_files
from regmetrics.kit import exercises, subject, workspace
from regmetrics.migration.subject_imports import moved_names, with_public_imports
from regmetrics.migration.upgrade import open_class

COURSE = ["source", "release", "lessons", "nbgrader_config.py", ".regmetrics"]


def verdicts(root):
    return {
        (path.parent.name, path.stem, name): (each["auto_score"], each["diagnosis"]["mistake"])
        for path in root.glob(".regmetrics/records/*/*.json")
        for notebook in json.loads(path.read_bytes())["content"]["notebooks"].values()
        for name, each in notebook["exercises"].items()
    }


def test_marks_comments_and_named_mistakes_stay(tmp_path):
    root = stored_class(2, tmp_path)
    rows, said = read_csv(root / "grades.csv"), verdicts(root)
    assert said[ASSIGNMENT, "bruno-sample-102", "mape-test"] == (0, "mape.by-prediction")
    run("regmetrics", "grade", root)
    assert verdicts(root) == said
    # Elena is on the worksheet and handed nothing in, and now has rows too.
    others = [row for row in read_csv(root / "grades.csv") if row["name"] != "Elena Sample"]
    for before, after in zip(rows, others, strict=True):
        # 8.125 was rounded to the even digit, and whoever did not sit the resit was flagged.
        before["mark"] = before["mark"].replace("8.12", "8.13")
        assert before == after or (before["assignment"], before["handed_in"]) == ("resit", "no")
        assert before["total"] == after["total"]
    feedback = root / f"feedback/carme-sample-103/{ASSIGNMENT}/feedback.html"
    assert "Only the brackets are missing." in feedback.read_text("utf-8")


@pytest.mark.usefixtures("forked_kernels")
def test_the_old_handout_and_a_new_one_both_check_answers(tmp_path):
    root = stored_class(2, tmp_path / "class")
    with ZipFile(root / "handout.zip") as old:
        old.extractall(tmp_path / "old")
    write_files(tmp_path / "new", handout(root, "--assignment", ASSIGNMENT))
    work = (root / f"submitted/bruno-sample-102/{ASSIGNMENT}/06-mape.ipynb").read_bytes()
    for copy in ("old", "new"):
        notebook = tmp_path / copy / ASSIGNMENT / "06-mape.ipynb"
        notebook.write_bytes(work)
        assert "What did you divide by?" in run_in_kernel(notebook)["mape-test"]


@pytest.mark.quick
@pytest.mark.parametrize("number", [1, 2])
def test_a_migrated_subject_imports_only_the_public_module(tmp_path, number):
    root = open_class(stored_class(number, tmp_path, parts=COURSE)).root
    imported = {
        node.module
        for path in root.glob("*/*/subject/**/*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and "regmetrics" in str(node.module)
    }
    assert imported == {"regmetrics.kit.author"}


@pytest.mark.quick
@pytest.mark.parametrize("number", [1, 2])
def test_an_interruption_at_any_write_is_made_good(tmp_path, monkeypatch, number):
    parts = COURSE if number == 2 else COURSE[:-1]
    whole = open_class(stored_class(number, tmp_path / "whole", parts=parts)).root
    root, replace = stored_class(number, tmp_path / "cut", parts=parts), Path.replace
    writes_left = []

    def replace_or_stop(draft, path):
        if not writes_left:
            raise KeyboardInterrupt
        writes_left.pop()
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", replace_or_stop)
    for attempt in count():
        writes_left[:] = range(3 * attempt)
        with suppress(KeyboardInterrupt):
            open_class(root)
            break
    assert attempt > 4
    assert read_files(root) == read_files(whole)


@pytest.mark.quick
def test_every_moved_name_is_still_offered():
    for old, (module, expression) in moved_names().items():
        assert eval(expression, vars(__import__(module, fromlist="*"))) is not None, old


@pytest.mark.quick
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "from regmetrics.kit.checks.metric import PAIRS as P  # mine\r\nx = 1\r\n",
            "from .metric import PAIRS as P  # mine\r\nx = 1\r\n",
        ),
        (
            "def f():\n\tfrom regmetrics.kit import as_text as t, data\n\treturn 'é', t.number\n",
            "def f():\n\tfrom regmetrics.kit.author import number_as_typed; from .. import data\n"
            "\treturn 'é', number_as_typed\n",
        ),
        (
            "\ufefffrom regmetrics.kit.student_name import (\n    NO_NAME,\n)\nx = NO_NAME",
            'from regmetrics.kit.author import common_mistake\nx = common_mistake("any.no-name")',
        ),
        ("from regmetrics.kit import check\n", None),
        ("from regmetrics.kit.checks import (\n", None),
    ],
)
def test_only_the_imports_of_a_teachers_file_change(old, new):
    path = PurePosixPath("checks/mine.py")
    rewritten = with_public_imports(old.encode(), path, {"checks", "data"})
    assert rewritten.decode() == (new or old)


@pytest.mark.quick
@pytest.mark.parametrize("number", [1, 2])
def test_the_projects_scores_get_their_labels(tmp_path, number):
    folder = open_class(stored_class(number, tmp_path, parts=COURSE))
    with subject.using(folder.subject(ASSIGNMENT)):
        exercise = exercises.find("project-mae")
        right = exercise.asks[0].right(*exercise.data())
        for answer, mistake in (
            (right.sort_values(), ""),
            (dict(zip(right.index[::-1], right, strict=True)), "any.mislabelled"),
        ):
            with workspace.redirect(partial(workspace.answer, {"test_mae": answer})):
                assert exercise.check().mistake == mistake
