"""Run the lessons of a handout, and remember their outputs until their code changes."""

import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from nbformat import v4

from regmetrics.authoring.saved_outputs import executed_notebook
from regmetrics.course.navigation import Chapter, pages_in
from regmetrics.course.notebooks import PRACTICE_NOTEBOOK, NotebookDict, load, to_bytes
from regmetrics.files import Files, read_files, replace_files, write_files
from regmetrics.zip_writer import as_zip

FRAMES = "application/vnd.regmetrics.frames+json"
CHECK = re.compile(r"""\bkit\.check\(\s*["']([^"']+)["']\s*\)""")
_IN_KERNEL = Path(__file__).with_name("in_kernel.py").read_text(encoding="utf-8")


@dataclass(frozen=True)
class LessonRun:
    chapter: Chapter
    # With the outputs of this run.
    notebook: NotebookDict
    # What `in_kernel.print_questions` gave.
    questions: dict[str, Any]

    @property
    def name(self) -> str:
        return self.chapter.place.stem


def run_lessons(handout: Files, cache: Path) -> list[LessonRun]:
    """The lessons in order. They run in a copy of the handout, so they see what a student does."""
    notebooks = {name for name in handout if name.endswith(".ipynb")}
    exercises = [handout[name] for name in notebooks if not name.startswith("lessons/")]
    sources = ("".join(cell["source"]) for each in exercises for cell in json.loads(each)["cells"])
    # A page holds the answer of each check that it makes, so it makes none that earns marks.
    graded = set(CHECK.findall("\n".join(sources)))
    in_folders = (name for name in handout.keys() - notebooks if re.match(r"[^.].*/", name))
    code_and_data = {name: handout[name] for name in sorted(in_folders)}
    surroundings = sha256(as_zip(code_and_data, level=0)).digest()
    remembered, kept = read_files(cache), dict[str, bytes]()

    def run(chapter: Chapter) -> LessonRun:
        path = Path(scratch, chapter.place)
        notebook = load(path)
        cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        script = _script(cells, graded)
        key = sha256(surroundings + script).hexdigest()
        if key not in remembered:
            print(f"Running {path.name}\n", end="", flush=True)
            path.write_bytes(script)
            remembered[key] = executed_notebook(path)
        kept[key] = remembered[key]
        _first, *ran, last = json.loads(kept[key])["cells"]
        for cell, its_run in zip(cells, ran, strict=True):
            cell["outputs"] = its_run["outputs"]
        [printed] = (each["text"] for each in last["outputs"] if each.get("name") == "stdout")
        return LessonRun(chapter, notebook, json.loads("".join(printed)))

    def is_empty(chapter: Chapter) -> bool:
        return not any(
            cell["source"].strip() for cell in load(Path(scratch, chapter.place))["cells"]
        )

    with TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        write_files(Path(scratch), handout)
        chapters = pages_in(Path(scratch, "lessons"), "lessons", is_lesson=True)
        practice = PurePosixPath("lessons", PRACTICE_NOTEBOOK)
        chapters = [each for each in chapters if each.place != practice and not is_empty(each)]
        # Those with no number come after the course's own.
        chapters.sort(key=lambda each: (not each.place.name[0].isdigit(), each.rank))
        lessons = list(pool.map(run, chapters))
    replace_files(cache, kept)
    return lessons


def _script(cells: list[NotebookDict], graded: set[str]) -> bytes:
    """A notebook of a lesson's code alone, between two cells of ours."""
    ids = [each for cell in cells for each in CHECK.findall(cell["source"]) if each not in graded]

    def ours(call: str) -> tuple[str, dict[str, Any]]:
        # With names of its own, so that the lesson's stay as they are.
        return f"exec({_IN_KERNEL + call!r}, {{}})", {}

    own = [(cell["source"], {"tags": cell["metadata"].get("tags", [])}) for cell in cells]
    script = [ours(f"draw_every_position({FRAMES!r})"), *own, ours(f"print_questions({ids!r})")]
    numbered = [
        v4.new_code_cell(source, id=str(number), metadata=metadata)
        for number, (source, metadata) in enumerate(script)
    ]
    return to_bytes(v4.new_notebook(cells=numbered))
