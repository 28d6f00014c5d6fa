"""Putting the course in a student's server. Their own work is never overwritten."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import PurePosixPath
from typing import Protocol

from regmetrics.files import Files
from regmetrics.kit.language import _

LESSONS = "lessons"
GUIDE = "START-HERE.md"
LICENCE = "LICENSE.txt"
# Beside the notebooks, these folders check the answers. They are the course's, and follow it.
SUPPORT = ("regmetrics", "subject")
VERSION_FILE = "regmetrics/version.txt"
OLD_COPIES = "old-copies"
ARRIVING = ".arriving"


class Destination(Protocol):
    """A student's files. `rename` fails if the new name is taken."""

    async def listing(self, folder: str) -> Collection[str] | None: ...
    async def read(self, path: str, most_bytes: int) -> bytes | None: ...
    async def make_folder(self, folder: str) -> None: ...
    async def write(self, path: str, content: bytes) -> None: ...
    async def rename(self, old: str, new: str) -> None: ...


class Part:
    """One folder of the handout: the lessons, an assignment, or "" for the files at the top."""

    def __init__(self, name: str, files: Files) -> None:
        self.name = name
        supporting = tuple(f"{name}/{folder}/" for folder in SUPPORT)
        self.support = {path: files[path] for path in files if path.startswith(supporting)}
        self.work = {path: files[path] for path in sorted(files) if path not in self.support}
        self.support_version = _digest(self.support)
        self.version = _digest(files)

    @property
    def notebooks(self) -> list[str]:
        return [path for path in self.work if path.endswith(".ipynb")]


def parts_of(handout: Files) -> dict[str, Part]:
    """The handout by folder, without what only starts Jupyter on a student's own computer."""
    folders: dict[str, dict[str, bytes]] = defaultdict(dict)
    for path, content in handout.items():
        folder, slash, _rest = path.partition("/")
        if (slash or path == LICENCE) and not path.startswith("."):
            folders[folder if slash else ""][path] = content
    return {name: Part(name, files) for name, files in folders.items()}


def guide(class_page: str) -> Part:
    paragraphs = [
        "# " + _("Working on the class server"),
        _("Your work stays here when you log out. Save each notebook with Ctrl+S."),
        _(
            "On [your class page]({address}) you can hand in, see your receipts, read your "
            "feedback and get a fresh copy of any file."
        ).format(address=class_page),
        "## " + _("If a kernel dies or does not start"),
        _(
            "Each open notebook takes some of your memory. In the **Kernel** menu, shut down all "
            "kernels, then run again the notebook that you are working on."
        ),
    ]
    return Part("", {GUIDE: ("\n\n".join(paragraphs) + "\n").encode()})


def version_of(parts: Collection[Part]) -> str:
    return _digest({part.name: part.version.encode() for part in parts})


async def deliver(destination: Destination, parts: Collection[Part], repair: bool = False) -> None:
    """Add the files that are missing, and renew the supporting ones if the course has changed."""
    writer = _Writer(destination)
    for part in parts:
        for path, content in part.work.items():
            if not await writer.exists(path):
                await writer.add(path, content)
        if not part.support:
            continue
        stamp, version = f"{part.name}/{VERSION_FILE}", part.support_version.encode()
        if repair or await destination.read(stamp, len(version)) != version:
            # The version goes last, so a delivery that is interrupted is made again.
            for path, content in [*part.support.items(), (stamp, version)]:
                await writer.ensure_folder(_folder_of(path))
                await destination.write(path, content)


async def fresh_copy(destination: Destination, path: str, content: bytes) -> str | None:
    """Put a file back as it was handed out. Returns where the student's own is now, if any."""
    writer, kept = _Writer(destination), None
    await writer.ensure_folder(_folder_of(path))
    # Written first, so that with no room for it the student's file stays where it is.
    await destination.write(path + ARRIVING, content)
    if await writer.exists(path):
        old = PurePosixPath(path)
        folder = (old.parent / OLD_COPIES).as_posix()
        taken = await writer.ensure_folder(folder)
        names = (f"{old.stem}-{number}{old.suffix}" for number in count(1))
        kept = f"{folder}/{next(name for name in names if name not in taken)}"
        await destination.rename(path, kept)
    await destination.rename(path + ARRIVING, path)
    return kept


class _Writer:
    """Remembers what each folder holds, since every question is a request."""

    def __init__(self, destination: Destination) -> None:
        self._destination = destination
        self._folders: dict[str, Collection[str]] = {}

    async def ensure_folder(self, folder: str) -> Collection[str]:
        """Returns the names that were in it."""
        if folder not in self._folders:
            names = await self._destination.listing(folder)
            if names is None:
                if folder:
                    await self.ensure_folder(_folder_of(folder))
                await self._destination.make_folder(folder)
            self._folders[folder] = names or ()
        return self._folders[folder]

    async def exists(self, path: str) -> bool:
        return PurePosixPath(path).name in await self.ensure_folder(_folder_of(path))

    async def add(self, path: str, content: bytes) -> None:
        """Jupyter's API cannot create a file only if it is new, but its renaming works that way."""
        await self._destination.write(path + ARRIVING, content)
        await self._destination.rename(path + ARRIVING, path)


def _folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def _digest(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for path in sorted(files):
        digest.update(path.encode() + hashlib.sha256(files[path]).digest())
    return digest.hexdigest()
