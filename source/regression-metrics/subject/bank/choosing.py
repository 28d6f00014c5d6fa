"""Practice on choosing a metric, and on scores that deserve doubt."""

from regmetrics.kit.author import N_, ChoiceQuestion, Dice, Figures, Mistake, NumberQuestion, Option

from ..objectives.first_part import CHOOSE_METRIC, DOUBT_A_SCORE

_CUSTOMERS = (
    ("mae", N_("A taxi firm refunds 20 cents for each minute of error, early or late.")),
    ("mae", N_("For a florist, ten days with 1 rose of error cost as much as one day with 10.")),
    ("rmse", N_("A power grid absorbs small errors easily. One huge error causes a blackout.")),
    ("rmse", N_("For a school kitchen, one day with 50 meals of error is worse than ten with 5.")),
    ("bias", N_("A shop only asks whether its model tends to predict too high or too low.")),
)
# The task, the feature that leaks, and three that do not.
_TASKS = (
    (
        N_("At take-off, a model predicts how long a flight will last."),
        N_("The fuel used on the flight."),
        N_("The distance between the airports."),
        N_("The length of yesterday's flight."),
        N_("The wind forecast."),
    ),
    (
        N_("Each morning, a model predicts how many ice creams a kiosk will sell that day."),
        N_("The money taken that day."),
        N_("The temperature forecast for that day."),
        N_("The ice creams sold the day before."),
        N_("The day of the week."),
    ),
    (
        N_("When a flat goes on sale, a model predicts the price that it will sell for."),
        N_("The tax paid on the sale."),
        N_("The size of the flat."),
        N_("The last price paid in that street."),
        N_("The year in which it was built."),
    ),
    (
        N_("On 1 March, a model predicts how much electricity a home will use that month."),
        N_("The amount of its bill for March."),
        N_("The amount of its bill for January."),
        N_("The number of people in the home."),
        N_("The kind of heating."),
    ),
)
_KNOWN_IN_TIME = Mistake(
    "doubt.fair-feature-suspected",
    N_("A fair feature taken for a leak"),
    N_("You know that when you need the prediction. Which feature do you learn only later?"),
)
_OWN_VOTE = Mistake(
    "choosing.votes-confused",
    N_("The order of the other metrics is misjudged"),
    N_("Does this metric come from the same squared errors as the RMSE? Is it better high or low?"),
)


def _customer(dice: Dice) -> Figures:
    need, customer = dice.pick(_CUSTOMERS)
    return {"need": need, "customer": customer}


def _two_rmses(dice: Dice) -> Figures:
    first, second = dice.shuffled(range(20, 40))[:2]
    metric = dice.pick(["MSE", "R²", "MAE"])
    return {"first": first, "second": second, "metric": metric}


def _is_first_higher(first: int, second: int, metric: str) -> bool:
    return (first > second) == (metric == "MSE")


def _task(dice: Dice) -> Figures:
    return dict(zip(["task", "leak", "one", "two", "three"], dice.pick(_TASKS), strict=True))


def _weeks(dice: Dice) -> Figures:
    weeks, kept = dice.pick(range(40, 61, 4)), dice.pick(range(8, 13))
    return {"weeks": weeks, "kept": kept, "cut": weeks - kept}


def _close_scores(dice: Dice) -> Figures:
    first, gap = dice.pick(range(40, 70)), dice.pick([-3, -2, 2, 3])
    lead = dice.pick([dice.pick(range(54, 64)), dice.pick(range(99, 101))])
    wins = lead if gap > 0 else 100 - lead
    return {"first": first, "second": first + gap, "wins": wins, "losses": 100 - wins}


_LUCK = Mistake(
    "doubt.halves-misread",
    N_("The wins on random halves are misread"),
    N_("Name a winner only if it has the lower MAE in nearly all the halves."),
)

