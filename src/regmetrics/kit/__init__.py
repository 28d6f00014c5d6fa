"""The student kit: what the notebooks import.

Its functions load on first use, so that the teacher's tools can import `language`, `names` and
`verdict` without paying for pandas.
"""

from importlib import import_module
from typing import Any

from regmetrics.kit.language import use_language as use_language
from regmetrics.kit.probe import journal

journal.start()

_FUNCTIONS = {
    "visible": ("check", "hint", "progress", "own_table", "show_table", "show_scores", "warm_up"),
    "hidden": ("grade_function", "grade_numbers", "grade_choice"),
    "project_plot": ("errors_by_hour",),
}


def __getattr__(name: str) -> Any:
    if name == "data":
        return import_module(f"{__name__}.data")
    for module, functions in _FUNCTIONS.items():
        if name in functions:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return ["data", "use_language", *(name for names in _FUNCTIONS.values() for name in names)]
