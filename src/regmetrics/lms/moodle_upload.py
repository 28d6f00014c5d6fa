"""The two files to upload to Moodle: the rows of the worksheet that change, and the feedback."""

import io
import re
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from regmetrics.course.class_folder import ClassFolder
from regmetrics.files import write_if_changed
from regmetrics.grading.results import AssignmentResults, Submission
from regmetrics.kit.language import N_
from regmetrics.lms import teachers_edits as edits
from regmetrics.lms.grade_sheet import GradeSheet, Participant, read_number
from regmetrics.lms.import_log import AssignmentLog, GradeHistory, Imported
from regmetrics.lms.mark_to_send import Mark
from regmetrics.lms.matching import is_of_group, match, names_differ
from regmetrics.lms.moodle_comments import details_key, read_comment, write_comment
from regmetrics.reports.feedback import feedback_page
from regmetrics.reports.round_outcome import Remarks, UploadFile, Uploads
from regmetrics.sentences import Sentence
from regmetrics.spreadsheets import as_text, write_csv

WORKSHEET, FEEDBACK = Path("moodle/grades.csv"), Path("moodle/feedback.zip")

ZERO = N_("Grade 0, which Moodle drops where you saved a comment with no grade; check it there")
PLAIN_COMMENT = N_("Your comment goes back above ours as plain text, without links or pictures")
NO_ROW = N_("Not in the worksheet, so given no grade")
NO_WORK = N_("Submitted in Moodle, but none of their files has been graded")
OTHER_NAME = N_("Matched by number, though the download has another name")
NO_GROUP = N_("No feedback file, as Moodle takes none for students who are in no group")
NO_TIME = N_("Lateness unknown, as only Moodle's own worksheet gives the time of hand-in")
ON_TIME = N_("On time by Moodle's word, though long after this class's due date")
TICK_THE_BOX = N_("On a second upload, tick the box that allows updating more recent records.")
OLD_SHEET = N_(
    "This repeats an earlier file from the same worksheet, so it leaves Moodle's comments alone. "
    "To send comments, or if you have changed a grade in Moodle since, download the worksheet "
    "again and grade with it."
)
NO_SHEET = N_("To send the grades too, download the grading worksheet and grade with it.")
NOTHING_NEW = N_("The worksheet has no grade to add or change, so it need not be uploaded.")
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
            pages[entry] = feedback_page(folder, results.name, submission)
    write_if_changed(path := folder.root / FEEDBACK, _zipped(pages))
    written.files.append(UploadFile(path, N_("Feedback files")))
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
    """Only the rows that change: Moodle would take any other for a new grade and comment."""
    table = sheet.table
    # Once a file may have been uploaded, the teacher may have commented on it in Moodle. An
    # empty comment would erase that, but a missing column leaves it alone.
    is_repeat = any(history.is_in_a_file for history in log.grades.values())
    comment_at = table.columns.get("comment")
    has_comments = comment_at is not None and not is_repeat
    kept = [place for place in range(len(table.header)) if has_comments or place != comment_at]
    rows = []
    for one, upload, mark in marks:
        history = log.grades.setdefault(one.key, GradeHistory())
        comment = read_comment(one.comment, assignment, [*history.comments, details_key(mark)])
        decision = edits.decide(one, upload, history, mark, comment.stated)
        if decision.remark:
            remarks[decision.remark].append(decision.about(sheet.label(one), one, mark))
        if decision.grade is None:
            continue
        has_news = has_comments and not comment.teachers and not comment.says(mark)
        if decision.grade == read_number(one.grade) and not (has_news or history.is_in_a_file):
            continue
        edits.note_offer(history, decision.grade)
        cells = _plain_cells(sheet, one)
        cells[table.columns["grade"]] = decision.text
        if has_comments and comment_at is not None:
            cells[comment_at] = write_comment(comment.teachers, assignment, mark)
            history.comments = sorted({*history.comments, details_key(mark)} - {""})
            if comment.teachers:
                remarks[PLAIN_COMMENT].append(sheet.label(one))
        if not decision.grade and one.graded_at and not one.grade:
            remarks[ZERO].append(sheet.label(one))
        rows.append(cells)
    path = folder.root / WORKSHEET
    write_csv(path, ([cells[place] for place in kept] for cells in [table.header, *rows]))
    title = Sentence(N_("Worksheet (grades in it: {count})"), count=len(rows))
    written.files.append(UploadFile(path, title))
    written.advice = [*([OLD_SHEET] if is_repeat else []), TICK_THE_BOX] if rows else [NOTHING_NEW]


def _plain_cells(sheet: GradeSheet, one: Participant) -> list[str]:
    """The row, with nothing that Moodle would read as an escape or a spreadsheet as a formula."""
    cells = [cell.replace("\\", "/") for cell in one.row.cells[: len(sheet.table.header)]]
    return [cell if cell == "-" else as_text(cell) for cell in cells]


def _entry_name(name: str, number: str) -> str:
    """Moodle takes the number from between the first two underscores."""
    name = re.sub(r'[\x00-\x1f_/\\<>:"|?*]', " ", name).strip(". ") or "Participant"
    return f"{name}_{number}_assignsubmission_file_feedback.html"


def _zipped(pages: dict[str, Path]) -> bytes:
    """With no time stamps, so that the same pages give the same bytes."""
    zipped = io.BytesIO()
    with ZipFile(zipped, "w") as archive:
        for name, page in sorted(pages.items()):
            archive.writestr(ZipInfo(name), page.read_bytes(), ZIP_DEFLATED)
    return zipped.getvalue()
