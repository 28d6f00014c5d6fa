"""From Moodle's download and worksheet to submitted/ and the gradebook's list of students."""

import shutil
from collections import Counter
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from regmetrics.course.class_folder import TIMESTAMP, ClassFolder
from regmetrics.errors import UserError
from regmetrics.files import write_if_changed
from regmetrics.lms.download import Download, Upload, open_download
from regmetrics.lms.hand_in_times import read_time
from regmetrics.lms.import_log import Imported, Record
from regmetrics.lms.matching import is_anonymous, is_of_group, match, require_same_assignment, words
from regmetrics.lms.worksheet import Participant, read_worksheet
from regmetrics.reports.formats import nbgrader_time
from regmetrics.reports.terminal import some_names


def import_from_moodle(folder: ClassFolder, zipped: Path | None, sheet: Path | None) -> list[str]:
    """Check both files, then bring in what is new or changed. Returns lines for the teacher."""
    record = Record.load(folder)
    if not (zipped or record.latest):
        raise UserError("--worksheet needs the submissions too: add --moodle ZIP.")
    worksheet = read_worksheet(sheet) if sheet else None
    limit = folder.settings.submission_mb
    with open_download(zipped, limit) if zipped else nullcontext() as download:
        if download:
            record.latest = _assignment(folder, download)
        before = dict(record.uploads)
        uploads = [upload for upload in download.uploads if upload.files] if download else []
        current = {one.number: _imported(one, before.get(one.number)) for one in uploads} or before
        if worksheet:
            require_same_assignment(worksheet, current.values())
        changed = {
            directory: upload
            for upload in uploads
            for directory in [
                folder.path("submitted", current[upload.number].student, record.latest)
            ]
            if not (directory.is_dir() and _is_same(upload, before.get(upload.number)))
        }
        if download:
            _unpack(folder, download, changed)
    record.uploads.update(current)
    record.save()
    pairs = match(worksheet, current.values()) if worksheet else []
    _enrol(folder, list(current.values()), pairs)
    if worksheet:
        write_if_changed(record.worksheet_copy, worksheet.path.read_bytes())
        _write_times(folder, record.latest, pairs)
    return _summary(download, len(changed), before) if download else []


def _summary(download: Download, changed: int, before: dict[str, Imported]) -> list[str]:
    numbers = {upload.number for upload in download.uploads if upload.files}
    others = {
        "Handed in no file, only text typed into Moodle": [
            upload.name for upload in download.uploads if not upload.files
        ],
        "Not in this download, so their earlier work stands": [
            upload.name for upload in before.values() if upload.number not in numbers
        ],
    }
    return [
        f"Moodle: {changed} of {len(numbers)} submissions are new or changed.",
        *(f"  {text} ({len(who)}): {some_names(who)}" for text, who in others.items() if who),
    ]


def _assignment(folder: ClassFolder, download: Download) -> str:
    """The only one; or the one whose notebooks the download holds; or the one that names it."""
    handed_in = Counter(path.name for upload in download.uploads for path in upload.files)
    held = {
        name: sum(handed_in[path.name] for path in folder.path("source", ".", name).glob("*.ipynb"))
        for name in folder.assignments()
    }
    candidates = [name for name, count in held.items() if count == max(held.values())]
    if len(candidates) > 1:
        candidates = [name for name in candidates if name == download.path.stem]
    if len(candidates) != 1:
        raise UserError(
            f"The notebooks in {download.path} do not tell which assignment it is; "
            f"rename it to ASSIGNMENT.zip, with one of: {', '.join(held)}."
        )
    return candidates[0]


def _imported(upload: Upload, before: Imported | None) -> Imported:
    """The number keeps namesakes apart, and keeps a student's id when their name changes."""
    new_id = "-".join(filter(str.isascii, words(upload.name)))[:60] or "participant"
    student = before.student if before else f"{new_id}-{upload.number}"
    return Imported(upload.number, upload.name, student, upload.fingerprint)


def _is_same(upload: Upload, before: Imported | None) -> bool:
    return before is not None and before.fingerprint == upload.fingerprint


def _unpack(folder: ClassFolder, download: Download, changed: dict[Path, Upload]) -> None:
    """All is unpacked aside first, so that a damaged download changes nothing."""
    with TemporaryDirectory(dir=folder.state) as scratch:
        for upload in changed.values():
            download.unpack(upload, Path(scratch, upload.number))
        for directory, upload in changed.items():
            if directory.exists():
                kept = folder.root / "moodle" / "replaced" / upload.number
                kept.mkdir(parents=True, exist_ok=True)
                shutil.move(directory, kept / str(len(list(kept.iterdir())) + 1))
            directory.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(Path(scratch, upload.number), directory)


def _enrol(
    folder: ClassFolder, uploads: list[Imported], pairs: list[tuple[Participant, Imported]]
) -> None:
    """Give the gradebook each name, in one transaction. The worksheet spells them best."""
    from nbgrader.api import Student

    spelled = {
        upload.student: one.group if is_of_group(one, upload) else one.name for one, upload in pairs
    }
    with folder.gradebook() as gradebook:
        students = {student.id: student for student in gradebook.students}
        for upload in uploads:
            student = students.get(upload.student) or Student(id=upload.student)
            name = upload.name
            if is_anonymous(name):
                name = f"{name} {upload.number}"
            known = student.first_name if not is_anonymous(student.first_name or "") else ""
            student.first_name = spelled.get(upload.student) or known or name
            gradebook.db.add(student)
        gradebook.db.commit()


def _write_times(
    folder: ClassFolder, assignment: str, pairs: list[tuple[Participant, Imported]]
) -> None:
    """Only the worksheet says when work was handed in."""
    times: dict[str, datetime] = {}
    for participant, upload in pairs:
        if time := read_time(participant.handed_in):
            times[upload.student] = max(time, times.get(upload.student, time))
    for student, time in times.items():
        directory = folder.path("submitted", student, assignment)
        if directory.is_dir():
            write_if_changed(directory / TIMESTAMP, nbgrader_time(time).encode())
