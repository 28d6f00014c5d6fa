"""What the class remembers of Moodle, so that a later `grade` needs no options."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from regmetrics.course.class_folder import ClassFolder
from regmetrics.files import write_if_changed


@dataclass(frozen=True)
class Imported:
    """An upload that is in submitted/. `number` and `name` are the download's."""

    number: str
    name: str
    student: str
    fingerprint: str


@dataclass
class Record:
    """The files in moodle/ are for the assignment imported `latest`."""

    directory: Path
    latest: str = ""
    imported: dict[str, dict[str, Imported]] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: ClassFolder) -> "Record":
        record = cls(folder.state / "moodle")
        if record._path.is_file():
            saved = json.loads(record._path.read_bytes())
            record.latest = saved["latest"]
            for assignment, uploads in saved["imported"].items():
                record.imported[assignment] = {one["number"]: Imported(**one) for one in uploads}
        return record

    def save(self) -> None:
        imported = {
            assignment: [asdict(one) for one in uploads.values()]
            for assignment, uploads in self.imported.items()
        }
        saved = json.dumps({"latest": self.latest, "imported": imported}, indent=1)
        write_if_changed(self._path, saved.encode())

    @property
    def uploads(self) -> dict[str, Imported]:
        """Those of the latest assignment, by number."""
        return self.imported.setdefault(self.latest, {})

    @property
    def worksheet_copy(self) -> Path:
        return self.directory / f"{self.latest}.csv"

    @property
    def _path(self) -> Path:
        return self.directory / "imported.json"
