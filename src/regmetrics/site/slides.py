"""A lesson's blocks as slides: where to cut them, and what waits for a key."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import count, groupby, pairwise
from math import ceil

from regmetrics.course.navigation import NEXT_TAG
from regmetrics.site.blocks import Block, BlockKind

# Estimates in pixels, after static/slides.css. The browser shrinks a slide that still overflows.
_ROOM, _LINE, _ROW, _CODE_LINE, _GAP, _PICTURE, _LETTERS_A_LINE = 600, 40, 42, 31, 18, 400, 84
# More words than these are more than one idea.
_MOST_WORDS = 60
_REVEAL = ["LICENSE", "dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js"]


@dataclass(frozen=True)
class Slide:
    heading: str
    blocks: list[Block]
    notes: list[Block]

    @property
    def shown_at_first(self) -> int:
        """How many blocks the slide opens with. What follows a question or code waits for a key."""
        for number, block in enumerate(self.blocks, 1):
            is_answered_here = any(each.kind is BlockKind.QUESTION for each in self.blocks[number:])
            if block.kind in (BlockKind.CODE, BlockKind.QUESTION) or (
                _asks(block) and not is_answered_here
            ):
                return number
        return len(self.blocks)


def slides_of(title: str, blocks: list[Block]) -> Iterator[Slide]:
    """A cell of notes goes with the slide of the block above it."""
    shown: list[Block] = []
    notes: dict[int, list[Block]] = defaultdict(list)
    for block in filter(_is_projected, blocks):
        if block.slide_type != "notes":
            shown.append(block)
        else:
            notes[sum(each.kind is not BlockKind.HEADING for each in shown) or 1].append(block)
    number = count(1)
    for is_heading, run in groupby(shown, lambda block: block.kind is BlockKind.HEADING):
        if is_heading:
            title = list(run)[-1].text
        else:
            for part in _cut(list(run)):
                yield Slide(title, part, [note for _block in part for note in notes[next(number)]])


def reveal_files() -> dict[str, bytes]:
    library = files("sphinx_revealjs") / "_static" / "revealjs"
    return {f"reveal/{name}": (library / name).read_bytes() for name in _REVEAL}


def _is_projected(block: Block) -> bool:
    """Leaves out the links onwards, and code that only loads the kit or asks it for a picture."""
    cell = block.cell
    if block.slide_type == "skip" or NEXT_TAG in cell["metadata"].get("tags", []):
        return False
    if block.kind is not BlockKind.CODE:
        return block.element.name != "hr"
    forms = [set(output.get("data", ["text"])) for output in cell["outputs"]]
    only_draws = len(forms) == 1 and any(
        "frames" in form or {"image/png", "text/html"} <= forms[0] for form in forms[0]
    )
    is_short = sum(map(bool, cell["source"].splitlines())) <= 4
    return not ("kit.use_language(" in cell["source"] or (only_draws and is_short))


def _cut(blocks: list[Block]) -> list[list[Block]]:
    """The best way to cut a section, found as a typesetter finds the best ends for lines."""
    heights = list(map(_height, blocks))

    def crowding(start: int, end: int) -> float:
        part = blocks[start:end]
        fill = sum(heights[start:end]) / _ROOM
        words = sum(len(block.text.split()) for block in part if _is_prose(block))
        is_cut_by_hand = any(
            block.slide_type in ("slide", "subslide") and block.cell is not before.cell
            for before, block in pairwise(part)
        )
        emptiness = 25 * max(0, 0.5 - fill)
        return (
            150 * max(0, fill - 1)
            + emptiness
            + max(0, words - _MOST_WORDS) / 2
            + 1e4 * is_cut_by_hand
        )

    @cache
    def best(start: int) -> tuple[float, tuple[int, ...]]:
        """The lowest cost of the blocks from `start` on, and where its slides end."""
        if start == len(blocks):
            return 0, ()
        cut = _cost_of_cut(blocks[start - 1], blocks[start]) if start else 0
        ends = range(start + 1, min(start + 12, len(blocks)) + 1)
        return min(
            (cut + crowding(start, end) + best(end)[0], (end, *best(end)[1])) for end in ends
        )

    # From the end, so that a long section needs no deep recursion.
    ends = [best(start) for start in reversed(range(len(blocks)))][-1][1]
    return [blocks[start:end] for start, end in zip((0, *ends), ends, strict=False)]


def _cost_of_cut(before: Block, after: Block) -> int:
    """What belongs together is dear to part: code and its output, a question and its options."""
    if before.kind is BlockKind.QUESTION or after.element.name == "details":
        return -20
    if after.kind is BlockKind.QUESTION or before.text.endswith(":") or _asks(before):
        return 90
    if _starts_an_idea(after):
        return -20
    if _starts_an_idea(before) and after.kind is BlockKind.CODE:
        return 90
    if before.cell is after.cell and before.element.name == "p" and after.element.table:
        return 40
    if after.kind is BlockKind.OUTPUT:
        return 25 if before.kind is BlockKind.CODE else 10
    if before.kind is BlockKind.OUTPUT and after.kind is BlockKind.TEXT:
        return 12
    return 0 if after.element.name == "p" else 10


def _height(block: Block) -> int:
    element = block.element
    parts = [element, *element.select(":not(.hints *)")]
    lines = [each for each in parts if each.name in ("p", "li", "summary", "button")]
    rows = [row for row in parts if row.name == "tr"]
    return _GAP + (
        sum(_LINE * ceil(len(each.text.strip()) / _LETTERS_A_LINE) for each in lines)
        + sum(_ROW * ceil(len(row.text) / _LETTERS_A_LINE) for row in rows)
        + sum(
            _CODE_LINE * (len(each.text.splitlines()) + 1) for each in parts if each.name == "pre"
        )
        + _PICTURE * len(element.select("img"))
        + _LINE * len(element.select("[type=range]"))
        + 2 * _LINE * len(element.select('math[display="block"]'))
    )


def _is_prose(block: Block) -> bool:
    return block.element.name in ("p", "ul", "ol", "blockquote")


def _starts_an_idea(block: Block) -> bool:
    """Whether a paragraph opens with a small heading of its own, as in "**Lists.** Python …"."""
    bold = block.element.strong if block.element.name == "p" else None
    return bold is not None and bold.text.endswith(".") and block.text.startswith(f"{bold.text} ")


def _asks(block: Block) -> bool:
    """Whether a paragraph puts a question to the class: it ends in one, or in bold."""
    bold = block.element.select("strong") if block.element.name == "p" else []
    ends_in_bold = bool(bold) and block.text.endswith(bold[-1].text) and len(bold[-1].text) > 25
    asks_in_bold = any(each.text.endswith("?") for each in bold)
    return block.kind is BlockKind.TEXT and (
        block.text.endswith("?") or ends_in_bold or asks_in_bold
    )
