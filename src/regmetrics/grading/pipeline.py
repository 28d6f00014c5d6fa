"""The grader: read each submission, run it, score it and store its marks."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from pathlib import Path

from nbgrader.api import Gradebook

from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.execution.jobs import Job, NotebookRun
from regmetrics.execution.pool import Pool
from regmetrics.grading.assignment import (
    Assignment,
    is_all_python,
    read_assignment,
    record_assignment,
)
from regmetrics.grading.autograded import write_autograded
from regmetrics.grading.doubtful_marks import note_doubtful_marks
from regmetrics.grading.hand_in import HandIn, prepare, read_work
from regmetrics.grading.rules import rules_digest
from regmetrics.grading.scoring import score_hand_in
from regmetrics.grading.self_check import Shortfall, check_masters
from regmetrics.kit.language import N_, use_language
from regmetrics.marks.gradebook import Ledger, open_gradebook
from regmetrics.marks.outline import write_outline
from regmetrics.marks.read_results import graded_assignments, read_results
from regmetrics.marks.results import AssignmentResults, Record
from regmetrics.marks.state_files import read_record
from regmetrics.marks.store import MarkStore
from regmetrics.sentences import Sentence

_NO_MASTERS = (
    "The marks of {0} are left out, as it is no longer in source/. If you renamed it, give it its "
    "old name back. To forget them, run `nbgrader db assignment remove {0} --force`."
)
_NOT_PYTHON = "The assignment {} is not in Python, so it is not graded; use nbgrader's own grader."
# In place of a record's digest. No work has this one, so the next run grades it again.
_NOT_FINAL = "not final"


@contextmanager
def open_grader(folder: ClassFolder, pool: Pool) -> Iterator["Grader"]:
    """A grader for the class. Hold the class's lock while using it."""
    use_language(folder.settings.language)
    with open_gradebook(folder) as gradebook:
        yield Grader(folder, gradebook, pool)


@dataclass(frozen=True)
class _CheckedAssignment:
    """An assignment that has passed the self-check. `rules` is all that decides its marks."""

    assignment: Assignment
    rules: str
    shortfalls: list[Shortfall]
    store: MarkStore

    def digest(self, files_digest: str) -> str:
        return hashlib.sha256(f"{files_digest} {self.rules}".encode()).hexdigest()


class Grader:
    """`notes` are what the teacher was told before any mark was recorded."""

    def __init__(self, folder: ClassFolder, gradebook: Gradebook, pool: Pool) -> None:
        self._folder, self._gradebook, self._pool = folder, gradebook, pool
        self._opened: dict[str, _CheckedAssignment] = {}
        self._is_python = cache(partial(is_all_python, folder))
        self.assignment = cache(partial(read_assignment, folder))
        self._tried: dict[tuple[str, str], dict[str, NotebookRun]] = {}
        self.notes: list[str] = []
        self.is_final = True

    def grade(self, on_progress: Callable[[int, int], None] = lambda done, total: None) -> int:
        """Grade every submission that is new or changed, and return how many were."""
        names = self._folder.assignments()
        for each in self._gradebook.assignments:
            if each.name not in names and each.num_submissions:
                self._warn(_NO_MASTERS.format(each.name))
        students = {name: who for name in names if (who := self._folder.students(name))}
        if not students:
            place = self._folder.path("submitted", "STUDENT", next(iter(names), "ASSIGNMENT"))
            cause = N_(
                "Nothing has been submitted: give the download, or put each student's notebooks "
                "in {place}."
            )
            raise UserError(Sentence(cause, place=place))
        if any(map(self._is_python, students)):
            for name in [name for name in students if not self._is_python(name)]:
                self._warn(_NOT_PYTHON.format(name))
                del students[name]
        for name in students:
            self._open(name)
        total, done = sum(map(len, students.values())), count(1)
        on_progress(0, total)
        return sum(
            self.grade_students(name, who, lambda: on_progress(next(done), total))
            for name, who in students.items()
        )

    def grade_students(
        self, name: str, students: list[str], on_done: Callable[[], None] = lambda: None
    ) -> int:
        """Grade these students' work on one assignment, and count what was new or changed."""
        opened = self._open(name)
        assignment, in_gradebook, graded = opened.assignment, opened.store.ledger.submissions(), 0

        def changed() -> Iterator[tuple[HandIn, dict[str, Job]]]:
            for student in students:
                reader = read_work(self._folder, self._folder.submission(student, name))
                digest = opened.digest(reader.digest())
                if student in in_gradebook and self._is_graded(name, student, digest):
                    on_done()
                else:
                    hand_in = prepare(self._folder, assignment, student, reader)
                    yield hand_in, {} if (name, student) in self._tried else hand_in.jobs

        for hand_in, new_runs in self._pool.run(changed()):
            runs = self._tried.pop((name, hand_in.student), new_runs)
            record = score_hand_in(assignment, hand_in, runs)
            earlier = read_record(self._folder, name, hand_in.student)
            note_doubtful_marks(assignment.masters, record, earlier, opened.shortfalls)
            is_final = all(run.is_final for run in runs.values())
            self.is_final &= is_final
            record.digest = opened.digest(hand_in.files_digest) if is_final else _NOT_FINAL
            write_autograded(self._folder, assignment, hand_in, runs)
            opened.store.store(hand_in.student, hand_in.time, record)
            graded += 1
            on_done()
        return graded

    def try_out(
        self, name: str, work: dict[str, Path], on_progress: Callable[[int, int], None]
    ) -> dict[str, Record]:
        """Score each student's folder of work, and store nothing.

        Their next grading reuses the last runs, so that work must by then be in submitted/.
        """
        folder, assignment, records = self._folder, self.assignment(name), {}
        hand_ins = (prepare(folder, assignment, who, read_work(folder, work[who])) for who in work)
        for hand_in, runs in self._pool.run((each, each.jobs) for each in hand_ins):
            self._tried[name, hand_in.student] = runs
            records[hand_in.student] = score_hand_in(assignment, hand_in, runs)
            on_progress(len(records), len(work))
        return records

    def results(self) -> list[AssignmentResults]:
        # Marks stand in the gradebook even when the work has left submitted/.
        names = filter(self._is_python, graded_assignments(self._folder, self._gradebook))
        return [read_results(self._open(name).store) for name in names]

    def _open(self, name: str) -> _CheckedAssignment:
        """Check the masters, then give the gradebook their cells, so a mended test counts."""
        if name not in self._opened:
            if not self._is_python(name):
                raise UserError(_NOT_PYTHON.format(name))
            assignment = self.assignment(name)
            rules = assignment.digest + rules_digest(self._folder, self._pool.is_confined)
            shortfalls = check_masters(self._folder, assignment, self._pool, rules)
            for each in shortfalls:
                self._warn(each.sentence)
            record_assignment(self._folder, self._gradebook, assignment)
            outline = write_outline(self._folder, name, assignment.masters)
            store = MarkStore(self._folder, Ledger(self._gradebook, name), outline)
            store.recover()
            self._opened[name] = _CheckedAssignment(assignment, rules, shortfalls, store)
        return self._opened[name]

    def _warn(self, sentence: str) -> None:
        self.notes.append(sentence)
        print(f"Warning: {sentence}", file=sys.stderr, flush=True)

    def _is_graded(self, assignment: str, student: str, digest: str) -> bool:
        record = read_record(self._folder, assignment, student)
        if record is None or record.digest != digest:
            return False
        output = self._folder.path("autograded", student, assignment)
        ran = [name for name, notebook in record.notebooks.items() if notebook.was_run]
        return all((output / f"{name}.ipynb").exists() for name in ran)
