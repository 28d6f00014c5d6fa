"""The grader: read each submission, run it, score it and store its marks."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from nbgrader.api import Gradebook
from sqlalchemy.exc import DatabaseError

from regmetrics.course.class_folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.execution.jobs import Job
from regmetrics.execution.pool import Pool
from regmetrics.grading.assignment import Assignment, load_assignment
from regmetrics.grading.autograded import write_autograded
from regmetrics.grading.gradebook import Ledger
from regmetrics.grading.hand_in import HandIn, prepare, read_submission
from regmetrics.grading.outline import write_outline
from regmetrics.grading.read_results import read_results
from regmetrics.grading.results import AssignmentResults
from regmetrics.grading.rules import rules_digest
from regmetrics.grading.scoring import score_hand_in
from regmetrics.grading.state_files import read_record
from regmetrics.grading.store import MarkStore
from regmetrics.kit.language import use_language


@contextmanager
def open_grader(folder: ClassFolder, pool: Pool) -> Iterator["Grader"]:
    """A grader for the class. Hold the class's lock while using it."""
    use_language(folder.settings.language)
    try:
        with folder.gradebook() as gradebook:
            yield Grader(folder, gradebook, pool)
    except DatabaseError as error:
        cause = str(error.orig).rstrip(".")
        raise UserError(f"The gradebook of {folder.root} cannot be used: {cause}.") from error


class Grader:
    def __init__(self, folder: ClassFolder, gradebook: Gradebook, pool: Pool) -> None:
        self._folder, self._gradebook, self._pool = folder, gradebook, pool
        self._assignments: dict[str, tuple[Assignment, MarkStore]] = {}

    def grade(self, on_progress: Callable[[int, int], None] = lambda done, total: None) -> int:
        """Grade every submission that is new or changed, and return how many were."""
        students = {name: self._folder.students(name) for name in self._folder.assignments()}
        total, done = sum(map(len, students.values())), count(1)
        if not total:
            place = self._folder.path("submitted", "STUDENT", next(iter(students), "ASSIGNMENT"))
            raise UserError(f"Nothing has been submitted: each student's notebooks go in {place}.")
        on_progress(0, total)
        return sum(
            self.grade_students(name, who, lambda: on_progress(next(done), total))
            for name, who in students.items()
            if who
        )

    def grade_students(
        self, name: str, students: list[str], on_done: Callable[[], None] = lambda: None
    ) -> int:
        """Grade these students' work on one assignment, and count what was new or changed."""
        assignment, store = self._open(name)
        in_gradebook, graded = store.ledger.submissions(), 0

        def changed() -> Iterator[tuple[HandIn, dict[str, Job]]]:
            for student in students:
                reader = read_submission(self._folder, name, student)
                digest = self._digest(assignment, reader.digest())
                if student in in_gradebook and self._is_graded(name, student, digest):
                    on_done()
                else:
                    hand_in = prepare(self._folder, assignment, student, reader)
                    yield hand_in, hand_in.jobs

        for hand_in, runs in self._pool.run(changed()):
            record = score_hand_in(assignment, hand_in, runs)
            record.digest = self._digest(assignment, hand_in.files_digest)
            write_autograded(self._folder, assignment, hand_in, runs)
            store.store(hand_in.student, hand_in.time, record)
            graded += 1
            on_done()
        return graded

    def results(self) -> list[AssignmentResults]:
        # Marks stand in the gradebook even when the work has left submitted/.
        marked = {each.name for each in self._gradebook.assignments if each.num_submissions}
        names = [name for name in self._folder.assignments() if name in marked]
        return [read_results(self._open(name)[1]) for name in names]

    def _open(self, name: str) -> tuple[Assignment, MarkStore]:
        if name not in self._assignments:
            assignment = load_assignment(self._folder, self._gradebook, name)
            outline = write_outline(self._folder, name, assignment.masters)
            store = MarkStore(self._folder, Ledger(self._gradebook, name), outline)
            store.recover()
            self._assignments[name] = (assignment, store)
        return self._assignments[name]

    def _digest(self, assignment: Assignment, files_digest: str) -> str:
        """A digest of all that decides a submission's marks."""
        inputs = [files_digest, assignment.digest, rules_digest(self._folder)]
        return hashlib.sha256(" ".join(inputs).encode()).hexdigest()

    def _is_graded(self, assignment: str, student: str, digest: str) -> bool:
        record = read_record(self._folder, assignment, student)
        if record is None or record.digest != digest:
            return False
        output = self._folder.path("autograded", student, assignment)
        ran = [name for name, notebook in record.notebooks.items() if notebook.was_run]
        return all((output / f"{name}.ipynb").exists() for name in ran)
