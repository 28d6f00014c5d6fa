"""Reading an assignment out of a student's server, within the limits of a hand-in."""

import asyncio
import json

from regmetrics.classroom.folder import SECRET, TIMESTAMP
from regmetrics.errors import UserError
from regmetrics.files import Files
from regmetrics.hub.service.homes.delivery import ARRIVING, OLD_COPIES
from regmetrics.hub.service.homes.offer import SUPPORT, HandoutPart
from regmetrics.hub.service.homes.student_server import DirectoryEntry, StudentServer
from regmetrics.kit.language import _

MAX_MB = 25
MAX_FILES = 200
# At an exam's close, a notebook up to this size is still taken, without its outputs.
MAX_PRINTED_MB = 100
MAX_NAME_BYTES = 200
MAX_PATH_BYTES = 1000
LARGE_DATA_BYTES = 2**20
# The service writes the time itself, and nbgrader would obey a configuration.
RESERVED = {TIMESTAMP, SECRET, "nbgrader_config.py", "nbgrader_config.json"}
NOT_WORK = {*SUPPORT, OLD_COPIES, "feedback", "__pycache__"}
# By path within the assignment's folder.
Entries = dict[str, DirectoryEntry]


async def read_work(server: StudentServer, part: HandoutPart) -> tuple[Files, Entries]:
    entries = await list_work(server, part)
    for path in entries:
        if not _is_plain(path, entries[path].name):
            message = _("Nothing was handed in. Give {file} a short and plain name, and try again.")
            raise UserError(message.format(file=path[:MAX_NAME_BYTES]))
    if not any(path.endswith(".ipynb") for path in entries):
        message = _("Nothing was handed in, because the folder {folder} has no notebooks.")
        raise UserError(message.format(folder=part.name))
    files, room = {}, MAX_MB * 2**20
    if len(entries) > MAX_FILES or sum(entry.size or 0 for entry in entries.values()) > room:
        raise _too_large(entries)
    for path in _files(entries):
        content = await server.read(f"{part.name}/{path}", room)
        if content is not None:
            files[path] = content
            if (room := room - len(content)) < 0:
                raise _too_large(entries)
    return files, entries


async def read_what_fits(server: StudentServer, part: HandoutPart, entries: Entries) -> Files:
    """For when nobody is there to be refused: the exam's own notebooks first, then the smallest."""

    def rank(path: str) -> tuple[bool, bool, int]:
        is_given = f"{part.name}/{path}" in part.notebooks
        return not is_given, not path.endswith(".ipynb"), entries[path].size or 0

    files, room = {}, MAX_MB * 2**20
    is_over = sum(entry.size or 0 for entry in entries.values()) > room
    for path in sorted(_files(entries), key=rank)[:MAX_FILES]:
        size = entries[path].size or 0
        is_cleared = is_over and size > LARGE_DATA_BYTES and path.endswith(".ipynb")
        most = MAX_PRINTED_MB * 2**20 if is_cleared else room
        content = await server.read(f"{part.name}/{path}", most) if size <= most else None
        if content and is_cleared:
            content = await asyncio.to_thread(_without_outputs, content)
        if content is not None and len(content) <= room:
            files[path], room = content, room - len(content)
    return files


async def list_work(server: StudentServer, part: HandoutPart) -> Entries:
    """Files and folders. It stops looking once there are too many."""
    entries: Entries = {}
    folders = [""]
    for folder in folders:
        for name, entry in (await server.listing(f"{part.name}/{folder}") or {}).items():
            path = folder + name
            if name in RESERVED | NOT_WORK or name.startswith(".") or name.endswith(ARRIVING):
                continue
            if not _is_given_data(part, path, entry):
                entries[path] = entry
            if entry.type == "directory" and _is_plain(path, name):
                folders.append(f"{path}/")
        if len(entries) > MAX_FILES:
            break
    return entries


def _files(entries: Entries) -> list[str]:
    return [
        path
        for path, entry in entries.items()
        if entry.type != "directory" and _is_plain(path, entry.name)
    ]


def _is_plain(path: str, name: str) -> bool:
    is_plain = bool(name) and name.isprintable() and "/" not in name
    return (
        is_plain and len(name.encode()) <= MAX_NAME_BYTES and len(path.encode()) <= MAX_PATH_BYTES
    )


def _without_outputs(content: bytes) -> bytes:
    try:
        notebook = json.loads(content)
        for cell in notebook["cells"]:
            cell.get("outputs", []).clear()
        return json.dumps(notebook).encode()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return content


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
        if largest.endswith(".ipynb") and len(entries) <= MAX_FILES:
            message = _(
                "Nothing was handed in, because {file} is too large. Open it, right-click a cell "
                "and clear the outputs of all cells. Then save it, and hand in again."
            )
            return UserError(message.format(file=largest))
        message += " " + _("The largest file is {file}.").format(file=largest)
    return UserError(message)
