"""A home on this machine as a destination of the course, which is there before any login."""

import os
from pathlib import Path


class LocalHome:
    """Used with the student's own rights, while they run nothing."""

    def __init__(self, root: Path) -> None:
        self.root = root

    async def listing(self, folder: str) -> list[str] | None:
        path = self.root / folder
        return [entry.name for entry in path.iterdir()] if path.is_dir() else None

    async def read(self, path: str, most_bytes: int) -> bytes | None:
        file = self.root / path
        return file.read_bytes() if file.is_file() and file.stat().st_size <= most_bytes else None

    async def make_folder(self, folder: str) -> None:
        (self.root / folder).mkdir()

    async def write(self, path: str, content: bytes) -> None:
        # Writing to a pipe that the student had left there would never end.
        (self.root / path).unlink(missing_ok=True)
        (self.root / path).write_bytes(content)

    async def rename(self, old: str, new: str) -> None:
        os.link(self.root / old, self.root / new)
        (self.root / old).unlink()
