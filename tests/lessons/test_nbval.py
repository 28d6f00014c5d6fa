"""Every notebook runs under nbval. Those committed with outputs must still give them."""

import os
from pathlib import Path

import pytest
from support.commands import run

from regmetrics.authoring.new_class import draft_assignment, drafted_class
from regmetrics.course.handout.contents import handout_files
from regmetrics.course.release.solutions import solution_files
from regmetrics.course.template import COURSE_ROOT, LANGUAGES, PARTS
from regmetrics.files import write_files

pytestmark = pytest.mark.usefixtures("forked_kernels")

STRICT = ["--nbval", "--nbval-sanitize-with", Path(__file__).with_name("nbval-sanitize.cfg")]


def nbval(folder, *options, is_graded=False):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        if is_graded:
            # With this set, a check that is not right raises.
            patch.setenv("NBGRADER_EXECUTION", "validate")
        alone = ["-c", os.devnull, "--rootdir", folder, "-p", "no:cacheprovider"]
        run("pytest", "-q", *alone, "-p", "nbval.plugin", *options, folder, cwd=folder)


@pytest.mark.parametrize("folder", ["notebooks", "solutions"])
def test_outputs_are_those_committed(folder):
    nbval(COURSE_ROOT / folder, *STRICT)


def test_masters_pass_their_own_tests():
    nbval(COURSE_ROOT / "source", "--nbval-lax", is_graded=True)


def test_an_untouched_release_runs():
    nbval(COURSE_ROOT / "release", "--nbval-lax")


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_translated_lessons_and_solutions_run_in_a_students_folder(language, tmp_path):
    with drafted_class(language, seed=language) as (folder, first):
        parts = [first, draft_assignment(folder, PARTS[1])]
        write_files(tmp_path, handout_files(folder))
    nbval(tmp_path / "lessons", "--nbval-lax")
    for part, masters in zip(PARTS, parts, strict=True):
        write_files(tmp_path / part, solution_files(masters))
        nbval(tmp_path / part, "--nbval-lax", is_graded=True)
