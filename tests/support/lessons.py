"""The committed lessons, for the tests that read them."""

from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
LESSONS = {
    path.stem: nbformat.read(path, as_version=4)
    for path in sorted((ROOT / "notebooks").glob("*.ipynb"))
}
CELLS = {cell.id: cell for lesson in LESSONS.values() for cell in lesson.cells}
# Each lesson of the second part has a file of tests of its own.
FIRST_PART_CELLS = {
    cell.id: cell for name, lesson in LESSONS.items() if name < "06" for cell in lesson.cells
}
