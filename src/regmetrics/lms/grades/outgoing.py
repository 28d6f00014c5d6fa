"""Which grades may be sent: only those we have a mark for, and never over the teacher's own."""

from collections import defaultdict
from dataclasses import dataclass

from regmetrics.classroom.folder import ClassFolder
from regmetrics.kit.language import N_
from regmetrics.lms.downloads.uploads import StudentUpload
from regmetrics.lms.grades.history import AssignmentLog
from regmetrics.lms.grades.sheet import GradeSheet, Participant
from regmetrics.marks.results import AssignmentResults, Submission
from regmetrics.reports.round_outcome import NotesByText

WAITING = N_("No grade sent, as a written answer is waiting for its mark")
WITHDRAWN = N_("No grade sent, as an answer is waiting again; the earlier grade stays meanwhile")
NO_POINTS = N_("No grade sent, as there are no points to scale")
LOCKED = N_("No grade sent, as it is locked or overridden there")
KEPT = N_("Your own grade is kept, as the work has not changed since you gave it")
REPLACED = N_("Your own grade is replaced, as the work has changed since you gave it")
NO_NUMBER = N_("Your own grade is kept, as it is not a number")
BY_POLICY = N_("Replaced, as the grade there seems to come from Canvas's late or missing policy")
NEWER_WORK = N_("Held back, as there is newer work than was graded; download the submissions again")


@dataclass
class Outgoing:
    """One assignment's marks on their way to one system. It gathers `notes` for the teacher."""

    folder: ClassFolder
    log: AssignmentLog
    uploads: list[StudentUpload]
    sheet: GradeSheet | None
    results: AssignmentResults
    auto_only: bool

    def __post_init__(self) -> None:
        self.graded = {one.student: one for one in self.results.submissions}
        self.notes: NotesByText = defaultdict(list)
        # Then the teacher may have uploaded grades that the sheet does not show.
        self.is_repeat = any(history.is_in_a_file for history in self.log.grades.values())

    def maximum(self, upload: StudentUpload) -> float:
        """The points that the mark is out of."""
        submission = self.graded[upload.student]
        return automatic_points(submission) if self._is_automatic(upload) else submission.max_score

    def grade_for(self, one: Participant, upload: StudentUpload, label: str) -> float | None:
        """None where the row must stay as it is. NotesByText name the student as `label`."""
        submission = self.graded[upload.student]
        if submission.waiting and not self._is_automatic(upload):
            self.notes[WITHDRAWN if one.grade else WAITING].append(label)
            return None
        if not (maximum := self.maximum(upload)):
            self.notes[NO_POINTS].append(label)
            return None
        ours = one.scaled(submission.score, maximum)
        is_sent, note = self._decide(one, upload, ours)
        if note:
            both = f" ({one.grade or '–'} {'→' if is_sent else '≠'} {ours:.2f})"
            self.notes[note].append(label if note == LOCKED else label + both)
        return ours if is_sent else None

    def offer(self, one: Participant, grade: float) -> bool:
        """Note that this grade goes into the file, and say so, unless the system has it already."""
        history = self.log.history(one.key)
        if history.is_in_a_file or grade != one.points:
            history.offered = [*(earlier for earlier in history.offered if earlier != grade), grade]
            history.is_in_a_file = True
        return history.is_in_a_file

    def _is_automatic(self, upload: StudentUpload) -> bool:
        return self.auto_only and not self.graded[upload.student].has_written_mark

    def _decide(self, one: Participant, upload: StudentUpload, ours: float) -> tuple[bool, str]:
        """Whether our grade may take the place of the row's, and any note on that."""
        history, there = self.log.history(one.key), one.points
        if history.deducted_from == ours and not history.is_in_a_file:
            return False, ""
        if there == ours:
            return not one.is_locked, ""
        if one.is_locked:
            return False, LOCKED
        # Canvas's "EX", for an excused student, is no grade of any work.
        if one.grade and there is None:
            return False, NO_NUMBER
        # Canvas's policy for missing work writes a 0, which stays when the work comes.
        is_blank = there is None or (upload.is_late and there == 0)
        is_teachers = history.is_taken_back if is_blank else there not in history.offered
        if not is_teachers:
            return True, BY_POLICY if upload.is_late and one.grade else ""
        if history.seen_work in (None, upload.fingerprint):
            return False, KEPT
        return True, REPLACED


def automatic_points(submission: Submission) -> float:
    exercises = (one for notebook in submission.notebooks for one in notebook.exercises)
    return sum(one.max_score for one in exercises if one.is_automatic)


def held_back(one: Participant, upload: StudentUpload) -> str:
    """Why neither a grade nor feedback may go to this student, if so."""
    return one.held or (NEWER_WORK if upload.too_large or one.has_newer_work(upload) else "")
