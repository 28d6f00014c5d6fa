"""Reading an assignment out of a student's server, within the limits of a hand-in."""

from regmetrics.classroom.folder import SECRET, TIMESTAMP
from regmetrics.errors import UserError
from regmetrics.files import Files
from regmetrics.hub.service.homes.delivery import ARRIVING, OLD_COPIES
from regmetrics.hub.service.homes.offer import SUPPORT, HandoutPart
from regmetrics.hub.service.homes.student_server import DirectoryEntry, StudentServer
from regmetrics.kit.language import _

MAX_MB = 25
MAX_FILES = 200
MAX_NAME_BYTES = 200
MAX_PATH_BYTES = 1000
LARGE_DATA_BYTES = 2**20
# The service writes the time itself, and nbgrader would obey a configuration.
RESERVED = {TIMESTAMP, SECRET, "nbgrader_config.py", "nbgrader_config.json"}
NOT_WORK = {*SUPPORT, OLD_COPIES, "feedback", "__pycache__"}
# By path within the assignment's folder.
Entries = dict[str, DirectoryEntry]


async def read_work(server: StudentServer, part: HandoutPart) -> tuple[Files, Entries]:
    entries = await _list_work(server, part)
    if not any(path.endswith(".ipynb") for path in entries):
        message = _("Nothing was handed in, because the folder {folder} has no notebooks.")
        raise UserError(message.format(folder=part.name))
    files, room = {}, MAX_MB * 2**20
    if sum(entry.size or 0 for entry in entries.values()) > room:
        raise _too_large(entries)
    for path in entries:
        content = await server.read(f"{part.name}/{path}", room)
        if content is not None:
            files[path] = content
            if (room := room - len(content)) < 0:
                raise _too_large(entries)
    return files, entries


async def _list_work(server: StudentServer, part: HandoutPart) -> Entries:
    files: Entries = {}
    folders = [""]
    for folder in folders:
        for name, entry in (await server.listing(f"{part.name}/{folder}") or {}).items():
            path = folder + name
            if name in RESERVED | NOT_WORK or name.startswith(".") or name.endswith(ARRIVING):
                continue
            _check_name(name, path)
            if entry.type == "directory":
                folders.append(f"{path}/")
            elif not _is_given_data(part, path, entry):
                files[path] = entry
            if len(files) + len(folders) - 1 > MAX_FILES:
                raise _too_large(files)
    return files


def _check_name(name: str, path: str) -> None:
    is_plain = name and name.isprintable() and "/" not in name
    if not is_plain or len(name.encode()) > MAX_NAME_BYTES or len(path.encode()) > MAX_PATH_BYTES:
        message = _("Nothing was handed in. Give {file} a short and plain name, and try again.")
        raise UserError(message.format(file=path[:MAX_NAME_BYTES]))


def _is_given_data(part: HandoutPart, path: str, entry: DirectoryEntry) -> bool:
    """The grader has the teacher's data files, so a large one does not use up the limit."""
    given = len(part.work.get(f"{part.name}/{path}", b""))
    return given == entry.size and given > LARGE_DATA_BYTES and not path.endswith(".ipynb")


def _too_large(entries: Entries) -> UserError:
    message = _(
        "Nothing was handed in, because the folder is too large. The limit is {files} files "
        "and {megabytes} MB: move out what the exercises do not need, and hand in again."
    ).format(files=MAX_FILES, megabytes=MAX_MB)
    if large := [path for path, entry in entries.items() if (entry.size or 0) > LARGE_DATA_BYTES]:
        largest = max(large, key=lambda path: entries[path].size or 0)
        message += " " + _("The largest file is {file}.").format(file=largest)
    return UserError(message)
