"""An exam: masters with no help in them, and a release of the subject that gives nothing away."""

import ast
import json
from pathlib import Path

from regmetrics.course.notebooks import NotebookDict, text_of
from regmetrics.course.secrecy.gate import Gate
from regmetrics.files import Files
from regmetrics.kit import cell_code, subject
from regmetrics.kit.language import _

PRACTICE_TAG = "practice"
_LEFT_OUT = ("checks", "plots", "explore", "translations", subject.BANK, subject.EXAM_BANK)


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
    master["cells"][0]["source"] = f"{text_of(master['cells'][0])}\n\n{notice}"


def exam_subject(folder: Path, files: Files, gate: Gate) -> dict[str, bytes]:
    """Of a subject's files, those that an exam needs, with the answers' forms for its checks."""
    from regmetrics.course.own_answers import sitting_as
    from regmetrics.kit import exercises
    from regmetrics.kit.exercises.form_only import form_of

    with sitting_as("Sample Student", folder):
        forms = {exercise.id: form_of(exercise) for exercise in exercises.everything()}
    kept = {name: files[name] for name in files if name.partition("/")[0] not in _LEFT_OUT}
    # Before the translations are chosen, or a copy of the checks would bring in its hints.
    kept = gate.let_through(kept, folder)
    texts = {
        node.value
        for name in kept
        if name.endswith(".py")
        for node in ast.walk(ast.parse(kept[name]))
        if isinstance(node, ast.Constant)
    }
    for name in files:
        if name.startswith("translations/") and name.endswith(".json"):
            translated = json.loads(files[name])
            kept[name] = _json({text: translated[text] for text in translated if text in texts})
    return kept | {subject.FORMS: _json(forms)}


def _json(content: object) -> bytes:
    return json.dumps(content, ensure_ascii=False, sort_keys=True).encode()
