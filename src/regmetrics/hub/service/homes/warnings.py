"""What a student is asked before a hand-in is taken: is it saved, and is it all there?"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path

import msgspec

from regmetrics.files import Files
from regmetrics.hub.service.homes.delivery import Part
from regmetrics.hub.service.homes.saved_work import Work
from regmetrics.hub.service.homes.student_server import Kernel

# A kernel goes on talking for a moment after a cell has ended.
SETTLING = timedelta(seconds=2)


class Kind(StrEnum):
    OPEN = "open"
    RUN_SINCE_SAVED = "run"
    UNREADABLE = "unreadable"
    EMPTIER = "emptier"
    BLANK = "blank"


@dataclass(frozen=True)
class Doubt:
    kind: Kind
    file: str = ""
    saved: datetime | None = None
    answers: int = 0

    @property
    def key(self) -> str:
        """What the student accepts by going on. A doubt that is new or worse is raised again."""
        # Saving, as the student is told to, turns the first of these into the second.
        kind = Kind.OPEN if self.kind == Kind.RUN_SINCE_SAVED else self.kind
        return f"{kind}:{self.answers}:{self.file}"


class _Grading(msgspec.Struct):
    grade_id: str = ""
    solution: bool = False


class _Metadata(msgspec.Struct):
    nbgrader: _Grading | None = None


class _Cell(msgspec.Struct):
    source: str | list[str] = ""
    metadata: _Metadata | None = None


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def unsaved(work: Work, part: Part, open_notebooks: Mapping[str, Kernel]) -> list[Doubt]:
    """Only the browser knows what is typed and not yet saved, so any open notebook is a doubt."""
    doubts = []
    for path, saved in work.saved.items():
        if kernel := open_notebooks.get(f"{part.name}/{path}"):
            has_run = kernel.last_activity.timestamp() > (saved + SETTLING).timestamp()
            kind = Kind.RUN_SINCE_SAVED if has_run else Kind.OPEN
            doubts.append(Doubt(kind, path, saved.astimezone(UTC).replace(tzinfo=None)))
    return doubts


def missing_answers(files: Files, part: Part, last_hand_in: Path | None) -> list[Doubt]:
    notebooks = {path: _answer_cells(files[path]) for path in files if path.endswith(".ipynb")}
    doubts = [Doubt(Kind.UNREADABLE, path) for path, cells in notebooks.items() if cells is None]
    given = {path: _answer_cells(part.work[path]) or set() for path in part.notebooks}
    blanks = set[tuple[str, str]]().union(*given.values())
    answered = _answered(notebooks.values(), blanks)
    earlier = last_hand_in.rglob("*.ipynb") if last_hand_in else []
    for path in sorted(filter(Path.is_file, earlier)):
        if lost := _answered([_answer_cells(path.read_bytes())], blanks) - answered:
            doubts.append(Doubt(Kind.EMPTIER, path.name, answers=len(lost)))
    if blanks and not answered and not doubts:
        doubts.append(Doubt(Kind.BLANK))
    return doubts


def _answered(
    notebooks: Iterable[set[tuple[str, str]] | None], blanks: set[tuple[str, str]]
) -> set[str]:
    """The ids of the answer cells that are neither empty nor as they were handed out."""
    return {name for cells in notebooks for name, text in (cells or set()) - blanks if text}


def _answer_cells(notebook: bytes) -> set[tuple[str, str]] | None:
    """The id and the text, without spaces, of each answer cell. None if it is no notebook."""
    try:
        cells = msgspec.json.decode(notebook, type=_Notebook).cells
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
    return {
        (cell.metadata.nbgrader.grade_id, "".join("".join(cell.source).split()))
        for cell in cells
        if cell.metadata and cell.metadata.nbgrader and cell.metadata.nbgrader.solution
    }
