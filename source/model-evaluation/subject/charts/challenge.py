"""The challenge's pictures, and the second part on one page."""

from regmetrics.kit.author import (
    BLUE,
    GREY,
    RED,
    Failed,
    SummarySheet,
    _,
    message_view,
    panels,
    picture,
)

FORMULAS = ["Σ |y − ŷ| / n", "Σ (y − ŷ)² / n", "Σ (|y − ŷ| / |y|) / n"]
FUNCTIONS = ["absolute_error", "squared_error", "absolute_percentage_error", "pinball_loss"]


def _bar_chart(names: list[str], values: list[float], labels: list[str], colours: list[str]):
    figure, [axes] = panels(1, height=2.5)
    axes.set_position((0.36, 0.2, 0.6, 0.64))
    axes.bar_label(axes.barh(names, values, color=colours, height=0.6), labels, padding=4)
    axes.invert_yaxis()
    axes.set_xlim(0, 1.2 * max(values))
    listed = "; ".join(f"{name}: {label}" for name, label in zip(names, labels, strict=True))
    return figure, axes, listed


@picture
def two_promises(on_training: float, by_folds: float, on_new: float):
    """Two estimates of a model's MAE in dollars, beside its MAE on new houses."""
    names = [_("On the training rows"), _("By cross-validation"), _("True: on new houses")]
    values = [round(value / 1000) for value in (on_training, by_folds, on_new)]
    figure, axes, listed = _bar_chart(names, values, list(map(str, values)), [RED, BLUE, GREY])
    axes.set(title=_("Which estimate comes true?"), xlabel=_("MAE, in thousands of dollars"))
    return figure, _("Bars of the MAE, in thousands of dollars. {bars}.").format(bars=listed)


def bars_to_beat():
    """About where the student's own three bars are, or what to do if they have typed no name."""
    from ..checks.challenge import own_customer

    try:
        return _bars_of(own_customer())
    except Failed as failure:
        return message_view(failure.verdict.message)


@picture
def _bars_of(customer):
    from ..challenge import rows
    from ..checks.challenge_scoring import bars

    table = rows()
    folds = [table.index % 5 == fold for fold in range(5)]
    values = sum(bars(customer, table[~fold], table[fold]) for fold in folds) / len(folds)
    names = [_("1. The best constant"), _("2. A straight line"), _("3. Trees that know the prices")]
    labels = [f"≈ {float(f'{value:.3g}'):.12g}" for value in values]
    figure, axes, listed = _bar_chart(names, list(values), labels, [GREY, GREY, BLUE])
    axes.set(title=_("Get under each bar"), xlabel=_("Mean cost, in cents"))
    return figure, _("Bars of the mean cost to get under, in cents. {bars}.").format(bars=listed)


def summary_sheet() -> SummarySheet:
    """Each metric with the prediction that wins it, and the steps of judging a model."""
    rows = {
        _("Formula"): [*FORMULAS, "Σ w |y − ŷ| / n"],
        _("Use it when"): [
            _("Every unit of error costs the same"),
            _("One large error is worse than several small ones"),
            _("The target spans sizes, and stays well above zero"),
            _("Too low and too high have different prices"),
        ],
        _("Won by"): [
            _("The median"),
            _("The mean"),
            _("A low prediction: the median or less"),
            _("The quantile α"),
        ],
        "sklearn.metrics": [f"mean_{name}" for name in FUNCTIONS],
    }
    note = _(
        "y: actual value. ŷ: prediction. n: number of rows. w: α if too low, 1 − α if too high. "
        "α = price too low / sum of the two prices. Mean cost = sum of the two prices × pinball "
        "loss."
    )
    steps = [
        _("Choose the metric first, from what errors cost. A MAPE of 0.18 is 18%."),
        _("Split before you fit. For a forecast, train on the past and test on what came next."),
        _("Put every change to a column inside a Pipeline."),
        _("Compare with a baseline, such as the best constant."),
        _("Choose between models by cross-validation. Change the sign of a neg_ score."),
        _("Plot the residuals: one number hides patterns."),
        _(
            "A small gap may be luck. Score both models on the same resampled rows. If the gap's "
            "interval holds 0, they are too close to call."
        ),
        _("Promise only an error measured on rows that the model has not seen, with its unit."),
    ]
    title, columns = _("Judging a model on one page"), ["MAE", "MSE", "MAPE", _("Pinball loss")]
    return SummarySheet(title, "models-summary.html", columns, rows, note, steps)
