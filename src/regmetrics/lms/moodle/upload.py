"""The two files to upload to Moodle: the feedback, and then the worksheet's rows that change.

Where attempts are granted automatically, Moodle opens the next one each time that it saves a grade
or a comment. So the feedback goes first and no comment is sent, and all lands on one attempt.
"""

import re
from datetime import timedelta
from pathlib import Path

from regmetrics.files import write_if_changed
from regmetrics.kit.language import N_
from regmetrics.lms.downloads.uploads import StudentUpload
from regmetrics.lms.grades.outgoing import Outgoing, held_back
from regmetrics.lms.grades.sheet import GradeSheet, Participant, match
from regmetrics.lms.grades.teachers_edits import note_old_comment
from regmetrics.reports.feedback import feedback_page
from regmetrics.reports.round_outcome import UploadFile, Uploads
from regmetrics.sentences import Sentence
from regmetrics.spreadsheets import as_text, write_csv
from regmetrics.zip_writer import as_zip

WORKSHEET, FEEDBACK = Path("moodle/grades.csv"), Path("moodle/feedback.zip")

OLD_COMMENT = N_("Their comment in Moodle still gives earlier points; delete that line there")
NO_ROW = N_("Not in the worksheet, so given no grade")
NO_WORK = N_("Submitted in Moodle, but none of their files has been graded")
OTHER_NAME = N_("Matched by number, though the download has another name")
NO_GROUP = N_("No feedback file, as Moodle takes none for students who are in no group")
NO_TIME = N_("Lateness unknown, as only Moodle's own worksheet gives the time of hand-in")
ON_TIME = N_("On time according to Moodle, though long after this class's due date")
HOW_TO_UPLOAD = N_(
    "Upload the feedback first and the worksheet second, once each. With the worksheet, always "
    "tick the box that allows updating more recent records."
)
OLD_SHEET = N_(
    "If you have uploaded or changed any grade since you downloaded the worksheet, download it "
    "again and grade with it before you upload."
)
NO_SHEET = N_("To send the grades too, download the grading worksheet and grade with it.")
NOTHING_NEW = N_("The worksheet has no grade to add or change, so it need not be uploaded.")
# Moodle takes 0 for "no change" where a grade was saved empty. It stores this as 0.
_ZERO_THAT_ARRIVES = "0.000001"
# No two time zones are further apart.
_BEYOND_TIME_ZONES = timedelta(hours=26)


def write_uploads(out: Outgoing) -> Uploads:
    """Call it after the feedback is written: the zip holds those pages."""
    written, pairs = (
        Uploads(N_("To upload to Moodle"), advice=[NO_SHEET]),
        match(out.sheet, out.uploads),
    )
    sent = [(one, upload) for one, upload in pairs if not held_back(one, upload)]
    held = {upload.key for _one, upload in pairs} - {upload.key for _one, upload in sent}
    names = {up.key: one.name for one, up in sent if not one.is_in_group(up)}
    if out.sheet:
        _note_rows(out, out.sheet, {one.key: upload for one, upload in pairs})
        _write_worksheet(out, out.sheet, sent, written)

    pages = {}
    for upload in out.uploads:
        submission = out.graded[upload.student]
        if out.results.due and not submission.handed_in_at:
            out.notes[NO_TIME].append(submission.name)
        if upload.number == "0":
            out.notes[NO_GROUP].append(upload.name)
        elif not (upload.too_large or upload.key in held):
            # With group submission Moodle reads this number as the group's, as in its download.
            entry = _entry_name(names.get(upload.key) or upload.name, upload.number)
            pages[entry] = feedback_page(out.folder, out.results.name, submission).read_bytes()
    write_if_changed(path := out.folder.root / FEEDBACK, as_zip(pages))
    title = Sentence(N_("Feedback (files in it: {count})"), count=len(pages))
    written.files.insert(0, UploadFile(path, title))
    written.notes = dict(out.notes)
    return written


def _note_rows(out: Outgoing, sheet: GradeSheet, work: dict[str, StudentUpload]) -> None:
    """`work` has the upload of each row that has one."""
    notes, due = out.notes, out.results.due
    for one in sheet.participants:
        label = sheet.label(one)
        if not (upload := work.get(one.key)):
            if one.held and one.handed_in:
                notes[one.held].append(label)
            elif one.seconds_late is not None:
                notes[NO_WORK].append(label)
            continue
        if why := held_back(one, upload):
            notes[why].append(label)
        if one.has_another_name(upload):
            notes[OTHER_NAME].append(f"{label} ({upload.name})")
        time = out.graded[upload.student].handed_in_at
        is_long_after = due and time and time - due > _BEYOND_TIME_ZONES
        if is_long_after and one.seconds_late == 0 and not one.extension:
            notes[ON_TIME].append(label)
    matched = {upload.key for upload in work.values()}
    for upload in out.uploads:
        if upload.key not in matched:
            notes[NO_ROW].append(out.graded[upload.student].name)


def _write_worksheet(
    out: Outgoing, sheet: GradeSheet, pairs: list[tuple[Participant, StudentUpload]], to: Uploads
) -> None:
    """Only the rows that change: any other could overwrite a grade typed since the download."""
    table, rows = sheet.table, []
    for one, upload in pairs:
        in_comment = note_old_comment(one, out.log.history(one.key), out.results.name)
        if (grade := out.grade_for(one, upload, sheet.label(one))) is None:
            continue
        if in_comment not in (None, grade):
            out.notes[OLD_COMMENT].append(sheet.label(one))
        if out.offer(one, grade):
            is_at_risk = one.graded_at and not (grade or one.grade)
            cells = _plain_cells(sheet, one)
            # Every site reads a decimal point rightly, whatever its language.
            cells[table.columns["grade"]] = _ZERO_THAT_ARRIVES if is_at_risk else f"{grade:.2f}"
            rows.append(cells)
    # Moodle leaves a comment alone only if its column is missing. Whatever the site calls them,
    # such columns follow the grade's time.
    width = table.columns.get("graded_at", len(table.header)) + 1
    kept = {*range(len(table.header))[:width], *table.columns.values()}
    places = sorted(kept - {table.columns.get("comment")})
    path = out.folder.root / WORKSHEET
    write_csv(path, ([cells[place] for place in places] for cells in [table.header, *rows]))
    title = Sentence(N_("Worksheet (grades in it: {count})"), count=len(rows))
    to.files.append(UploadFile(path, title))
    to.advice = [*([OLD_SHEET] if out.is_repeat else []), HOW_TO_UPLOAD] if rows else [NOTHING_NEW]


def _plain_cells(sheet: GradeSheet, one: Participant) -> list[str]:
    """The row, with nothing that Moodle would read as an escape or a spreadsheet as a formula."""
    cells = [cell.replace("\\", "/") for cell in one.row.cells[: len(sheet.table.header)]]
    return [cell if cell == "-" else as_text(cell) for cell in cells]


def _entry_name(name: str, number: str) -> str:
    """Moodle takes the number from between the first two underscores."""
    name = re.sub(r'[\x00-\x1f_/\\<>:"|?*]', " ", name).strip(". ") or "Participant"
    return f"{name}_{number}_assignsubmission_file_feedback.html"
