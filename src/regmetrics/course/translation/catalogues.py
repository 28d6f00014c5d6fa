"""Bring the .po files up to date with the English text, and compile them.

No date or line number is written, so the files change only when a text does.
"""

import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from io import BytesIO, StringIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import read_mo, write_mo
from babel.messages.pofile import PoFileError, read_po, write_po

from regmetrics.course.template import PARTS
from regmetrics.course.translation.extract import templates
from regmetrics.course.translation.faults import fault, forms
from regmetrics.errors import UserError
from regmetrics.kit.subject import BANK, EXAM_BANK

EDITED = "translations/{language}/{domain}.po"
# Students can read the kit, so the notebooks' catalogue stays out of it.
COMPILED = {
    "messages": ["src/regmetrics/kit/locale/{language}/LC_MESSAGES/messages.mo"],
    "notebooks": ["translations/{language}/notebooks.mo"],
    # A class takes these with it, so they are in a form that a teacher can edit.
    "subject": [
        f"source/{part}/subject/{half}translations/{{language}}.json"
        for part in PARTS
        for half in ("", f"{BANK}/", f"{EXAM_BANK}/")
    ],
}
_NO_DATE = datetime(2000, 1, 1, tzinfo=UTC)


def outdated_files(root: Path, languages: Iterable[str]) -> dict[str, bytes]:
    """The new content of each catalogue that needs it, by its path in the checkout."""
    files = {}
    english = templates(root)
    for language in languages:
        for domain, template in english.items():
            edited = EDITED.format(language=language, domain=domain)
            catalogue = read_catalogue(root, language, domain)
            # Both sides are laid out by Babel, so Poedit's own layout is no difference.
            before = _to_po(catalogue)
            catalogue.update(template, update_creation_date=False)
            if (after := _to_po(catalogue)) != before:
                files[edited] = after

            for compiled in (each.format(language=language) for each in COMPILED[domain]):
                path, is_json = root / compiled, compiled.endswith(".json")
                content = _to_json(catalogue, compiled) if is_json else _to_mo(catalogue)
                read = json.loads if is_json else _texts
                if not path.is_file() or read(path.read_bytes()) != read(content):
                    files[compiled] = content
    return files


def read_catalogue(root: Path, language: str, domain: str) -> Catalog:
    path = root / EDITED.format(language=language, domain=domain)
    if not path.is_file():
        return _empty(language)
    try:
        return read_po(StringIO(path.read_text(encoding="utf-8-sig")), language, abort_invalid=True)
    except (PoFileError, ValueError) as error:
        raise UserError(f"{path} is not a valid UTF-8 catalogue: {error}.") from error


def _empty(language: str) -> Catalog:
    return Catalog(
        language,
        project="regmetrics",
        version="1",
        header_comment="# The course's translation. See docs/translating.md.",
        msgid_bugs_address=" ",
        last_translator=" ",
        language_team=" ",
        creation_date=_NO_DATE,
        revision_date=_NO_DATE,
        fuzzy=False,
    )


def _to_po(catalogue: Catalog) -> bytes:
    for message in catalogue:
        # Babel takes "10% of" and a formula's braces for placeholders, and Poedit would insist.
        message.flags -= {"python-format", "python-brace-format"}
    file = BytesIO()
    write_po(
        file, catalogue, width=0, ignore_obsolete=True, include_previous=True, include_lineno=False
    )
    return file.getvalue()


def _to_mo(catalogue: Catalog) -> bytes:
    """A faulty translation is left out: students get the English, not a wrong formula."""
    usable = Catalog(fuzzy=False)
    usable.mime_headers = catalogue.mime_headers
    for message in catalogue:
        if message.id and not fault(message):
            usable[message.id] = message
    file = BytesIO()
    write_mo(file, usable)
    return file.getvalue()


def _to_json(catalogue: Catalog, compiled: str) -> bytes:
    """The texts of the code whose nearest folder of translations is the one of `compiled`."""
    home = compiled.rpartition("translations/")[0]
    own = re.compile(rf"{home}(?!{BANK}/|{EXAM_BANK}/)")
    usable = {
        each.id: each.string
        for each in catalogue
        if any(own.match(place) for place, _line in each.locations) and not fault(each)
    }
    return f"{json.dumps(usable, indent=1, ensure_ascii=False)}\n".encode()


def _texts(compiled: bytes) -> list[tuple[list[str], list[str]]]:
    return [(forms(each.id), forms(each.string)) for each in read_mo(BytesIO(compiled)) if each.id]
