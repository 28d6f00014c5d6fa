"""What an exam gives out: masters with no help in them, and its questions as plain data."""

import ast
import json
import re
from pathlib import Path
from typing import Any

from regmetrics.classroom.seeds import seed_mark
from regmetrics.course.notebooks import NotebookDict, is_graded, load, notebooks_in, text_of
from regmetrics.course.secrecy.gate import Gate
from regmetrics.errors import UserError
from regmetrics.files import Files
from regmetrics.kit import cell_code, subject
from regmetrics.kit.language import _, speaking

PRACTICE_TAG = "practice"
_NEVER_GIVEN = {*subject.WITHHELD, subject.OBJECTIVES, subject.VERSIONS, "translations"}


def is_exam(subject_folder: Path | None) -> bool:
    return bool(subject_folder and subject.settings_of(subject_folder).get("exam"))


def remove_help(master: NotebookDict) -> None:
    """Take out the hints and the cells tagged `practice`, and say what an exam's checks do."""
    master["cells"] = [
        cell
        for cell in master["cells"]
        if PRACTICE_TAG not in cell["metadata"].get("tags", [])
        and not cell_code.exercise_ids(text_of(cell), "hint")
    ]
    notice = _(
        "**This is an exam.** Run each cell with **Shift+Enter**, from the top. The check after "
        "each answer confirms only its form, and does not say whether it is right."
    )
    first = master["cells"][0]
    if first["cell_type"] == "markdown" and not is_graded(first):
        first["source"] = f"{text_of(first)}\n\n{notice}"
    else:
        cell = {"cell_type": "markdown", "source": notice, "metadata": {}}
        master["cells"].insert(0, cell | ({"id": "exam-notice"} if "id" in first else {}))


def exam_subject(folder: Path, files: Files, gate: Gate, language: str) -> dict[str, bytes]:
    """In place of a subject: the answers' forms, the tasks' versions, and what the masters use."""
    cells = [cell for path in notebooks_in(folder.parent) for cell in load(path)["cells"]]
    code = "\n".join(text_of(cell) for cell in cells if cell["cell_type"] == "code")
    settings = subject.settings_of(folder)
    # Students may have begun an exam of format 2, whose tasks cannot be drawn beforehand.
    draws = {"tasks", subject.SETTINGS} if settings.get(subject.TASKS_BY_NAME) else set()
    parts = _parts_used(code, files) | draws
    # Before the translations are chosen, or a copy of the checks would bring in its hints.
    kept = gate.let_through({n: files[n] for n in files if n.partition("/")[0] in parts}, folder)
    texts = {
        node.value
        for name in kept
        if name.endswith(".py")
        for node in ast.walk(ast.parse(kept[name]))
        if isinstance(node, ast.Constant)
    }
    for name in files:
        if name.startswith("translations/") and name.endswith(".json") and texts:
            translated = json.loads(files[name])
            kept[name] = _json({text: translated[text] for text in translated if text in texts})
    with speaking(language):
        forms, versions = _as_data(folder, code)
    mark = seed_mark(str(settings["seed"])) if "seed" in settings else ""
    if not draws:
        kept[subject.VERSIONS] = _json({"mark": mark, "questions": versions})
    return {subject.SETTINGS: b"exam = true\n", **kept, subject.FORMS: _json(forms)}


def _parts_used(code: str, files: Files) -> set[str]:
    """The files and folders at the top of a subject that this code names, and those they name."""
    parts = {name.partition("/")[0] for name in files} - _NEVER_GIVEN
    given = cell_code.bound_names(files.get("given.py", b"").decode("utf-8-sig"))
    if (given - parts) & set(re.findall(r"\bkit\.(\w+)", code)):
        code += "\nkit.given"
    used = set[str]()
    while more := {part for part in parts - used if _is_named(part, code)}:
        used |= more
        modules = (n for n in files if n.endswith(".py") and n.partition("/")[0] in more)
        code = "\n".join(files[name].decode(errors="replace") for name in modules)
    return used


def _is_named(part: str, code: str) -> bool:
    """As a module of the kit, in an import or in a path."""
    name = re.escape(part.removesuffix(".py"))
    return bool(re.search(rf"""(?m)(kit\.|^\s*(from|import) .*\b|["'/]){name}\b""", code))


def _as_data(folder: Path, code: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The form and the versions of each exercise that the masters ask."""
    from regmetrics.course.own_answers import SAMPLE_NAME, sitting_as
    from regmetrics.kit import exercises
    from regmetrics.kit.exercises.forms import form_of

    named = set(re.findall(r"""(?=["']([^"'\n]+)["'])""", code))
    with sitting_as(SAMPLE_NAME, folder):
        forms = {name: each["form"] for name, each in subject.paper().get("questions", {}).items()}
        for each in exercises.everything():
            if each.id in named and each.id not in forms:
                if (form := form_of(each)) is None:
                    raise UserError(
                        f"{each.place}: an exam cannot confirm the form of {each.id}, as its kind, "
                        f"{type(each).__name__}, has none; take it out of the exam's master."
                    )
                forms[each.id] = form
        tasks = {task.id: task.versions() for task in subject.tasks() if task.id in named}
        return forms, subject.versions() | tasks


def _json(content: object) -> bytes:
    return json.dumps(content, ensure_ascii=False, sort_keys=True).encode()
