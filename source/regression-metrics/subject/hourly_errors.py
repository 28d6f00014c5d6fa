"""The project's picture: when in the day the two closest rivals miss."""

from matplotlib.figure import Figure

from regmetrics.kit.author import BLUE, GREY, RED, _, add_legend, number, panels, picture

from . import data


@picture
def errors_by_hour() -> tuple[Figure, str]:
    """The MAE of `linear` and `last_week` in each hour of the test days, over the mean rentals."""
    test = data.bikes("test")
    errors = test[["linear", "last_week"]].sub(test["rentals"], axis=0).abs()
    hourly = errors.assign(rentals=test["rentals"]).groupby(test["hour"]).mean()
    figure, (axes,) = panels(1)
    axes.bar(hourly.index, hourly["rentals"], color=GREY, alpha=0.25, label=_("Mean rentals"))
    for model, colour, style in (("linear", BLUE, "o-"), ("last_week", RED, "s--")):
        label = _("MAE of {model}").format(model=model)
        axes.plot(hourly[model], style, color=colour, markersize=4, label=label)
    axes.set(xlabel=_("Hour of the day"), ylabel=_("Bicycles"), xticks=range(0, 24, 2))
    add_legend(figure)
    alt = _(
        "Mean rentals and the MAE of two models in each hour of the day. At 4:00 there are "
        "{quiet} rentals, and the MAE is {quiet_linear} for linear and {quiet_week} for "
        "last_week. At 17:00 there are {busy}, and the MAE is {busy_linear} and {busy_week}."
    )
    columns = {"": "rentals", "_linear": "linear", "_week": "last_week"}
    figures = {
        moment + suffix: number(hourly.loc[hour, column], 0)
        for moment, hour in (("quiet", 4), ("busy", 17))
        for suffix, column in columns.items()
    }
    return figure, alt.format(**figures)
