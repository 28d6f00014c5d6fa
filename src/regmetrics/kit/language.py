"""The language of messages. The notebook or the class chooses it, never the machine's locale."""

import gettext
from functools import cache
from pathlib import Path

LOCALE_DIR = Path(__file__).parent / "locale"

_current = "en"


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation("messages", LOCALE_DIR, [language], fallback=True)


def use_language(language: str) -> None:
    """Show every later message in this language."""
    global _current
    _current = language


def current_language() -> str:
    return _current


def _(message: str) -> str:
    return catalogue(_current).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return catalogue(_current).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a message for the catalogue; `_` translates it when it is shown."""
    return message
