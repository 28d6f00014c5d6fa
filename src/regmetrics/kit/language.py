"""The language of messages. The notebook or the class chooses it, never the machine's locale."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from regmetrics.kit import subject

LOCALE_DIR = Path(__file__).parent / "locale"

_current = "en"


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation("messages", LOCALE_DIR, [language], fallback=True)


def use_language(language: str) -> None:
    """Show every later message in this language."""
    global _current
    _current = language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Show messages in this language for a while."""
    before = _current
    use_language(language)
    try:
        yield
    finally:
        use_language(before)


def current_language() -> str:
    return _current


def _(message: str) -> str:
    if not message:
        return ""  # gettext keeps the catalogue's header under the empty text.
    return subject.translations(_current).get(message) or catalogue(_current).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return catalogue(_current).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a message for the catalogue; `_` translates it when it is shown."""
    return message
