"""Which of a class's assignments a download or a worksheet is for. It never guesses."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from math import ceil

from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.kit.cell_code import tasks_mark
from regmetrics.kit.language import N_
from regmetrics.lms.downloads.archive import Archive, Upload
from regmetrics.lms.downloads.work_files import Work, find_work
from regmetrics.lms.grades.sheet import GradeSheet
from regmetrics.lms.import_log import AssignmentLog, ImportLog
from regmetrics.submissions.archives import ArchiveEntry
from regmetrics.submissions.notebook_reader import Unreadable, read_cells

# The work of this many students is enough to tell what a download of any size is.
SAMPLE = 20
# A few who hand in the wrong notebooks must not stop a small group from being graded.
PLAINLY = 0.75


def named_assignment(folder: ClassFolder, name: str | None) -> str:
    """The one that a command names, which it need not do where there is only one."""
    if len(names := folder.require_assignments(name)) > 1:
        raise UserError(
            f"{folder.root} has several assignments; give --assignment one of: {', '.join(names)}."
        )
    return names[0]


def which_assignment(
    folder: ClassFolder,
    record: ImportLog,
    asked: str | None,
    archive: Archive | None,
    uploads: list[Upload],
    worksheet: GradeSheet | None,
) -> str:
    """`worksheet` is Moodle's, whose participant numbers are those of one assignment alone."""
    names = folder.assignments()
    if len(names) == 1:
        return names[0]
    asked = asked or (archive.path.stem if archive and archive.path.stem in names else None)
    possible = []
    for name in names:
        earlier = record.sheet(name) if worksheet else None
        if worksheet and earlier and _share(worksheet, earlier, "key"):
            if asked in (None, name):
                return name
            possible.append(name)
        # The same people under other numbers are in another of Moodle's assignments.
        elif not (worksheet and earlier and _share(worksheet, earlier, "name")):
            possible.append(name)
    if not archive:
        return asked or record.latest
    held = list(_notebooks_held(folder, archive, uploads))
    if asked:
        _require_its_notebooks(asked, possible, archive, held)
        return asked
    fitting = _best_for_most(possible, held)
    if len(fitting) == 1:
        return fitting[0]
    repeated = [name for name in fitting if _is_repeated(uploads, record.assignments.get(name))]
    if len(repeated) == 1:
        return repeated[0]
    raise archive.refusal(
        N_("Nothing in {file} tells which assignment it is for; choose one of: {names}."),
        in_terminal="Name it with --assignment.",
        names=", ".join(fitting or possible or names),
    )


def work_of(folder: ClassFolder, archive: Archive, upload: Upload) -> list[Work]:
    entries = [ArchiveEntry(path.parts, info) for path, info in upload.files.items()]
    return find_work(archive, entries, folder.settings.submission_mb)


def _share(one: GradeSheet, other: GradeSheet, field: str) -> bool:
    ours, theirs = ({getattr(each, field) for each in sheet.participants} for sheet in (one, other))
    return bool(ours & theirs - {""})


def _notebooks_held(
    folder: ClassFolder, archive: Archive, uploads: list[Upload]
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
        work = work_of(folder, archive, upload)
        found = {notebook.tasks_mark for file in work for notebook in file.notebooks}
        held = {}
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


def _best_for_most(names: list[str], held: list[dict[str, int]]) -> list[str]:
    votes = Counter(name for each in held for name in each if each[name] == max(each.values()))
    return [name for name in names if 2 * votes[name] >= len(held)]


def _is_repeated(uploads: list[Upload], log: AssignmentLog | None) -> bool:
    """Whether most of the download is work that this assignment already has."""
    earlier = {(key, one.fingerprint) for key, one in log.uploads.items()} if log else set()
    return 2 * sum((one.key, one.fingerprint) in earlier for one in uploads) > len(uploads)
