"""The name that a student types at the top of a notebook, from which their own tasks come."""

from regmetrics.kit import workspace
from regmetrics.kit.diagnosis import missing_answers
from regmetrics.kit.diagnosis.mistakes import Mistake
from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.kit.verdict import Failed

NO_NAME = Mistake(
    "any.no-name",
    N_("No name typed"),
    N_(
        "Your own tasks come from your name. Type your full name between the quotes in "
        "`student_name`, at the top of the notebook, and run the cells from there on."
    ),
)


def typed_name() -> str:
    """The name in `student_name`. Raises Failed, saying what to do, if there is none."""
    found = workspace.read("student_name")
    if isinstance(found.value, str) and name_key(found.value):
        if stale := missing_answers.stale("student_name", found):
            raise Failed(stale)
        return found.value
    raise Failed(
        NO_NAME.verdict(detail=missing_answers.quote(found.cell_error) if found.cell_error else ())
    )
