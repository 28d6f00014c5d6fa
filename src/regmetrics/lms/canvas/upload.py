"""The file that Canvas's gradebook imports."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.lms.canvas.gradebook import POINTS_POSSIBLE
from regmetrics.lms.downloads.archive import System
from regmetrics.lms.grades import teachers_edits as edits
from regmetrics.lms.grades.mark_to_send import Mark
from regmetrics.lms.grades.matching import match
from regmetrics.lms.grades.sheet import GradeSheet, Participant, read_number
from regmetrics.lms.import_log import AssignmentLog, GradeHistory, Imported
from regmetrics.marks.results import AssignmentResults, Submission
from regmetrics.reports.round_outcome import Remarks, UploadFile, Uploads
from regmetrics.sentences import Sentence
from regmetrics.spreadsheets import Row, as_text, write_csv

GRADEBOOK = Path("canvas/grades.csv")

NO_ROW = N_("Not in the gradebook, or anonymous, so given no grade")
LATE = N_("Late by Canvas's word, which does not say how late, so no penalty is taken here")
IN_A_GROUP = N_(
    "No row, as Canvas gives a group's grade to all its members; check there that these have one"
)
NO_GRADEBOOK = N_(
    "Canvas will ask which assignment this is. To scale the marks to its points, and to keep the "
    "grades that you typed there, export its gradebook and grade with that too."
)
OLD_GRADEBOOK = N_(
    "If you have changed a grade in Canvas since you exported the gradebook, export it again and "
    "grade with it."
)
# Canvas wants these first and in this order. It finds a student by ID alone.
_COLUMNS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]


def write_for_canvas(
    folder: ClassFolder,
    log: AssignmentLog,
    uploads: list[Imported],
    sheet: GradeSheet | None,
    results: AssignmentResults,
    graded: dict[str, Submission],
    auto_only: bool,
) -> Uploads:
    """Only the rows that change: an empty cell would erase the grade that Canvas has."""
    marks = {upload.key: Mark.of(graded[upload.student], auto_only) for upload in uploads}
    maximum = sheet.participants[0].maximum if sheet else max(one.maximum for one in marks.values())
    listed = {one.key: one for one in sheet.participants} if sheet else {}
    is_repeat = any(history.is_in_a_file for history in log.grades.values())
    remarks: Remarks = defaultdict(list)
    rows = []
    for upload in uploads:
        name, mark, one = graded[upload.student].name, marks[upload.key], listed.get(upload.key)
        if not sheet and upload.number.isdigit():
            one = Participant(System.CANVAS, upload.number, name, "", maximum, Row(0, []))
        if upload.is_late and not graded[upload.student].handed_in_at:
            remarks[LATE].append(name)
        if not one or edits.held_back(one, upload):
            remarks[edits.NEWER_WORK if one else NO_ROW].append(name)
            continue
        history = log.grades.setdefault(one.key, GradeHistory())
        decision = edits.decide(one, upload, history, mark)
        if decision.remark:
            remarks[decision.remark].append(decision.about(name, one, mark))
        is_needed = history.is_in_a_file or decision.grade != read_number(one.grade)
        if decision.grade is not None and is_needed:
            edits.note_offer(history, decision.grade)
            rows.append([as_text(name), one.number, "", "", "", decision.text])

    if sheet and (others := _maybe_in_a_group(sheet, uploads)):
        remarks[IN_A_GROUP] = [sheet.label(one) for one in others]
    column = sheet.table.header[sheet.table.columns["grade"]] if sheet else results.name
    points = [POINTS_POSSIBLE, "", "", "", "", f"{maximum:.2f}"]
    write_csv(path := folder.root / GRADEBOOK, [[*_COLUMNS, column], points, *rows])
    title = Sentence(N_("Gradebook (grades in it: {count})"), count=len(rows))
    advice = [NO_GRADEBOOK] if not sheet else [OLD_GRADEBOOK] if is_repeat else []
    return Uploads(N_("To import into Canvas"), [UploadFile(path, title)], advice, dict(remarks))


def not_absent(sheet: GradeSheet, uploads: Iterable[Imported]) -> set[str]:
    """The keys of the rows that may have no upload of their own and yet owe no work."""
    test_students = [one for one in sheet.participants if one.is_test_student]
    return {one.key for one in [*test_students, *_maybe_in_a_group(sheet, uploads)]}


def _maybe_in_a_group(sheet: GradeSheet, uploads: Iterable[Imported]) -> list[Participant]:
    """A group's files bear its name and one member's id, and nothing says who the others are."""
    pairs = match(sheet, uploads) if sheet.system is System.CANVAS else []
    named_as_students = sum(
        any(name_key(word) in name_key(upload.name) for word in one.name.split() if len(word) > 1)
        for one, upload in pairs
    )
    if 2 * named_as_students >= len(pairs):
        return []
    with_work = {one.key for one, _upload in pairs}
    return [one for one in sheet.participants if not (one.key in with_work or one.is_test_student)]
