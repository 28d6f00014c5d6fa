"""The two files to upload to Moodle: the filled worksheet and the zip of feedback."""

import html
import io
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from regmetrics.course.class_folder import ClassFolder
from regmetrics.files import write_if_changed
from regmetrics.grading.results import AssignmentResults, Submission
from regmetrics.kit.language import _
from regmetrics.lms.import_log import Record
from regmetrics.lms.matching import match, names_differ
from regmetrics.lms.worksheet import NUMBER, Participant, Worksheet, read_worksheet
from regmetrics.reports.feedback import feedback_page
from regmetrics.reports.formats import points
from regmetrics.spreadsheets import write_csv

WAITING = "Grade left as it was while a written answer is waiting; see also --auto-only"
ZERO = "Grade 0, which some versions of Moodle do not save; check after uploading"
NO_POINTS = "Grade left as it was, as there are no points to scale"
NO_ROW = "Not in the worksheet, so given no grade"
OTHER_NAME = "Matched by number, though the download has another name"
NO_TIME = "Lateness unknown, as only Moodle's own worksheet gives the time of hand-in"


@dataclass
class Export:
    """`remarks` maps each thing to tell the teacher to the students that it is about."""

    feedback: Path
    worksheet: Path | None = None
    filled: int = 0
    remarks: dict[str, list[str]] = field(default_factory=dict)
    absent: dict[str, str] = field(default_factory=dict)

    def remark(self, text: str, name: str) -> None:
        self.remarks.setdefault(text, []).append(name)


def export_to_moodle(
    folder: ClassFolder, record: Record, results: AssignmentResults, auto_only: bool
) -> Export:
    """Call it after the feedback is written: the zip holds those pages."""
    export = Export(folder.root / "moodle" / "feedback.zip")
    sheet_path = export.feedback.with_name("grades.csv")
    graded = {submission.student: submission for submission in results.submissions}
    uploads = [upload for upload in record.uploads.values() if upload.student in graded]
    recipients = [(upload.name, upload.number, upload.student) for upload in uploads]
    if record.worksheet_copy.is_file():
        worksheet = read_worksheet(record.worksheet_copy)
        pairs = match(worksheet, uploads)
        work = {one.number: graded[upload.student] for one, upload in pairs}
        write_csv(sheet_path, _filled(worksheet, work, results.name, auto_only, export))
        export.worksheet = sheet_path
        export.absent = {
            f"#{one.number}": one.label for one in worksheet.participants if one.number not in work
        }
        for one, upload in pairs:
            if names_differ(one, upload):
                export.remark(OTHER_NAME, f"{one.label} ({upload.name})")
        matched = {upload.student for _one, upload in pairs}
        for _name, _number, student in recipients:
            if student not in matched:
                export.remark(NO_ROW, graded[student].name)
        recipients = [recipient for recipient in recipients if recipient[2] not in matched]
        recipients += [
            (one.name or upload.name, one.number, upload.student) for one, upload in pairs
        ]
    else:
        sheet_path.unlink(missing_ok=True)  # It was filled for another assignment.
    for upload in uploads:
        if results.due and not graded[upload.student].handed_in_at:
            export.remark(NO_TIME, graded[upload.student].name)
    pages = {
        _entry_name(name, number): feedback_page(folder, results.name, graded[student])
        for name, number, student in recipients
    }
    write_if_changed(export.feedback, _zipped(pages))
    return export


def _filled(
    worksheet: Worksheet,
    work: dict[str, Submission],
    assignment: str,
    auto_only: bool,
    export: Export,
) -> list[list[str]]:
    table = worksheet.table
    grade_at, comment_at = table.columns["grade"], table.columns.get("comment")
    rows = [table.header]
    for participant in worksheet.participants:
        cells = participant.row.cells[: len(table.header)]
        rows.append(cells)
        if table.header[grade_at] == "Grade" and NUMBER.fullmatch(cells[grade_at]):
            # A spreadsheet wrote that comma, and an English site would read 7,5 as 7.
            cells[grade_at] = cells[grade_at].replace(",", ".")
        if not (submission := work.get(participant.number)):
            continue
        counted = _automatic(submission) if auto_only else submission
        if counted.waiting or not counted.max_score:
            export.remark(WAITING if counted.waiting else NO_POINTS, participant.label)
            continue
        cells[grade_at] = _scaled(counted, participant)
        export.filled += 1
        if not float(cells[grade_at]):
            export.remark(ZERO, participant.label)
        if comment_at is not None:
            cells[comment_at] = _comment(cells[comment_at], assignment, counted, auto_only)
    return rows


def _automatic(submission: Submission) -> Submission:
    notebooks = [
        replace(notebook, exercises=[one for one in notebook.exercises if one.is_automatic])
        for notebook in submission.notebooks
    ]
    return replace(submission, notebooks=notebooks)


def _scaled(submission: Submission, participant: Participant) -> str:
    """Moodle silently skips a grade above the maximum, as extra credit or rounding could give."""
    grade = round(participant.maximum * submission.score / submission.max_score, 2)
    return f"{grade:.2f}" if grade <= participant.maximum else str(participant.maximum)


def _comment(existing: str, assignment: str, submission: Submission, auto_only: bool) -> str:
    """HTML. What the teacher wrote in Moodle stays; what an earlier run wrote is replaced."""
    mark = _("{score} out of {maximum} points.")
    if auto_only:
        mark = _("{score} out of {maximum} points in the automatically graded exercises.")
    opening, closing = f"{assignment}: ", _("The details are in your feedback file.")
    lines = [
        opening + mark.format(score=points(submission.score), maximum=points(submission.max_score)),
        *(one.comment for book in submission.notebooks for one in book.exercises if one.comment),
        closing,
    ]
    ours = "<br>".join(_html(part) for line in lines for part in line.splitlines())
    earlier = rf"(<br>)?{re.escape(_html(opening))}.*{re.escape(_html(closing))}"
    theirs = re.sub(earlier, "", existing, flags=re.DOTALL).strip()
    return f"{theirs}<br>{ours}" if theirs else ours


def _html(text: str) -> str:
    return html.escape(text, quote=False)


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
