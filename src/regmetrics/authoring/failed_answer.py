"""What `build` tells an author whose model answer does not earn its points."""

import re
from contextlib import suppress
from pathlib import Path

from regmetrics.course.own_answers import as_typed, sitting_as
from regmetrics.grading.assignment import Assignment
from regmetrics.grading.self_check import TestResult
from regmetrics.kit import exercises
from regmetrics.kit.exercises.forms import right_values
from regmetrics.kit.verdict import Failed


def failed_answer(master: Path, assignment: Assignment, result: TestResult) -> str:
    """Where the answer and its check are, what was found, and what to change."""
    # A check that refuses its own declaration starts with where that is. No answer could pass it.
    if re.match(r".+\.py, line \d+: ", result.cause):
        return f"{result.cause}. Change that declaration."
    answers = ", ".join(slot.grade_id for slot in result.test.answers)
    found = (
        f"{master}: the model answer{f' in the cell {answers}' if answers else ''} earns "
        f"{result.score:g} of {result.test.points:g} points in {result.test.grade_id}"
        f"{f': {result.cause}' if result.cause else ''}."
    )
    if not result.was_judged_wrong or not result.test.exercises:
        return found
    name = max(each.model_name for each in assignment.masters)
    place, expected = "", ""
    with sitting_as(name, assignment.subject), suppress(Failed, exercises.UnknownExercise):
        exercise = exercises.find(result.test.exercises[0])
        place = f" in {exercise.place}"
        values = right_values(exercise).items()
        expected = ", ".join(f"{key} = {as_typed(value.tolist())}" for key, value in values)
    answer = f"the answer to {expected}" if expected else "the answer"
    has_more = "kit.grade_" in result.test.cell.source
    return f"{found} Change {answer}, or the check{place}{', or the hidden test' * has_more}."
