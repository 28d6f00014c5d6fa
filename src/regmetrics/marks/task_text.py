"""What the Markdown above an answer says: its rubric, or a choice and its options."""

import re
from dataclasses import dataclass
from itertools import groupby
from math import ceil, floor, isclose

from regmetrics.kit.names import name_key
from regmetrics.submissions.masters import Master, Slot, SlotKind

_NUMBER = r"\d+(?:[.,]\d+)?"
_RANGE = re.compile(r"(?<![.,\d])(\d\d?) *(?:[-–]|to|a) *(\d\d?)(?![.,]?\d)")
_BORDER = re.compile(r"(?<!\\)\|")
_OPTION = re.compile(r"^[-*] +\*\*(\w)\)\*\* *(.*(?:\n +\S.*)*)", re.MULTILINE)
_HEADING = re.compile(r"\A(?s:.*)^#{1,6} .*\n", re.MULTILINE)
_POINTS = re.compile(r"\A\s*\*\*\d[^*]*\*\*")


@dataclass(frozen=True)
class Level:
    """A cell of a rubric: the points that it may give, and its Markdown."""

    points: list[float]
    text: str


@dataclass(frozen=True)
class Criterion:
    name: str
    levels: list[Level]

    @property
    def maximum(self) -> float:
        return max(points for level in self.levels for points in level.points)

    @property
    def allowed(self) -> list[float]:
        """The points that its levels name, and every half point between them, rising."""
        named = {points for level in self.levels for points in level.points}
        halves = range(ceil(2 * min(named)), floor(2 * max(named)) + 1)
        return sorted({half / 2 for half in halves} | named)

    def words_for(self, points: float) -> str:
        """The text of the level that gives these points. Between two levels there is none."""
        named = [each for each in self.levels if points in each.points]
        around = [each for each in self.levels if min(each.points) < points < max(each.points)]
        return next((level.text for level in named + around), "")


def task_slot(master: Master, slot: Slot) -> Slot | None:
    """The Markdown cell that sets a graded cell's task. nbgrader's task cells set their own."""
    if not slot.is_code and slot.kind is not SlotKind.ANSWER:
        return slot
    above = master.slots[: master.slots.index(slot.answers[-1] if slot.answers else slot)]
    prose = [each for each in above if not each.is_code and each.kind is not SlotKind.ANSWER]
    return prose[-1] if prose else None


def split_choice(task: str, code: str) -> tuple[str, str]:
    """The question, and the option that this code names last. Empty if the task is no choice."""
    options = list(_OPTION.finditer(task))
    if not options:
        return "", ""
    question = _POINTS.sub("", _HEADING.sub("", task[: options[0].start()])).strip()
    typed = re.findall(r"""^\w+ *= *["']([^"'\n]*)["'] *(?:#.*)?$""", code, re.MULTILINE)
    chosen = [each for each in options if typed and name_key(typed[-1]) == each[1].casefold()]
    return question, f"**{chosen[0][1]})** {chosen[0][2]}" if chosen else ""


def split_rubric(task: str, points: float) -> tuple[str, list[Criterion]]:
    """The task without its rubric, and the rubric: a table whose rows add up to the points.

    One that has levels but another sum stays in the task, and is returned for the teacher to see.
    """
    other_sum: list[Criterion] = []
    blocks = [list(lines) for _is_row, lines in groupby(task.splitlines(), lambda row: "|" in row)]
    for block in reversed(blocks):
        rows = [_cells(line) for line in block]
        if len(rows) < 3 or not all(re.fullmatch(r":?-+:?", cell) for cell in rows[1]):
            continue
        body = [row for row in rows[2:] if name_key(row[0]) != "total"]
        for read_levels in (_points_in_headings, _points_in_row):
            rubric = [Criterion(row[0].strip("*_ "), read_levels(rows[0], row)) for row in body]
            if rubric and all(each.levels for each in rubric) and _adds_up(rubric, points):
                rest = [line for other in blocks if other is not block for line in other]
                return "\n".join(rest), rubric
            if rubric and all(len(each.levels) > 1 for each in rubric):
                other_sum = rubric
    return task, other_sum


def _cells(row: str) -> list[str]:
    inside = row.strip().removeprefix("|").removesuffix("|")
    return [cell.strip() for cell in _BORDER.split(inside)]


def _adds_up(rubric: list[Criterion], points: float) -> bool:
    return isclose(sum(criterion.maximum for criterion in rubric), points)


def _points_in_headings(header: list[str], row: list[str]) -> list[Level]:
    """| Criterion | 3 points | 1 or 2 points | 0 points |. An empty cell gives no points."""
    levels = [Level(_numbers(top), text) for top, text in zip(header[1:], row[1:], strict=False)]
    return [each for each in levels if each.points and (each.text.strip("-–—") or 0 in each.points)]


def _points_in_row(_header: list[str], row: list[str]) -> list[Level]:
    """| Criterion | Description | Points |. Any whole number up to the row's may be given."""
    worth = [cell for cell in row[1:] if re.fullmatch(r"\**\d\d?([.,]\d+)?( \w+)?\**", cell)]
    if len(worth) != 1:
        return []
    [most] = _numbers(worth[0])
    text = " ".join(cell for cell in row[1:] if cell not in worth)
    return [Level(sorted({most, *map(float, range(int(most) + 1))}, reverse=True), text)]


def _numbers(text: str) -> list[float]:
    found = {float(number.replace(",", ".")) for number in re.findall(_NUMBER, text)}
    for ends in _RANGE.findall(text):
        found.update(map(float, range(*sorted(map(int, ends)))))
    return sorted(found, reverse=True)
