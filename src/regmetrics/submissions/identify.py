"""Which master a notebook answers. It is known by its cells, and only then by its name."""

from functools import cache
from pathlib import Path, PurePosixPath

from regmetrics.course.notebooks import load
from regmetrics.kit import cell_code
from regmetrics.submissions.masters import Master, Slot, content_key
from regmetrics.submissions.notebook_reader import Cell

# The share of a master's cells that makes a file a copy of it, whatever its name.
_SURE = 0.5
_LIKELY = 0.25


def is_notebook(path: PurePosixPath, content: bytes) -> bool:
    """Browsers and editors change or drop the extension."""
    is_named_so = path.name.lower().endswith((".ipynb", ".ipynb.txt", ".ipynb.json"))
    return is_named_so or (
        b"{" in content[:8] and b'"nbformat"' in content and b'"cells"' in content
    )


def by_name(path: PurePosixPath, masters: list[Master]) -> Master | None:
    named = [master for master in masters if master.name.casefold() in path.name.casefold()]
    return max(named, key=lambda master: len(master.name), default=None)


def by_cells(cells: list[Cell], masters: list[Master], named: Master | None) -> list[Master]:
    marks = {mark for cell in cells for mark in _marks_of(cell)}
    shares = {master: _share(marks, master, masters) for master in masters}
    best = max(masters, key=lambda master: (shares[master], master is named))
    if shares[best] < _LIKELY:
        # Masters copied from one another have no cell of their own to go by.
        return [named] if named and _share(marks, named, [named]) >= _LIKELY else []
    return [master for master in masters if master is best or shares[master] >= _SURE]


def _share(present: set[tuple[str, str]], master: Master, masters: list[Master]) -> float:
    """The share of this master's cells that the notebook has, of those in no other master."""
    marks, own = _marks(master, tuple(masters))
    seen = {marks[mark] for mark in present & marks.keys()}
    return len(seen) / own if own else 0


def _marks_of(cell: Cell) -> list[tuple[str, str]]:
    key = content_key(cell.source, cell.is_code)
    return [("label", cell.grade_id), ("id", cell.id), ("content", key)]


@cache
def _marks(master: Master, masters: tuple[Master, ...]) -> tuple[dict[tuple[str, str], Slot], int]:
    def of(each: Master) -> dict[tuple[str, str], Slot]:
        return {
            **{("label", key): slot for key, slot in each.by_grade_id.items()},
            **{("id", key): slot for key, slot in each.by_cell_id.items()},
            **{("content", key): slots[0] for key, slots in each.by_content.items()},
        }

    shared = {mark for other in masters if other is not master for mark in of(other)}
    marks = {mark: slot for mark, slot in of(master).items() if mark not in shared}
    return marks, len(set(marks.values()))


def by_functions(cells: list[Cell], masters: list[Master]) -> list[Master]:
    defined = {name for cell in cells for name in cell_code.function_names(cell.source)}
    return [master for master in masters if any(defined & s.functions for s in master.answer_slots)]


def is_practice(cells: list[Cell]) -> bool:
    return any(cell.id == "practice-opening" or "kit.mastery()" in cell.source for cell in cells)


def is_lesson(cells: list[Cell], lessons: Path) -> bool:
    """Whether a notebook is one of those that students have in their folder of lessons."""
    if is_practice(cells):
        return True
    marks = _lesson_marks(lessons)
    return sum(cell.id in marks or cell.source in marks for cell in cells) > _LIKELY * len(cells)


@cache
def _lesson_marks(lessons: Path) -> set[str]:
    cells = [cell for path in lessons.glob("*.ipynb") for cell in load(path)["cells"]]
    return {mark for cell in cells for mark in (cell.get("id"), cell["source"]) if mark}
