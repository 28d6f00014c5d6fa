"""Which grades may be sent: only those we have a mark for, and never over the teacher's own."""

from collections.abc import Mapping
from dataclasses import dataclass

from regmetrics.kit.language import N_
from regmetrics.lms.grade_sheet import GradeSheet, Participant, read_number
from regmetrics.lms.hand_in_times import has_newer_work
from regmetrics.lms.import_log import GradeHistory, Imported, Record
from regmetrics.lms.mark_to_send import Mark
from regmetrics.lms.matching import match
from regmetrics.lms.moodle_comments import read_comment

WAITING = N_("No grade sent, as a written answer is waiting for its mark")
WITHDRAWN = N_("No grade sent, as an answer is waiting again; the earlier grade stays meanwhile")
NO_POINTS = N_("No grade sent, as there are no points to scale")
LOCKED = N_("No grade sent, as it is locked or overridden there")
KEPT = N_("Your own grade is kept, as the work has not changed since you gave it")
REPLACED = N_("Your own grade is replaced, as the work has changed since you gave it")
NEWER_WORK = N_("Held back, as there is newer work than was graded; download the submissions again")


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


def note_grades(record: Record, sheet: GradeSheet, before: Mapping[str, Imported]) -> None:
    """Remember which work each grade in a new sheet was given to. `before` is the earlier work."""
    log = record.log
    for history in log.grades.values():
        history.is_in_a_file = False
    for one, upload in match(sheet, log.uploads.values()):
        history, grade = log.grades.setdefault(one.key, GradeHistory()), read_number(one.grade)
        stated = read_comment(one.comment, record.latest, []).stated
        in_comment = stated.out_of(one.maximum) if stated else None
        if in_comment is not None and in_comment not in history.offered:
            history.offered.insert(0, in_comment)
        # What we offered before these has been replaced, and can only have come back by hand.
        arrived = [n for n, offer in enumerate(history.offered) if offer in (grade, in_comment)]
        del history.offered[: max(arrived, default=0)]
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
    if there == ours:
        return Decision(None if one.is_locked else ours)
    if one.is_locked:
        return Decision(None, LOCKED)
    # With our comment still in the row, an empty grade was cleared by hand.
    is_teachers = there not in history.offered if one.grade else bool(stated and stated.score)
    if not is_teachers:
        return Decision(ours)
    # Canvas's "EX", for an excused student, is no grade of any work.
    if history.seen_work in (None, upload.fingerprint) or (one.grade and there is None):
        return Decision(None, KEPT)
    return Decision(ours, REPLACED)


def note_offer(history: GradeHistory, grade: float) -> None:
    history.offered = [*(earlier for earlier in history.offered if earlier != grade), grade]
    history.is_in_a_file = True
