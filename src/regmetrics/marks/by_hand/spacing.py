"""Whether two answers differ only in white space that means nothing."""

import ast
import re
import warnings

_CODE_IN_MARKDOWN = re.compile(r"^(```|~~~|( {4}|\t).*\S)", re.MULTILINE)
_WORD_OR_SIGN = re.compile(r"\w+(?:[.,]\d+)*|\S")


def differ_only_in_spacing(one: str, other: str, is_code: bool) -> bool:
    """`a+b` is `a + b`. But a `return` moved out of its loop is a change, and `1 2` is not `12`."""
    if "".join(one.split()) != "".join(other.split()):
        return False
    meaning = _code_meaning if is_code else _prose_meaning
    return meaning(one) == meaning(other)


def _code_meaning(code: str) -> list[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return [ast.dump(ast.parse(code))]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _lines(code)


def _prose_meaning(text: str) -> list[str]:
    return _lines(text) if _CODE_IN_MARKDOWN.search(text) else _WORD_OR_SIGN.findall(text)


def _lines(text: str) -> list[str]:
    """For code that we cannot parse, where only blank lines and line ends surely mean nothing."""
    return [line.rstrip() for line in text.splitlines() if line.strip()]
