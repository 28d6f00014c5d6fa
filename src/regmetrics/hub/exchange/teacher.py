"""nbgrader's exchange behind Formgrader's Collect and Release Feedback buttons."""

import subprocess
import sys
from pathlib import Path

from nbgrader.exchange import abc

from regmetrics.course.class_folder import ClassFolder
from regmetrics.hub.exchange.rounds import collect


def run_command(class_root: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    """Run a `regmetrics` command on the class, apart from the server and all that it has loaded."""
    return subprocess.run(
        [sys.executable, "-P", "-m", "regmetrics", *arguments, str(class_root)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


class Collect(abc.ExchangeCollect):
    def start(self) -> None:
        count = collect(ClassFolder.open(Path(self.coursedir.root)))
        self.log.info("New hand-ins collected: %d", count)


class ReleaseFeedback(abc.ExchangeReleaseFeedback):
    def start(self) -> None:
        student = self.coursedir.student_id
        only = [] if student in ("", "*") else [f"--student={student}"]
        result = run_command(Path(self.coursedir.root), "return", *only)
        if result.returncode:
            self.fail(result.stdout)
        self.log.info("%s", result.stdout)
