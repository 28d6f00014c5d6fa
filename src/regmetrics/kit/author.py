"""All that a subject imports from regmetrics. docs/author-reference.md describes each name.

Stored classes rely on these names. Every other module of the kit may move or change.
"""

from importlib.util import find_spec as _find_spec

from regmetrics.kit.display import message_view, table_view
from regmetrics.kit.language import N_, _, current_language
from regmetrics.kit.names import name_key
from regmetrics.kit.own_tasks import Dice, Figures, Task, figures, typed_name
from regmetrics.kit.pictures.explorer import Explorer
from regmetrics.kit.pictures.picture import (
    BLACK,
    BLUE,
    GREY,
    RED,
    SKY,
    add_legend,
    listed,
    number,
    panels,
    picture,
)
from regmetrics.kit.pictures.sheet import SummarySheet
from regmetrics.kit.probe.plain import is_number, number_as_typed
from regmetrics.kit.subject import check_files, read_table
from regmetrics.kit.verdict import Failed, Outcome, Section, Verdict
from regmetrics.kit.workspace import read as read_variable

# An exam's handout has none of what declares a check.
if _find_spec("regmetrics.kit.exercises"):
    from regmetrics.kit.diagnosis.mistakes import Formula, Mistake, common_mistake, wrong_value
    from regmetrics.kit.diagnosis.trials import Trial
    from regmetrics.kit.diagnosis.typed_values import as_numbers
    from regmetrics.kit.exercises import (
        Ask,
        Choice,
        Comparison,
        Example,
        Function,
        Model,
        Numbers,
        OpenModel,
        Plot,
        PracticeChoice,
        Split,
        Step,
        Table,
    )


def __getattr__(name: str) -> object:
    """The bank's names load on first use, so that an ordinary check does not pay for them."""
    if name == "exam_paper":
        from regmetrics.kit.bank.paper import exam_paper

        return exam_paper
    if name not in ("Objective", "NumberQuestion", "ChoiceQuestion", "Option", "FunctionQuestion"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from regmetrics.kit.bank import kinds, question

    return getattr(question if name == "Objective" else kinds, name)
