"""The explorer of the pinball loss: the best constant as alpha moves."""

import numpy as np
from matplotlib.figure import Figure

from regmetrics.kit.author import (
    BLACK,
    BLUE,
    GREY,
    RED,
    SKY,
    Explorer,
    _,
    add_legend,
    panels,
    picture,
)

# With eleven values, each alpha in tenths has one best constant, and it is pandas' quantile.
TIMES = np.array([40, 42, 45, 48, 52, 55, 60, 68, 75, 90, 140])
CONSTANTS = np.arange(30, 121)


def best_promise(start: int = 5) -> Explorer:
    """Slide alpha, and watch the best prediction for eleven deliveries follow it."""
    return Explorer(_best_constant, _("alpha, in tenths"), range(1, 10), start)


@picture
def _best_constant(tenths: int) -> tuple[Figure, str]:
    alpha = tenths / 10
    residuals = TIMES - CONSTANTS[:, np.newaxis]
    losses = np.maximum(alpha * residuals, (alpha - 1) * residuals).mean(axis=1)
    best = CONSTANTS[losses.argmin()]
    is_late, places = best < TIMES, np.arange(1, len(TIMES) + 1)
    values = {"alpha": alpha, "best": best, "late": is_late.sum(), "count": len(TIMES)}

    figure, (left, right) = panels(3, 2)
    left.plot(places, TIMES, "o", color=BLACK, zorder=4, label=_("Actual value"))
    left.axhline(best, color=BLUE, linewidth=2, label=_("Best prediction"))
    for rows, colour, label in ((is_late, RED, _("Late")), (~is_late, SKY, _("Early"))):
        left.vlines(places[rows], best, TIMES[rows], color=colour, linewidth=3, label=label)
    left.set(xlabel=_("Delivery"), xticks=places, ylabel=_("Time (min)"), ylim=(30, 150))
    left.set_title(_("Predict {best} min. Late: {late} of {count}").format(**values))
    right.plot(CONSTANTS, losses, color=GREY)
    right.plot(best, losses.min(), "D", color=BLUE, markeredgecolor=BLACK, markersize=8)
    right.set(xlabel=_("Prediction (min)"), ylabel=_("Pinball loss (min)"), ylim=(0, 35))
    right.set_title(f"alpha = {alpha}")
    add_legend(figure)
    alt = _(
        "With an alpha of {alpha}, the lowest pinball loss comes from predicting {best} minutes. "
        "Late deliveries: {late} of {count}."
    )
    return figure, alt.format(**values)
