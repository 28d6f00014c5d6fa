"""Grading many submissions: the judges run notebooks while this process reads and records."""

from collections.abc import Callable
from itertools import count

from nbgrader.api import Gradebook

from regmetrics.classroom.folder import ClassFolder
from regmetrics.grading.assignment import Assignment, load_assignment
from regmetrics.grading.bookkeeping import Ledger
from regmetrics.grading.marks import read_results
from regmetrics.grading.results import AssignmentResults
from regmetrics.grading.running.pool import Pool
from regmetrics.grading.submission import Work

# Enough to keep every judge busy, and few enough that memory does not grow with the class.
_QUEUED_FOR_EACH_JUDGE = 6


class Batch:
    def __init__(self, folder: ClassFolder, gradebook: Gradebook, pool: Pool, jobs: int) -> None:
        self._folder, self._gradebook, self._pool = folder, gradebook, pool
        self._most_queued = _QUEUED_FOR_EACH_JUDGE * jobs
        self._assignments: dict[str, tuple[Assignment, Ledger]] = {}
        self._queued: dict[int, tuple[Work, str]] = {}
        self._tickets = count()

    def grade(self, wanted: list[tuple[str, str]], on_done: Callable[[], None]) -> int:
        """Grade these (assignment, student) pairs, and count those that were new or changed."""
        graded = 0
        saved = {name: self._open(name)[1].submissions() for name in dict(wanted)}
        for name, student in wanted:
            assignment, ledger = self._open(name)
            work = Work(self._folder, assignment, student)
            if student in saved[name] and work.is_graded:
                on_done()
                continue
            graded += 1
            for notebook, job in work.jobs().items():
                ticket = next(self._tickets)
                self._queued[ticket] = (work, notebook)
                self._pool.submit(ticket, job)
            if work.has_run:
                work.save(ledger)
                on_done()
            self._collect(self._most_queued, on_done)
        self._collect(0, on_done)
        return graded

    def results(self, names: list[str]) -> list[AssignmentResults]:
        return [read_results(self._folder, *self._open(name)) for name in names]

    def _collect(self, leave: int, on_done: Callable[[], None]) -> None:
        while len(self._queued) > leave:
            ticket, run = self._pool.receive()
            work, notebook = self._queued.pop(ticket)
            work.runs[notebook] = run
            if work.has_run:
                work.save(self._open(work.assignment.name)[1])
                on_done()

    def _open(self, name: str) -> tuple[Assignment, Ledger]:
        if name not in self._assignments:
            assignment = load_assignment(self._folder, self._gradebook, name)
            self._assignments[name] = (assignment, Ledger(self._gradebook, name))
        return self._assignments[name]
