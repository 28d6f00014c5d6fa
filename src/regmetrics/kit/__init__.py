"""The student kit: what the notebooks import.

Its functions load on first use, so that the teacher's tools can import `language`, `names` and
`verdict` without paying for pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from regmetrics.kit.language import use_language

if TYPE_CHECKING:
    from regmetrics.kit.hidden import grade_choice, grade_function, grade_numbers
    from regmetrics.kit.visible import (
        check,
        hint,
        own_table,
        progress,
        show_scores,
        show_table,
        warm_up,
    )

__all__ = [
    "check",
    "grade_choice",
    "grade_function",
    "grade_numbers",
    "hint",
    "own_table",
    "progress",
    "show_scores",
    "show_table",
    "use_language",
    "warm_up",
]


def __getattr__(name: str) -> Any:
    if name == "data":
        return import_module(f"{__name__}.data")
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "hidden" if name.startswith("grade_") else "visible"
    return getattr(import_module(f"{__name__}.{module}"), name)


def __dir__() -> list[str]:
    return __all__
