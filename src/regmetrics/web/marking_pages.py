"""Marking by question: the page, and the panel of one answer that its script fetches and saves."""

from typing import Any

import msgspec
from tornado import web

from regmetrics.marks.answers import read_autograded
from regmetrics.marks.outline import Question
from regmetrics.marks.read_results import exercise_result
from regmetrics.marks.results import ExerciseResult
from regmetrics.marks.shown_work import CellOrigin, ShownCell, cells_under, read_shown_work
from regmetrics.marks.store import MarkStore
from regmetrics.web.page import Page
from regmetrics.web.question_queue import Turn, earlier_comments, next_turn, queue
from regmetrics.web.typed_marks import Outdated, TypedMark, earlier_points, save_mark, shown_mark

# What a master's cell with this tag showed is put beside that student's written answers.
FIGURES_TAG = "own-figures"


class QuestionPage(Page):
    @property
    def hides_names(self) -> bool:
        return self.get_cookie("regmetrics-hide-names") == "true"

    def question(self, store: MarkStore) -> Question:
        place = self.get_argument("question", strip=False)
        for question in store.outline.questions:
            if question.place == place:
                return question
        raise web.HTTPError(404)

    def progress(self, store: MarkStore, question: Question) -> dict[str, Any]:
        """Who is on the screen: the one that the address names, or else the first one waiting."""
        turns = queue(store, question, self.hides_names)
        wanted = self.get_argument("submission", "")
        found = [each for each in turns if each.submission == wanted]
        if not wanted:
            found = [each for each in turns if each.score is None] or turns
        if not found:
            raise web.HTTPError(404)
        return {
            "assignment": store.outline.name,
            "question": question,
            "turns": turns,
            "turn": found[0],
            "following": next_turn(turns, found[0]),
        }

    def panel(self, store: MarkStore, question: Question) -> dict[str, Any]:
        values = self.progress(store, question)
        turn: Turn = values["turn"]
        [sheet] = store.sheets(turn.student)
        cells = read_autograded(self.folder, store.outline.name, turn.student, question.notebook)
        in_notebook = [q for q in store.outline.questions if q.notebook == question.notebook]
        kept = sheet.record.notebooks.get(question.notebook) if sheet.record else None
        # A note can quote the name of a file, and so of its owner.
        notes = kept.notes if kept and not self.hides_names else []
        exercise, cell = exercise_result(sheet, question), sheet.history.cell(question)
        results = [exercise_result(sheet, each) for each in in_notebook]
        work = read_shown_work(self.folder, store.outline.name, turn.student).get(question.notebook)
        # Unlike the student, the teacher sees all that a hidden test said.
        test = [cell for cell in cells if question.is_automatic and cell.grade_id == question.id]
        return values | {
            "auto_score": (sheet.grade(question) or {}).get("auto_score"),
            "exercise": exercise,
            "work": _work_to_mark(exercise, results, work),
            "others": [(one, cells_under([one], work)) for one in results if one != exercise],
            "notes": [note for note in notes if note.needs_attention],
            "mark": shown_mark(cell, question),
            "earlier_marks": cell.earlier_marks,
            "earlier_points": earlier_points(cell, question),
            "comments": earlier_comments(store, question),
            "outputs": [out for cell in test for out in cell.outputs],
            "figures": [out for cell in cells if FIGURES_TAG in cell.tags for out in cell.outputs],
        }


def _work_to_mark(
    exercise: ExerciseResult, notebook: list[ExerciseResult], work: list[ShownCell] | None
) -> list[ShownCell]:
    """All that it grades, under whichever question. A task cell grades the whole notebook."""
    is_task = not (exercise.is_automatic or exercise.answer_cells)
    graded = set(exercise.answer_cells)
    sharing = [one for one in notebook if is_task or set() < set(one.answer_cells) <= graded]
    cells = cells_under([exercise, *sharing], work)
    return [cell for cell in cells if cell.origin is not CellOrigin.TEST]


class MarkingPage(QuestionPage):
    def get(self) -> None:
        if not self.get_argument("question", ""):
            self._go_to_first_waiting()
            return
        with self.marks() as store:
            values = self.panel(store, self.question(store))
        self.show("web/templates/marking/marking.html", outline=store.outline, **values)

    def _go_to_first_waiting(self) -> None:
        wanted, choices = self.get_argument("assignment", "", strip=False), []
        with self.class_marks() as stores:
            for store in [each for each in stores if each.outline.name == wanted] or stores:
                name = store.outline.name
                for question in store.outline.questions:
                    turns = [] if question.is_automatic else queue(store, question, False)
                    is_done = all(turn.score is not None for turn in turns)
                    choices.append(((is_done, question.is_automatic), name, question.place))
        if not choices:
            self.redirect(self.url())
            return
        _order, name, place = min(choices, key=lambda choice: choice[0])
        self.redirect(self.url("mark", assignment=name, question=place))


class AnswerPanel(QuestionPage):
    def get(self) -> None:
        with self.marks() as store:
            values = self.panel(store, self.question(store))
        self.finish({"panel": self.fill("web/templates/marking/answer_panel.html", **values)})

    def post(self) -> None:
        try:
            typed = msgspec.json.decode(self.request.body, type=TypedMark)
        except (msgspec.DecodeError, UnicodeError):
            raise web.HTTPError(400) from None
        with self.marks() as store:
            question = self.question(store)
            try:
                saved = save_mark(store, self.student_named(store), question, typed)
            except Outdated as refusal:
                self.set_status(409)
                self.finish({"problem": str(refusal)})
                return
            progress = self.fill(
                "web/templates/marking/progress.html", **self.progress(store, question)
            )
        self.finish({"version": saved.version, "progress": progress})
