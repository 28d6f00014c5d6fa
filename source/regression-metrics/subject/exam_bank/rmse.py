"""Exam questions on the root mean squared error, and on its gap from the MAE."""

import numpy as np

from regmetrics.kit.author import (
    N_,
    ChoiceQuestion,
    Dice,
    Figures,
    FunctionQuestion,
    Mistake,
    NumberQuestion,
    Option,
)

from ..bank.drawing_tables import shuffled_rows
from ..objectives.first_part import RMSE_COMPUTE, RMSE_GAP

# The scale is drawn, so that a neighbour's function seldom fits.
_SCALES = {
    "y_true.mean()": (N_("the mean of the actual values"), np.mean),
    "y_true.median()": (N_("the median of the actual values"), np.median),
    "y_true.max()": (N_("the largest actual value"), np.max),
    "y_true.min()": (N_("the smallest actual value"), np.min),
    "(y_true.max() - y_true.min())": (N_("the largest actual value minus the smallest"), np.ptp),
}
_CALLS = [([40, 55, 70, 115], [44, 49, 95, 100]), ([12, 30, 21, 90, 45], [31, 28, 25, 63, 44])]


def _scale(dice: Dice) -> Figures:
    divisor = dice.pick(list(_SCALES))
    return {"divisor": divisor, "scale": _SCALES[divisor][0]}


def _size(column: np.ndarray, divisor: str) -> float:
    return _SCALES[divisor][1](column)


def _root_mean_square(errors: np.ndarray) -> float:
    return np.sqrt(np.mean(errors**2))


def _four_factories(dice: Dice) -> Figures:
    spiky, wide, even, tiny = (dice.pick(range(low, low + 4)) for low in (8, 110, 30, 4))
    return shuffled_rows(
        dice,
        [N_("Factory"), "MAE", "RMSE"],
        spiky=(spiky, 2 * spiky + dice.pick(range(2, 8))),
        wide=(wide, wide + dice.pick(range(26, 32))),
        even=(even, even),
        tiny=(tiny, tiny + 1),
    )


