"""Which of a class's assignments a download or a worksheet is for. It never guesses."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from math import ceil
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.kit.cell_code import tasks_mark
from regmetrics.kit.language import N_
from regmetrics.lms.downloads.archive import Archive
from regmetrics.lms.downloads.uploads import Download, StudentUpload
from regmetrics.lms.downloads.work_files import NO_WORK, tasks_marks_in, work_of
from regmetrics.lms.grades.sheet import GradeSheet
from regmetrics.lms.import_log import ImportLog
from regmetrics.lms.systems import read_sheet, recognise_sheet
from regmetrics.submissions.notebook_reader import Unreadable, read_cells

# The work of this many students is enough to tell what a download of any size is.
SAMPLE = 20
# A few who hand in the wrong notebooks must not stop a small group from being graded.
PLAINLY = 0.75


def which_assignment(
    folder: ClassFolder,
    log: ImportLog,
    asked: str | None,
    archive: Archive | None,
    download: Download,
    worksheet: Path | None,
) -> str:
    """By the sheet's numbers, else the name `asked` or the zip's own, else by the notebooks."""
    possible = names = folder.assignments()
    if len(names) == 1:
        return names[0]
    asked = asked or (archive.path.stem if archive and archive.path.stem in names else None)
    if worksheet and recognise_sheet(worksheet)[0].numbers_each_assignment:
        given = read_sheet(worksheet, "")
        earlier = {name: sheet for name in names if (sheet := log.sheet(name))}
        same = [name for name in earlier if _share(given, earlier[name], "key")]
        if same and asked in (None, *same):
            return asked or same[0]
        # The same people under other numbers are in another of Moodle's assignments.
        others = {name for name in earlier if _share(given, earlier[name], "name")} - set(same)
        possible = [name for name in names if name not in others]
    if not archive:
        return asked or log.latest
    held = list(_notebooks_held(folder, archive, download.uploads))
    if asked:
        _require_its_notebooks(asked, possible, archive, held)
        return asked
    votes = Counter(name for each in held for name in each if each[name] == max(each.values()))
    fitting = [name for name in possible if 2 * votes[name] >= len(held)]
    repeated = [name for name in fitting if _is_repeated(download.uploads, log.of(name).uploads)]
    if len(best := repeated or fitting) == 1:
        return best[0]
    if not any(work_of(archive, upload) for upload in download.uploads):
        raise archive.refusal(NO_WORK)
    raise archive.refusal(
        N_("Nothing in {file} tells which assignment it is for; choose one of: {names}."),
        in_terminal="Name it with --assignment.",
        names=", ".join(fitting or possible or names),
    )


def _share(one: GradeSheet, other: GradeSheet, field: str) -> bool:
    ours, theirs = ({getattr(each, field) for each in sheet.participants} for sheet in (one, other))
    return bool(ours & theirs - {""})


def _notebooks_held(
    folder: ClassFolder, archive: Archive, uploads: list[StudentUpload]
) -> Iterator[dict[str, int]]:
    """For a sample of students, the assignments that they have work of, and how many of its names.

    A resit's notebooks are named like the original's, so the mark of their tasks decides. Masters
    that have none are known by their names.
    """
    stems, marks = {}, {}
    for name in folder.assignments():
        stems[name] = [path.stem for path in folder.path("source", ".", name).glob("*.ipynb")]
        marks[name] = tasks_marks(folder, name)
    for upload in uploads[:: ceil(len(uploads) / SAMPLE)]:
        found, held = tasks_marks_in(archive, upload), {}
        for name in stems:
            count = sum(any(stem in path.name for path in upload.files) for stem in stems[name])
            if marks[name] & found if marks[name] else count:
                held[name] = count
        if held:
            yield held


def tasks_marks(folder: ClassFolder, assignment: str) -> set[str]:
    marks = set()
    for master in folder.path("source", ".", assignment).glob("*.ipynb"):
        with suppress(Unreadable):
            marks |= {tasks_mark(cell.source) for cell in read_cells(master.read_bytes())}
    return marks - {""}


def _require_its_notebooks(
    name: str, possible: list[str], archive: Archive, held: list[dict[str, int]]
) -> None:
    others = [each for each in held if name not in each and each.keys() & possible]
    if len(others) > PLAINLY * len(held):
        [(other, _students)] = Counter(each for names in others for each in names).most_common(1)
        cause = N_(
            "{file} holds the notebooks of {other}, not those of {assignment}; choose that "
            "assignment, or give the download of this one."
        )
        raise archive.refusal(cause, other=other, assignment=name)


def _is_repeated(uploads: list[StudentUpload], earlier: dict[str, StudentUpload]) -> bool:
    """Whether most of the download is work that an assignment already has."""
    had = {(key, one.fingerprint) for key, one in earlier.items()}
    return 2 * sum((one.key, one.fingerprint) in had for one in uploads) > len(uploads)
