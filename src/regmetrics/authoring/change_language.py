"""Putting a class's own course into another language, as far as the catalogues know its texts."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from babel.messages.mofile import read_mo

from regmetrics.classroom.folder import CONFIG_FILE, ClassFolder
from regmetrics.course.navigation import without_links
from regmetrics.course.notebooks import notebooks_in, to_bytes
from regmetrics.course.paper import NOTEBOOK, QUESTION_LIST
from regmetrics.course.template import COURSE_ROOT, LANGUAGES, SOURCE, START_TEXT
from regmetrics.course.translation.in_language import language_settings, translated
from regmetrics.course.translation.prose import Translate, translate_markdown
from regmetrics.files import write_if_changed
from regmetrics.kit.language import LOCALE_DIR


def change_language(folder: ClassFolder, language: str) -> list[str]:
    """Translate the class in place. Gives each text that stays as it was, with its file."""
    known, left = _dictionary(folder.settings.language, language), []

    def note(path: Path, text: str) -> None:
        left.append(f"{path.relative_to(folder.root).as_posix()}: {textwrap.shorten(text, 100)}")

    def translator_of(path: Path) -> Translate:
        def translate(text: str) -> str:
            if without_links(text) not in known:
                note(path, text)
            return known.get(without_links(text), text)

        return translate

    sources = list(map(folder.source, folder.assignments()))
    for path in (path for place in [folder.lessons, *sources] for path in notebooks_in(place)):
        # `build` writes a paper again in the new language.
        if not (path.name == NOTEBOOK and (path.parent / QUESTION_LIST).is_file()):
            write_if_changed(path, to_bytes(translated(path, language, translator_of(path))))
    if (page := folder.root / START_TEXT).is_file():
        text = translate_markdown(page.read_text("utf-8-sig"), translator_of(page))
        write_if_changed(page, text.encode())
    for subject in filter(None, map(folder.subject, folder.assignments())):
        for path, text in _teachers_texts(subject, folder.settings.language, language):
            note(path, text)
    config = (folder.root / CONFIG_FILE).read_text("utf-8")
    for name, value in language_settings(language).items():
        line = f"c.{name} = {value!r}"
        found = re.search(rf"(?m)^c\.{re.escape(name)}\s*=.*$", config)
        config = config.replace(found[0], line) if found else f"{config.rstrip()}\n{line}\n"
    write_if_changed(folder.root / CONFIG_FILE, config.encode())
    return list(dict.fromkeys(left))


def _dictionary(old: str, new: str) -> dict[str, str]:
    """Each text of the course in one language, with the same text in another."""
    versions: dict[str, dict[str, str]] = {}
    for language in LANGUAGES[1:]:
        notebooks = COURSE_ROOT / "translations" / language / "notebooks.mo"
        for path in (Path(LOCALE_DIR, language, "LC_MESSAGES", "messages.mo"), notebooks):
            with path.open("rb") as file:
                for each in read_mo(file):
                    if isinstance(each.id, str) and isinstance(each.string, str):
                        versions.setdefault(each.id, {"en": each.id})[language] = each.string
    # A class drops its links to notebooks that it lacks.
    return {
        without_links(each[old]): each[new] for each in versions.values() if {old, new} <= {*each}
    }


def _teachers_texts(subject: Path, old: str, new: str) -> Iterator[tuple[Path, str]]:
    """A subject has all its languages, but not of what the teacher wrote or reworded."""
    stock = list(SOURCE.glob(f"*/{subject.name}"))
    known = {text for each in stock for path in each.rglob("*.py") for text in _phrases(path)}
    known |= _texts(subject, old if new == "en" else new).keys()
    for path in sorted(subject.rglob("*.py")):
        yield from ((path, text) for text in _phrases(path) if text not in known)
    usual = {key: text for each in stock for key, text in _texts(each, old).items()}
    for key, text in _texts(subject, old).items():
        if usual.get(key, text) != text:
            yield subject / "translations" / f"{old}.json", text


def _texts(subject: Path, language: str) -> dict[str, str]:
    path = subject / "translations" / f"{language}.json"
    return json.loads(path.read_bytes()) if path.is_file() else {}


def _phrases(path: Path) -> list[str]:
    """The strings of two words or more in a file of code, less its docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_bytes(), path)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    values = [
        node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings
    ]
    return [each for each in values if isinstance(each, str) and re.search(r"\w \w", each)]
