"""The questions of the challenge's lesson. They carry no marks."""

from regmetrics.kit.author import N_, PracticeChoice, Section

EXERCISES = (
    PracticeChoice(
        id="try-pipeline",
        reread=Section("10-challenge", N_("One Pipeline for text and missing values")),
        hints=(N_("Who prepares the rows that the customer sends later?"),),
        name="with_raw_rows",
        key="c",
        replies={
            "a": N_("The model knows only the columns of 0 and 1. It has never seen the text."),
            "b": N_("It skips nothing. It asks for exactly the columns that it was fitted on."),
            "c": N_("The change was made outside the model. Inside a Pipeline it would go along."),
        },
    ),
    PracticeChoice(
        id="try-promise",
        reread=Section("10-challenge", N_("An honest estimate")),
        hints=(N_("Every score has some luck in it. What kind of luck has the lowest of 200?"),),
        name="on_new_rows",
        key="b",
        replies={
            "a": N_("The model did not learn from those rows, but you used them to choose it."),
            "b": N_("The winner was partly lucky, and new rows do not repeat that luck."),
            "c": N_("It can happen, but the lowest of many scores is more often a lucky one."),
        },
    ),
)
