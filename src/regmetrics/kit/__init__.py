"""What notebooks import: the checks, and through `subject` the course's own data and plots.

Its functions load on first use, so that the teacher's tools can import `language`, `names` and
`verdict` without paying for pandas.
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from regmetrics.kit import subject
from regmetrics.kit.language import use_language as use_language
from regmetrics.kit.probe import journal

journal.start()
sys.meta_path.insert(0, subject.Importer())
subject.use(*subject.nearest())

_FUNCTIONS = {
    "api": ("check", "hint", "progress"),
    "own_tasks": ("task",),
    "bank.practising": ("practice", "mark", "mastery"),
    "hidden_tests": ("grade_function", "grade_numbers", "grade_choice", "grade_model"),
}


def __getattr__(name: str) -> Any:
    """A function of the engine, a module of the subject, or a name in the subject's given.py."""
    if not name.startswith("_"):
        for module, functions in _FUNCTIONS.items():
            if name in functions:
                return getattr(import_module(f"{__name__}.{module}"), name)
        if find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        if hasattr(subject.module("given"), name):
            return getattr(subject.module("given"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return ["use_language", *(name for names in _FUNCTIONS.values() for name in names)]
