"""A mark as the teacher typed it: checked, and saved only on the answer that they were shown."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from math import isclose

import msgspec

from regmetrics.errors import UserError
from regmetrics.grading.lateness import settle_lateness
from regmetrics.grading.mark_history import CellHistory
from regmetrics.grading.outline import Question
from regmetrics.grading.results import CriterionMark, HandMark
from regmetrics.grading.store import MarkStore
from regmetrics.kit.language import _
from regmetrics.reports.formats import local_points

MAX_COMMENT = 20_000
# An apostrophe is how a decimal comma is written by hand in Spain.
_NUMBER = re.compile(r"(?P<whole>-?[0-9]{0,6})(?:[.,'’](?P<decimals>[0-9]*))?")


class Outdated(UserError):
    """What the teacher was shown has changed since."""


@dataclass(frozen=True)
class TypedMark:
    """`version` stands for what was on the screen. `criteria` has points or None for each."""

    version: str
    score: str = ""
    extra_credit: str = ""
    comment: str = ""
    criteria: list[float | None] = field(default_factory=list)


def shown_mark(cell: CellHistory, question: Question) -> TypedMark:
    """The saved mark as the form shows it. Criteria of a rubric since edited show as a total."""
    mark, chosen = cell.written, [each.points for each in cell.mark.criteria]
    names = [(each.name, each.maximum) for each in cell.mark.criteria]
    fits = names == [(each.name, each.maximum) for each in question.rubric] and all(
        points is None or criterion.level(points)
        for criterion, points in zip(question.rubric, chosen, strict=True)
    )
    seen = msgspec.json.encode((mark, chosen, question.points, question.rubric))
    return TypedMark(
        f"{cell.answer} {hashlib.sha256(seen).hexdigest()[:16]}",
        _as_typed(mark.score),
        _as_typed(mark.extra_credit or None),
        mark.comment,
        chosen if fits else [None] * len(question.rubric),
    )


def save_mark(store: MarkStore, student: str, question: Question, typed: TypedMark) -> TypedMark:
    """Returns the mark as it now stands. Raises UserError, and saves nothing, if it is refused."""
    with store.editing(student) as sheet:
        cell = sheet.cell(question)
        shown = shown_mark(cell, question)
        if not sheet.grade(question) or typed.version.partition(" ")[0] != cell.answer:
            raise Outdated(_("Not saved: the student's answer has changed. This is the new one."))
        if len(typed.criteria) != len(question.rubric):
            raise Outdated(_("Not saved: the rubric has changed. This is the new one."))
        mark = _read(typed, question, cell)
        is_repeat = HandMark(mark.score, mark.comment, mark.extra_credit) == cell.written
        # The reply to a save can be lost, and then the page sends it again.
        if typed.version != shown.version and not (is_repeat and typed.criteria == shown.criteria):
            raise Outdated(_("Not saved: this mark was changed elsewhere. This is how it stands."))
        cell.give(mark)
        sheet.history.notices = []
    # The mark is saved. A late plugin that fails is reported on the front page.
    with suppress(UserError):
        settle_lateness(store.folder, store.ledger.db, store.outline.name, student)
        store.ledger.db.commit()
    return shown_mark(cell, question)


def read_number(text: str) -> float | None:
    """With a decimal comma or point, whatever the language. None if nothing is typed."""
    if not (text := text.strip()):
        return None
    found = _NUMBER.fullmatch(text.replace("−", "-"))
    if not found or not any(map(str.isdigit, text)):
        raise UserError(_("“{text}” is not a number.").format(text=text[:20]))
    return float(f"{found['whole']}.{found['decimals'] or 0}") + 0


def _read(typed: TypedMark, question: Question, cell: CellHistory) -> HandMark:
    if len(typed.comment) > MAX_COMMENT:
        raise UserError(_("A comment may have up to {count} characters.").format(count=MAX_COMMENT))
    given = [points for points in typed.criteria if points is not None]
    criteria = _criteria(typed, question) if given else ()
    score: float | None = round(sum(given), 9)
    if not given or len(given) < len(criteria):
        score = _in_range(typed.score, question.points, cell.written.score)
    if not given and score is not None and score == cell.mark.score:
        criteria = cell.mark.criteria  # They may be of a rubric that has since been edited.
    extra = _in_range(typed.extra_credit, question.points, cell.written.extra_credit)
    return HandMark(score, typed.comment.strip(), extra or None, criteria=criteria)


def _in_range(text: str, most: float, before: float | None) -> float | None:
    """A figure that came from outside this page may stay as it is."""
    number = read_number(text)
    if number is not None and before is not None and isclose(number, before):
        return before
    if number is not None and not 0 <= number <= most:
        refusal = _("{number} is not between 0 and {maximum}.")
        raise UserError(refusal.format(number=text.strip(), maximum=local_points(most)))
    return number


def _criteria(typed: TypedMark, question: Question) -> tuple[CriterionMark, ...]:
    marks = []
    for criterion, points in zip(question.rubric, typed.criteria, strict=True):
        level = None if points is None else criterion.level(points)
        if points is not None and not level:
            raise Outdated(_("Not saved: the rubric has changed. This is the new one."))
        marks.append(
            CriterionMark(criterion.name, points, criterion.maximum, level.text if level else "")
        )
    return tuple(marks)


def _as_typed(number: float | None) -> str:
    return "" if number is None else local_points(number, decimals=10)
