"""Practice on the mean squared error."""

from regmetrics.kit.author import N_, ChoiceQuestion, Dice, Figures, Mistake, Option

from ..objectives.first_part import MSE_COMPUTE

_BUGS = {
    "early": "errors.mean() ** 2",
    "doubled": "(errors * 2).mean()",
    "total": "(errors ** 2).sum()",
    "none": "(errors ** 2).mean()",
}
_MISREAD = Mistake(
    "mse.code-misread",
    N_("The steps of the code are misread"),
    N_("Follow `{line}` one step at a time, with the errors 3 and −1. Their MSE is 5."),
)


def _bug(dice: Dice) -> Figures:
    bug = dice.pick(list(_BUGS))
    return {"bug": bug, "line": _BUGS[bug]}


QUESTIONS = (
    ChoiceQuestion(
        id="mse-find-the-bug",
        objective=MSE_COMPUTE,
        points=1,
        minutes=2,
        text=N_("This function should give the MSE.\n\n{code}\n\nWhat is wrong with it?"),
        code="def mse(y_true, y_pred):\n    errors = y_true - y_pred\n    return {line}",
        draw=_bug,
        options=(
            Option(N_("It averages before it squares."), _MISREAD, lambda bug: bug == "early"),
            Option(N_("It never squares the errors."), _MISREAD, lambda bug: bug == "doubled"),
            Option(N_("It never divides by the rows."), _MISREAD, lambda bug: bug == "total"),
            Option(N_("Nothing: it gives the MSE."), _MISREAD, lambda bug: bug == "none"),
        ),
        worked=lambda bug: {"result": {"early": 1, "doubled": 2, "total": 10, "none": 5}[bug]},
        working=N_(
            "Try a tiny case. The errors 3 and −1 have the squares 9 and 1, so their MSE is 5. "
            "On them, `{line}` gives {result}.\n\n**{answer}**"
        ),
    ),
)
