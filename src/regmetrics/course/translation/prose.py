"""Find the prose in Markdown and in code, and put a translation in its place.

Translating and extracting are the same walk: to extract, pass a function that records its input.
"""

import re
from collections.abc import Callable

Translate = Callable[[str], str]

_REGION = r"(?:SOLUTION|HIDDEN\ TESTS|MARK\ SCHEME)"
_BETWEEN_PARAGRAPHS = re.compile(
    rf"""(
        ^[ ]*```.*?^[ ]*```[ ]*$                # a block of code
      | ^[ ]*\$\$.*?\$\$[ ]*$                   # a displayed formula
      | ^[^\n]*(?:BEGIN|END)\ {_REGION}[^\n]*$  # one of nbgrader's markers
      | \n[ \t]*(?=\n)                          # a blank line
    )""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_LITERAL = r'(?:\\.|[^"\\\n])+'
# Where a long string is closed and opened again on the next line.
_WRAP = r'"[ ]*\n[ ]+"'
# Not `tokenize`: it splits f-strings differently from one version of Python to the next.
_IN_CODE = re.compile(
    rf"""
        [ ]*\#[^\n]*BEGIN\ SOLUTION.*?END\ SOLUTION
      | [ ]*\#[^\n]*(?:BEGIN|END)\ {_REGION}
      | ^(?P<indent>[ ]*)\#[ ](?P<block>[^\n]*(?:\n(?P=indent)\#[ ](?!BEGIN\ |END\ )[^\n]*)*)
      | \#[ ]?(?P<comment>[^\n]*)
      | (?<!\w)"(?P<wrapped>{_LITERAL}(?:{_WRAP}{_LITERAL})+)"
      | (?P<quote>\"\"\"|'''|"|')(?P<string>(?:\\.|[^\\])*?)(?P=quote)
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_NOT_WORDS = re.compile(r"`[^`]*`|\$[^$]*\$|\{[^{}]*\}|<[^<>]*>|\\.")
# Comments for tools, and code that a student may uncomment.
_NOT_PROSE = re.compile(r"(?:noqa|type:|fmt:|ruff:|tasks:|NBVAL_).*|[\w.]+\(.*\)")


def translate_markdown(source: str, translate: Translate) -> str:
    """Translate paragraph by paragraph; a list or a table is one paragraph."""
    pieces = _BETWEEN_PARAGRAPHS.split(source)
    pieces[::2] = [_translate_words(piece, translate) for piece in pieces[::2]]
    return "".join(pieces)


def translate_code(source: str, translate: Translate) -> str:
    """Translate comments, docstrings and strings with a space, outside solution regions."""

    def replace(match: re.Match[str]) -> str:
        if match["block"] is not None:
            margin = f"\n{match['indent']}# "
            return _within(match, "block", _translate_lines(match["block"], margin, translate))
        if match["comment"] is not None:
            return _within(match, "comment", _translate_lines(match["comment"], " ", translate))
        if match["wrapped"] is not None:
            joined = '"' + re.sub(_WRAP, "", match["wrapped"]) + '"'
            translated = translate_code(joined, translate)
            return match[0] if translated == joined else translated
        if match["string"] is not None and " " in match["string"]:
            return _within(match, "string", _translate_string(match, translate))
        return match[0]

    return _IN_CODE.sub(replace, source)


def _translate_string(match: re.Match[str], translate: Translate) -> str:
    quote = match["quote"][0]

    def quoted(text: str) -> str:
        new = translate(text)
        return text if new == text else re.sub(rf"(?<!\\){quote}", rf"\\{quote}", new)

    if len(match["quote"]) == 1:
        return _translate_lines(match["string"], " ", quoted)
    line = match.string[: match.start()].rpartition("\n")[2]
    return _translate_lines(match["string"], "\n" + line.removesuffix(line.lstrip()), quoted)


def _translate_lines(text: str, line_break: str, translate: Translate) -> str:
    """The translator sees plain line breaks, whatever the code needs in their place."""
    if _NOT_PROSE.fullmatch(text):
        return text

    def plainly(words: str) -> str:
        plain = words.replace(line_break, "\n") if "\n" in line_break else words
        translated = translate(plain)
        if translated == plain:
            return words
        return re.sub(r" +\n", "\n", translated.replace("\n", line_break))

    return _translate_words(text, plainly)


def _translate_words(text: str, translate: Translate) -> str:
    if not any(character.isalpha() for character in _NOT_WORDS.sub("", text)):
        return text
    return text.replace(text.strip(), translate(text.strip()), 1)


def _within(match: re.Match[str], group: str, text: str) -> str:
    source = match.string
    return (
        source[match.start() : match.start(group)] + text + source[match.end(group) : match.end()]
    )
