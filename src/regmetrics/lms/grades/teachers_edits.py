"""Which grades may be sent: only those we have a mark for, and never over the teacher's own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from regmetrics.kit.language import N_
from regmetrics.lms.grades.mark_to_send import Mark
from regmetrics.lms.grades.matching import match
from regmetrics.lms.grades.sheet import GradeSheet, Participant, read_number
from regmetrics.lms.import_log import GradeHistory, Imported, ImportLog
from regmetrics.lms.importing.hand_in_times import has_newer_work

WAITING = N_("No grade sent, as a written answer is waiting for its mark")
WITHDRAWN = N_("No grade sent, as an answer is waiting again; the earlier grade stays meanwhile")
NO_POINTS = N_("No grade sent, as there are no points to scale")
LOCKED = N_("No grade sent, as it is locked or overridden there")
KEPT = N_("Your own grade is kept, as the work has not changed since you gave it")
REPLACED = N_("Your own grade is replaced, as the work has changed since you gave it")
NO_NUMBER = N_("Your own grade is kept, as it is not a number")
BY_POLICY = N_("Replaced, as the grade there seems to come from Canvas's late or missing policy")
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
        if self.remark not in (KEPT, NO_NUMBER, REPLACED, BY_POLICY):
            return label
        sign = "≠" if self.grade is None else "→"
        return f"{label} ({one.grade or '–'} {sign} {mark.out_of(one.maximum):.2f})"


def note_grades(record: ImportLog, sheet: GradeSheet, before: Mapping[str, Imported]) -> None:
    """Learn from a new sheet what has happened to each grade. `before` is the earlier work.

    Call it while the record still has the last sheet, to compare the two.
    """
    last_sheet = record.sheet(record.latest)
    last_rows = {one.key: one for one in last_sheet.participants} if last_sheet else {}
    work = {one.key: upload for one, upload in match(sheet, record.uploads.values())}
    rows = [
        (one, last_rows.get(one.key), record.log.grades.setdefault(one.key, GradeHistory()))
        for one in sheet.participants
    ]
    was_uploaded = any(_has_arrived(*row) for row in rows)
    for one, last, history in rows:
        upload, grade = work.get(one.key), read_number(one.grade)
        stated = _grade_in_comment(one, record.latest)
        if stated is not None and not (last and stated == _grade_in_comment(last, record.latest)):
            history.offered.insert(0, stated)
        is_changed = not (last and _same_grade(one, last) and one.graded_at == last.graded_at)
        if is_changed or history.seen_work is None:
            history.seen_work = _work_graded(one, upload, upload and before.get(upload.key))
        if is_changed and upload and upload.is_late:
            _note_late_policy(grade, read_number(last.grade) if last else None, history)
        elif is_changed and last:
            _note_change(one, last, history, was_uploaded)
        if grade in history.offered:
            # What we offered before this has been replaced, and can only come back by hand.
            del history.offered[: history.offered.index(grade)]
        history.is_in_a_file = False


def _same_grade(one: Participant, last: Participant) -> bool:
    return one.grade == last.grade or read_number(one.grade) == read_number(last.grade) is not None


def _has_arrived(one: Participant, last: Participant | None, history: GradeHistory) -> bool:
    is_new = last and not _same_grade(one, last)
    return bool(is_new and history.is_in_a_file and read_number(one.grade) == history.offered[-1])


def _note_change(
    one: Participant, last: Participant, history: GradeHistory, was_uploaded: bool
) -> None:
    """Whether the teacher has removed a grade, or put back the one that our upload replaced."""
    history.deducted_from = None
    # Each new attempt starts with no grade.
    is_by_hand = one.is_saved_since_hand_in and one.handed_in == last.handed_in
    # A row that was saved and has the grade that it had: the teacher has undone our upload,
    # unless they saved only a comment and the file is still to be uploaded.
    is_undone = (
        is_by_hand
        and _same_grade(one, last)
        and history.is_in_a_file
        and history.offered[-1] != read_number(one.grade)
        and (was_uploaded or one.comment == last.comment)
    )
    if is_undone:
        del history.offered[:-1]
    had_a_grade = bool(last.grade) or is_undone or history.is_taken_back
    history.is_taken_back = is_by_hand and had_a_grade and not one.grade


def _note_late_policy(grade: float | None, last: float | None, history: GradeHistory) -> None:
    """Canvas exports a late grade after its deduction: we send 9, and 7.75 comes back as ours."""
    sent = [offer for offer in history.offered if offer != last]
    history.deducted_from = None
    history.is_taken_back = grade == 0 and bool(last) and not sent
    if grade and grade not in sent and any(grade < offer for offer in sent):
        # Of several files we cannot know which was imported, so the mark goes again.
        history.deducted_from = sent[0] if len(sent) == 1 else None
        history.offered = [grade]


def _work_graded(one: Participant, upload: Imported | None, before: Imported | None) -> str | None:
    """The fingerprint of the work that this row's grade was given to.

    It is "" if that was none, or older than any we have, and None if it is not downloaded yet.
    """
    handed_in, graded_at = one.handed_in, one.graded_at
    if handed_in and graded_at and (handed_in > graded_at or one.status.is_resubmitted):
        earlier = before.handed_in if before and before.handed_in != handed_in else None
        return before.fingerprint if before and earlier and earlier <= graded_at else ""
    if not upload:
        return None if one.handed_in else ""
    if one.handed_in and before and before.handed_in == one.handed_in:
        return before.fingerprint
    return None if has_newer_work(one, upload) else upload.fingerprint


def note_old_comment(one: Participant, history: GradeHistory, assignment: str) -> float | None:
    """The grade that an old comment of ours gives, which also shows that a grade arrived."""
    if (stated := _grade_in_comment(one, assignment)) is not None:
        history.offered = history.offered or [stated]
        history.is_taken_back |= bool(stated) and not one.grade and one.is_saved_since_hand_in
    return stated


def _grade_in_comment(one: Participant, assignment: str) -> float | None:
    """From "week1: 7 out of 8 points.", as classes of formats 1 and 2 sent it.

    Format 1 has no other trace of which grades are ours.
    """
    number = r"([0-9]{1,9}(?:[.,][0-9]+)?)"
    found = re.search(
        rf"{re.escape(assignment)}: {number} (?:out of|de|punts de) {number}", one.comment
    )
    score, maximum = map(read_number, found.groups()) if found else (None, None)
    if score is None or not maximum:
        return None
    stated, there = Mark(score, maximum, False).out_of(one.maximum), read_number(one.grade)
    # Both the points and the grade were rounded.
    slack = 0.011 + 0.005 * one.maximum / maximum
    return there if there is not None and abs(there - stated) < slack else stated


def held_back(one: Participant, upload: Imported) -> str:
    """Why neither a grade nor feedback may go to this student, if so."""
    is_outdated = upload.too_large or has_newer_work(one, upload)
    return one.status.held or (NEWER_WORK if is_outdated else "")


def decide(one: Participant, upload: Imported, history: GradeHistory, mark: Mark) -> Decision:
    if mark.is_waiting:
        return Decision(None, WITHDRAWN if one.grade or history.offered else WAITING)
    if not mark.maximum:
        return Decision(None, NO_POINTS)
    ours, there = mark.out_of(one.maximum), read_number(one.grade)
    if history.deducted_from == ours and not history.is_in_a_file:
        return Decision(None)
    if there == ours:
        return Decision(None if one.is_locked else ours)
    if one.is_locked:
        return Decision(None, LOCKED)
    # Canvas's "EX", for an excused student, is no grade of any work.
    if one.grade and there is None:
        return Decision(None, NO_NUMBER)
    # Canvas's policy for missing work writes a 0, which stays when the work comes.
    is_blank = there is None or (upload.is_late and there == 0)
    is_teachers = history.is_taken_back if is_blank else there not in history.offered
    if not is_teachers:
        return Decision(ours, BY_POLICY if upload.is_late and one.grade else "")
    if history.seen_work in (None, upload.fingerprint):
        return Decision(None, KEPT)
    return Decision(ours, REPLACED)


def note_offer(history: GradeHistory, grade: float) -> None:
    history.offered = [*(earlier for earlier in history.offered if earlier != grade), grade]
    history.is_in_a_file = True
