"""The lessons' pictures. Each shows itself when it is the last line of a cell."""

from .deliveries import (
    absolute_errors,
    against_the_mean,
    mean_square,
    residuals,
    squared_errors,
    two_apps,
)
from .scatter import penguin_residuals, penguins, residual_patterns
from .summary import summary_sheet

__all__ = [
    "absolute_errors",
    "against_the_mean",
    "mean_square",
    "penguin_residuals",
    "penguins",
    "residual_patterns",
    "residuals",
    "squared_errors",
    "summary_sheet",
    "two_apps",
]
