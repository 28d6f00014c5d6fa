"""The files that lie beside a student's notebook while it runs. Each notebook gets copies."""

import re
from pathlib import Path

from regmetrics.grading.assignment import Assignment
from regmetrics.kit import subject
from regmetrics.submissions.choose_copy import Found

# The subject's files are here in a handout; in one of the first edition they were in the kit.
_HANDOUT_FOLDERS = {
    subject.FOLDER: re.compile(rf"\b{subject.FOLDER}\b"),
    "regmetrics/kit": re.compile(r"regmetrics[/\\\"']"),
}


def files_beside(assignment: Assignment, found: Found) -> dict[str, Path | bytes]:
    """The teacher's and the student's. Large ones are there only for code that names them."""
    assert found.match
    modules = (text for name, text in found.files.items() if name.endswith(".py"))
    cells = (piece.cell.source for piece in found.match.pieces if piece.cell.is_code)
    code = "\n".join([*cells, *(text.decode("latin-1") for text in modules)])
    wants_notebooks = not found.match.master.is_judged or "ipynb" in code
    own = found.files | (found.notebooks if wants_notebooks else {})
    teachers = assignment.files | {
        f"{folder}/{name}": path
        for folder, mention in _HANDOUT_FOLDERS.items()
        if mention.search(code)
        for name, path in assignment.subject_data.items()
    }
    kept = {name: own[name] for name in assignment.editable if name in own}
    # Placed first, the teacher's files cannot be blocked by a folder of the same name.
    return {**teachers, **own, **teachers, **kept}
