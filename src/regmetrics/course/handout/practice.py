"""practice.ipynb. It lies among the lessons, so it is no part of what a student hands in."""

import json
from collections.abc import Iterable

from regmetrics.course.notebooks import PRACTICE_NOTEBOOK, NotebookDict, to_bytes
from regmetrics.kit.language import _, current_language

LESSON_LIST = "regmetrics/lessons.json"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def practice_files(lessons: Iterable[str]) -> dict[str, bytes]:
    """The notebook, and the list of lessons that it deals from. A Hub renews only the list."""
    names = sorted(lessons)
    opening = [
        "# " + _("Practice"),
        _("Questions with new figures every time. They earn no marks, so do not hand this in."),
        _(
            "1. Run the cell of `kit.practice()` with **Shift+Enter** to get a question.\n"
            "2. Write your answer in the cell below it, and run that. It may be Python that works "
            "the answer out.\n"
            "3. Run `kit.mark()`, and read the working. Then go back to step 1."
        ),
        _(
            'If you are stuck, write `answer = "?"` to see the working. To practise one lesson, '
            'name it: `kit.practice("{lesson}")`.'
        ).format(lesson=names[:2][-1]),
    ]
    closing = _(
        "Three right answers in a row master an objective, once you have put right the questions "
        "that you missed. Your progress is saved in this notebook's folder."
    )
    # One cell, so that a student who comes back has nothing to run before it.
    imports = "import numpy as np\nimport pandas as pd\nfrom regmetrics import kit"
    dealing = f'{imports}\n\nkit.use_language("{current_language()}")\nkit.practice()'
    cells = [
        _cell("markdown", "opening", "\n\n".join(opening)),
        _cell("code", "question", dealing),
        _cell("code", "answer", "answer = ..."),
        _cell("code", "mark", "kit.mark()"),
        _cell("markdown", "closing", "## " + _("What you have mastered") + f"\n\n{closing}"),
        _cell("code", "mastery", "kit.mastery()"),
    ]
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return {
        PRACTICE_NOTEBOOK: to_bytes(notebook),
        LESSON_LIST: json.dumps(names).encode(),
    }


def _cell(kind: str, name: str, source: str) -> NotebookDict:
    cell = {"cell_type": kind, "id": f"practice-{name}", "source": source}
    unrun: NotebookDict = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return cell | unrun | {"metadata": {"deletable": False}}
