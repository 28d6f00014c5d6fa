"""The school's systems that we know. To add one, write a folder like canvas/ and list it here."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from regmetrics.kit.language import N_
from regmetrics.lms.canvas import download as canvas_download
from regmetrics.lms.canvas import gradebook as canvas_gradebook
from regmetrics.lms.canvas import upload as canvas_upload
from regmetrics.lms.downloads.archive import Archive
from regmetrics.lms.downloads.by_folder import sort_by_folder
from regmetrics.lms.downloads.uploads import Download, StudentUpload
from regmetrics.lms.grades.outgoing import Outgoing
from regmetrics.lms.grades.sheet import GradeSheet
from regmetrics.lms.moodle import download as moodle_download
from regmetrics.lms.moodle import upload as moodle_upload
from regmetrics.lms.moodle import worksheet as moodle_worksheet
from regmetrics.reports.round_outcome import Uploads
from regmetrics.spreadsheets import Spreadsheet, read_table

NOT_NAMED_SO = N_("Left out, as they are not named like the other files")
ONLY_TEXT = N_("Handed in no file, only typed text or a link")


@dataclass(frozen=True)
class SchoolSystem:
    find_uploads: Callable[[Archive], list[StudentUpload]]
    """Shares out the files of a download that are named in this system's way."""
    layout: str
    """Tells the teacher that a download was read so."""
    headings: dict[str, list[str]]
    own_columns: set[str]
    """The keys of the `headings` by which its sheet is recognised."""
    read_sheet: Callable[[Spreadsheet, str], GradeSheet]
    """Also takes the assignment's name, for a sheet that has a column for each."""
    write_uploads: Callable[[Outgoing], Uploads]
    upload_files: list[Path]
    """What that writes in the class's folder, in the order to upload it. Call the grades
    SYSTEM/grades.csv, which is where the gate looks for marks to keep from students."""
    not_absent: Callable[[GradeSheet, Iterable[StudentUpload]], set[str]] = lambda *_: set()
    """The keys of the rows that may have no upload of their own and yet owe no work."""
    numbers_each_assignment: bool = False
    """A student has another number in each assignment, so a number also tells the assignment."""
    download_marks_late: bool = False
    """Its download says who was late, so all others were on time. Otherwise its sheet says."""


SYSTEMS = {
    "moodle": SchoolSystem(
        find_uploads=moodle_download.find_uploads,
        layout=N_(
            "Read as Moodle's download, for {assignment}. Students or groups found: {count}."
        ),
        headings=moodle_worksheet.HEADINGS,
        own_columns={"identifier"},
        read_sheet=moodle_worksheet.read_worksheet,
        write_uploads=moodle_upload.write_uploads,
        upload_files=[moodle_upload.FEEDBACK, moodle_upload.WORKSHEET],
        numbers_each_assignment=True,
    ),
    "canvas": SchoolSystem(
        find_uploads=canvas_download.find_uploads,
        layout=N_(
            "Read as Canvas's download, for {assignment}. Students or groups found: {count}."
        ),
        headings=canvas_gradebook.HEADINGS,
        own_columns={"id", "section"},
        read_sheet=canvas_gradebook.read_gradebook,
        write_uploads=canvas_upload.write_uploads,
        upload_files=[canvas_upload.GRADEBOOK],
        not_absent=canvas_upload.not_absent,
        download_marks_late=True,
    ),
}


def numbers_each_assignment(system: str) -> bool:
    return system in SYSTEMS and SYSTEMS[system].numbers_each_assignment


def read_download(
    archive: Archive, known: Collection[str] = (), assignments: Collection[str] = ()
) -> Download:
    """As the first system whose names fit, or else by folder. `known` has earlier uploads' keys."""
    for system in SYSTEMS.values():
        uploads = system.find_uploads(archive)
        placed = {info for upload in uploads for info in upload.files.values()}
        strays = [e.path for e in archive.entries if e.is_named_as_work and e.info not in placed]
        only_text = [upload.name for upload in uploads if not upload.files]
        # One student's choice of a file name must not decide how the whole download is read.
        if len(placed) + len(only_text) > len(strays):
            if not placed:
                cause = N_("{file} holds only typed text or links, and no file to grade.")
                raise archive.refusal(cause)
            notes = {NOT_NAMED_SO: strays, ONLY_TEXT: only_text}
            return Download(system.layout, [one for one in uploads if one.files], notes)
    return sort_by_folder(archive, known, assignments)


def recognise_sheet(path: Path) -> tuple[SchoolSystem, Spreadsheet]:
    for system in SYSTEMS.values():
        table = read_table(path, system.headings)
        if system.own_columns <= table.columns.keys():
            return system, table
    cause = N_(
        "{file} is neither a Moodle grading worksheet in English, Spanish or Catalan, with a "
        "column Identifier, nor Canvas's gradebook, with ID and Section."
    )
    raise table.refusal(cause)


def read_sheet(path: Path, assignment: str) -> GradeSheet:
    system, table = recognise_sheet(path)
    sheet = system.read_sheet(table, assignment)
    if not sheet.participants:
        raise table.refusal(N_("{file} lists no participant."))
    [(number, rows)] = Counter(one.number for one in sheet.participants).most_common(1)
    if rows > 1:
        cause = N_("{file} has more than one row for participant {number}; download it again.")
        raise table.refusal(cause, number=number)
    return sheet
