"""The exchange's files, in DIR/hub/exchange. A student sees their own part, and cannot write to it.

<course>/outbound/<assignment>/                      what is released
<course>/students/<name>/hand-ins/<assignment>/<time>/
<course>/students/<name>/feedback/<assignment>/<time>/
"""

import tempfile
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from regmetrics.files import write_if_changed

COURSE_ID = "regmetrics"
# Where the exchange appears in a student's view of the machine.
STUDENTS_ROOT = Path("/exchange")
TIMESTAMP_FILE = "timestamp.txt"


def now() -> str:
    """In nbgrader's format, which also sorts by time."""
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S.%f UTC")


class Box:
    """One student's part of the exchange."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.student = root.name

    def hand_ins(self, assignment: str = "*") -> list[Path]:
        """Oldest first."""
        return sorted(self.root.glob(f"hand-ins/{assignment}/*"))

    def feedback(self, assignment: str = "*") -> list[Path]:
        return sorted(self.root.glob(f"feedback/{assignment}/*"))


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.outbound = root / COURSE_ID / "outbound"
        self._students = root / COURSE_ID / "students"

    @classmethod
    def of_class(cls, class_root: Path) -> "Store":
        return cls(class_root / "hub" / "exchange")

    def box(self, student: str) -> Box:
        return Box(self._students / student)

    def boxes(self) -> list[Box]:
        return [Box(root) for root in sorted(self._students.glob("*"))]

    def publish(self, files: Mapping[str, bytes], destination: Path) -> None:
        """Replace a folder with these files, so that students can read them, whatever the umask."""
        with tempfile.TemporaryDirectory(dir=self.root) as scratch:
            draft = Path(scratch, "new")
            draft.mkdir()
            for name, content in files.items():
                write_if_changed(draft / name, content)
            destination.parent.mkdir(parents=True, exist_ok=True)
            parents = [path for path in destination.parents if self.root in path.parents]
            for path in [draft, *draft.rglob("*"), *parents]:
                path.chmod(0o755 if path.is_dir() else 0o644)
            if destination.exists():
                destination.rename(Path(scratch, "old"))
            draft.rename(destination)
