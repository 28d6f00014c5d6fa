"""An exam, from its handout to its feedback; and worked solutions for a student's own tasks."""

import json
import re
import shutil

import numpy as np
import pytest
from support.commands import ASSIGNMENT, marks, record, run
from support.course import dead_links, editing, handout, refusal, run_in_kernel, text_in

from regmetrics.course.own_answers import sitting_as
from regmetrics.files import read_files, write_files
from regmetrics.kit import exercises

pytestmark = pytest.mark.usefixtures("forked_kernels")

NAME = "Núria O'Pérez"


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    root = tmp_path_factory.mktemp("exam") / "class"
    run("regmetrics", "new", root, "--exam", "--lang", "es")
    run("regmetrics", "solutions", root, root.parent / "worked", "--name", NAME)
    return root


def test_the_handout_holds_no_lesson_hint_or_mistake(exam):
    files, subject = handout(exam), exam / "source" / ASSIGNMENT / "subject"
    with sitting_as(NAME, subject), np.errstate(all="ignore"):
        declared = exercises.everything()
        secrets = {hint for each in declared for hint in each.hints}
        secrets |= {mistake.advice for each in declared for mistake, _ in each.wrong_answers()}
    spanish = json.loads((subject / "translations/es.json").read_bytes())
    secrets |= {spanish.get(text, text) for text in secrets}
    assert len(secrets) > 200
    own = [content for name, content in files.items() if "/regmetrics/" not in name]
    # Long texts are split over lines in code, so only their first words are looked for.
    given = b"\n".join(own).decode(errors="replace")
    assert not [text for text in secrets if text[:50] in given]
    assert not [name for name in files if re.search("lessons|/checks/", name)]
    assert "kit.hint" not in given and not dead_links(files)


def test_stock_nbgrader_releases_no_more(exam, tmp_path):
    root = shutil.copytree(exam, tmp_path / "class")
    run("nbgrader", "generate_assignment", ASSIGNMENT, "--force", cwd=root)
    assert read_files(root / "release").keys() == read_files(exam / "release").keys()


def test_checks_tell_only_the_form_and_feedback_tells_all(exam, tmp_path):
    write_files(tmp_path, handout(exam))
    path = tmp_path / ASSIGNMENT / "01-mae.ipynb"
    shutil.copy(exam.parent / "worked" / ASSIGNMENT / path.name, path)
    when_right = run_in_kernel(path)
    with editing(path) as cells:
        cells["mae"].source = "def mae(a, b):\n    return (a - b).mean()"
        cells["mae-by-hand"].source += "\nmy_mae += 1"
        cells["mae-expose"].source = "exposing = [1, 2]"
    when_wrong = run_in_kernel(path)
    differing = [name for name in when_right if when_right[name] != when_wrong[name]]
    assert differing == ["mae-expose-test", "mae-ex-progress"]

    write_files(exam / "submitted/wrong" / ASSIGNMENT, {path.name: path.read_bytes()})
    shutil.copytree(exam.parent / "worked", exam / "submitted/worked")
    run("regmetrics", "grade", exam)
    assert sum(filter(None, marks(exam)["worked"].values())) == 88
    said = record(exam, "wrong").notebooks["01-mae"].exercises["mae-test"].diagnosis
    assert said.mistake == "mae.no-abs"


def test_worked_solutions_hold_no_hidden_test_and_overwrite_nothing(exam):
    worked = exam.parent / "worked"
    text = text_in((worked / ASSIGNMENT / "01-mae.ipynb").read_bytes())
    assert NAME in text and "kit.grade_" not in text and "###" not in text
    assert "already there" in refusal("solutions", exam, worked, "--name", "Another Name")
    assert "Students would be given" in refusal("solutions", exam, exam / "release/x")
