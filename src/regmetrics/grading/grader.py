"""The grader's one entry point. Entering it starts the warm process, so do that before all else."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Self

from regmetrics.classroom.folder import CONFIG_FILE, ClassFolder
from regmetrics.course.files import COURSE_ROOT
from regmetrics.errors import UserError
from regmetrics.grading import confinement
from regmetrics.grading.results import AssignmentResults
from regmetrics.grading.running.pool import Pool
from regmetrics.kit.language import use_language

if TYPE_CHECKING:
    from regmetrics.grading.batch import Batch


class Grader:
    """Hold the class's lock while using it."""

    def __init__(
        self, folder: ClassFolder, jobs: int | None = None, unconfined: bool = False
    ) -> None:
        self._folder = folder
        self._jobs = jobs or _cores()
        self._is_confined = not (unconfined or folder.settings.unconfined)
        if self._is_confined and (obstacle := confinement.obstacle()):
            raise UserError(
                f"This system cannot confine students' code, because {obstacle}: grade on a recent "
                "Linux (WSL 2 or a virtual machine will do), or let the code run with your own "
                f"rights with --unconfined or `c.RegMetrics.unconfined = True` in {CONFIG_FILE}."
            )

    def __enter__(self) -> Self:
        use_language(self._folder.settings.language)
        self._resources = ExitStack()
        self._pool = Pool(self._jobs, self._is_confined, [self._folder.root, COURSE_ROOT])
        self._resources.callback(self._pool.close)
        return self

    def __exit__(self, *_exception: object) -> None:
        self._resources.close()

    def grade(self, on_progress: Callable[[int, int], None] = lambda done, total: None) -> int:
        """Grade every submission that is new or changed, and return how many were."""
        folder = self._folder
        wanted = [(name, each) for name in folder.assignments() for each in folder.students(name)]
        if not wanted:
            name = next(iter(folder.assignments()), "ASSIGNMENT")
            place = folder.path("submitted", "STUDENT", name)
            raise UserError(f"Nothing has been submitted: each student's notebooks go in {place}.")
        done = count(1)
        on_progress(0, len(wanted))
        with self._explaining_the_gradebook():
            return self._batch.grade(wanted, lambda: on_progress(next(done), len(wanted)))

    def grade_one(self, assignment: str, student: str) -> None:
        self._batch.grade([(assignment, student)], lambda: None)

    def results(self) -> list[AssignmentResults]:
        names = [name for name in self._folder.assignments() if self._folder.students(name)]
        with self._explaining_the_gradebook():
            return self._batch.results(names)

    @cached_property
    def _batch(self) -> "Batch":
        from regmetrics.grading.batch import Batch

        gradebook = self._resources.enter_context(self._folder.gradebook())
        return Batch(self._folder, gradebook, self._pool, self._jobs)

    @contextmanager
    def _explaining_the_gradebook(self) -> Iterator[None]:
        from sqlalchemy.exc import DatabaseError

        try:
            yield
        except DatabaseError as error:
            cause = str(error.orig).rstrip(".")
            raise UserError(
                f"The gradebook of {self._folder.root} cannot be used: {cause}."
            ) from error


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
