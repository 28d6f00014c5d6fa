"""One student's gradebook rows, record and history, brought into agreement in memory."""

from dataclasses import dataclass, field
from typing import Any

from regmetrics.kit.language import _
from regmetrics.marks.by_hand.history import CellHistory, History
from regmetrics.marks.outline import Question
from regmetrics.marks.results import ExerciseRecord, HandMark, Record

Row = dict[str, Any]
# nbgrader's own words for a blank answer.
_NO_RESPONSE = "No response."


@dataclass
class MarkSheet:
    """`grades` and `comments` are rows by notebook and cell. Those to write go in `changed_*`."""

    student: str
    name: str
    grades: dict[tuple[str, str], Row]
    comments: dict[tuple[str, str], Row]
    record: Record | None
    history: History
    changed_grades: list[Row] = field(default_factory=list)
    changed_comments: list[Row] = field(default_factory=list)

    def cell(self, question: Question) -> CellHistory:
        if question.place not in self.history.cells:
            self.history.cells[question.place] = CellHistory()
        return self.history.cells[question.place]

    def grade(self, question: Question) -> Row | None:
        return self.grades.get((question.notebook, question.id))

    def exercise(self, question: Question) -> ExerciseRecord | None:
        """None if the record is lost, or older than the question."""
        notebook = self.record.notebooks.get(question.notebook) if self.record else None
        return notebook.exercises.get(question.id) if notebook else None

    def take_in(self, questions: list[Question], newer: History | None = None) -> None:
        """Keep the marks that Formgrader or nbgrader's API has put in the gradebook.

        With a `newer` history the gradebook is an old copy, so only its new marks count.
        """
        for question in questions:
            if not (grade := self.grade(question)):
                continue
            cell, boxes = self.cell(question), self._boxes(question)
            comment = "\n\n".join(filter(None, (box["manual_comment"] for box in boxes)))
            comment = comment if boxes else cell.written.comment
            found = HandMark(grade["manual_score"], comment, grade["extra_credit"])
            is_new = cell.take_in(found, self._row_ids(question))
            if newer and is_new:
                kept = newer.cells.setdefault(question.place, CellHistory())
                if found != kept.written:
                    kept.marks[cell.answer] = cell.mark
        if newer:
            self.history = newer
            newer.notice("restored")

    def follow_record(self, questions: list[Question], is_just_graded: bool = False) -> None:
        """Give each question the record's answer, and with it that answer's marks."""
        if not self.record:
            return
        history, digest = self.history, self.record.files_digest
        if is_just_graded and history.files_digest not in ("", digest):
            history.notices = []
        for question in questions:
            if (grade := self.grade(question)) and (exercise := self.exercise(question)):
                before = self.cell(question).answer
                history.follow(question, exercise, digest)
                is_empty = grade["auto_score"] is None
                if is_just_graded or is_empty or before != self.cell(question).answer:
                    _change(grade, self.changed_grades, auto_score=exercise.auto_score)
        history.files_digest, history.shown = digest, {}

    def fill_rows(self, questions: list[Question]) -> None:
        """Put in each row what the history has for its answer."""
        reminders = {}
        for question in questions:
            if not (grade := self.grade(question)):
                continue
            cell, boxes = self.cell(question), self._boxes(question)
            cell.most_points = max(cell.most_points, question.points)
            mark = cell.written = cell.for_gradebook(question.points)
            cell.rows = self._row_ids(question)
            is_waiting = mark.score is None and grade["auto_score"] is None
            columns = {"manual_score": mark.score, "extra_credit": mark.extra_credit}
            _change(grade, self.changed_grades, needs_manual_grade=is_waiting, **columns)
            if "\n\n".join(filter(None, (box["manual_comment"] for box in boxes))) != mark.comment:
                for box in boxes:
                    text = mark.comment if box is boxes[-1] else ""
                    _change(box, self.changed_comments, manual_comment=text or None)
            if is_waiting and cell.earlier_marks:
                reminders[question.notebook, question.id] = _reminder(cell.earlier_marks[0])
        for key, box in self.comments.items():
            if self.record and (notebook := self.record.notebooks.get(key[0])):
                blank = _NO_RESPONSE if key[1] in notebook.unanswered_cells else None
                _change(box, self.changed_comments, auto_comment=reminders.get(key, blank))

    def _boxes(self, question: Question) -> list[Row]:
        keys = [(question.notebook, name) for name in question.comment_cells]
        return [self.comments[key] for key in keys if key in self.comments]

    def _row_ids(self, question: Question) -> str:
        rows = [self.grades[question.notebook, question.id], *self._boxes(question)]
        return " ".join(row["id"][:8] for row in rows)


def _change(row: Row, changed: list[Row], **columns: object) -> None:
    if not columns.items() <= row.items():
        row.update(columns)
        if not any(row is other for other in changed):
            changed.append(row)


def _reminder(earlier: HandMark) -> str:
    """Formgrader shows this in the empty comment box."""
    score = "–" if earlier.score is None else f"{earlier.score:g}"
    text = _("This answer has changed. Mark before: {score}. Comment before: {comment}")
    return text.format(score=score, comment=earlier.comment or "–")