EXAM_QUESTIONS = (
    FunctionQuestion(
        id="rmse-normalised",
        objective=RMSE_COMPUTE,
        points=3,
        minutes=5,
        text=N_(
            "A company wants an error with no unit. It uses the **normalised RMSE**:\n\n"
            r"$$\frac{1}{s} \sqrt{\frac{1}{n} \sum (y - \hat{y})^2}$$"
            "\n\nHere $s$ is **{scale}**."
        ),
        draw=_scale,
        function="normalised_rmse",
        right=lambda y_true, y_pred, divisor: (
            _root_mean_square(y_true - y_pred) / _size(y_true, divisor)
        ),
        inputs=_CALLS,
        mistakes=(
            Mistake(
                "normalised.no-root",
                N_("The MSE normalised in place of the RMSE"),
                N_("The root is missing. Take it before you divide by s."),
                lambda y, p, divisor: np.mean((y - p) ** 2) / _size(y, divisor),
            ),
            Mistake(
                "normalised.under-the-root",
                N_("The scale is under the root"),
                N_("Finish the RMSE first, with its root. Divide by s after that."),
                lambda y, p, divisor: np.sqrt(np.mean((y - p) ** 2) / _size(y, divisor)),
            ),
            Mistake(
                "normalised.by-predictions",
                N_("The scale comes from the predictions"),
                N_("Work out s from the actual values, which are the first parameter."),
                lambda y, p, divisor: _root_mean_square(y - p) / _size(p, divisor),
            ),
        ),
        solution="""
            root = ((y_true - y_pred) ** 2).mean() ** 0.5
            return root / {divisor}
        """,
        working=N_("Work out the RMSE, and then divide it by $s$.\n\n{answer}"),
    ),
    FunctionQuestion(
        id="rmse-capped",
        objective=RMSE_COMPUTE,
        points=3,
        minutes=5,
        text=N_(
            "A sensor sometimes gives absurd values. So a team uses a **capped RMSE**, in which "
            "an error larger than **{cap}**, in either direction, counts as {cap}:\n\n"
            r"$$\sqrt{\frac{1}{n} \sum \min(|y - \hat{y}|,\ {cap})^2}$$"
            "\n\nIn pandas, `.clip(upper=5)` turns each value above 5 into 5."
        ),
        draw=lambda dice: {"cap": dice.pick(range(7, 19))},
        function="capped_rmse",
        right=lambda y_true, y_pred, cap: _root_mean_square(abs(y_true - y_pred).clip(max=cap)),
        inputs=_CALLS,
        mistakes=(
            Mistake(
                "capped.one-side",
                N_("Only one direction is capped"),
                N_("Large errors of one sign escape the cap. Drop the signs before you cap."),
                lambda y, p, cap: _root_mean_square((y - p).clip(max=cap)),
                variants=(lambda y, p, cap: _root_mean_square((p - y).clip(max=cap)),),
            ),
            Mistake(
                "capped.squares",
                N_("The squares are capped in place of the errors"),
                N_("The cap of {cap} is for each error, before it is squared."),
                lambda y, p, cap: np.sqrt(((y - p) ** 2).clip(max=cap).mean()),
            ),
            Mistake(
                "capped.rows-dropped",
                N_("Large errors are dropped in place of capped"),
                N_("A row with a large error stays in the mean. Its error counts as {cap}."),
                lambda y, p, cap: _root_mean_square((y - p)[abs(y - p) <= cap]),
            ),
            Mistake(
                "capped.no-root",
                N_("The capped RMSE has no root"),
                N_("That is the mean of the capped squares. The root comes last."),
                lambda y, p, cap: np.mean(abs(y - p).clip(max=cap) ** 2),
            ),
        ),
        solution="""
            capped = (y_true - y_pred).abs().clip(upper={cap})
            return (capped**2).mean() ** 0.5
        """,
        working=N_(
            "Drop the signs, and cap each size at {cap}. Then square, take the mean, and take "
            "the root.\n\n{answer}"
        ),
    ),
    ChoiceQuestion(
        id="gap-of-four-factories",
        objective=RMSE_GAP,
        points=2,
        minutes=3,
        text=N_(
            "A model predicts the daily energy use of four factories, in kWh.\n\n{table}\n\n"
            "In which factory do the scores suggest a few errors **far larger than its others**?"
        ),
        draw=_four_factories,
        options=(
            Option(N_("Factory {spiky}")),
            Option(
                N_("Factory {wide}"),
                Mistake(
                    "gap.difference-for-ratio",
                    N_("The gap judged by subtracting"),
                    N_("Its errors are large in general. RMSE divided by MAE is only about 1.25."),
                ),
            ),
            Option(
                N_("Factory {even}"),
                Mistake(
                    "gap.equal-scores-misread",
                    N_("Equal scores taken for uneven errors"),
                    N_("Where the RMSE equals the MAE, all the errors have the same size."),
                ),
            ),
            Option(
                N_("Factory {tiny}"),
                Mistake(
                    "gap.low-scores-suspected",
                    N_("Low scores taken to hide large errors"),
                    N_("A few huge errors would lift the RMSE far above the MAE. Here it is near."),
                ),
            ),
        ),
        working=N_(
            "Divide each RMSE by its MAE. Only in factory {spiky} is the result more than 2."
            "\n\n**{answer}**"
        ),
    ),
    NumberQuestion(
        id="gap-of-a-single-miss",
        objective=RMSE_GAP,
        points=2,
        minutes=3,
        text=N_(
            "A model has an MAE of **{mae}** on **{rows}** rows. All its predictions are exact, "
            "except one.\n\nWhat is its RMSE?"
        ),
        draw=lambda dice: {"mae": dice.pick(range(2, 10)), "rows": dice.pick(range(5, 31))},
        right=lambda mae, rows: mae * rows**0.5,
        decimals=1,
        mistakes=(
            Mistake(
                "gap.none-expected",
                N_("The RMSE taken to equal the MAE"),
                N_("The RMSE equals the MAE only if all the errors have the same size."),
                lambda mae, rows: mae,
            ),
            Mistake(
                "gap.exact-rows-left-out",
                N_("The exact rows are left out"),
                N_("That is the one error. The exact rows count in the mean too, with 0 each."),
                lambda mae, rows: mae * rows,
            ),
            Mistake(
                "gap.mae-for-the-miss",
                N_("The MAE taken for the one error"),
                N_("The one error is larger than {mae}: the MAE shares it among {rows} rows."),
                lambda mae, rows: mae / rows**0.5,
            ),
            Mistake(
                "gap.no-root",
                N_("The MSE in place of the RMSE"),
                N_("That is the MSE. Take its root."),
                lambda mae, rows: mae**2 * rows,
            ),
        ),
        worked=lambda mae, rows: {"miss": mae * rows, "mse": mae**2 * rows},
        working=N_(
            "The one error is {rows} × {mae} = {miss}. The MSE is {miss}² / {rows} = {mse}, and "
            "its root is **{answer}**. One large error pulls the RMSE far above the MAE."
        ),
    ),
)
