"""An exam of notebooks that have no bank, from its handout to its feedback and its solutions."""

import json
import re
import shutil
from functools import partial
from gettext import GNUTranslations
from io import BytesIO
from unittest.mock import patch

import numpy as np
import pytest
from support.commands import ASSIGNMENT, marks, record, run
from support.course import (
    dead_links,
    edit_cell,
    editing,
    handout,
    refusal,
    release,
    run_in_kernel,
    text_in,
)

from regmetrics.authoring.new_class import create_class
from regmetrics.authoring.selection import Selection
from regmetrics.course.handout.exam_kit import exam_kit
from regmetrics.course.own_answers import sitting_as
from regmetrics.errors import UserError
from regmetrics.files import read_files, write_files
from regmetrics.kit import exercises, workspace
from regmetrics.kit.diagnosis.mistakes import common_mistake
from regmetrics.kit.exercises.forms import form_of
from regmetrics.kit.form_only import FormOnly
from regmetrics.kit.language import speaking
from regmetrics.kit.own_tasks import own_task
from regmetrics.kit.subject import settings_of
from regmetrics.kit.verdict import Outcome
from regmetrics.migration.upgrade import open_class

pytestmark = pytest.mark.usefixtures("forked_kernels")

NAME = "Núria O'Pérez"


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    root = tmp_path_factory.mktemp("exam") / "class"
    with patch("regmetrics.authoring.selection.with_questions", return_value={}):
        create_class(root, "es", selection=Selection(is_exam=True))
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
    assert not [name for name in files if re.search("lessons|/(checks|tasks|objectives)/", name)]
    assert settings_of(subject)["seed"] not in given
    assert "kit.hint" not in given and not dead_links(files)
    [words] = [GNUTranslations(BytesIO(files[name])) for name in files if name.endswith(".mo")]
    advice = common_mistake("any.caret").advice
    assert words.gettext(advice) == advice and words.gettext("Not yet") != "Not yet"


def test_a_given_file_that_imports_a_part_of_the_checks_is_refused():
    files = {"final/subject/given.py": b"from regmetrics.kit.author import BLUE, _, Mistake"}
    with pytest.raises(UserError, match="imports Mistake, which is for checks"):
        exam_kit({}, files, "en")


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
    with sitting_as(NAME, exam / "source" / ASSIGNMENT / "subject"), speaking("es"):
        assert when_right["mae-meaning-own"] == repr(own_task("mae-meaning"))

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


@pytest.mark.parametrize(
    "body",
    ["return a - b", "return 'x'", "return (a - b).mean().abs()", "return a[a > 0 and b > 0]"],
)
def test_a_function_of_another_form_is_refused_with_no_help(exam, body):
    with sitting_as(NAME, exam / "source" / ASSIGNMENT / "subject"):
        form = FormOnly(id="mae", **form_of(exercises.find("mae")))
    answers = {}
    exec(f"def mae(a, b):\n    {body}", answers)
    with workspace.redirect(partial(workspace.answer, answers)):
        verdict = form.check()
    assert verdict.outcome is Outcome.NOT_YET and not verdict.mistake_name
    assert len(verdict.message) < 60


def test_a_kind_with_no_form_is_refused(exam, tmp_path):
    root = shutil.copytree(exam, tmp_path / "class")
    source = root / "source" / ASSIGNMENT
    (source / "subject/checks/odd.py").write_text(
        "from regmetrics.kit.exercises import Exercise\n"
        "class Poem(Exercise):\n    def diagnose(self): ...\n"
        "EXERCISES = [Poem(id='poem')]\n"
    )
    edit_cell(source / "01-mae.ipynb", "mae-test", lambda code: f'kit.check("poem")\n{code}')
    with pytest.raises(UserError, match="form of poem, as its kind, Poem, has none"):
        release(open_class(root))
