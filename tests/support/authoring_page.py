"""Following a page for authors as a teacher would: its files and cells, typed into a class."""

import re
import shlex
from pathlib import Path

import nbformat
from support.commands import run
from support.course import replace_in

from regmetrics.files import write_files

DOCS = Path(__file__).parents[2] / "docs" / "how-to"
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


def follow(heading, root, page):
    """Write the files of a section of the page, and give their paths, with the master's last."""
    section = (DOCS / page).read_text(encoding="utf-8").partition(f"\n## {heading}\n")[2]
    own = re.split(r"\n\n## (?!\d)", section)[0]
    files = dict(re.findall(r"(?s)Write `(.+?)`:\n\n```python\n(.+?)```", own))
    write_files(root, {name: code.encode() for name, code in files.items()})
    master = root / re.search(r"Make the master `(.+?)`", section)[1]
    pattern = (
        r"`(\S+)`, ([a-z -]+)(?:, (\d+) points?)?(?:, tagged `(\S+)`)?:\n\n```(\w+)\n(.+?)\n```"
    )
    cells = [
        cell(name, kind, source, int(points or 0), filter(None, [tag]), language)
        for name, kind, points, tag, language, source in re.findall(pattern, own, re.DOTALL)
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=KERNEL), master)
    return *map(root.joinpath, files), master


def run_page(page, folder):
    """Run a page's commands and make its edits, in order. What it says is printed must be."""
    steps = r"(?s)```(sh|text)\n(.+?)```|In `([^`]+)`, change “(.+?)” to “(.+?)”"
    said = ""
    for kind, block, path, old, new in re.findall(steps, (DOCS / page).read_text("utf-8")):
        if path:
            replace_in(folder / path, old, new)
        elif kind == "sh":
            commands = map(shlex.split, block.splitlines())
            said = "".join(run(*command, cwd=folder).stdout for command in commands)
        else:
            assert [line for line in block.splitlines() if line not in said] == [], said
