"""Which of a class's assignments a download or a worksheet is for. It never guesses."""

from collections import Counter
from pathlib import Path

from regmetrics.course.class_folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.kit.language import N_
from regmetrics.lms.archive import Upload
from regmetrics.lms.grade_sheet import GradeSheet
from regmetrics.lms.import_log import AssignmentLog, Record
from regmetrics.sentences import Sentence


def named_assignment(folder: ClassFolder, name: str | None) -> str:
    """The one that a command names, which it need not do where there is only one."""
    names = folder.assignments()
    if name is None and len(names) == 1:
        return names[0]
    if name not in names:
        cause = "has several assignments" if name is None else f"has no assignment {name!r}"
        raise UserError(f"{folder.root} {cause}; give --assignment one of: {', '.join(names)}.")
    return name


def which_assignment(
    folder: ClassFolder,
    record: Record,
    download: Path | None,
    uploads: list[Upload],
    worksheet: GradeSheet | None,
) -> str:
    """`worksheet` is Moodle's, whose participant numbers are those of one assignment alone."""
    names = folder.assignments()
    if not names:
        raise UserError(f"{folder.root} has no assignment in its source folder.")
    if len(names) == 1:
        return names[0]
    if download and download.stem in names:
        return download.stem
    possible = []
    for name in names:
        earlier = record.sheet(name) if worksheet else None
        if worksheet and earlier and _share(worksheet, earlier, "key"):
            return name
        # The same people under other numbers are in another of Moodle's assignments.
        if not (worksheet and earlier and _share(worksheet, earlier, "name")):
            possible.append(name)
    if not download:
        return record.latest
    fitting = [name for name in _by_notebooks(folder, uploads) if name in possible]
    if len(fitting) > 1:
        fitting = [name for name in fitting if _is_repeated(uploads, record.assignments.get(name))]
    if len(fitting) != 1:
        cause = N_(
            "Nothing in {file} tells which assignment it is for; name it (--assignment), with one "
            "of: {names}."
        )
        raise UserError(Sentence(cause, file=download.name, names=", ".join(names)))
    return fitting[0]


def _share(one: GradeSheet, other: GradeSheet, field: str) -> bool:
    ours, theirs = ({getattr(each, field) for each in sheet.participants} for sheet in (one, other))
    return bool(ours & theirs - {""})


def _by_notebooks(folder: ClassFolder, uploads: list[Upload]) -> list[str]:
    """Those whose notebooks fit best for most students. A resit may fit as well as its original."""
    notebooks = {
        name: [path.stem for path in folder.path("source", ".", name).glob("*.ipynb")]
        for name in folder.assignments()
    }
    votes: Counter[str] = Counter()
    voters = 0
    for upload in uploads:
        held = {
            name: sum(any(stem in path.name for path in upload.files) for stem in stems)
            for name, stems in notebooks.items()
        }
        if best := max(held.values()):
            votes.update(name for name, count in held.items() if count == best)
            voters += 1
    return [name for name in notebooks if 2 * votes[name] >= voters]


def _is_repeated(uploads: list[Upload], log: AssignmentLog | None) -> bool:
    """Whether most of the download is work that this assignment already has."""
    earlier = {(key, one.fingerprint) for key, one in log.uploads.items()} if log else set()
    return 2 * sum((one.key, one.fingerprint) in earlier for one in uploads) > len(uploads)
