"""Every notebook runs under nbval. Those committed with outputs must still give them."""

from pathlib import Path

import pytest
from support.commands import run

from regmetrics.authoring.new_class import drafted_class
from regmetrics.course.handout.contents import handout_files
from regmetrics.course.release.solutions import solution_files
from regmetrics.course.template import COURSE_ROOT, LANGUAGES
from regmetrics.files import write_files

STRICT = ["--nbval", "--nbval-sanitize-with", Path(__file__).with_name("nbval-sanitize.cfg")]
# With this set, a check that is not right raises.
GRADING = {"NBGRADER_EXECUTION": "validate"}


def nbval(folder, *options, env=None):
    run(
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        "--nbval-current-env",
        *options,
        folder,
        cwd=folder,
        env=env,
    )


@pytest.mark.parametrize("folder", ["notebooks", "solutions"])
def test_outputs_are_those_committed(folder):
    nbval(COURSE_ROOT / folder, *STRICT)


def test_masters_pass_their_own_tests():
    nbval(COURSE_ROOT / "source" / "regression-metrics", "--nbval-lax", env=GRADING)


def test_an_untouched_release_runs():
    nbval(COURSE_ROOT / "release", "--nbval-lax")


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_translated_lessons_and_solutions_run_in_a_students_folder(language, tmp_path):
    with drafted_class(language, seed=language) as (folder, masters):
        write_files(tmp_path / "student", handout_files(folder))
    write_files(tmp_path / "student" / "regression-metrics", solution_files(masters))
    nbval(tmp_path / "student" / "lessons", "--nbval-lax")
    nbval(tmp_path / "student" / "regression-metrics", "--nbval-lax", env=GRADING)
