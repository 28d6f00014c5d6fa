"""The kit's rooms import one way, and each shows its parts at a glance."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from regmetrics import kit

pytestmark = pytest.mark.quick

KIT = Path(kit.__file__).parent
ROOMS = ["probe", "tracing", "diagnosis", "exercises"]


def imported(path):
    """The kit's files that this one imports."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom) and f"{node.module}.".startswith("regmetrics.kit."):
            module = KIT.joinpath(*node.module.split(".")[2:])
            for alias in node.names:
                files = (module / f"{alias.name}.py", module / alias.name / "__init__.py")
                files += (module.with_suffix(".py"), module / "__init__.py")
                yield next(file for file in files if file.is_file())


IMPORTS = {path: set(imported(path)) for path in KIT.rglob("*.py")}


def test_nothing_imports_in_a_circle():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(IMPORTS)


def test_a_room_imports_only_the_rooms_before_it():
    def rank(path):
        room = path.relative_to(KIT).parts[0]
        return ROOMS.index(room) if room in ROOMS else -1

    pairs = [(path, other) for path in IMPORTS for other in IMPORTS[path]]
    assert [(path, other) for path, other in pairs if 0 <= rank(path) < rank(other)] == []


def test_a_folder_has_a_dozen_files_at_most():
    assert max(len(list(path.parent.glob("*.py"))) for path in IMPORTS) <= 12
