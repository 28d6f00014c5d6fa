"""Which file answers which master. A notebook is known by its cells, and only then by its name."""

import re
import sys
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import PathFinder
from pathlib import PurePosixPath

from regmetrics.course.files import LANGUAGES
from regmetrics.course.notebooks import lessons
from regmetrics.course.student_files import START_PAGE
from regmetrics.grading import code
from regmetrics.grading.intake.cells import Cell, Unreadable, read_cells
from regmetrics.grading.intake.files import Files
from regmetrics.grading.intake.matching import match_cells
from regmetrics.grading.intake.pieces import Match
from regmetrics.grading.masters import Master, Slot, content_key
from regmetrics.grading.notes import Remark, remark

# The share of a master's cells that makes a file a copy of it, whatever its name.
_SURE = 0.5
_LIKELY = 0.25
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".md", ".html", ".py")
_HANDOUT = (START_PAGE, "start.py")


@dataclass
class Found:
    """What was handed in for one master: `match` is None if nothing that can be graded."""

    match: Match | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)


@dataclass
class _Copy:
    path: PurePosixPath
    match: Match


def find_notebooks(files: Files, masters: list[Master]) -> dict[str, Found]:
    """Remarks that concern no master in particular are added to `files`."""
    found = {master.name: Found() for master in masters}
    copies: dict[str, list[_Copy]] = {master.name: [] for master in masters}
    lessons_in_place = {}
    for path, content in files.content.items():
        if not _is_notebook(path, content):
            continue
        named = _named(path, masters)
        try:
            cells = read_cells(content)
        except Unreadable as cause:
            remarks = found[named.name].remarks if named else files.remarks
            remarks.append(remark(cause.kind, file=path))
            continue
        owners = _by_cells(cells, masters, named)
        if not owners and _is_lesson(cells):
            if named:
                lessons_in_place[named.name] = path
            continue
        is_guess = not owners
        owners = owners or ([named] if named else _by_functions(cells, masters))
        for master in owners:
            match = match_cells(master, cells)
            if is_guess:
                match.remarks = [remark("guessed", file=path)]
            copies[master.name].append(_Copy(path, match))
        if not owners:
            files.remarks.append(remark("unknown", file=path))
    for name, entry in found.items():
        if copies[name]:
            _choose(copies[name], entry, files)
        elif name in lessons_in_place:
            entry.remarks.append(remark("lesson", file=lessons_in_place[name]))
        elif not entry.remarks:
            entry.remarks.append(remark("missing"))
    _name_other_files(files, found)
    return found


def _is_notebook(path: PurePosixPath, content: bytes) -> bool:
    """Browsers and editors change or drop the extension."""
    is_named_so = path.name.lower().endswith((".ipynb", ".ipynb.txt", ".ipynb.json"))
    return is_named_so or (
        b"{" in content[:8] and b'"nbformat"' in content and b'"cells"' in content
    )


def _name_other_files(files: Files, found: dict[str, Found]) -> None:
    """Where work seems to be missing, it may be in a file that cannot be graded."""
    whole = [name for name, each in found.items() if each.match and each.match.has_all_written()]
    documents = [
        str(path)
        for path in files.content
        if path.suffix.lower() in _DOCUMENTS
        and path.name not in _HANDOUT
        and path.stem not in whole
        and "regmetrics" not in path.parts
    ]
    if documents and len(whole) < len(found):
        files.remarks.append(remark("other-files", files=", ".join(documents[:10])))


def _named(path: PurePosixPath, masters: list[Master]) -> Master | None:
    named = [master for master in masters if master.name.casefold() in path.name.casefold()]
    return max(named, key=lambda master: len(master.name), default=None)


def _by_cells(cells: list[Cell], masters: list[Master], named: Master | None) -> list[Master]:
    shares = {master: _share(cells, master, masters) for master in masters}
    best = max(masters, key=lambda master: (shares[master], master is named))
    if shares[best] < _LIKELY:
        # Masters copied from one another have no cell of their own to go by.
        return [named] if named and _share(cells, named, [named]) >= _LIKELY else []
    return [master for master in masters if master is best or shares[master] >= _SURE]


def _share(cells: list[Cell], master: Master, masters: list[Master]) -> float:
    """How much of what only this master has is in the notebook."""
    marks, own = _marks(master, tuple(masters))
    seen = {marks.get(mark) for cell in cells for mark in _marks_of(cell)} - {None}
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


def _by_functions(cells: list[Cell], masters: list[Master]) -> list[Master]:
    defined = {name for cell in cells for name in code.function_names(cell.source)}
    return [master for master in masters if any(defined & s.functions for s in master.answer_slots)]


def _is_lesson(cells: list[Cell]) -> bool:
    known = sum(cell.id in _lesson_marks() or cell.source in _lesson_marks() for cell in cells)
    return known > _LIKELY * len(cells)


@cache
def _lesson_marks() -> set[str]:
    notebooks = [notebook for language in LANGUAGES for notebook in lessons(language).values()]
    return {mark for each in notebooks for cell in each.cells for mark in (cell.id, cell.source)}


def _choose(copies: list[_Copy], found: Found, files: Files) -> None:
    """The copy with most answers; then the one with the original name; then the last by name."""
    original = f"{copies[0].match.master.name}.ipynb"

    def preference(copy: _Copy) -> tuple[int, bool, str]:
        by_number = re.sub(r"\d+", lambda digits: digits[0].zfill(9), str(copy.path))
        return len(copy.match.answers()), copy.path.name == original, by_number

    chosen = max(copies, key=preference)
    answers = chosen.match.answers()
    others = [copy for copy in copies if copy.match.answers() != answers]
    rivals = [copy for copy in others if copy.match.answers()]
    if rivals:
        names = ", ".join(str(copy.path) for copy in [chosen, *rivals])
        found.remarks.append(remark("several-copies", files=names, file=chosen.path))
    elif others:
        found.remarks.append(remark("worked-copy", file=chosen.path))
    elif chosen.path.name != original:
        found.remarks.append(remark("renamed", file=chosen.path))
    found.match = chosen.match
    _add_neighbours(chosen.path.parent, found, files)


def _add_neighbours(folder: PurePosixPath, found: Found, files: Files) -> None:
    """The data and modules beside the notebook, which it may need."""
    for path, content in files.content.items():
        if _is_notebook(path, content) or not path.is_relative_to(folder):
            continue
        name = path.relative_to(folder)
        module = name.parts[0].removesuffix(".py")
        if module == "regmetrics":
            continue
        if name.suffix == ".py" and _is_library(module):
            found.remarks.append(remark("shadowing", file=name.parts[0]))
        else:
            found.files[str(name)] = content


@cache
def _is_library(module: str) -> bool:
    installed = [entry for entry in sys.path if entry.endswith("-packages")]
    return module in sys.stdlib_module_names or bool(PathFinder.find_spec(module, installed))
