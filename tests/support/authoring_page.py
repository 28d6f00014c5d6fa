"""Following a page for authors as a teacher would: its files and cells, typed into a class."""

import re
from pathlib import Path

import nbformat

DOCS = Path(__file__).parents[2] / "docs"
FLAGS = {
    "read-only": {"locked": True},
    "autograded answer": {"solution": True},
    "autograder tests": {"grade": True, "locked": True},
}
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def cell(name, kind, source, points=None, tags=(), language="python"):
    labels = dict.fromkeys(["grade", "locked", "solution", "task"], False) | FLAGS[kind]
    labels |= {"grade_id": name, "schema_version": 3} | ({"points": points} if points else {})
    make = nbformat.v4.new_code_cell if language == "python" else nbformat.v4.new_markdown_cell
    return make(source, id=name, metadata={"nbgrader": labels, "tags": list(tags)})


def follow(heading, root, page="authoring.md"):
    """Write the file of checks and the master of a section of the page, and give their paths."""
    section = (DOCS / page).read_text(encoding="utf-8").partition(f"\n## {heading}\n")[2]
    name, code = re.search(r"(?s)Write `(.+?)`:\n\n```python\n(.+?)```", section).groups()
    checks, master = root / name, root / re.search(r"Make the master `(.+?)`", section)[1]
    checks.parent.mkdir(parents=True, exist_ok=True)
    checks.write_text(code, encoding="utf-8")
    own = re.split(r"\n\n## (?!\d)", section)[0]
    pattern = (
        r"`(\S+)`, ([a-z -]+)(?:, (\d+) points?)?(?:, tagged `(\S+)`)?:\n\n```(\w+)\n(.+?)\n```"
    )
    cells = [
        cell(name, kind, source, int(points or 0), filter(None, [tag]), language)
        for name, kind, points, tag, language, source in re.findall(pattern, own, re.DOTALL)
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=KERNEL), master)
    return checks, master
