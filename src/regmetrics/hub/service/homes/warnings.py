"""What a student is warned of before a hand-in is taken: is it saved, and is it all there?"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

from regmetrics.files import Files
from regmetrics.hub.service.homes.offer import HandoutPart
from regmetrics.hub.service.homes.saved_work import Entries
from regmetrics.hub.service.homes.student_server import KernelState
from regmetrics.submissions.notebook_reader import Unreadable, read_cells

# A kernel goes on talking for a moment after a cell has ended.
SETTLING = timedelta(seconds=2)


class WarningKind(StrEnum):
    OPEN = "open"
    RUN_SINCE_SAVED = "run"
    UNREADABLE = "unreadable"
    EMPTIER = "emptier"
    BLANK = "blank"


@dataclass(frozen=True)
class HandInWarning:
    kind: WarningKind
    file: str = ""
    saved: datetime | None = None
    answers: int = 0

    @property
    def key(self) -> str:
        """What the student accepts by going on. A warning that is new or worse is raised again."""
        # Saving, as the student is told to, turns the first of these into the second.
        kind = WarningKind.OPEN if self.kind == WarningKind.RUN_SINCE_SAVED else self.kind
        return f"{kind}:{self.answers}:{self.file}"


def unsaved(
    entries: Entries, part: HandoutPart, open_notebooks: Mapping[str, KernelState]
) -> list[HandInWarning]:
    """Only the browser knows what is typed and not yet saved, so every open notebook counts."""
    found = []
    for path, entry in entries.items():
        if kernel := open_notebooks.get(f"{part.name}/{path}"):
            saved = entry.last_modified.astimezone(UTC)
            has_run = kernel.last_activity.timestamp() > (saved + SETTLING).timestamp()
            kind = WarningKind.RUN_SINCE_SAVED if has_run else WarningKind.OPEN
            found.append(HandInWarning(kind, path, saved.replace(tzinfo=None)))
    return found


def missing_answers(
    files: Files, part: HandoutPart, last_hand_in: Path | None
) -> list[HandInWarning]:
    notebooks = {path: _answer_cells(files[path]) for path in files if path.endswith(".ipynb")}
    found = [
        HandInWarning(WarningKind.UNREADABLE, path)
        for path, cells in notebooks.items()
        if cells is None
    ]
    blanks = _blanks(part)
    answered = _answered(notebooks.values(), blanks)
    earlier = last_hand_in.rglob("*.ipynb") if last_hand_in else []
    for path in sorted(filter(Path.is_file, earlier)):
        if lost := _answered([_answer_cells(path.read_bytes())], blanks) - answered:
            found.append(HandInWarning(WarningKind.EMPTIER, path.name, answers=len(lost)))
    if blanks and not answered and not found:
        found.append(HandInWarning(WarningKind.BLANK))
    return found


def count_answers(files: Files, part: HandoutPart) -> int:
    notebooks = (_answer_cells(files[path]) for path in files if path.endswith(".ipynb"))
    return len(_answered(notebooks, _blanks(part)))


def has_work(files: Files, part: HandoutPart) -> bool:
    """Whether anything was written, in any cell or file. Running a notebook writes nothing."""

    def texts(path: str, content: bytes) -> set[str] | set[bytes]:
        cells = _cells(content) if path.endswith(".ipynb") else None
        return {content} if cells is None else {text for _name, text in cells}

    given = {text for path, content in part.work.items() for text in texts(path, content)}
    return any(text and text not in given for path in files for text in texts(path, files[path]))


def is_readable(path: str, content: bytes) -> bool:
    return not path.endswith(".ipynb") or _cells(content) is not None


def _blanks(part: HandoutPart) -> set[tuple[str, str]]:
    return {cell for path in part.notebooks for cell in _answer_cells(part.work[path]) or ()}


def _answered(
    notebooks: Iterable[set[tuple[str, str]] | None], blanks: set[tuple[str, str]]
) -> set[str]:
    """The ids of the answer cells that are neither empty nor as they were handed out."""
    return {name for cells in notebooks for name, text in (cells or set()) - blanks if text}


def _answer_cells(notebook: bytes) -> set[tuple[str, str]] | None:
    cells = _cells(notebook)
    return None if cells is None else {(name, text) for name, text in cells if name is not None}


@lru_cache(maxsize=32)
def _cells(notebook: bytes) -> list[tuple[str | None, str]] | None:
    """Each cell's id, if it is an answer's, and text without spaces. None if it is no notebook."""
    try:
        cells = read_cells(notebook)
    except Unreadable:
        return None
    return [
        (cell.grade_id if cell.labels.get("solution") else None, "".join(cell.source.split()))
        for cell in cells
    ]
