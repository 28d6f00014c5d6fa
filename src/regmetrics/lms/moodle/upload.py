"""The two files to upload to Moodle: the feedback, and then the worksheet's rows that change.

Where attempts are granted automatically, Moodle opens the next one each time that it saves a grade
or a comment. So the feedback goes first and no comment is sent, and all lands on one attempt.
"""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.files import write_if_changed
from regmetrics.kit.language import N_
from regmetrics.lms.grades import teachers_edits as edits
from regmetrics.lms.grades.mark_to_send import Mark
from regmetrics.lms.grades.matching import is_of_group, match, names_differ
from regmetrics.lms.grades.sheet import GradeSheet, Participant, read_number
from regmetrics.lms.import_log import AssignmentLog, GradeHistory, Imported
from regmetrics.marks.results import AssignmentResults, Submission
from regmetrics.reports.feedback import feedback_page
from regmetrics.reports.round_outcome import Remarks, UploadFile, Uploads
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
ON_TIME = N_("On time by Moodle's word, though long after this class's due date")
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


def write_for_moodle(
    folder: ClassFolder,
    log: AssignmentLog,
    uploads: list[Imported],
    sheet: GradeSheet | None,
    results: AssignmentResults,
    graded: dict[str, Submission],
    auto_only: bool,
) -> Uploads:
    """Call it after the feedback is written: the zip holds those pages."""
    remarks: Remarks = defaultdict(list)
    written = Uploads(N_("To upload to Moodle"))
    names = {upload.key: upload.name for upload in uploads if not upload.too_large}
    if sheet:
        pairs = match(sheet, uploads)
        _remark_on_rows(sheet, pairs, uploads, graded, results.due, remarks)
        sent = [(one, upload) for one, upload in pairs if not edits.held_back(one, upload)]
        for key in {upload.key for _one, upload in pairs} - {upload.key for _one, upload in sent}:
            names.pop(key, None)
        names |= {up.key: one.name for one, up in sent if one.name and not is_of_group(one, up)}
        marks = [(one, up, Mark.of(graded[up.student], auto_only)) for one, up in sent]
        _write_worksheet(folder, log, sheet, marks, results.name, written, remarks)
    else:
        written.advice = [NO_SHEET]

    pages = {}
    for upload in uploads:
        submission = graded[upload.student]
        if results.due and not submission.handed_in_at:
            remarks[NO_TIME].append(submission.name)
        if upload.number == "0":
            remarks[NO_GROUP].append(upload.name)
        elif upload.key in names:
            # With group submission Moodle reads this number as the group's, as in its download.
            entry = _entry_name(names[upload.key], upload.number)
            pages[entry] = feedback_page(folder, results.name, submission).read_bytes()
    write_if_changed(path := folder.root / FEEDBACK, as_zip(pages))
    title = Sentence(N_("Feedback (files in it: {count})"), count=len(pages))
    written.files.insert(0, UploadFile(path, title))
    written.remarks = dict(remarks)
    return written


def _remark_on_rows(
    sheet: GradeSheet,
    pairs: list[tuple[Participant, Imported]],
    uploads: list[Imported],
    graded: dict[str, Submission],
    due: datetime | None,
    remarks: Remarks,
) -> None:
    work = {one.key: upload for one, upload in pairs}
    for one in sheet.participants:
        label, status = sheet.label(one), one.status
        if not (upload := work.get(one.key)):
            if status.held and one.handed_in:
                remarks[status.held].append(label)
            elif status.seconds_late is not None:
                remarks[NO_WORK].append(label)
            continue
        if why := edits.held_back(one, upload):
            remarks[why].append(label)
        if names_differ(one, upload):
            remarks[OTHER_NAME].append(f"{label} ({upload.name})")
        time = graded[upload.student].handed_in_at
        is_long_after = due and time and time - due > _BEYOND_TIME_ZONES
        if is_long_after and status.seconds_late == 0 and not status.extension:
            remarks[ON_TIME].append(label)
    matched = {upload.key for upload in work.values()}
    for upload in uploads:
        if upload.key not in matched:
            remarks[NO_ROW].append(graded[upload.student].name)


def _write_worksheet(
    folder: ClassFolder,
    log: AssignmentLog,
    sheet: GradeSheet,
    marks: list[tuple[Participant, Imported, Mark]],
    assignment: str,
    written: Uploads,
    remarks: Remarks,
) -> None:
    """Only the rows that change: any other could overwrite a grade typed since the download."""
    table = sheet.table
    is_repeat = any(history.is_in_a_file for history in log.grades.values())
    rows = []
    for one, upload, mark in marks:
        history = log.grades.setdefault(one.key, GradeHistory())
        in_comment = edits.note_old_comment(one, history, assignment)
        decision = edits.decide(one, upload, history, mark)
        if decision.remark:
            remarks[decision.remark].append(decision.about(sheet.label(one), one, mark))
        if decision.grade is None:
            continue
        if in_comment not in (None, decision.grade):
            remarks[OLD_COMMENT].append(sheet.label(one))
        if decision.grade == read_number(one.grade) and not history.is_in_a_file:
            continue
        edits.note_offer(history, decision.grade)
        is_at_risk = one.graded_at and not (decision.grade or one.grade)
        cells = _plain_cells(sheet, one)
        cells[table.columns["grade"]] = _ZERO_THAT_ARRIVES if is_at_risk else decision.text
        rows.append(cells)
    # Moodle leaves a comment alone only if its column is missing. Whatever the site calls them,
    # such columns follow the grade's time.
    width = table.columns.get("graded_at", len(table.header)) + 1
    kept = {*range(len(table.header))[:width], *table.columns.values()}
    places = sorted(kept - {table.columns.get("comment")})
    path = folder.root / WORKSHEET
    write_csv(path, ([cells[place] for place in places] for cells in [table.header, *rows]))
    title = Sentence(N_("Worksheet (grades in it: {count})"), count=len(rows))
    written.files.append(UploadFile(path, title))
    written.advice = [*([OLD_SHEET] if is_repeat else []), HOW_TO_UPLOAD] if rows else [NOTHING_NEW]


def _plain_cells(sheet: GradeSheet, one: Participant) -> list[str]:
    """The row, with nothing that Moodle would read as an escape or a spreadsheet as a formula."""
    cells = [cell.replace("\\", "/") for cell in one.row.cells[: len(sheet.table.header)]]
    return [cell if cell == "-" else as_text(cell) for cell in cells]


def _entry_name(name: str, number: str) -> str:
    """Moodle takes the number from between the first two underscores."""
    name = re.sub(r'[\x00-\x1f_/\\<>:"|?*]', " ", name).strip(". ") or "Participant"
    return f"{name}_{number}_assignsubmission_file_feedback.html"
