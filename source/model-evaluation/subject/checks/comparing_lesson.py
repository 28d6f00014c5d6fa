"""The questions of the lesson on comparing models. They carry no marks."""

from regmetrics.kit.author import N_, Ask, Numbers, PracticeChoice, Section, wrong_value

EXERCISES = (
    Numbers(
        id="try-resample",
        reread=Section("09-comparing", N_("The bootstrap")),
        practice=True,
        asks=(
            Ask(
                "resample_gap",
                lambda: (10 + 10 + 30 + 50) / 4 - (14 + 14 + 22 + 46) / 4,
                0,
                (
                    wrong_value(-1, N_("The size is right. The gap is A's MAE minus B's.")),
                    wrong_value(4, N_("That is the gap between the totals. Take the means.")),
                    wrong_value(2, N_("House 1 was drawn twice, so it counts twice.")),
                ),
                N_("B wins this resample, by less than on the four houses."),
            ),
        ),
        hints=(N_("Write down A's four errors, with house 1 twice. Then do the same for B."),),
    ),
    Numbers(
        id="try-narrower",
        reread=Section("09-comparing", N_("Explore: a larger test set")),
        asks=(
            Ask(
                "times_narrower",
                lambda: (1600 / 400) ** 0.5,
                0,
                (wrong_value(4, N_("There are 4 times as many houses. Now compare the widths.")),),
                N_("Four times the rows make the interval about half as wide."),
            ),
        ),
        hints=(N_("The title on the right gives the width. Divide the larger by the smaller."),),
    ),
    PracticeChoice(
        id="try-interval",
        reread=Section("09-comparing", N_("What the interval means")),
        name="conclusion",
        key="a",
        replies={
            "a": N_("The whole interval is below 0, so A has the lower MAE."),
            "b": N_("The gap is A's MAE minus B's. If it is negative, whose error is smaller?"),
            "c": N_("That is for an interval that holds 0. Here both ends are on the same side."),
        },
        hints=(N_("First ask whether 0 is inside the interval. Then look at the sign."),),
    ),
)
