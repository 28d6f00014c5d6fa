"""Which answer each mark by hand was given to, with the marks of all earlier answers.

The gradebook has room for one mark a cell. The history decides which mark belongs there.
"""

import hashlib
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

import msgspec

from regmetrics.marks.by_hand.spacing import differ_only_in_spacing
from regmetrics.marks.outline import Question
from regmetrics.marks.results import ExerciseRecord, HandMark, MarkNote

NO_MARK = HandMark()
UNKNOWN_ANSWER = ""


def answer_key(exercise: ExerciseRecord, text: str | None = None) -> str:
    """The key of this answer, or the one that it would have with another `text`.

    The same code is another answer once it passes: what it relies on has been mended.
    """
    pictures = [picture for answer in exercise.answers for picture in answer.pictures.values()]
    content = ascii((exercise.text if text is None else text, pictures, bool(exercise.auto_score)))
    return hashlib.sha256(content.encode()).hexdigest()[:24]


@dataclass
class CellHistory:
    """`marks` go by answer, oldest first. `written` is what we last left in the gradebook's `rows`.

    `files_digest` stands for the files that `answer` was read from, and `most_points` is the most
    that the cell has been worth.
    """

    answer: str = UNKNOWN_ANSWER
    text: str = ""
    files_digest: str = ""
    marks: dict[str, HandMark] = field(default_factory=dict)
    rows: str = ""
    written: HandMark = NO_MARK
    most_points: float = 0

    @property
    def mark(self) -> HandMark:
        return self.marks.get(self.answer, NO_MARK)

    @property
    def earlier_marks(self) -> list[HandMark]:
        """The latest first."""
        others = [mark for answer, mark in self.marks.items() if answer != self.answer]
        return [mark for mark in reversed(others) if not mark.is_empty]

    def give(self, mark: HandMark) -> None:
        self.marks.pop(self.answer, None)
        self.marks[self.answer] = replace(mark, answer=self.text)

    def take_in(self, found: HandMark, rows: str) -> bool:
        """Keep what somebody else put in the gradebook, and say whether there was anything."""
        written = self.written
        if rows != self.rows:
            # These rows were made anew, so nobody has cleared what they lack.
            found = HandMark(
                written.score if found.score is None else found.score,
                found.comment or written.comment,
                found.extra_credit or written.extra_credit,
            )
        if found == written:
            return False
        if found.score == written.score:
            found = replace(found, score=self.mark.score, criteria=self.mark.criteria)
        self.give(found)
        return True

    def move_to(self, exercise: ExerciseRecord, files_digest: str, is_same_work: bool) -> None:
        """Make this the current answer. The same work keeps its mark, though it reads otherwise."""
        answer, before = answer_key(exercise), self.answer
        self.answer, self.text, self.files_digest = answer, exercise.text, files_digest
        if is_same_work and answer != before and before in self.marks:
            self.give(self.marks.pop(before))
        elif answer in self.marks:
            # Format 2 kept only the start of a long answer, which is too little to compare.
            self.marks[answer] = replace(self.mark, answer=self.text)
        elif answer != before and (respaced := self._marked_with_other_spacing(exercise)):
            self.give(self.marks.pop(respaced))

    def _marked_with_other_spacing(self, exercise: ExerciseRecord) -> str | None:
        """The key of the latest marked answer that is this one in all but its spacing."""
        is_code = any(answer.is_code for answer in exercise.answers)
        for key, mark in reversed(self.marks.items()):
            is_rest_same = key == answer_key(exercise, mark.answer)
            if is_rest_same and differ_only_in_spacing(mark.answer, exercise.text, is_code):
                return key
        return None

    def for_gradebook(self, points: float) -> HandMark:
        score = self.mark.score
        if score is not None and points < self.most_points:
            score = min(score, points)
        return HandMark(score, self.mark.comment, self.mark.extra_credit)


@dataclass
class SubmissionDetails:
    """What else the gradebook knows of a submission that decides its mark or names its owner."""

    first_name: str | None = None
    last_name: str | None = None
    timestamp: datetime | None = None
    extension: timedelta | None = None
    due: datetime | None = None


class History(msgspec.Struct):
    """One student's, on one assignment. `cells` go by place; a removed cell keeps its own.

    Where marks were given before there was any history, `shown` has the text of each answer cell
    in autograded/, which is what the teacher read.
    """

    revision: int = 0
    files_digest: str = ""
    cells: dict[str, CellHistory] = {}
    details: SubmissionDetails = msgspec.field(default_factory=SubmissionDetails)
    notes: list[MarkNote] = msgspec.field(default=[], name="notices")
    shown: dict[str, str] = {}

    def cell(self, question: Question) -> CellHistory:
        return self.cells.setdefault(question.place, CellHistory())

    def follow(self, question: Question, exercise: ExerciseRecord, files_digest: str) -> None:
        """Point the question at this answer, so that it has that answer's mark or none."""
        cell = self.cell(question)
        if cell.answer == UNKNOWN_ANSWER:
            is_same = cell.mark.is_empty or self._was_shown(question, exercise)
        else:
            # A mended master can change how the same files read, but not what they say.
            is_same = files_digest == cell.files_digest and bool(cell.text) == bool(exercise.text)
        cell.move_to(exercise, files_digest, is_same)

    def note(self, kind: MarkNote) -> None:
        self.notes = sorted({*self.notes, kind})

    def _was_shown(self, question: Question, exercise: ExerciseRecord) -> bool:
        shown = [self.shown.get(f"{question.notebook}/{name}") for name in question.stubs]
        if not shown or None in shown:
            self.note(MarkNote.UNCONFIRMED)
            return True
        before = {_bare(text or "") for text in shown} - {"", *map(_bare, question.stubs.values())}
        now = {_bare(answer.text) for answer in exercise.answers}
        if before <= now and bool(before) == bool(now):
            return True
        cell = self.cell(question)
        cell.text = "\n".join(filter(None, shown))
        cell.give(cell.mark)
        return False


def _bare(text: str) -> str:
    """Without spacing, or the fence that autograded/ puts round HTML."""
    return "".join(text.split()).strip("`")
