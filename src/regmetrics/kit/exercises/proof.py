"""The part of `regmetrics build` that proves a subject's checks. The grader runs it as a test."""

from contextlib import AbstractContextManager
from functools import partial
from itertools import product

import numpy as np

from regmetrics.kit import exercises, workspace
from regmetrics.kit.exercises.base import Answers
from regmetrics.kit.verdict import Failed, Outcome, Verdict


def prove_mistakes(student_name: str) -> None:
    """Raise Failed unless each declared mistake, when made, gets its own name.

    Two mistakes may give the same number on one table. So one exercise that tells them apart is
    enough, and one student's own task: else a change of seed could fail a sound course.
    """
    named: set[tuple[str, str]] = set()
    faults: dict[tuple[str, str], str] = {}
    others = (f"Sample {letter}" for letter in "ABCDEFGH")
    unproved = dict.fromkeys(exercises.everything(), True)
    for student, exercise in product([student_name, *others], unproved):
        if not unproved[exercise]:
            continue
        name = {"student_name": student}
        with _answering(name), np.errstate(all="ignore"):
            wrong_answers = list(exercises.find(exercise.id).wrong_answers())
        for mistake, answers in wrong_answers:
            key = (mistake.id, mistake.advice)
            if key in named:
                continue
            with _answering(name | answers):
                verdict = exercise.check()
            if verdict.mistake == mistake.verdict().mistake:
                named.add(key)
            faults[key] = (
                f"{exercise.place}: in the exercise {exercise.id}, the mistake {mistake.id} "
                + _what_happens(verdict, bool(mistake.formula or mistake.when))
            )
        unproved[exercise] = any((each.id, each.advice) not in named for each, _ in wrong_answers)
    for key in faults:
        if key not in named:
            raise Failed(Verdict(Outcome.NOT_YET, faults[key]))


def require_key(exercise_id: str) -> None:
    """Raise Failed for a choice or an open model, whose check alone would accept any answer."""
    if isinstance(exercises.find(exercise_id), exercises.OpenModel):
        message = f"The test of {exercise_id} accepts any model: add kit.grade_model to it"
        raise Failed(Verdict(Outcome.NOT_YET, message))
    if isinstance(exercises.find(exercise_id), exercises.Choice):
        message = f"The test of {exercise_id} accepts any option: add kit.grade_choice to it"
        raise Failed(Verdict(Outcome.NOT_YET, message))


def _answering(answers: Answers) -> AbstractContextManager[None]:
    return workspace.redirect(partial(workspace.answer, answers))


def _what_happens(verdict: Verdict, can_be_made: bool) -> str:
    if not can_be_made:
        return "has no formula"
    if verdict.outcome is Outcome.RIGHT:
        return "gives the right answer, so add an input or a decimal that shows it"
    if verdict.mistake:
        return f"is taken for {verdict.mistake}, so add an input that tells them apart"
    return "is not recognised"
