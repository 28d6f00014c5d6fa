"""The template's notebooks in a language, with their links as they are in a student's folder."""

import gettext
import re
from functools import cache
from pathlib import Path

from regmetrics.course.navigation import NEXT_TAG
from regmetrics.course.notebooks import (
    NotebookDict,
    labels_of,
    load,
    text_of,
)
from regmetrics.course.placeholders import fill_in
from regmetrics.course.template import COURSE_ROOT, LANGUAGES, SOURCE
from regmetrics.course.translation.prose import Translate, translate_code, translate_markdown
from regmetrics.kit.language import speaking

# What nbgrader leaves in place of an answer.
TEXT_STUB = "YOUR ANSWER HERE"
CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"

_LINKS = {"../release/": "../", "../../notebooks/": "../lessons/"}


@cache
def translator(language: str) -> Translate:
    """English, and any text that has no translation yet, comes back as it is."""
    # This catalogue holds a model answer, so it is not in the kit.
    path = COURSE_ROOT / "translations" / language / "notebooks.mo"
    if not path.is_file():
        return gettext.NullTranslations().gettext
    with path.open("rb") as file:
        return gettext.GNUTranslations(file).gettext


def translated(path: Path, language: str, translate: Translate) -> NotebookDict:
    """A notebook without its outputs, which are in English."""
    notebook = load(path)
    for cell in notebook["cells"]:
        # The outline rewrites these, in the class's language.
        if NEXT_TAG not in cell["metadata"].get("tags", []):
            cell["source"] = _source(cell, language, translate)
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def stubs(translate: Translate) -> tuple[str, str]:
    """The text stub and the code stub."""
    return translate_markdown(TEXT_STUB, translate), translate_code(CODE_STUB, translate)


def language_settings(language: str) -> dict[str, object]:
    """What a class's nbgrader_config.py sets for its language."""
    text_stub, code_stub = stubs(translator(language))
    return {
        "RegMetrics.language": language,
        "ClearSolutions.text_stub": text_stub,
        "ClearSolutions.code_stub": {"python": code_stub},
    }


def spellings(text: str) -> set[str]:
    """A released Markdown cell of the template, or a stub, in every language, itself included."""
    return _versions().get(text, {text})


@cache
def _versions() -> dict[str, set[str]]:
    texts: dict[str, list[str]] = {}
    for language in LANGUAGES:
        translate, found = translator(language), texts.setdefault(language, [])
        found += stubs(translate)
        for path in sorted(SOURCE.glob("*/*.ipynb")):
            notebook = load(path)
            prose = [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
            for cell in prose:
                cell["source"] = _source(cell, language, translate)
            with speaking(language):
                fill_in(notebook)
            found += map(text_of, prose)
    return {text: set(same) for same in zip(*texts.values(), strict=True) for text in same}


def _source(cell: NotebookDict, language: str, translate: Translate) -> str:
    source = text_of(cell)
    if cell["cell_type"] != "code":
        for in_repository, for_students in _LINKS.items():
            source = source.replace(in_repository, for_students)
        return translate_markdown(source, translate)
    if labels_of(cell).get("solution") and "BEGIN SOLUTION" not in source:
        return source  # With no marked region, the whole cell is the solution.
    source = re.sub(r'kit\.use_language\("\w+"\)', f'kit.use_language("{language}")', source)
    return translate_code(source, translate)
