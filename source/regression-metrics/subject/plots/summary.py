"""The course on one page: shown in the last lesson, and saved as a file to print."""

from regmetrics.kit.author import SummarySheet, _

FILE_NAME = "metrics-summary.html"
FORMULAS = ["Σ |y − ŷ| / n", "Σ (y − ŷ)² / n", "√MSE", "1 − Σ (y − ŷ)² / Σ (y − ȳ)²"]
FUNCTIONS = ["mean_absolute_error", "mean_squared_error", "root_mean_squared_error", "r2_score"]


def summary_sheet() -> SummarySheet:
    """The four metrics side by side, and what to check before trusting any of them."""
    same_unit, lower = _("The target's unit"), _("0 is perfect; lower is better")
    rows = {
        _("Formula"): [_breaking_at_the_slash(formula) for formula in FORMULAS],
        _("In words"): [
            _("The average size of an error"),
            _("The average squared error"),
            _("The size of an error, with large ones weighing more"),
            _("The share of the baseline's squared error that the model removes"),
        ],
        _("Unit"): [same_unit, _("The target's unit, squared"), same_unit, _("No unit")],
        _("Scale"): [
            lower,
            lower,
            lower,
            _("1 is perfect; 0 is as good as the mean; below 0 is worse"),
        ],
        _("Best constant"): [_("The median"), _("The mean"), _("The mean"), _("The mean")],
        _("Use it when"): [
            _("An error twice as large costs twice as much"),
            _("You fit a model, or compute RMSE or R²"),
            _("One large error is worse than several small ones"),
            _("You compare a model with predicting the mean"),
        ],
        "sklearn.metrics": FUNCTIONS,
    }
    checks = [
        _("Pass the actual values first: (y_true, y_pred)."),
        _(
            "Measure on a test set that the model has never seen. For a forecast, test on later "
            "days."
        ),
        _("Give the unit, and compare with a baseline."),
        _("A small gap between two models may be luck: would it hold on other rows?"),
        _("If RMSE is far above MAE, look for a few large errors."),
        _("Plot the residuals: one number hides patterns."),
        _("If a score is almost perfect, look for a leak."),
    ]
    symbols = _("y: actual value. ŷ: prediction. ȳ: mean of the actual values. n: number of rows.")
    title, columns = _("Regression metrics on one page"), ["MAE", "MSE", "RMSE", "R²"]
    return SummarySheet(title, FILE_NAME, columns, rows, symbols, checks)


def _breaking_at_the_slash(formula: str) -> str:
    return formula.replace(" ", "\N{NO-BREAK SPACE}").replace("/\N{NO-BREAK SPACE}Σ", "/ Σ")
