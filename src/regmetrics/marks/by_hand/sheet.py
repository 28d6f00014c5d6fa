"""One student's gradebook rows, record and history, brought into agreement in memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from regmetrics.kit.language import _
from regmetrics.marks.by_hand.history import CellHistory, History
from regmetrics.marks.outline import Question
from regmetrics.marks.results import ExerciseRecord, HandMark, MarkNote, Record

Row = dict[str, Any]
# nbgrader's own words for a blank answer.
_NO_RESPONSE = "No response."


@dataclass
class MarkSheet:
    """`grades` and `comments` are rows by notebook and cell, for the store to write back."""

    id: str
    student: str
    name: str
    grades: dict[tuple[str, str], Row]
    comments: dict[tuple[str, str], Row]
    record: Record | None
    history: History

    def grade(self, question: Question) -> Row | None:
        return self.grades.get((question.notebook, question.id))

    def exercise(self, question: Question) -> ExerciseRecord | None:
        """None if the record is lost, or older than the question."""
        notebook = self.record.notebooks.get(question.notebook) if self.record else None
        return notebook.exercises.get(question.id) if notebook else None

    def take_in(self, questions: list[Question], newer: History | None = None) -> bool:
        """Keep the marks that Formgrader or nbgrader's API has given, and say if there were any.

        With a `newer` history the gradebook is an old copy, so only its new marks count.
        """
        has_new = False
        for question, grade, cell in self._graded(questions):
            boxes = self._boxes(question)
            comment = _comment_in(boxes) if boxes else cell.written.comment
            found = HandMark(grade["manual_score"], comment, grade["extra_credit"])
            if cell.take_in(found, self._row_ids(question)):
                has_new = True
                if newer and found != newer.cell(question).written:
                    newer.cell(question).marks[cell.answer] = cell.mark
        if newer:
            self.history = newer
            newer.note(MarkNote.RESTORED)
        return has_new

    def follow_record(self, questions: list[Question], is_just_graded: bool = False) -> None:
        """Give each question the record's answer, and with it that answer's marks."""
        if not self.record:
            return
        history, digest = self.history, self.record.files_digest
        if is_just_graded and history.files_digest not in ("", digest):
            history.notes = []
        for question, grade, cell in self._graded(questions):
            if exercise := self.exercise(question):
                before = cell.answer
                history.follow(question, exercise, digest)
                if is_just_graded or grade["auto_score"] is None or before != cell.answer:
                    grade["auto_score"] = exercise.auto_score
        history.files_digest, history.shown = digest, {}

    def fill_rows(self, questions: list[Question]) -> None:
        """Put in each row what the history has for its answer."""
        reminders = {}
        for question, grade, cell in self._graded(questions):
            cell.most_points = max(cell.most_points, question.points)
            mark = cell.written = cell.for_gradebook(question.points)
            cell.rows = self._row_ids(question)
            is_waiting = mark.score is None and grade["auto_score"] is None
            grade["manual_score"], grade["extra_credit"] = mark.score, mark.extra_credit
            grade["needs_manual_grade"] = is_waiting
            if _comment_in(boxes := self._boxes(question)) != mark.comment:
                for box in boxes:
                    box["manual_comment"] = (mark.comment or None) if box is boxes[-1] else None
            if is_waiting and cell.earlier_marks:
                reminders[question.notebook, question.id] = _reminder(cell.earlier_marks[0])
        for key, box in self.comments.items():
            if self.record and (notebook := self.record.notebooks.get(key[0])):
                blank = _NO_RESPONSE if key[1] in notebook.unanswered_cells else None
                box["auto_comment"] = reminders.get(key, blank)

    def _graded(self, questions: list[Question]) -> Iterator[tuple[Question, Row, CellHistory]]:
        """Those that the gradebook has a row for, each with that row and its history."""
        for question in questions:
            if grade := self.grade(question):
                yield question, grade, self.history.cell(question)

    def _boxes(self, question: Question) -> list[Row]:
        keys = [(question.notebook, name) for name in question.comment_cells]
        return [self.comments[key] for key in keys if key in self.comments]

    def _row_ids(self, question: Question) -> str:
        rows = [self.grades[question.notebook, question.id], *self._boxes(question)]
        return " ".join(row["id"][:8] for row in rows)


def _comment_in(boxes: list[Row]) -> str:
    return "\n\n".join(filter(None, (box["manual_comment"] for box in boxes)))


def _reminder(earlier: HandMark) -> str:
    """Formgrader shows this in the empty comment box."""
    score = "–" if earlier.score is None else f"{earlier.score:g}"
    text = _("This answer has changed. Mark before: {score}. Comment before: {comment}")
    return text.format(score=score, comment=earlier.comment or "–")
