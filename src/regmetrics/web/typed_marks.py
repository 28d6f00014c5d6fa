"""A mark as the teacher typed it: checked, and saved only on the answer that they were shown."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from math import isclose

import msgspec

from regmetrics.errors import UserError
from regmetrics.kit.language import _
from regmetrics.marks.by_hand.history import CellHistory
from regmetrics.marks.lateness import settle_lateness
from regmetrics.marks.outline import Question
from regmetrics.marks.results import CriterionMark, HandMark
from regmetrics.marks.store import MarkStore
from regmetrics.marks.task_text import Criterion
from regmetrics.reports.formats import local_points

MAX_COMMENT = 20_000
# An apostrophe is how a decimal comma is written by hand in Spain.
_NUMBER = re.compile(r"(?P<whole>-?[0-9]{0,6})(?:[.,'’](?P<decimals>[0-9]*))?")


class Outdated(UserError):
    """What the teacher was shown has changed since."""


@dataclass(frozen=True)
class TypedMark:
    """`version` stands for what was on the screen. `criteria` has the text of each one's box."""

    version: str
    score: str = ""
    extra_credit: str = ""
    comment: str = ""
    criteria: list[str] = field(default_factory=list)


def shown_mark(cell: CellHistory, question: Question) -> TypedMark:
    """The saved mark as the form shows it."""
    mark = cell.written
    seen = _digest((mark, cell.mark.criteria, question.points))
    return TypedMark(
        f"{cell.answer} {seen} {_digest(question.rubric)}",
        _as_typed(mark.score),
        _as_typed(mark.extra_credit or None),
        mark.comment,
        _typed_criteria(cell.mark, question),
    )


def earlier_points(cell: CellHistory, question: Question) -> dict[str, str | list[str]] | None:
    """The boxes as they were for the last answer that had a mark, while this one has none."""
    earlier = [mark for mark in cell.earlier_marks if mark.score is not None]
    if not earlier or cell.mark.score is not None:
        return None
    return {
        "score": _as_typed(earlier[0].score),
        "extra_credit": _as_typed(earlier[0].extra_credit or None),
        "criteria": _typed_criteria(earlier[0], question),
    }


def save_mark(store: MarkStore, student: str, question: Question, typed: TypedMark) -> TypedMark:
    """Returns the mark as it now stands. Raises UserError, and saves nothing, if it is refused."""
    with store.editing(student) as sheet:
        cell = sheet.history.cell(question)
        shown = shown_mark(cell, question)
        if not sheet.grade(question) or typed.version.partition(" ")[0] != cell.answer:
            raise Outdated(_("Not saved: the student's answer has changed. This is the new one."))
        is_same_rubric = typed.version.endswith(_digest(question.rubric))
        if not is_same_rubric or len(typed.criteria) != len(question.rubric):
            raise Outdated(_("Not saved: the rubric has changed. This is the new one."))
        mark = _read(typed, question, cell)
        is_repeat = HandMark(mark.score, mark.comment, mark.extra_credit) == cell.written
        is_repeat &= _typed_criteria(mark, question) == shown.criteria
        # The reply to a save can be lost, and then the page sends it again.
        if typed.version != shown.version and not is_repeat:
            raise Outdated(_("Not saved: this mark was changed elsewhere. This is how it stands."))
        cell.give(mark)
        sheet.history.notes = []
    # The mark is saved. A late plugin that fails is reported on the front page.
    with suppress(UserError):
        settle_lateness(store.folder, store.ledger.db, store.outline.name, student)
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
    criteria = tuple(map(_read_criterion, question.rubric, typed.criteria))
    given = [each.points for each in criteria if each.points is not None]
    score: float | None = round(sum(given), 9)
    if not given or len(given) < len(criteria):
        score = _in_range(typed.score, question.points, cell.written.score)
    if not given:
        # The same total keeps its criteria, which may be of a rubric that has since been edited.
        criteria = cell.mark.criteria if score is not None and score == cell.mark.score else ()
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


def _read_criterion(criterion: Criterion, text: str) -> CriterionMark:
    points, allowed = read_number(text), criterion.allowed
    if points is None:
        return CriterionMark(criterion.name, None, criterion.maximum)
    if points not in allowed:
        refusal = _("{criterion}: “{text}” is not a whole or half point from {least} to {most}.")
        least, most = local_points(allowed[0]), local_points(allowed[-1])
        raise UserError(refusal.format(criterion=criterion.name, text=text, least=least, most=most))
    return CriterionMark(criterion.name, points, criterion.maximum, criterion.words_for(points))


def _typed_criteria(mark: HandMark, question: Question) -> list[str]:
    """Criteria of a rubric that has since been edited are left empty, and so show as a total."""
    names = [(each.name, each.maximum) for each in mark.criteria]
    fits = names == [(each.name, each.maximum) for each in question.rubric] and all(
        given.points in (None, *criterion.allowed)
        for criterion, given in zip(question.rubric, mark.criteria, strict=True)
    )
    return (
        [_as_typed(each.points) for each in mark.criteria] if fits else [""] * len(question.rubric)
    )


def _digest(content: object) -> str:
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:16]


def _as_typed(number: float | None) -> str:
    return "" if number is None else local_points(number, decimals=10)
