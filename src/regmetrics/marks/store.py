"""Reading and writing an assignment's marks, so that those by hand stay with their answers."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock
from nbgrader import api

from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.files import write_if_changed
from regmetrics.marks.answers import read_autograded
from regmetrics.marks.by_hand.history import CellHistory, History, SubmissionDetails, answer_key
from regmetrics.marks.by_hand.sheet import MarkSheet, Row
from regmetrics.marks.gradebook import Key, Ledger, full_name
from regmetrics.marks.outline import Outline, Question, read_outline
from regmetrics.marks.results import Record
from regmetrics.marks.state_files import (
    decode,
    encode,
    from_format_1,
    read_bytes,
    read_record,
    record_path,
    write_record,
)

_GRADE_COLUMNS = ("id", "auto_score", "manual_score", "extra_credit", "needs_manual_grade")
_COMMENT_COLUMNS = ("id", "auto_comment", "manual_comment")


def keep_marks_by_hand(folder: ClassFolder, gradebook: api.Gradebook, assignment: str) -> None:
    """Bind the gradebook's marks to their answers. Call it before changing its cells or points."""
    with suppress(api.MissingEntry):
        ledger = Ledger(gradebook, assignment)
        outline = read_outline(folder, assignment) or _bare_outline(ledger)
        MarkStore(folder, ledger, outline).sheets()


