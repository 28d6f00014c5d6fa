"""What a student calls: checks, hints and the summary of their progress.

An exam's handout lacks `exercises` and `hidden_tests`, so they are imported where they are used.
"""

import os
from collections.abc import Mapping, Sequence

from regmetrics.kit import display, subject
from regmetrics.kit.form_only import FormOnly
from regmetrics.kit.language import _
from regmetrics.kit.own_tasks import watch_name
from regmetrics.kit.part_marks import held
from regmetrics.kit.probe.journal import is_kept, session
from regmetrics.kit.verdict import Outcome, Verdict

_checked: dict[str, str] = {}
# By exercise: the cell that first recorded an answer, and what it recorded. That one is marked.
_recorded: dict[str, tuple[str | None, Verdict]] = {}
_summaries: set[tuple[str, ...]] = set()


def check(exercise_id: str) -> None:
    """Say whether an answer is right and, if it is not, the likely cause."""
    verdict = _verdict(exercise_id)
    cell_id, _earlier = _recorded.get(exercise_id, (session.cell_id, None))
    is_rerun = cell_id == session.cell_id and (cell_id or not session.is_clean)
    if is_rerun or exercise_id not in _recorded:
        _recorded[exercise_id] = cell_id, verdict
    verdict = _unless_changed(exercise_id, verdict)
    _checked[exercise_id] = exercise_id
    if not os.environ.get("NBGRADER_EXECUTION"):
        watch_name(has_answered=verdict.provisional)
        display.verdict_view(verdict, exercise_id).show()
    elif verdict.outcome is not Outcome.RIGHT:
        # Validate and autograde see a failure only as an error; Run All must not stop at one.
        held.fail(verdict)
    elif verdict.working:
        from regmetrics.kit import hidden_tests

        hidden_tests.passed.append(verdict)


def hint(exercise_id: str, step: int | None = None) -> None:
    """Offer the hints folded, to open one by one, or show the hint numbered `step`."""
    if subject.has_only_forms():
        return
    from regmetrics.kit import exercises

    if not (hints := [_(text) for text in exercises.find(exercise_id).hints]):
        return
    if step is None:
        display.hints_view(exercise_id, hints).show()
    else:
        display.hint_view(min(max(step, 1), len(hints)), hints).show()


def progress(titles: Mapping[str, str] | str | None = None, unchecked: Sequence[str] = ()) -> None:
    """Sum up a notebook's exercises. The release fills in both arguments from the master.

    `titles` gives each exercise's title by its id, or names a file of checks that has them in
    TITLES. Without it, the summary is of the checks run so far.
    `unchecked` has the titles of exercises with no check.
    """
    if isinstance(titles, str):
        titles = {name: _(title) for name, title in subject.check_files()[titles].TITLES.items()}
    shown = _checked if titles is None else titles
    # Not every editor says which cell it runs, but a summary shown again was run again.
    session.is_clean &= not (is_kept() and tuple(shown) in _summaries)
    _summaries.add(tuple(shown))
    verdicts = {name: _verdict(name) for name in shown}
    if session.is_clean:
        verdicts = {name: _unless_changed(name, verdict) for name, verdict in verdicts.items()}
    watch_name(has_answered=any(verdict.provisional for verdict in verdicts.values()))
    display.progress_view(shown, verdicts, unchecked, session.is_clean).show()


def _verdict(exercise_id: str) -> Verdict:
    if subject.has_only_forms():
        return FormOnly(id=exercise_id, **subject.forms()[exercise_id]).check()
    from regmetrics.kit import exercises, hidden_tests

    verdict = exercises.find(exercise_id).check()
    # A student who hands in to nobody has the keys of the choices.
    if verdict.provisional and (test := subject.keys().get(exercise_id)):
        return hidden_tests.choice_verdict(exercise_id, **test)
    return verdict


def _unless_changed(exercise_id: str, verdict: Verdict) -> Verdict:
    """An answer that is only recorded gets no second try, so a later change would not count."""
    _cell_id, first = _recorded.get(exercise_id, (None, verdict))
    if first == verdict or not (is_kept() and first.provisional and verdict.provisional):
        return verdict
    message = _(
        "An earlier cell gave another answer to this question, and only the one in the exercise's "
        "own cell is marked. Put your answer there, delete the other, and run all the cells again."
    )
    return Verdict(Outcome.NOT_YET, message, mistake_name=_("Answered twice"))
