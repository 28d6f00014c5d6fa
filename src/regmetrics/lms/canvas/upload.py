"""The file that Canvas's gradebook imports."""

from collections.abc import Iterable
from pathlib import Path

from regmetrics.kit.language import N_
from regmetrics.lms.canvas.gradebook import POINTS_POSSIBLE
from regmetrics.lms.downloads.uploads import StudentUpload
from regmetrics.lms.grades.outgoing import NEWER_WORK, Outgoing, held_back
from regmetrics.lms.grades.sheet import GradeSheet, Participant, match
from regmetrics.reports.round_outcome import UploadFile, Uploads
from regmetrics.sentences import Sentence
from regmetrics.spreadsheets import Row, as_text, write_csv
from regmetrics.submissions.person_names import share_a_word

GRADEBOOK = Path("canvas/grades.csv")

NO_ROW = N_("Not in the gradebook, or anonymous, so given no grade")
LATE = N_("Late according to Canvas, which does not say how late, so no penalty is taken here")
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


def write_uploads(out: Outgoing) -> Uploads:
    """Only the rows that change: an empty cell would erase the grade that Canvas has."""
    sheet, notes, rows = out.sheet, out.notes, []
    maximum = sheet.participants[0].maximum if sheet else max(map(out.maximum, out.uploads))
    listed = {one.key: one for one in sheet.participants} if sheet else {}
    for upload in out.uploads:
        name, one = out.graded[upload.student].name, listed.get(upload.key)
        if not sheet and upload.number.isdigit():
            one = Participant(upload.system, upload.number, name, "", maximum, Row(0, []))
        if upload.is_late and not out.graded[upload.student].handed_in_at:
            notes[LATE].append(name)
        if not one or held_back(one, upload):
            notes[NEWER_WORK if one else NO_ROW].append(name)
        elif (grade := out.grade_for(one, upload, name)) is not None and out.offer(one, grade):
            rows.append([as_text(name), one.number, "", "", "", f"{grade:.2f}"])

    if sheet and (others := _maybe_in_a_group(sheet, out.uploads)):
        notes[IN_A_GROUP] = [sheet.label(one) for one in others]
    column = sheet.table.header[sheet.table.columns["grade"]] if sheet else out.results.name
    points = [POINTS_POSSIBLE, "", "", "", "", f"{maximum:.2f}"]
    write_csv(path := out.folder.root / GRADEBOOK, [[*_COLUMNS, column], points, *rows])
    title = Sentence(N_("Gradebook (grades in it: {count})"), count=len(rows))
    advice = [NO_GRADEBOOK] if not sheet else [OLD_GRADEBOOK] if out.is_repeat else []
    return Uploads(N_("To import into Canvas"), [UploadFile(path, title)], advice, dict(notes))


def not_absent(sheet: GradeSheet, uploads: Iterable[StudentUpload]) -> set[str]:
    test_students = [one for one in sheet.participants if one.is_test_student]
    return {one.key for one in [*test_students, *_maybe_in_a_group(sheet, uploads)]}


def _maybe_in_a_group(sheet: GradeSheet, uploads: Iterable[StudentUpload]) -> list[Participant]:
    """A group's files bear its name and one member's id, and nothing says who the others are."""
    pairs = match(sheet, uploads)
    if 2 * sum(share_a_word(one.name, upload.name) for one, upload in pairs) >= len(pairs):
        return []
    with_work = {one.key for one, _upload in pairs}
    return [one for one in sheet.participants if not (one.key in with_work or one.is_test_student)]