class MarkStore:
    """Safe beside another process's, so that a teacher can mark while the class is graded.

    It `has_new_marks` once it has saved a mark by hand, or found one that Formgrader gave.
    """

    def __init__(self, folder: ClassFolder, ledger: Ledger, outline: Outline) -> None:
        self.folder, self.ledger, self.outline = folder, ledger, outline
        self.has_new_marks = False
        self._copies = folder.state / "marks" / outline.name
        self._stored: dict[str, bytes] = {}
        self._stored_rows: dict[str, Row] = {}

    def recover(self) -> None:
        """Before grading: bring back what the gradebook has lost, and bind what is new in it."""
        submissions, histories = self.ledger.submissions(), self.ledger.histories()
        copied = {path.stem for path in self._copies.glob("*.json")}
        records = record_path(self.folder, self.outline.name, "any").parent
        if not (submissions or histories or copied) and any(records.glob("*.json")):
            raise UserError(
                f"The gradebook of {self.folder.root} has lost the marks of {self.outline.name}: "
                f"put it back from a backup, or delete {records} to grade afresh without the marks "
                "given by hand."
            )
        # A history with no submission is that of a student whom the teacher has removed.
        if lost := copied - submissions.keys() - histories.keys():
            with self.ledger.writing():
                for student in lost:
                    self._restore(student)
        if lost or submissions.keys() - histories.keys():
            self.sheets()

    def sheets(self, student: str | None = None) -> list[MarkSheet]:
        """Everybody's marks or one student's, each on the answer that it was given to."""
        sheets = self._read(student)
        if any(map(self._is_changed, sheets)):
            with self.ledger.writing():
                sheets = self._read(student)
                self._write(sheets)
        self._copy(sheets)
        return sheets

    @contextmanager
    def editing(self, student: str) -> Iterator[MarkSheet]:
        """The student's sheet, which nobody else can change meanwhile. An error saves nothing."""
        with self.ledger.writing():
            [sheet] = self._read(student)
            yield sheet
            sheet.fill_rows(self.outline.questions)
            self._write([sheet])
        self.has_new_marks = True
        self._copy([sheet])

    def store(self, student: str, handed_in_at: datetime | None, record: Record) -> None:
        """Save what grading found. The digest comes last, so interrupted work is done again."""
        with self.ledger.writing():
            submission_id = self.ledger.add_submission(student)
            if handed_in_at:
                change = {"id": submission_id, "timestamp": handed_in_at}
                self.ledger.update(api.SubmittedAssignment, [change])
            sheets = self._read(student, record)
            self._write(sheets)
            write_record(self.folder, self.outline.name, student, replace(record, digest=""))
        self._copy(sheets)
        write_record(self.folder, self.outline.name, student, record)

    def _read(self, only: str | None, just_graded: Record | None = None) -> list[MarkSheet]:
        ledger, questions, sheets = self.ledger, self.outline.questions, []
        submissions, students = ledger.submissions(only), ledger.students(only)
        one_id = submissions[only].id if only in submissions else None
        grades, comments = ledger.grades(one_id), ledger.comments(one_id)
        self._stored = ledger.histories(only)
        for student, submission in sorted(submissions.items()):
            stored, copied = self._stored.get(student, b""), read_bytes(self._copy_path(student))
            history = decode(stored, History)
            copy = None if copied == stored else decode(copied, History)
            newer = copy if copy and copy.revision > (history.revision if history else 0) else None
            person = students[student]
            sheet = MarkSheet(
                submission.id,
                student,
                full_name(person),
                self._rows(grades.get(submission.id, {}), _GRADE_COLUMNS),
                self._rows(comments.get(submission.id, {}), _COMMENT_COLUMNS),
                just_graded or read_record(self.folder, self.outline.name, student),
                history or History(),
            )
            if not history:
                self._begin_history(sheet)
            self.has_new_marks |= sheet.take_in(questions, newer)
            sheet.follow_record(questions, is_just_graded=just_graded is not None)
            sheet.fill_rows(questions)
            names = person.first_name, person.last_name
            times = submission.timestamp, submission.extension, ledger.due
            sheet.history.details = SubmissionDetails(*names, *times)
            sheets.append(sheet)
        return sheets

    def _begin_history(self, sheet: MarkSheet) -> None:
        """For marks given under format 1 or stock nbgrader: find out what they were given to."""
        name, history = self.outline.name, sheet.history
        data = read_bytes(record_path(self.folder, name, sheet.student))
        old, earlier = from_format_1(data)
        if record := old or decode(data, Record):
            history.files_digest = record.files_digest
            for notebook, kept in record.notebooks.items():
                for cell_id, exercise in kept.exercises.items():
                    cell = history.cells[f"{notebook}/{cell_id}"] = CellHistory()
                    cell.move_to(exercise, record.files_digest, is_same_work=False)
                    if mark := earlier.get((notebook, cell_id)):
                        answers = [replace(each, text=mark.answer) for each in exercise.answers[:1]]
                        cell.marks[answer_key(replace(exercise, answers=answers))] = mark
        elif not sheet.record:
            for path in self.folder.path("autograded", sheet.student, name).glob("*.ipynb"):
                for each in read_autograded(self.folder, name, sheet.student, path.stem):
                    if each.is_answer:
                        history.shown[f"{path.stem}/{each.grade_id}"] = each.source.text

    def _restore(self, student: str) -> None:
        ledger = self.ledger
        if not (history := decode(read_bytes(self._copy_path(student)), History)):
            return
        kept = history.details
        times = {"timestamp": kept.timestamp, "extension": kept.extension}
        ledger.update(api.SubmittedAssignment, [{"id": ledger.add_submission(student), **times}])
        if not ledger.students(student)[student].first_name:
            names = {"first_name": kept.first_name, "last_name": kept.last_name}
            ledger.update(api.Student, [{"id": student, **names}])
        if kept.due and not ledger.due:
            ledger.due = kept.due
            ledger.update(api.Assignment, [{"id": ledger.assignment_id, "duedate": kept.due}])

    def _rows(self, found: dict[Key, Any], columns: tuple[str, ...]) -> dict[Key, Row]:
        rows = {key: {name: getattr(row, name) for name in columns} for key, row in found.items()}
        self._stored_rows |= {row["id"]: dict(row) for row in rows.values()}
        return rows

    def _changed(self, rows: dict[Key, Row]) -> list[Row]:
        return [row for row in rows.values() if row != self._stored_rows[row["id"]]]

    def _is_changed(self, sheet: MarkSheet) -> bool:
        has_rows = bool(self._changed(sheet.grades) or self._changed(sheet.comments))
        return has_rows or encode(sheet.history) != self._stored.get(sheet.student)

    def _write(self, sheets: list[MarkSheet]) -> None:
        for sheet in filter(self._is_changed, sheets):
            self.ledger.update(api.Grade, self._changed(sheet.grades))
            self.ledger.update(api.Comment, self._changed(sheet.comments))
            sheet.history.revision += 1
            self.ledger.write_history(sheet.student, encode(sheet.history))

    def _copy(self, sheets: list[MarkSheet]) -> None:
        self._copies.mkdir(parents=True, exist_ok=True)
        with FileLock(self._copies / ".lock"):
            for sheet in sheets:
                write_if_changed(self._copy_path(sheet.student), encode(sheet.history))

    def _copy_path(self, student: str) -> Path:
        return self._copies / f"{student}.json"


def _bare_outline(ledger: Ledger) -> Outline:
    """For a class with no outline yet. A test is taken to be named after its answer."""
    questions = [
        Question(notebook, cell, points, [cell.removesuffix("-test")])
        for (notebook, cell), points in ledger.points().items()
    ]
    return Outline(ledger.name, questions)
