"""Telling the teacher's own grades from ours, by comparing each new sheet with the last."""

import re
from collections.abc import Mapping

from regmetrics.lms.downloads.uploads import StudentUpload
from regmetrics.lms.grades.history import AssignmentLog, GradeHistory
from regmetrics.lms.grades.sheet import GradeSheet, Participant, match, read_number


def note_grades(
    log: AssignmentLog,
    assignment: str,
    sheet: GradeSheet,
    last_sheet: GradeSheet | None,
    before: Mapping[str, StudentUpload],
) -> None:
    """Learn from a new sheet what has happened to each grade. `before` is the earlier work."""
    last_rows = {one.key: one for one in last_sheet.participants} if last_sheet else {}
    work = {one.key: upload for one, upload in match(sheet, log.uploads.values())}
    rows = [(one, last_rows.get(one.key), log.history(one.key)) for one in sheet.participants]
    was_uploaded = any(_has_arrived(*row) for row in rows)
    for one, last, history in rows:
        upload, grade = work.get(one.key), one.points
        stated = _grade_in_comment(one, assignment)
        if stated is not None and not (last and stated == _grade_in_comment(last, assignment)):
            history.offered.insert(0, stated)
        is_changed = not (last and _same_grade(one, last) and one.graded_at == last.graded_at)
        if is_changed or history.seen_work is None:
            history.seen_work = _work_graded(one, upload, upload and before.get(upload.key))
        if is_changed and upload and upload.is_late:
            _note_late_policy(grade, last.points if last else None, history)
        elif is_changed and last:
            _note_change(one, last, history, was_uploaded)
        if grade in history.offered:
            # What we offered before this has been replaced, and can only come back by hand.
            del history.offered[: history.offered.index(grade)]
        history.is_in_a_file = False


def _same_grade(one: Participant, last: Participant) -> bool:
    return one.grade == last.grade or one.points == last.points is not None


def _has_arrived(one: Participant, last: Participant | None, history: GradeHistory) -> bool:
    is_new = last and not _same_grade(one, last)
    return bool(is_new and history.is_in_a_file and one.points == history.offered[-1])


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
        and history.offered[-1] != one.points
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


def _work_graded(
    one: Participant, upload: StudentUpload | None, before: StudentUpload | None
) -> str | None:
    """The fingerprint of the work that this row's grade was given to.

    It is "" if that was none, or older than any we have, and None if it is not downloaded yet.
    """
    handed_in, graded_at = one.handed_in, one.graded_at
    if handed_in and graded_at and (handed_in > graded_at or one.is_resubmitted):
        earlier = before.handed_in if before and before.handed_in != handed_in else None
        return before.fingerprint if before and earlier and earlier <= graded_at else ""
    if not upload:
        return None if one.handed_in else ""
    if one.handed_in and before and before.handed_in == one.handed_in:
        return before.fingerprint
    return None if one.has_newer_work(upload) else upload.fingerprint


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
    stated, there = one.scaled(score, maximum), one.points
    # Both the points and the grade were rounded.
    slack = 0.011 + 0.005 * one.maximum / maximum
    return there if there is not None and abs(there - stated) < slack else stated
