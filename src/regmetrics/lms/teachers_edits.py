"""Which grades may be sent: only those we have a mark for, and never over the teacher's own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import floor

from regmetrics.grading.results import Submission
from regmetrics.kit.language import N_
from regmetrics.lms.grade_sheet import GradeSheet, Participant, read_number
from regmetrics.lms.hand_in_times import has_newer_work
from regmetrics.lms.import_log import AssignmentLog, GradeHistory, Imported
from regmetrics.lms.matching import match

WAITING = N_("No grade sent, as a written answer is waiting for its mark")
WITHDRAWN = N_("No grade sent, as an answer is waiting again; the earlier grade stays meanwhile")
NO_POINTS = N_("No grade sent, as there are no points to scale")
LOCKED = N_("No grade sent, as it is locked or overridden there")
KEPT = N_("Your own grade is kept, as the work has not changed since you gave it")
REPLACED = N_("Your own grade is replaced, as the work has changed since you gave it")
NEWER_WORK = N_("Held back, as there is newer work than was graded; download the submissions again")


@dataclass(frozen=True)
class Mark:
    """The part of a submission's marks that counts for the school's system."""

    score: float
    maximum: float
    is_waiting: bool
    is_automatic_only: bool = False
    comments: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, submission: Submission, auto_only: bool) -> "Mark":
        exercises = [one for notebook in submission.notebooks for one in notebook.exercises]
        counted = [one for one in exercises if one.is_automatic or not auto_only]
        comments = [one.comment for one in counted if one.comment]
        if not auto_only:
            is_waiting = bool(submission.waiting)
            return cls(submission.score, submission.max_score, is_waiting, False, comments)
        score = 0.0
        for notebook in submission.notebooks:
            # A late penalty falls on automatic and written marks alike.
            if earned := sum(one.score for one in notebook.exercises):
                automatic = sum(one.score for one in notebook.exercises if one.is_automatic)
                score += notebook.score * automatic / earned
        return cls(score, sum(one.max_score for one in counted), False, True, comments)

    def out_of(self, maximum: float) -> float:
        """Moodle silently skips a grade above the maximum, as extra credit could give."""
        return min(
            round(maximum * self.score / self.maximum, 2), floor(round(maximum * 100, 6)) / 100
        )


@dataclass(frozen=True)
class Decision:
    """`grade` is None where the row must stay as it is. `remark` is for the teacher."""

    grade: float | None
    remark: str = ""

    @property
    def text(self) -> str:
        """With a decimal point, which every system reads rightly in every language."""
        return f"{self.grade:.2f}"

    def about(self, label: str, one: Participant, mark: Mark) -> str:
        """The student's name for the remark, with both grades where they differ."""
        if self.remark not in (KEPT, REPLACED):
            return label
        sign = "≠" if self.remark == KEPT else "→"
        return f"{label} ({one.grade or '–'} {sign} {mark.out_of(one.maximum):.2f})"


def note_grades(log: AssignmentLog, sheet: GradeSheet, before: Mapping[str, Imported]) -> None:
    """Remember which work each grade in a new sheet was given to. `before` is the earlier work."""
    for history in log.grades.values():
        history.is_in_a_file = False
    for one, upload in match(sheet, log.uploads.values()):
        history, grade = log.grades.setdefault(one.key, GradeHistory()), read_number(one.grade)
        if grade in history.offered:
            # What we offered before this has been replaced, and can only come back by hand.
            del history.offered[: history.offered.index(grade)]
        seen = f"{one.grade if grade is None else grade} {one.graded_at}"
        if seen != history.seen:
            history.seen, history.seen_work = (
                seen,
                _work_graded(one, upload, before.get(upload.key)),
            )


def _work_graded(one: Participant, upload: Imported, before: Imported | None) -> str | None:
    """The fingerprint of the work that this row's grade was given to; None if we lack that work."""
    if one.handed_in and one.graded_at and one.handed_in > one.graded_at:
        return before.fingerprint if before else ""
    if one.handed_in and before and before.handed_in == one.handed_in:
        return before.fingerprint
    return None if has_newer_work(one, upload) else upload.fingerprint


def held_back(one: Participant, upload: Imported) -> str:
    """Why neither a grade nor feedback may go to this student, if so."""
    is_outdated = upload.too_large or has_newer_work(one, upload)
    return one.status.held or (NEWER_WORK if is_outdated else "")


def decide(
    one: Participant, upload: Imported, history: GradeHistory, mark: Mark, stated: Mark | None
) -> Decision:
    """`stated` is the mark that an earlier comment of ours in this row gives."""
    if mark.is_waiting:
        return Decision(None, WITHDRAWN if one.grade or history.offered else WAITING)
    if not mark.maximum:
        return Decision(None, NO_POINTS)
    ours, there = mark.out_of(one.maximum), read_number(one.grade)
    earlier = [*history.offered, *([stated.out_of(one.maximum)] if stated else [])]
    if there == ours:
        return Decision(None if one.is_locked else ours)
    if one.is_locked:
        return Decision(None, LOCKED)
    # With our comment still in the row, an empty grade was cleared by hand.
    is_teachers = there not in earlier if one.grade else bool(stated and stated.score)
    if not is_teachers:
        return Decision(ours)
    # Canvas's "EX", for an excused student, is no grade of any work.
    if history.seen_work in (None, upload.fingerprint) or (one.grade and there is None):
        return Decision(None, KEPT)
    return Decision(ours, REPLACED)


def note_offer(history: GradeHistory, grade: float) -> None:
    history.offered = [*(earlier for earlier in history.offered if earlier != grade), grade]
    history.is_in_a_file = True
