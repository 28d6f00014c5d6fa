"""The kinds of exercise, and how each diagnoses an answer. `exercises` declares them."""

from regmetrics.kit.checking.ask import Ask
from regmetrics.kit.checking.choice import Choice, PracticeChoice
from regmetrics.kit.checking.comparison import Comparison
from regmetrics.kit.checking.exercise import Exercise, Section
from regmetrics.kit.checking.function import Function
from regmetrics.kit.checking.hardened import HardenedFunction
from regmetrics.kit.checking.metric import Metric
from regmetrics.kit.checking.mistake import Mistake, wrong_value
from regmetrics.kit.checking.numbers import Numbers
from regmetrics.kit.checking.tables import OwnTable

__all__ = [
    "Ask",
    "Choice",
    "Comparison",
    "Exercise",
    "Function",
    "HardenedFunction",
    "Metric",
    "Mistake",
    "Numbers",
    "OwnTable",
    "PracticeChoice",
    "Section",
    "wrong_value",
]
