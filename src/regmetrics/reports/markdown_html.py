"""Markdown as safe HTML that needs no script, and that fits a phone and a sheet of paper."""

import html
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element, tostring

import mistune

from regmetrics.kit.language import N_, _
from regmetrics.safe_html import EMBEDDED_PICTURE, TEXT_TAGS, clean_html, printable

UNDESCRIBED = N_("A picture with no description")
# Longer than any answer, and short enough that no text can keep the parsers busy.
MAX_MARKDOWN = 10_000
MAX_FORMULA = 1_000
# In characters: what fits across a sheet of paper, and the part of a formula that fits a phone.
_TABLE_WIDTH = 80
_FORMULA_WIDTH = 16

_OTHER_TAG = re.compile(rf"<(?!/?(?:{'|'.join(sorted(TEXT_TAGS))})[\s/>])", re.IGNORECASE)
# Jupyter, unlike mistune, also reads "$ x $" as a formula.
_SPACED_FORMULA = r"\$ (?P<spaced_formula>[^$\n]+)\$(?!\d)"
# And an environment, such as align, with no dollars round it.
_ENVIRONMENT = r"\\begin\{(?P<environment>[a-z]+\*?)\}[\s\S]+?\\end\{(?P=environment)\}"
Token = dict[str, Any]


def without_pictures(text: str) -> tuple[str, dict[str, str]]:
    """The text with a short address in place of each embedded picture, and the pictures."""
    pictures: dict[str, str] = {}

    def address(picture: re.Match[str]) -> str:
        pictures[name := f"attachment:embedded-{len(pictures)}"] = picture[0]
        return name

    return EMBEDDED_PICTURE.sub(address, text), pictures


def markdown_html(text: str, pictures: dict[str, str] | None = None) -> str:
    """`pictures` has a data URL for each address that the text may show."""
    spelled = {
        prefix + spelling: url
        for address, url in (pictures or {}).items()
        for spelling in (address, quote(address, safe=":/()"))
        for prefix in ("", "./")
    }
    text = printable(text)
    if len(text) > MAX_MARKDOWN:
        return f"<pre>{html.escape(text)}</pre>"
    parse = jupyter_markdown(_SafeRenderer(spelled))
    parse.before_render_hooks.append(_split_wide_tables)
    return clean_html(str(parse(text)), spelled, _(UNDESCRIBED))


def jupyter_markdown(renderer: "MathRenderer") -> mistune.Markdown:
    """A parser of Markdown as Jupyter reads it. What it gives still has to be cleaned."""
    plugins: list[Any] = ["strikethrough", "table", "math", _more_math]
    return mistune.create_markdown(renderer=renderer, plugins=plugins)


def _split_wide_tables(_md: mistune.Markdown, state: mistune.BlockState) -> None:
    state.tokens = [part for token in state.tokens for part in _table_parts(token)]


def _table_parts(table: Token) -> Iterator[Token]:
    """A table too wide for paper goes on below, with its first column again."""
    if table["type"] != "table":
        yield table
        return
    head, body = table["children"]
    rows = [head, *body["children"]]
    widths = [
        3 + max((len(word) for cell in column for word in cell["text"].split()), default=0)
        for column in zip(*(row["children"] for row in rows), strict=False)
    ]
    parts = [[0]]
    for column, width in enumerate(widths[1:], 1):
        if len(parts[-1]) > 1 and width + sum(widths[each] for each in parts[-1]) > _TABLE_WIDTH:
            parts.append([0])
        parts[-1].append(column)
    for part in parts:
        top, *rest = (row | {"children": [dict(row["children"][n]) for n in part]} for row in rows)
        yield table | {"children": [top, body | {"children": rest}]}


def _more_math(md: mistune.Markdown) -> None:
    def parse(_parser: object, match: re.Match[str], state: mistune.InlineState) -> int:
        state.append_token({"type": "inline_math", "raw": match["spaced_formula"]})
        return match.end()

    def parse_environment(_parser: object, match: re.Match[str], state: mistune.InlineState) -> int:
        state.append_token({"type": "block_math", "raw": match[0]})
        return match.end()

    md.inline.register("spaced_math", _SPACED_FORMULA, parse, before="codespan")
    md.inline.register("environment_math", _ENVIRONMENT, parse_environment, before="codespan")


def _formula(latex: str, display: str) -> str:
    # Slow to import, and most classes write no formula.
    from latex2mathml.converter import convert_to_element

    as_typed = f"<code>{html.escape(latex)}</code>"
    # A macro that expands to itself would never finish.
    if len(latex) > MAX_FORMULA or re.search(r"\\(def|(re)?new|Declare)", latex):
        return as_typed
    try:
        formula = convert_to_element(latex, display=display)
    except Exception:  # The converter's errors share no base class.
        return as_typed
    for element in formula.iter():
        element.text = element.text and html.unescape(element.text)
    for row in list(formula.iter("mrow")):
        _let_wrap(row)
    return tostring(formula, encoding="unicode", short_empty_elements=False)


def _let_wrap(row: Element) -> None:
    """Browsers never break a formula, so a long row is cut into terms that CSS can wrap."""
    if not _is_long(row) or row[0].get("fence"):
        return
    terms, depth = [Element("mrow")], 0
    for part in row:
        is_operator = part.tag == "mo" and part.text in tuple("=≈<>≤≥+−×·")
        is_gap = part.tag == "mspace" and part.get("width") in ("1em", "2em")
        # A lone symbol stays with what it equals.
        may_end = (not depth and len(_text(terms[-1])) > 2) or _is_long(terms[-1])
        if is_gap and may_end:
            terms.append(Element("mrow"))
        elif is_operator and may_end:
            part.set("form", "infix")
            terms.append(Element("mrow"))
            terms[-1].append(Element("mspace"))
        terms[-1].append(part)
        depth += _text(part).count("(") - _text(part).count(")")
    if len(terms) > 1:
        row[:] = terms
        row.set("data-wraps", "")


def _text(element: Element) -> str:
    return "".join(element.itertext())


def _is_long(element: Element) -> bool:
    return len(_text(element)) > _FORMULA_WIDTH


class MathRenderer(mistune.HTMLRenderer):
    """Writes formulas as MathML, which a browser draws with no script."""

    def inline_math(self, text: str) -> str:
        return _formula(text, "inline")

    def block_math(self, text: str) -> str:
        return _formula(text, "block")


class _SafeRenderer(MathRenderer):
    def __init__(self, pictures: dict[str, str]) -> None:
        super().__init__(escape=False)
        self.pictures = pictures

    def inline_html(self, html: str) -> str:
        """A tag that is not allowed is shown as typed, so that no part of an answer is hidden."""
        return _OTHER_TAG.sub("&lt;", html)

    def block_html(self, html: str) -> str:
        return f"<div>{self.inline_html(html)}</div>"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        address = unquote(html.unescape(url))
        if address not in self.pictures:
            return f"[{text or html.escape(url[:80])}]"
        return f'<img src="{html.escape(address)}" alt="{html.escape(text)}">'
