"""The notebooks in a download, and what each says of whose it is and what it is for."""

import io
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from zipfile import ZipFile

from regmetrics.kit import cell_code
from regmetrics.lms import archive as zips
from regmetrics.lms.archive import MB, Archive, Entry
from regmetrics.submissions.identify import is_notebook
from regmetrics.submissions.notebook_reader import Unreadable, read_cells

_ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".rar", ".7z")


@dataclass(frozen=True)
class Notebook:
    """Copies of one exercise have the same `exercise`, whatever they are called.

    `tasks_mark` tells which assignment of which class it was released for, if it says.
    """

    exercise: Hashable
    typed_name: str
    tasks_mark: str


@dataclass(frozen=True)
class Work:
    """A notebook, or an archive with the notebooks that can be seen in it."""

    entry: Entry
    notebooks: list[Notebook]

    @property
    def is_archive(self) -> bool:
        return _is_archive(self.entry)


def is_named_as_work(entry: Entry) -> bool:
    is_named_so = _is_archive(entry) or is_notebook(PurePosixPath(entry.path), b"")
    return is_named_so and not is_hidden(entry)


def is_hidden(entry: Entry) -> bool:
    return any(part.startswith(".") for part in entry.parts)


def find_work(archive: Archive, entries: Iterable[Entry], submission_mb: int) -> list[Work]:
    work, room = [], float(zips.MAX_MB)
    for entry in entries:
        if is_hidden(entry):
            continue
        content = b""
        if entry.info.file_size <= submission_mb * MB:
            with archive.open(entry.info) as packed:
                # A notebook whose name has lost its ending still starts with a brace.
                start = packed.read(8)
                if is_named_as_work(entry) or b"{" in start:
                    content = start + packed.read(entry.info.file_size)
        if _is_archive(entry):
            notebooks, size = _look_inside(content, submission_mb)
            if (room := room - size) < 0:
                raise archive.past_the_limit()
            if notebooks is not None:
                work.append(Work(entry, notebooks))
        elif is_notebook(PurePosixPath(entry.path), content):
            work.append(Work(entry, [_notebook(entry, content)]))
    return work


def _look_inside(content: bytes, submission_mb: int) -> tuple[list[Notebook] | None, float]:
    """The notebooks in a student's archive, or None if it is plainly data, and their size."""
    notebooks, size = [], 0.0
    # The grader tells the student what is wrong with an archive that cannot be read.
    with suppress(*zips.UNREADABLE, OSError, ValueError), ZipFile(io.BytesIO(content)) as zipped:
        entries = [entry for entry in zips.files_in(zipped) if is_named_as_work(entry)]
        if not entries:
            return None, 0
        if (needed := zips.megabytes(entry.info for entry in entries)) <= submission_mb:
            size = needed
            for entry in entries:
                with zips.open_entry(zipped, entry.info) as packed:
                    notebooks.append(_notebook(entry, packed.read(entry.info.file_size)))
    return notebooks, size


def _notebook(entry: Entry, content: bytes) -> Notebook:
    try:
        cells = read_cells(content)
    except Unreadable:
        cells = []
    labels = (cell.grade_id for cell in cells if cell.labels.get("grade"))
    names = (cell_code.typed_name(cell.source).strip() for cell in cells if cell.is_code)
    marks = (cell_code.tasks_mark(cell.source) for cell in cells)
    name, mark = (next(filter(None, found), "") for found in (names, marks))
    return Notebook(frozenset(labels) or entry.parts[-1], name, mark)


def _is_archive(entry: Entry) -> bool:
    return entry.path.lower().endswith(_ARCHIVES)
