"""The teacher's kernels, which never start among students' files."""

from pathlib import Path
from typing import Any

from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.web import HTTPError

STUDENTS_FILES = ["submitted", "autograded", "hub"]


class TeachersKernels(AsyncMappingKernelManager):
    """Just opening a notebook starts a kernel, which imports the Python files beside it."""

    def cwd_for_path(self, path: str, **kwargs: Any) -> str:
        folder: str = super().cwd_for_path(path, **kwargs)
        root = Path(self.root_dir).resolve()
        if any(Path(folder).resolve().is_relative_to(root / name) for name in STUDENTS_FILES):
            raise HTTPError(
                403, "Students' notebooks can be read here, but only grading runs them."
            )
        return folder
