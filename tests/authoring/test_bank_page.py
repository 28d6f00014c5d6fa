"""The page's question, added to a class; and the half of the bank that students never get."""

import json
import re
import shutil
from pathlib import Path

import pytest
from support.commands import ASSIGNMENT, marks, run
from support.course import editing, handout, refusal, replace_in

from regmetrics.authoring.new_class import create_class
from regmetrics.authoring.selection import Selection
from regmetrics.execution import confinement
from regmetrics.files import read_files, write_files

PAGE = (Path(__file__).parents[2] / "docs/bank.md").read_text(encoding="utf-8")
FILE, CODE = re.search(r"(?s)write `(.+?)`:\n\n```python\n(.+?)```", PAGE).groups()
SOURCE = f"source/{ASSIGNMENT}"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    place = tmp_path_factory.mktemp("made") / "class"
    root = create_class(place, "ca", selection=Selection("01-mae")).root
    write_files(root, {FILE: CODE.encode()})
    run("regmetrics", "build", cwd=root)
    return root


@pytest.fixture
def root(built, tmp_path):
    return shutil.copytree(built, tmp_path / "class")


def test_build_refuses_the_question_once_its_mistake_is_right(root):
    replace_in(root / FILE, "(old + new) / 2", "(days * old + 5 * new) / (days + 5)")
    line = refusal("build", cwd=root)
    assert "own.py, line 6: in the question mae-of-two-weeks" in line
    assert "mae.mean-of-means gives the right answer" in line


def test_no_exam_question_goes_out_under_any_name(root, tmp_path):
    kept = read_files(root / SOURCE / "subject/exam_bank")
    unmarked = kept["mae.py"].replace(b"EXAM_QUESTIONS", b"OLD")
    copies = {"subject/bank/mae.py.bak": kept["mae.py"], "notes.txt": unmarked}
    write_files(root / SOURCE, copies | {"words.json": kept["translations/ca.json"]})
    said = run("regmetrics", "build", cwd=root).stdout
    assert said.count("it holds questions that are kept for exams") == 3
    run("regmetrics", "solutions", root, tmp_path / "worked")
    given = handout(root)
    assert given[f"{ASSIGNMENT}/subject/bank/own.py"] == CODE.encode()
    texts = json.loads(kept["translations/ca.json"])
    signs = [b"mae-lost-error", *(texts[each].encode()[:40] for each in texts if "fifth" in each)]
    assert len(signs) > 1
    for files in (given, read_files(tmp_path / "worked"), read_files(root / "release")):
        assert [name for name in files if any(sign in files[name] for sign in signs)] == []
        assert [name for name in files if "exam_bank" in name] == []


@pytest.mark.skipif(confinement.obstacle() is not None, reason="needs confinement")
def test_graded_code_cannot_read_the_exam_half_even_where_the_checks_are_open(root):
    replace_in(root / SOURCE / "subject/settings.toml", "exam =", "open_checks = true\nexam =")
    for half in ("bank", "exam_bank"):
        work = root / "submitted" / half / "01-mae.ipynb"
        write_files(work.parent, {work.name: (root / SOURCE / work.name).read_bytes()})
        with editing(work) as cells:
            path = str(root / SOURCE / "subject" / half / "mae.py")
            cells["mae"].source = f"def mae(a, b):\n    return open({path!r}) and abs(a - b).mean()"
    run("regmetrics", "grade", root)
    earned = {student: scores["01-mae", "mae-test"] for student, scores in marks(root).items()}
    assert earned == {"bank": 6, "exam_bank": 0}
