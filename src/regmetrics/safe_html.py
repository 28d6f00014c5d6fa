"""Students' Markdown and HTML, made safe to show: no script, no style, nothing fetched."""

import html
import re
from functools import lru_cache

import mistune
import nh3

# Longer than any answer, and short enough that no text can keep the parsers busy.
MAX_MARKDOWN = 10_000
MAX_FORMULA = 1_000

TEXT_TAGS = {
    *("p", "br", "hr", "div", "span", "blockquote", "pre", "code", "kbd", "a", "img"),
    *("b", "strong", "i", "em", "u", "s", "del", "sub", "sup", "small", "mark"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "details", "summary"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"),
}
MATH_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "menclose"),
}
ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
    "math": {"display"},
    "mi": {"mathvariant"},
    "mo": {"stretchy", "fence", "form"},
    "mfrac": {"linethickness"},
    "mover": {"accent"},
    "mspace": {"width"},
}

_EMBEDDED_PICTURE = re.compile(r"data:image/(png|jpeg|gif);base64,")
_OTHER_TAG = re.compile(rf"<(?!/?(?:{'|'.join(sorted(TEXT_TAGS))})[\s/>])", re.IGNORECASE)
# Jupyter, unlike mistune, also reads "$ x $" as a formula.
_SPACED_FORMULA = r"\$ (?P<spaced_formula>[^$\n]+)\$(?!\d)"


def printable(text: str) -> str:
    """The text without lone surrogates, which a notebook can hold and UTF-8 cannot."""
    return text.encode("utf-8", "replace").decode()


def clean_html(markup: str) -> str:
    return nh3.clean(
        markup,
        tags=TEXT_TAGS | MATH_TAGS,
        attributes=ATTRIBUTES,
        attribute_filter=_local_only,
        url_schemes={"http", "https", "data"},
    )


@lru_cache(maxsize=1024)
def markdown_html(text: str, pictures: tuple[tuple[str, str], ...] = ()) -> str:
    """`pictures` pairs the address of each picture pasted into the cell with its data URL."""
    if len(text) > MAX_MARKDOWN:
        return f"<pre>{html.escape(text)}</pre>"
    parse = mistune.create_markdown(
        renderer=_Renderer(dict(pictures)), plugins=["strikethrough", "table", "math", _spaced_math]
    )
    return clean_html(str(parse(text)))


def _local_only(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if _EMBEDDED_PICTURE.match(value) else None
    if attribute == "href":
        return value if value.startswith(("http://", "https://")) else None
    return value


def _spaced_math(md: mistune.Markdown) -> None:
    def parse(_parser: object, match: re.Match[str], state: mistune.InlineState) -> int:
        state.append_token({"type": "inline_math", "raw": match["spaced_formula"]})
        return match.end()

    md.inline.register("spaced_math", _SPACED_FORMULA, parse, before="codespan")


def _formula(latex: str, display: str) -> str:
    # Slow to import, and most classes write no formula.
    from latex2mathml.converter import convert

    as_typed = f"<code>{html.escape(latex)}</code>"
    # A macro that expands to itself would never finish.
    if len(latex) > MAX_FORMULA or re.search(r"\\(def|(re)?new|Declare)", latex):
        return as_typed
    try:
        return convert(latex, display=display)
    except Exception:  # The converter's errors share no base class.
        return as_typed


class _Renderer(mistune.HTMLRenderer):
    def __init__(self, pictures: dict[str, str]) -> None:
        super().__init__(escape=False)
        self.pictures = pictures

    def inline_html(self, html: str) -> str:
        """A tag that is not allowed is shown as typed, so that no part of an answer is hidden."""
        return _OTHER_TAG.sub("&lt;", html)

    def block_html(self, html: str) -> str:
        return f"<div>{self.inline_html(html)}</div>"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if url not in self.pictures:
            return f"[{text or html.escape(url[:80])}]"
        return f'<img src="{html.escape(self.pictures[url])}" alt="{html.escape(text)}">'

    def inline_math(self, text: str) -> str:
        return _formula(text, "inline")

    def block_math(self, text: str) -> str:
        return _formula(text, "block")
