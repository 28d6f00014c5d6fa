"""Choosing, among a submission's files, the notebook to grade for each master."""

import re
import sys
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path, PurePosixPath

from regmetrics.course.handout.start_page import START_PAGE
from regmetrics.kit import subject
from regmetrics.submissions import identify
from regmetrics.submissions.file_reader import SubmittedFiles
from regmetrics.submissions.masters import Master
from regmetrics.submissions.matching.cell_matching import match_cells
from regmetrics.submissions.matching.matched_work import Match
from regmetrics.submissions.notebook_reader import Unreadable, read_cells
from regmetrics.submissions.notes import Remark, remark

_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".md", ".html", ".py")
_HANDOUT = (START_PAGE, "start.py")
_OUR_FOLDERS = {"regmetrics", subject.FOLDER}


@dataclass
class Found:
    """What was handed in for one master: `match` is None if nothing that can be graded."""

    match: Match | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    notebooks: dict[str, bytes] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)


@dataclass
class _Copy:
    path: PurePosixPath
    match: Match


def find_notebooks(files: SubmittedFiles, masters: list[Master], lessons: Path) -> dict[str, Found]:
    """Remarks that concern no master in particular are added to `files`."""
    found = {master.name: Found() for master in masters}
    copies: dict[str, list[_Copy]] = {master.name: [] for master in masters}
    lessons_in_place = {}
    for path, content in files.content.items():
        if not identify.is_notebook(path, content):
            continue
        named = identify.by_name(path, masters)
        try:
            cells = read_cells(content)
        except Unreadable as cause:
            remarks = found[named.name].remarks if named else files.remarks
            remarks.append(remark(cause.kind, file=path))
            continue
        owners = identify.by_cells(cells, masters, named)
        if not owners and identify.is_lesson(cells, lessons):
            if named:
                lessons_in_place[named.name] = path
            continue
        is_guess = not owners
        owners = owners or ([named] if named else identify.by_functions(cells, masters))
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


def _name_other_files(files: SubmittedFiles, found: dict[str, Found]) -> None:
    """Where work seems to be missing, it may be in a file that cannot be graded."""
    whole = [name for name, each in found.items() if each.match and each.match.has_all_written()]
    documents = [
        str(path)
        for path in files.content
        if path.suffix.lower() in _DOCUMENTS
        and path.name not in _HANDOUT
        and path.stem not in whole
        and _OUR_FOLDERS.isdisjoint(path.parts)
    ]
    if documents and len(whole) < len(found):
        files.remarks.append(remark("other-files", files=", ".join(documents[:10])))


def _choose(copies: list[_Copy], found: Found, files: SubmittedFiles) -> None:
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
    found.notebooks[original] = files.content[chosen.path]


def _add_neighbours(folder: PurePosixPath, found: Found, files: SubmittedFiles) -> None:
    """The data, modules and other notebooks beside the notebook, which it may need."""
    is_judged = found.match and found.match.master.is_judged
    for path, content in files.content.items():
        if not path.is_relative_to(folder):
            continue
        name = path.relative_to(folder)
        module = name.parts[0].removesuffix(".py")
        if module == "regmetrics" or (module == subject.FOLDER and is_judged):
            continue
        if identify.is_notebook(path, content):
            found.notebooks[str(name)] = content
        elif name.suffix == ".py" and _is_library(module):
            found.remarks.append(remark("shadowing", file=name.parts[0]))
        else:
            found.files[str(name)] = content


@cache
def _is_library(module: str) -> bool:
    installed = [entry for entry in sys.path if entry.endswith("-packages")]
    return module in sys.stdlib_module_names or bool(PathFinder.find_spec(module, installed))
