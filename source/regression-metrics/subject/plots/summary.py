"""The course on one page: shown in the last lesson, and saved as a file to print."""

from dataclasses import dataclass
from html import escape
from pathlib import Path

from regmetrics.kit.author import _, current_language

FILE_NAME = "metrics-summary.html"
PRINT_STYLE = (
    "@page{size:A4 landscape;margin:14mm}body{font:11pt/1.35 sans-serif}"
    "table{border-collapse:collapse;width:100%}th,td{border:1px solid #888;padding:.4em .6em}"
)
CELL = 'style="text-align:left;vertical-align:top"'

FORMULAS = ["Σ |y − ŷ| / n", "Σ (y − ŷ)² / n", "√MSE", "1 − Σ (y − ŷ)² / Σ (y − ȳ)²"]
FUNCTIONS = ["mean_absolute_error", "mean_squared_error", "root_mean_squared_error", "r2_score"]


@dataclass(frozen=True, repr=False)
class SummarySheet:
    title: str
    body: str

    def __repr__(self) -> str:
        return self.title

    def _repr_html_(self) -> str:
        return self.body

    def save(self) -> None:
        """Write the sheet beside the notebook, as a page that a browser can print."""
        page = (
            f'<!doctype html><html lang="{escape(current_language())}"><meta charset="utf-8">'
            f"<title>{escape(self.title)}</title><style>{PRINT_STYLE}</style>"
            f"<h1>{escape(self.title)}</h1>{self.body}</html>"
        )
        Path(FILE_NAME).write_text(page, encoding="utf-8")
        print(_("Saved as {file}. Open it in a web browser and print it.").format(file=FILE_NAME))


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
    head = _cells("th", ["", "MAE", "MSE", "RMSE", "R²"])
    table = "".join(
        f"<tr>{_cells('th', [name])}{_cells('td', cells)}</tr>" for name, cells in rows.items()
    )
    items = "".join(f"<li>{escape(check)}</li>" for check in checks)
    return SummarySheet(
        _("Regression metrics on one page"),
        f"<table><thead><tr>{head}</tr></thead><tbody>{table}</tbody></table>"
        f"<p>{escape(symbols)}</p><ol>{items}</ol>",
    )


def _breaking_at_the_slash(formula: str) -> str:
    return formula.replace(" ", "\N{NO-BREAK SPACE}").replace("/\N{NO-BREAK SPACE}Σ", "/ Σ")


def _cells(tag: str, texts: list[str]) -> str:
    # A function's name may break too, or the table outgrows a small screen.
    breakable = (escape(text).replace("_", "_<wbr>") for text in texts)
    return "".join(f"<{tag} {CELL}>{text}</{tag}>" for text in breakable)
