"""Starting the processes that run a class's notebooks.

They take a second to warm up, so this module imports little: start them first, and import the
rest of the grader meanwhile.
"""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from regmetrics.classroom.folder import CONFIG_FILE, ClassFolder
from regmetrics.course.template import COURSE_ROOT
from regmetrics.errors import UserError
from regmetrics.execution import confinement
from regmetrics.execution.pool import Pool
from regmetrics.kit.language import N_
from regmetrics.sentences import Sentence


@contextmanager
def start_workers(
    folder: ClassFolder, jobs: int | None = None, unconfined: bool = False
) -> Iterator[Pool]:
    """A pool of `jobs` workers, one a core by default. Refuses where code cannot be confined."""
    is_confined = not (unconfined or folder.settings.unconfined)
    if is_confined and (obstacle := confinement.obstacle()):
        cause = N_(
            "This system cannot confine students' code, because {obstacle}: grade on a recent "
            "Linux (WSL 2 or a virtual machine will do), or let the code run with your own "
            "rights with --unconfined or `c.RegMetrics.unconfined = True` in {file}."
        )
        raise UserError(Sentence(cause, obstacle=obstacle, file=CONFIG_FILE))
    with closing(Pool(jobs or _cores(), is_confined, [folder.root, COURSE_ROOT])) as pool:
        yield pool


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
