"""The folder that a Hub keeps on the machine, outside the class: homes, settings and logs."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from regmetrics.errors import UserError


class Site:
    def __init__(self, hub_id: str) -> None:
        if not re.fullmatch(r"[0-9a-f]+", hub_id):
            raise UserError("hub/accounts.json is damaged; restore it from a backup.")
        self.root = Path(f"/var/lib/regmetrics-{hub_id}")
        self.homes = self.root / "home"
        self.settings = self.root / "settings"
        self.socket = self.root / "hand-in.socket"
        self.private = self.root / "private"
        self.logs = self.private / "logs"
        self.skeleton = self.private / "skeleton"
        self.stage = self.private / "stage"
        self.api = self.private / "api.json"
        self._class_path = self.private / "class-folder"
        self._lock = FileLock(self.private / "running")

    def create(self, class_root: Path) -> None:
        self.homes.mkdir(parents=True, exist_ok=True)
        self.private.mkdir(mode=0o700, exist_ok=True)
        self.logs.mkdir(exist_ok=True)
        self.stage.mkdir(exist_ok=True)
        self._class_path.write_bytes(bytes(class_root))

    def refuse_copy(self, class_root: Path) -> None:
        """A class may move, but a copy of it must not act on the accounts of the original."""
        if not self._class_path.exists():
            return
        original = Path(self._class_path.read_text(encoding="utf-8", errors="surrogateescape"))
        if (original / "hub").is_dir() and not original.samefile(class_root):
            raise UserError(
                f"{class_root} is a copy of {original}, which has the Hub's accounts; "
                "use that folder, or delete hub/ from the copy to make it a class of its own."
            )

    def is_running(self) -> bool:
        if not self.private.exists():
            return False
        try:
            with self._lock.acquire(timeout=0):
                return False
        except Timeout:
            return True

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep any other command from starting or removing this Hub."""
        try:
            self._lock.acquire(timeout=0.5)
        except Timeout:
            raise UserError("This class's Hub is running; stop it first, with Ctrl+C.") from None
        try:
            yield
        finally:
            self._lock.release()
