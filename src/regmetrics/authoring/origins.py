"""Where a new assignment's masters come from: the class's own if it has them, else the package."""

import json
import tomllib
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.notebooks import notebooks_in
from regmetrics.course.paper.setting import notebooks_asked
from regmetrics.course.template import ASSIGNMENT, PARTS, SOURCE
from regmetrics.errors import UserError
from regmetrics.files import read_files
from regmetrics.kit import subject


def chosen_masters(folder: ClassFolder, assignment: str, only: str | None) -> list[Path]:
    """The masters that `only` names, as "04-r2", "week2/04-r2" or "week2", with commas between.

    With no `only`, a part of the course gets that part, and any other name the class's first.
    """
    own = _own_assignments(folder)
    places = [*map(folder.source, own), *(SOURCE / part for part in PARTS)]
    known: dict[str, list[Path]] = {}
    for path in (path for place in places for path in notebooks_in(place)):
        known.setdefault(path.stem.casefold(), [path])
    choices = ", ".join(sorted(paths[0].stem for paths in known.values()))
    for part in PARTS:
        pairs = ((path, known[path.stem][0]) for path in notebooks_in(SOURCE / part))
        known[part] = [own if _has_same_data(own, stock) else stock for stock, own in pairs]
    if only is None and (assignment in PARTS or not own):
        return known[assignment if assignment in PARTS else ASSIGNMENT]
    for name in own:
        paths = known[name.casefold()] = notebooks_in(folder.source(name))
        known |= {f"{name}/{path.stem}".casefold(): [path] for path in paths}
    typed = _names_in(own[0] if only is None else only, known)
    if unknown := typed - known.keys() if typed else {str(only)}:
        raise UserError(f"The course has no {min(unknown)!r}; choose among {choices}.")
    masters = sorted({path for name in typed for path in known[name]}, key=lambda path: path.name)
    if len({path.name for path in masters}) < len(masters):
        raise UserError(f"{only!r} names two notebooks with one file name; choose one of them.")
    return masters


def with_questions(masters: list[Path]) -> dict[Path, Path]:
    """Those that have questions for exams, each with the master whose subject holds them.

    A class from before there was a bank takes the package's.
    """
    asked = cache(notebooks_asked)
    stock = {path.name: path for part in PARTS for path in notebooks_in(SOURCE / part)}
    homes = {path: path if asked(path.parent) else stock.get(path.name, path) for path in masters}
    return {path: home for path, home in homes.items() if home.stem in asked(home.parent)}


def files_for(masters: list[Path]) -> dict[str, bytes]:
    """The subjects and data files that go with these masters, as one folder."""
    versions: dict[str, dict[bytes, Path]] = {}
    for place in dict.fromkeys(path.parent for path in masters):
        for name, content in _files_beside(place, masters).items():
            versions.setdefault(name, {}).setdefault(content, place)
    return {name: _merged(name, contents) for name, contents in versions.items()}


def _own_assignments(folder: ClassFolder) -> list[str]:
    """Originals before their copies: the course's parts, and then the oldest. Never an exam."""
    exams = folder.exams()

    def rank(name: str) -> tuple[int, float]:
        made = min(path.stat().st_mtime for path in folder.source(name).rglob("*"))
        return (*PARTS, name).index(name), made

    return sorted((name for name in folder.assignments() if name not in exams), key=rank)


def _has_same_data(own: Path, stock: Path) -> bool:
    """A challenge on a teacher's table is an assignment apart, and no edit of the course's."""
    pairs = ((path, own.with_name(path.name)) for path in stock.parent.glob("*.csv"))
    return all(not mine.exists() or mine.read_bytes() == path.read_bytes() for path, mine in pairs)


def _names_in(only: str, known: dict[str, list[Path]]) -> set[str]:
    """Spaces part two names too, unless they are in a name."""
    pieces = [each.strip() for each in only.casefold().replace(".ipynb", "").split(",")]
    return {name for piece in pieces for name in ([piece] if piece in known else piece.split())}


def _files_beside(place: Path, masters: list[Path]) -> dict[str, bytes]:
    """Without a file that only masters left behind name: it may be their hidden rows."""
    texts = {path: path.read_text(encoding="utf-8-sig") for path in notebooks_in(place)}

    def is_wanted(name: str) -> bool:
        users = {path for path, text in texts.items() if Path(name).name in text}
        return name.startswith(f"{subject.FOLDER}/") or not users or not users.isdisjoint(masters)

    files = read_files(place)
    return {name: files[name] for name in files if not name.endswith(".ipynb") and is_wanted(name)}


def _merged(name: str, versions: dict[bytes, Path]) -> bytes:
    """One file for several folders' versions of it. A teacher's edit wins over the package's."""
    if len(versions) == 1:
        return next(iter(versions))
    if name == f"{subject.FOLDER}/{subject.SETTINGS}":
        return max(
            versions,
            key=lambda each: tomllib.loads(each.decode("utf-8-sig")).get("cell_seconds", 0),
        )
    stock = [path.read_bytes() for part in PARTS if (path := SOURCE / part / name).is_file()]
    edited = [content for content in versions if content not in stock]
    if fnmatch(name, f"{subject.FOLDER}/*translations/*.json"):
        texts = {
            key: text for each in (*versions, *edited) for key, text in json.loads(each).items()
        }
        return f"{json.dumps(texts, indent=1, ensure_ascii=False)}\n".encode()
    if len(edited) > 1:
        first, second = (versions[content] / name for content in edited[:2])
        raise UserError(
            f"{first} and {second} differ, and an assignment can have only one; make them the "
            "same, or take the notebooks of one folder at a time."
        )
    return (edited or list(versions))[0]
