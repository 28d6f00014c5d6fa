"""The folder that a Hub keeps on the machine, outside the class: homes, settings and logs."""

import re
from pathlib import Path

from filelock import AcquireReturnProxy, FileLock, Timeout

from regmetrics.errors import UserError


class HubFolder:
    def __init__(self, hub_id: str) -> None:
        if not re.fullmatch(r"[0-9a-f]+", hub_id):
            raise UserError("hub/accounts.json is damaged; restore it from a backup.")
        self.hub_id = hub_id
        self.root = Path(f"/var/lib/regmetrics-{hub_id}")
        self.homes = self.root / "home"
        self.settings = self.root / "settings"
        self.hub_socket = self.root / "hub.socket"
        self.private = self.root / "private"
        self.logs = self.private / "logs"
        self.disks = self.private / "disks"
        self.sockets = self.private / "sockets"
        self.launcher_socket = self.private / "launcher.socket"
        self.limits = self.private / "limits.json"
        self.confinement = self.private / "confinement.json"
        self.stage = self.private / "stage"
        self.api = self.private / "api.json"
        self._class_path = self.private / "class-folder"
        self._lock = FileLock(self.private / "running")

    def create(self, class_root: Path) -> None:
        self.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in (self.homes, self.logs, self.stage, self.disks, self.sockets):
            folder.mkdir(exist_ok=True)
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
        """Whether another command holds it."""
        if not self.private.exists():
            return False
        try:
            with self._lock.acquire(timeout=0):
                return False
        except Timeout:
            return True

    def held(self) -> AcquireReturnProxy:
        """In a `with` block, keep any other command from starting or removing this Hub."""
        self.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            return self._lock.acquire(timeout=0.5)
        except Timeout:
            raise UserError("This class's Hub is running; stop it first, with Ctrl+C.") from None
