"""The notebooks in a download, and what each says of whose it is and what it is for."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from regmetrics.kit import cell_code
from regmetrics.kit.language import N_
from regmetrics.lms.downloads.archive import MAX_FILES, MAX_MB, Archive
from regmetrics.lms.downloads.uploads import StudentUpload
from regmetrics.submissions import archives
from regmetrics.submissions.archives import MB, ArchiveEntry, is_archive
from regmetrics.submissions.identify import is_notebook, is_practice
from regmetrics.submissions.notebook_reader import Unreadable, read_cells

NO_WORK = N_("{file} holds no notebook, so there is nothing to grade.")


@dataclass(frozen=True)
class NotebookClues:
    """Copies of one exercise have the same `exercise`, whatever they are called.

    `tasks_mark` tells which assignment of which class it was released for, if it says.
    """

    exercise: Hashable
    typed_name: str
    tasks_mark: str
    is_practice: bool


@dataclass(frozen=True)
class WorkFile:
    """A notebook, or an archive with the notebooks that can be seen in it."""

    entry: ArchiveEntry
    notebooks: list[NotebookClues]

    @property
    def is_archive(self) -> bool:
        return is_archive(self.entry.path)

    @property
    def is_practice(self) -> bool:
        return not self.is_archive and self.notebooks[0].is_practice


def find_work(archive: Archive, entries: Iterable[ArchiveEntry]) -> list[WorkFile]:
    work, room = [], float(MAX_MB)
    for entry in entries:
        if entry.is_hidden:
            continue
        content = b""
        if entry.info.file_size <= archive.submission_mb * MB:
            with archive.open(entry.info) as packed:
                # A notebook whose name has lost its ending still starts with a brace.
                start = packed.read(8)
                if entry.is_named_as_work or b"{" in start:
                    content = start + packed.read(entry.info.file_size)
        if is_archive(entry.path):
            notebooks, size = _look_inside(entry.path, content, archive.submission_mb)
            if (room := room - size) < 0:
                raise archive.past_the_limit()
            if notebooks is not None:
                work.append(WorkFile(entry, notebooks))
        elif is_notebook(PurePosixPath(entry.path), content):
            work.append(WorkFile(entry, [_notebook(entry, content)]))
    return work


def work_of(archive: Archive, upload: StudentUpload) -> list[WorkFile]:
    return find_work(
        archive, [ArchiveEntry(path.parts, info) for path, info in upload.files.items()]
    )


def tasks_marks_in(archive: Archive, upload: StudentUpload) -> set[str]:
    return {each.tasks_mark for file in work_of(archive, upload) for each in file.notebooks} - {""}


def _look_inside(
    name: str, content: bytes, most_mb: int
) -> tuple[list[NotebookClues] | None, float]:
    """The notebooks in a student's archive, or None if it is plainly data, and their size."""
    notebooks, size = [], 0.0
    # The grader tells the student what is wrong with an archive that cannot be read.
    with suppress(*archives.UNREADABLE, archives.TooLarge, OSError):
        zipped = archives.as_zip_file(name, content, most_mb * MB)
        entries = [entry for entry in archives.files_in(zipped) if entry.is_named_as_work]
        if not entries:
            return None, 0
        if (needed := archives.megabytes(entry.info for entry in entries)) <= most_mb:
            size = needed
            for entry in entries[:MAX_FILES]:
                notebooks.append(_notebook(entry, archives.read_entry(zipped, entry.info)))
    return notebooks, size


def _notebook(entry: ArchiveEntry, content: bytes) -> NotebookClues:
    try:
        cells = read_cells(content)
    except Unreadable:
        cells = []
    labels = (cell.grade_id for cell in cells if cell.labels.get("grade"))
    names = (cell_code.typed_name(cell.source).strip() for cell in cells if cell.is_code)
    marks = (cell_code.tasks_mark(cell.source) for cell in cells)
    name, mark = (next(filter(None, found), "") for found in (names, marks))
    return NotebookClues(frozenset(labels) or entry.parts[-1], name, mark, is_practice(cells))
