"""What the grader asks of a worker, and what it gets back."""

from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any

from regmetrics.execution.problems import Problem
from regmetrics.kit.verdict import Verdict

MEGABYTE = 2**20
OPEN_FILES = 256
MOST_THREADS = 512

Output = dict[str, Any]


class Role(Enum):
    GIVEN = auto()
    STUB = auto()
    ANSWER = auto()
    EXTRA = auto()
    TEST = auto()
    JUDGED_TEST = auto()

    @property
    def is_students(self) -> bool:
        return self in (Role.ANSWER, Role.EXTRA)

    @property
    def is_test(self) -> bool:
        return self in (Role.TEST, Role.JUDGED_TEST)


@dataclass(frozen=True)
class JobStep:
    """A code cell to run. `index` is its place in the rebuilt notebook.

    A lenient step goes on after any statement that fails. A test with a hidden part has the rest
    of it in `released`.
    """

    index: int
    role: Role
    source: str
    is_lenient: bool = False
    released: str | None = None


@dataclass(frozen=True)
class JobLimits:
    cell_seconds: float
    notebook_seconds: float
    memory_mb: int
    processes: int
    output_kb: int
    file_mb: int
    disk_mb: int

    @property
    def waiting_seconds(self) -> float:
        """How long a cell may sleep or wait. `cell_seconds` counts only its use of a processor."""
        return max(30, self.cell_seconds)


@dataclass(frozen=True)
class Job:
    """`files` lie beside the student's code; judged tests see only `teachers_files`."""

    steps: list[JobStep]
    files: dict[str, Path | bytes]
    limits: JobLimits
    language: str
    subject: Path | None
    teachers_files: dict[str, Path]

    @property
    def code_in_process(self) -> list[str]:
        """What the student's process runs: all but the judged tests."""
        return [step.source for step in self.steps if step.role is not Role.JUDGED_TEST]


@dataclass
class CellRun:
    """`cause` is a judged test's error. It may quote the test, so it is for the teacher.

    `shown` is what a student may see of a test's outputs. No mark depends on it.
    """

    outputs: list[Output] = field(default_factory=list)
    error: str = ""
    problem: Problem | None = None
    was_cut: bool = False
    verdict: Verdict | None = None
    is_second_run: bool = False
    cause: str = ""
    shown: list[Output] = field(default_factory=list)
    # The part of its points that a judged test earns though it failed.
    share: float = 0

    @property
    def was_stopped(self) -> bool:
        """Whether the grader ended it, at a limit or a crash, and no error of its own did."""
        return self.error == "Stopped"


class MachineDoubt(Enum):
    """Why the machine, and not the student, may have cost a run its marks."""

    BUSY = auto()
    STALLED = auto()
    MEMORY = auto()
    DISK = auto()
    CRASH = auto()
    KILLED = auto()


@dataclass
class NotebookRun:
    """A run that is not final must be made again later. `failure` is an error of the grader's."""

    cells: dict[int, CellRun] = field(default_factory=dict)
    typed_name: str = ""
    doubts: set[MachineDoubt] = field(default_factory=set)
    is_final: bool = True
    failure: str = ""


# One student's, by the names of their notebooks.
Jobs = dict[str, Job]
Runs = dict[str, NotebookRun]
