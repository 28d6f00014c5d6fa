"""The folder that judged tests run in: a copy of the teacher's files, with none of a student's."""

import os
import sys
import tempfile
from pathlib import Path

from regmetrics.execution.jobs import Job
from regmetrics.execution.scratch_files import place_files
from regmetrics.kit import subject


class JudgesFolder:
    """One worker's. It is made again only when a job is of another assignment."""

    def __init__(self, parent: Path) -> None:
        self._parent, self._path = parent, ""
        self._files: dict[str, Path] | None = None

    def enter(self, job: Job) -> None:
        """Make the job's subject, files and modules those that a test finds."""
        subject.use(*filter(None, [job.subject]))
        if job.teachers_files == self._files:
            return
        if self._path:
            sys.path.remove(self._path)
            for name, module in list(sys.modules.items()):
                if str(vars(module).get("__file__") if module else "").startswith(self._path):
                    del sys.modules[name]
        self._files, self._path = job.teachers_files, tempfile.mkdtemp(dir=self._parent)
        place_files(dict(self._files), Path(self._path))
        os.chdir(self._path)
        sys.path.append(self._path)
