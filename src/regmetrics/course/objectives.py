"""The objectives that an assignment tests.

They are read, not imported, which would cost grading the time that pandas takes to load.
"""

import ast
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from regmetrics.kit import cell_code, subject


@dataclass(frozen=True)
class TestedObjective:
    """`text` is translated. `tests` are the ids of the cells that test it."""

    id: str
    text: str
    tests: frozenset[str]


def objectives_in(source: Path, language: str) -> list[TestedObjective]:
    """In the order of their files. `source` is the assignment's folder of masters."""
    folder = source / subject.FOLDER
    paths = sorted(folder.glob(f"{subject.OBJECTIVES}/*.py"))
    texts = _read(folder / "translations" / f"{language}.json") if paths else {}
    asked = _read(folder / subject.PAPER).get("questions", {})
    found = []
    for fields in (each for path in paths for each in _declared(path)):
        if len(named := _strings(fields.get("id")) + _strings(fields.get("text"))) == 2:
            name, text = named
            ids = _strings(fields.get("exercises"))
            ids += [each for each in asked if asked[each]["objective"] == name]
            tests = frozenset(each + ending for each in ids for ending in ("", "-test"))
            found.append(TestedObjective(name, texts.get(text, text), tests))
    return found


def _declared(path: Path) -> Iterator[dict[str | None, ast.expr]]:
    for node in ast.walk(cell_code.parse(path.read_text("utf-8-sig")) or ast.Pass()):
        match node:
            case ast.Call(ast.Name("Objective"), given, keywords):
                places = zip(("id", "text", "reread", "notebook", "exercises"), given, strict=False)
                yield {**dict(places), **{each.arg: each.value for each in keywords}}


def _strings(node: ast.expr | None) -> list[str]:
    nodes = ast.walk(node) if node else ()
    return [str(each.value) for each in nodes if isinstance(each, ast.Constant)]


def _read(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.is_file() else {}
