"""One explorer for each metric. The argument is where its slider starts."""

from regmetrics.kit.author import Explorer, _

from . import views


def best_constant(start: int = 90) -> Explorer:
    """MAE: slide one prediction for five deliveries, and find the median."""
    return Explorer(views.constant_and_mae, _("Prediction (min)"), views.CONSTANTS, start)


def squares(start: int = 55) -> Explorer:
    """MSE: the same deliveries with their errors as squares, to find the mean."""
    return Explorer(views.constant_and_mse, _("Prediction (min)"), views.CONSTANTS, start)


def outlier(start: int = 15) -> Explorer:
    """RMSE: let one error grow, and watch RMSE part from MAE."""
    return Explorer(views.outlier_and_gap, _("Last error (min)"), views.OUTLIERS, start)


def below_zero(start: int = 5) -> Explorer:
    """R²: add minutes to every prediction until the model loses to the mean."""
    return Explorer(views.shift_and_r2, _("Minutes added"), views.SHIFTS, start)
