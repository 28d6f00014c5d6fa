"""The shape of the package: its layers, its rooms and its names."""

import ast
import graphlib
from collections import defaultdict
from pathlib import Path

import pytest

pytestmark = pytest.mark.quick

SOURCE = Path(__file__).parents[1] / "src"
TREES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_bytes()
    )
    for path in sorted(SOURCE.rglob("*.py"))
}
MOST_FILES = 12
# In each of these packages, a part imports only the parts before it.
LAYERS = {
    "regmetrics": """
        kit errors sentences files nbgrader_compat safe_html spreadsheets zip_writer classroom
        course migration execution submissions marks grading reports lms workflow authoring site
        learn demo web hub commands cli __main__
    """,
    "regmetrics.kit": "probe tracing diagnosis exercises bank",
    "regmetrics.hub": "service host",
}


def imported_by(module):
    """Our modules that it imports, inside functions and for type hints too."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.ImportFrom | ast.Import):
            for alias in node.names:
                home = getattr(node, "module", None)
                name = f"{home}.{alias.name}" if home else alias.name
                if found := next((each for each in (name, home) if each in TREES), None):
                    yield found


@pytest.mark.parametrize("package", LAYERS)
def test_imports_run_one_way(package):
    rank = {
        module: place
        for place, part in enumerate(LAYERS[package].split())
        for module in TREES
        if f"{module}.".startswith(f"{package}.{part}.")
    }
    pairs = [(module, other) for module in rank for other in imported_by(module) if other in rank]
    assert [(module, other) for module, other in pairs if rank[other] > rank[module]] == []


def test_every_part_has_a_layer():
    parts = {module.split(".")[1] for module in TREES if "." in module}
    assert parts == set(LAYERS["regmetrics"].split())


def test_nothing_imports_in_a_circle():
    order = graphlib.TopologicalSorter({module: set(imported_by(module)) for module in TREES})
    assert len(list(order.static_order())) == len(TREES)


def test_a_folder_shows_its_parts_at_a_glance():
    files = defaultdict(list)
    for path in SOURCE.rglob("*"):
        if path.is_file() and path.name != "__init__.py" and "__pycache__" not in path.parts:
            files[path.parent].append(path)
    assert {str(each): len(files[each]) for each in files if len(files[each]) > MOST_FILES} == {}


def test_a_public_class_name_means_one_thing():
    homes = defaultdict(list)
    for module, tree in TREES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(module)
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}
