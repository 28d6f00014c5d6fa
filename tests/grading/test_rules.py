"""What makes a class be graded again."""

import shutil
import subprocess
import sys

from regmetrics.course.template import PACKAGE

DIGEST = """
import sys
from pathlib import Path
from regmetrics.classroom.folder import ClassFolder, Config
from regmetrics.grading.rules import rules_digest
print(rules_digest(ClassFolder(Path(), Config()), True))
"""


def test_a_change_to_the_code_that_edits_submitted_cells_changes_the_rules(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "regmetrics")

    def digest():
        return subprocess.check_output([sys.executable, "-c", DIGEST], cwd=tmp_path)

    before = digest()
    assert digest() == before
    with next(copy.rglob("notebooks.py")).open("a") as file:
        file.write("# changed\n")
    assert digest() != before
