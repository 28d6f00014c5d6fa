"""What a translation must keep from its original, and what can be wrong with one."""

import re

from babel.messages import Message

_KEPT = re.compile(
    r"""
        (?P<code_span>`[^`]*`)
      | (?P<formula>\$\$.+?\$\$|\$[^$]+\$)
      | (?P<link>(?<=\])\([^()\s]*\)|https?://[^\s<>()]*[\w/]|(?:href|src)="[^"]*")
      | (?P<placeholder>\{[^{}]*\}|%\(\w+\)[sd]|%%|[{}])
      | (?P<markup></?[a-z]\w*|\\.?|\||\*\*|^\#+(?=\ )|^\ *[-*>](?=\ ))
      | (?P<number>(?<![^\W\d])\d+(?:[.,]\d+)*)
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """The one text of a message, or its singular and plural."""
    return [text or ""] if text is None or isinstance(text, str) else list(text)


def words_of(text: str) -> str:
    return _KEPT.sub(" ", re.sub(r"<[^<>]*>|&\w+;", " ", text))


def fault(message: Message) -> str | None:
    """Why a translation cannot be used, if it cannot."""
    originals, translations = forms(message.id), forms(message.string)
    if not all(text.strip() for text in translations):
        return "not translated"
    if message.fuzzy:
        return "marked as needing work (fuzzy)"
    for place, translation in enumerate(translations):
        original = originals[min(place, len(originals) - 1)]
        wanted, found = _kept(original), _kept(translation)
        changes = [f"loses the {part}" for part in (wanted - found)]
        changes += [f"adds the {part}" for part in (found - wanted)]
        if "%(" in original and "%" in re.sub(r"%\(\w+\)[sd]|%%", "", translation):
            changes.append("has a % that must be written %%")
        if changes:
            return ", ".join(sorted(changes))
    return None


def _kept(text: str) -> set[str]:
    """Markup is counted, so that a table keeps its columns and a list its items."""
    parts = [(str(match.lastgroup), match[0].strip()) for match in _KEPT.finditer(text)]
    return {_describe(kind, part, parts.count((kind, part))) for kind, part in parts}


def _describe(kind: str, part: str, times: int) -> str:
    if kind == "number":
        return f"number {part.replace(',', '.')}"
    return f"{kind.replace('_', ' ')} {part}" + (f" (×{times})" if kind == "markup" else "")
