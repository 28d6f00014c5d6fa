"""A lesson that has run, as the blocks of HTML that its page and its slides are both made of."""

import posixpath
import re
from base64 import b64decode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from hashlib import sha256
from typing import Any
from urllib.parse import quote, unquote

import nh3
from bs4 import BeautifulSoup, Tag
from docutils.nodes import make_id
from markupsafe import Markup
from mistune.plugins.url import url
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from regmetrics.course.notebooks import NotebookDict
from regmetrics.reports.markdown_html import MathRenderer, jupyter_markdown
from regmetrics.reports.pages import output_html, render
from regmetrics.safe_html import (
    ATTRIBUTES,
    EMBEDDED_PICTURE,
    MATH_TAGS,
    TEXT_TAGS,
    picture_url,
    safe_outputs,
)
from regmetrics.site.running import CHECK, FRAMES, LessonRun

_ATTRIBUTES = ATTRIBUTES | {
    "img": {"src", "alt", "width", "height"},
    "td": {"colspan", "rowspan", "style"},
    "th": {"colspan", "rowspan", "style"},
    "mtd": {"columnalign"},
}


class BlockKind(Enum):
    HEADING = auto()
    TEXT = auto()
    CODE = auto()
    OUTPUT = auto()
    QUESTION = auto()


@dataclass(frozen=True)
class Block:
    kind: BlockKind
    element: Tag
    cell: NotebookDict

    @property
    def html(self) -> Markup:
        return Markup(self.element)

    @property
    def text(self) -> str:
        return " ".join(self.element.get_text().split())

    @property
    def slide_type(self) -> str:
        """What the teacher chose as the cell's Slide Type in Jupyter."""
        return str(self.cell["metadata"].get("slideshow", {}).get("slide_type", ""))


class BlockWriter:
    """Makes blocks, and gathers the pictures in them as files, which a browser loads only once.

    `places` has the path in the site of each file of the handout that the site has, and `root`
    leads from the page to the top of the site.
    """

    def __init__(self, places: Mapping[str, str], root: str = "") -> None:
        self.pictures: dict[str, bytes] = {}
        self.dead_links: list[str] = []
        self._places, self._root, self._lesson = places, root, ""

    def blocks(self, lesson: LessonRun) -> list[Block]:
        blocks: list[Block] = []
        self._lesson = str(lesson.chapter.place)
        for cell in lesson.notebook["cells"]:
            ids = CHECK.findall(cell["source"])
            if cell["cell_type"] == "markdown":
                blocks += self._prose(cell)
            elif cell["cell_type"] != "code" or not cell["source"].strip():
                continue
            elif ids and set(ids) <= set(lesson.questions):
                for question in map(lesson.questions.__getitem__, ids):
                    labels = _take_options(blocks, question["parts"][0].get("options", {}))
                    form = _fill("question.html", labels=labels, **question)
                    blocks.append(Block(BlockKind.QUESTION, form, cell))
            else:
                code = highlight(cell["source"], PythonLexer(), HtmlFormatter())
                blocks.append(Block(BlockKind.CODE, _element(code), cell))
                outputs = [_fill("in_notebook.html")] if ids else map(self._output, cell["outputs"])
                blocks += [Block(BlockKind.OUTPUT, output, cell) for output in outputs]
        return blocks

    def _prose(self, cell: NotebookDict) -> Iterator[Block]:
        # Every address is cleaned afterwards, and mistune's own list lacks attachments.
        parse = jupyter_markdown(MathRenderer(escape=False, allow_harmful_protocols=True))
        parse.use(url)
        markup = str(parse(cell["source"]))
        for part in list(self._cleaned(markup, cell.get("attachments", {})).children):
            if not isinstance(part, Tag):
                if not part.text.strip():
                    continue
                part = _element(Markup("<p>{}</p>").format(part.text))
            is_heading = re.fullmatch(r"h\d", part.name)
            yield Block(BlockKind.HEADING if is_heading else BlockKind.TEXT, part, cell)

    def _output(self, output: dict[str, Any]) -> Tag:
        data = output.get("data", {})
        if slider := data.get(FRAMES):
            frames = [
                [self._saved(f"data:image/png;base64,{png}"), alt] for png, alt in slider["frames"]
            ]
            return _fill("explorer.html", **slider | {"frames": frames})
        markup = "".join(data.get("text/html", ""))
        # The kit's pictures have their size and their description in the HTML.
        if not (picture_url(data) and "<img" in markup):
            markup = output_html(safe_outputs([output])[0])
        return self._cleaned(f"<div>{markup}</div>", {}, "output")

    def _cleaned(self, markup: str, attachments: dict[str, Any], css_class: str = "") -> Tag:
        """As in Jupyter, a lesson's HTML keeps its look and can run no script."""

        def moved(_tag: str, attribute: str, value: str) -> str | None:
            if attribute not in ("href", "src") or value.startswith(("http:", "https:", "mailto:")):
                return value
            name = unquote(value).removeprefix("attachment:")
            value = picture_url(attachments[name]) if name in attachments else value
            if EMBEDDED_PICTURE.fullmatch(value):
                return self._saved(value)
            return self._address(value)

        cleaned = nh3.clean(
            markup,
            tags=TEXT_TAGS | MATH_TAGS,
            attributes=_ATTRIBUTES,
            attribute_filter=moved,
            filter_style_properties={"text-align"},
            url_schemes={"http", "https", "mailto", "data", "attachment"},
        )
        soup = BeautifulSoup(cleaned, "html.parser")
        for link in soup.select('a[href$=".ipynb"]:not([href^="http"])'):
            link["download"] = ""
        # What is wider than a phone scrolls by itself, also by keyboard.
        for wide in soup.select('table, math[display="block"]'):
            wide.wrap(soup.new_tag("div", attrs={"class": "wide", "tabindex": "0"}))
        if css_class and soup.div:
            soup.div["class"] = css_class
            return soup.div
        return soup

    def _address(self, link: str) -> str | None:
        """Where a link to a file of the handout, or to a heading, leads in the site."""
        path, _, heading = link.partition("#")
        name = posixpath.normpath(f"lessons/{unquote(path)}") if path else self._lesson
        if name not in self._places:
            self.dead_links.append(f"{self._lesson} links to {unquote(link)[:80]}")
            return None
        anchor = f"#{make_id(unquote(heading))}" if heading else ""
        return self._root + quote(self._places[name]) + anchor

    def _saved(self, picture: str) -> str:
        kind, _, packed = picture.removeprefix("data:image/").partition(";base64,")
        content = b64decode(packed)
        name = f"pictures/{sha256(content).hexdigest()[:16]}.{kind}"
        self.pictures[name] = content
        return self._root + name


def _take_options(blocks: list[Block], options: dict[str, str]) -> dict[str, Markup]:
    """What each option's button says. A list of the options just before it becomes the buttons."""
    items = blocks[-1].element.select(":scope > li") if blocks and options else []
    if items and [item.strong and item.strong.text for item in items] == list(options):
        blocks.pop()
        return {
            each: Markup(item.decode_contents()) for each, item in zip(options, items, strict=True)
        }
    return {each: Markup.escape(each) for each in options}


def _fill(template: str, **values: Any) -> Tag:
    return _element(render(f"site/templates/{template}", **values))


def _element(markup: str) -> Tag:
    return BeautifulSoup(markup, "html.parser").select("*", limit=1)[0]