QUESTIONS = (
    ChoiceQuestion(
        id="choose-for-a-customer",
        objective=CHOOSE_METRIC,
        points=1,
        minutes=2,
        text=N_("{customer}\n\nWhich number should this customer look at?"),
        draw=_customer,
        options=(
            Option(
                N_("The MAE."),
                Mistake(
                    "choosing.mae-out-of-place",
                    N_("The MAE chosen for another need"),
                    N_("The MAE drops the signs, and gives every unit of error the same weight."),
                ),
                lambda need: need == "mae",
            ),
            Option(
                N_("The RMSE."),
                Mistake(
                    "choosing.rmse-out-of-place",
                    N_("The RMSE chosen for another need"),
                    N_("The RMSE drops the signs, and gives large errors extra weight."),
                ),
                lambda need: need == "rmse",
            ),
            Option(
                N_("The mean residual."),
                Mistake(
                    "choosing.bias-for-a-cost",
                    N_("The mean residual chosen to measure a cost"),
                    N_("In the mean residual, errors cancel. This customer pays for each one."),
                ),
                lambda need: need == "bias",
            ),
        ),
        working=N_(
            "If every unit of error costs the same, use the MAE. If one large error is worse "
            "than several small ones, use the RMSE. The mean residual shows only the bias."
            "\n\n**{answer}**"
        ),
    ),
    ChoiceQuestion(
        id="choose-second-opinion",
        objective=CHOOSE_METRIC,
        points=2,
        minutes=2,
        text=N_(
            "On the same rows, model 1 has an RMSE of **{first}**, and model 2 of **{second}**."
            "\n\nWhich model has the higher **{metric}**?"
        ),
        draw=_two_rmses,
        options=(
            Option(
                N_("Model 1"),
                _OWN_VOTE,
                lambda first, second, metric: (
                    metric != "MAE" and _is_first_higher(first, second, metric)
                ),
            ),
            Option(
                N_("Model 2"),
                _OWN_VOTE,
                lambda first, second, metric: (
                    metric != "MAE" and not _is_first_higher(first, second, metric)
                ),
            ),
            Option(N_("It could be either."), _OWN_VOTE, lambda metric: metric == "MAE"),
        ),
        working=N_(
            "On the same rows, a lower RMSE means a lower MSE and a higher R². Only the MAE can "
            "disagree, because it gives large errors no extra weight.\n\n**{answer}**"
        ),
    ),
    NumberQuestion(
        id="choose-until-they-tie",
        objective=CHOOSE_METRIC,
        points=2,
        minutes=3,
        text=N_(
            "A shop pays the same for each minute of error. On **{rows}** deliveries, app 1 is "
            "always **{steady}** minutes off. App 2 is 1 minute off on all but one.\n\n"
            "How large is that one error, if both apps cost the shop the same?"
        ),
        draw=lambda dice: {"rows": dice.pick(range(8, 21)), "steady": dice.pick(range(3, 9))},
        right=lambda rows, steady: rows * steady - (rows - 1),
        decimals=0,
        mistakes=(
            Mistake(
                "choosing.rmse-for-a-flat-price",
                N_("The RMSE chosen where every unit costs the same"),
                N_("That makes the RMSEs equal. This shop pays for minutes, not for squares."),
                lambda rows, steady: (rows * steady**2 - (rows - 1)) ** 0.5,
            ),
            Mistake(
                "choosing.small-errors-free",
                N_("The small errors are left out of the cost"),
                N_("App 2 also pays for 1 minute on each of its other deliveries."),
                lambda rows, steady: rows * steady,
            ),
        ),
        worked=lambda rows, steady: {"total": rows * steady, "others": rows - 1},
        working=N_(
            "The costs are equal when the MAEs are. App 1 has {rows} × {steady} = {total} minutes "
            "of error. App 2 has {others} in its small errors, which leaves **{answer}**."
        ),
    ),
    ChoiceQuestion(
        id="doubt-a-feature",
        objective=DOUBT_A_SCORE,
        points=1,
        minutes=2,
        text=N_("{task} Its test R² is almost perfect.\n\nWhich of its features is a leak?"),
        draw=_task,
        options=(
            Option("{leak}"),
            Option("{one}", _KNOWN_IN_TIME),
            Option("{two}", _KNOWN_IN_TIME),
            Option("{three}", _KNOWN_IN_TIME),
        ),
        working=N_(
            "Ask of each feature: would I know this when I need the prediction? Only one comes "
            "too late.\n\n**{answer}**"
        ),
    ),
    ChoiceQuestion(
        id="doubt-a-split",
        objective=DOUBT_A_SCORE,
        points=1,
        minutes=2,
        text=N_(
            "You have {weeks} weeks of sales, and your model will forecast the weeks to come."
            "\n\nWhich test is fair?"
        ),
        draw=_weeks,
        options=(
            Option(N_("Train on weeks 1 to {cut}, and test on the rest.")),
            Option(
                N_("Test on weeks 1 to {kept}, and train on the rest."),
                Mistake(
                    "doubt.tested-on-the-past",
                    N_("A forecast tested on the past"),
                    N_("That model learns from later weeks. A real forecast cannot."),
                ),
            ),
            Option(
                N_("Test on {kept} random weeks, and train on the rest."),
                Mistake(
                    "doubt.forecast-shuffled",
                    N_("A forecast tested on random weeks"),
                    N_("Some training weeks would come after test weeks, so it sees the future."),
                ),
            ),
            Option(
                N_("Train on all the weeks, and test on the last {kept}."),
                Mistake(
                    "doubt.tested-on-training",
                    N_("A model tested on rows that it learned from"),
                    N_("The model has seen those weeks, and may have memorised them."),
                ),
            ),
        ),
        working=N_(
            "The test weeks must be new to the model, and later than all that it learned from."
            "\n\n**{answer}**"
        ),
    ),
    ChoiceQuestion(
        id="doubt-a-lead",
        objective=DOUBT_A_SCORE,
        points=1,
        minutes=2,
        text=N_(
            "In a test, model 1 has an MAE of {first}, and model 2 of {second}. You score both "
            "on 100 random halves of the test set. Model 1 wins in **{wins}** of them, and "
            "model 2 in **{losses}**.\n\nWhat should you report?"
        ),
        draw=_close_scores,
        options=(
            Option(N_("Model 1 is the better one."), _LUCK, lambda wins: wins > 95),
            Option(N_("Model 2 is the better one."), _LUCK, lambda losses: losses > 95),
            Option(N_("They are too close to call."), _LUCK, lambda wins: 5 <= wins <= 95),
        ),
        working=N_(
            "A lead that holds in nearly every half is hard to explain by luck. A lead that "
            "often changes sides may be luck. Here it is {wins} against {losses}.\n\n**{answer}**"
        ),
    ),
)
