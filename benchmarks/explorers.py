"""How long an explorer takes to redraw, and what the lessons' imports add to pandas and pyplot.

Run with `python benchmarks/explorers.py`. It fails if either is over its budget.
"""

import statistics
import sys
from time import perf_counter

from measuring import import_share

from regmetrics.kit import explore
from regmetrics.kit.pictures.explorer import Explorer

REDRAW_BUDGET_MS = 200
IMPORT_BUDGET = 0.10


def redraw_times(explorer: Explorer) -> list[float]:
    """Milliseconds from a move of the slider to the new picture, at every position."""
    _view, slider, _note = explorer.widget(explorer.draw(explorer.start)).children
    times = []
    for position in explorer.positions:
        start = perf_counter()
        slider.value = position
        times.append((perf_counter() - start) * 1000)
    return times


def main() -> None:
    within_budget = True
    print(f"{'explorer':16}{'median':>9}{'95%':>9}{'slowest':>9}{'95% / budget':>14}")
    for make in (explore.best_constant, explore.squares, explore.outlier, explore.below_zero):
        times = redraw_times(make())
        high = statistics.quantiles(times, n=20, method="inclusive")[-1]
        columns = "".join(f"{ms:6.0f} ms" for ms in (statistics.median(times), high, max(times)))
        print(f"{make.__name__:16}{columns}{high / REDRAW_BUDGET_MS:14.2f}")
        within_budget &= high < REDRAW_BUDGET_MS
    share = import_share("from regmetrics.kit import data, explore, plots")
    print(f"Importing data, explore and plots adds {share:.1%} to pandas and pyplot.")
    if not within_budget or share >= IMPORT_BUDGET:
        sys.exit("Over budget.")


if __name__ == "__main__":
    main()
