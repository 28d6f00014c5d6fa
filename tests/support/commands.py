"""Running the real commands, and reading the marks back through nbgrader's own API."""

import os
import subprocess
import sys
from pathlib import Path

from nbgrader.api import Gradebook
from support.forked_command import CAN_FORK, run_forked

from regmetrics.marks.state_files import read_record
from regmetrics.migration.upgrade import open_class

ASSIGNMENT = "regression-metrics"


def command(program, *arguments):
    return [sys.executable, "-m", program, *map(str, arguments)]


def run(program, *arguments, cwd=None, env=None, check=True):
    """With `env`, even an empty one, the command starts from nothing as it does for a user."""
    if env is None and CAN_FORK:
        done = run_forked(program, list(map(str, arguments)), cwd)
    else:
        done = subprocess.run(
            command(program, *arguments),
            cwd=cwd,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def gradebook(root: Path) -> Gradebook:
    return open_class(root).gradebook()


def marks(root: Path, assignment=ASSIGNMENT):
    """{student: {(notebook, grade_id): automatic score}}"""
    with gradebook(root) as book:
        return {
            submission.student_id: {
                (notebook.name, grade.name): grade.auto_score
                for notebook in submission.notebooks
                for grade in notebook.grades
            }
            for submission in book.find_assignment(assignment).submissions
        }


def record(root: Path, student, assignment=ASSIGNMENT):
    return read_record(open_class(root), assignment, student)
