"""List what a translator still has to do: faulty translations and unknown words."""

import os
import re
import shutil
import subprocess
import textwrap
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Message

from regmetrics.course.template import LAB_LOCALES
from regmetrics.course.translation.catalogues import COMPILED, read_catalogue
from regmetrics.course.translation.faults import fault, forms, words_of

_DICTIONARIES = LAB_LOCALES | {"ca": "ca_ES-valencia"}
_HEADING = re.compile(r"^## (?:\d+\. )?")


def faulty_translations(root: Path, language: str) -> list[str]:
    return [
        f"{domain}.po:{message.lineno}: {reason}: {textwrap.shorten(forms(message.id)[0], 60)}"
        for domain, message in _messages(root, language)
        if (reason := fault(message))
    ]


def mismatched_sections(root: Path, language: str) -> list[str]:
    """Name each section to reread that is not translated as its lesson's heading is."""
    headings = {
        _HEADING.sub("", str(each.id)): _HEADING.sub("", str(each.string))
        for each in read_catalogue(root, language, "notebooks")
        if _HEADING.match(str(each.id)) and each.locations[0][0].endswith(".ipynb")
    }
    return [
        f"subject.po:{each.lineno}: should match the notebook's heading: {headings[each.id]}"
        for each in read_catalogue(root, language, "subject")
        if each.id in headings and each.string and headings[each.id] not in ("", each.string)
    ]


def can_check_spelling(language: str) -> bool:
    return bool(shutil.which("hunspell")) and _hunspell(language, "").returncode == 0


def unknown_words(root: Path, language: str) -> list[str]:
    """Those that are neither in hunspell's dictionary nor in the language's words.txt."""
    texts = [text for _, message in _messages(root, language) for text in forms(message.string)]
    checked = _hunspell(language, "\n".join(map(words_of, texts)))
    checked.check_returncode()
    word_list = root / "translations" / language / "words.txt"
    accepted = word_list.read_text(encoding="utf-8-sig").split() if word_list.is_file() else []
    # Catalan joins an article or preposition to the next word: l'RMSE, d'scikit-learn.
    words = {re.sub(r"^[dlDL]['’]", "", word).strip(".-'’") for word in checked.stdout.split()}
    return sorted(words - {"", *accepted})


def _messages(root: Path, language: str) -> Iterator[tuple[str, Message]]:
    for domain in COMPILED:
        yield from ((domain, each) for each in read_catalogue(root, language, domain) if each.id)


def _hunspell(language: str, text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["hunspell", "-l", "-i", "utf-8", "-d", _DICTIONARIES[language]],
        input=text,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"LC_ALL": "C.UTF-8"},
    )
