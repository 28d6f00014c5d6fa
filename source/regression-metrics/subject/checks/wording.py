"""The errors that only this course meets, and its own words for mistakes that any course has."""

from dataclasses import replace

from regmetrics.kit.author import N_, Mistake, Section, common_mistake

_SQUARED_FALSE = Mistake(
    "any.squared-false",
    N_("squared=False no longer exists"),
    N_(
        "Old tutorials pass `squared=False` to `mean_squared_error`, but scikit-learn has removed "
        "that option. The RMSE now has a function of its own."
    ),
    reread=Section("03-rmse", N_("Old code: squared=False")),
)
_NOT_TWO_COLUMNS = Mistake(
    "any.not-two-columns",
    N_("A metric without two matching columns"),
    N_(
        "scikit-learn needs two columns of the same length, with one prediction for each actual "
        "value. A single number will not do, nor will the name of a column alone."
    ),
)
_SKLEARN = r"sklearn|metrics|r2_score|(root_)?(mean|median)_(absolute|squared)_error"
_COLUMNS = "mass_g|predicted_g|typed_g|rentals|hour|working_day|linear|last_week"

# A pattern to find in Python's message, and the mistake that it shows.
ERRORS = (
    ("keyword argument 'squared'", _SQUARED_FALSE),
    (rf"^NameError.*name '({_SKLEARN})' is not", common_mistake("any.missing-import")),
    (rf"^NameError.*name '({_COLUMNS})' is not", common_mistake("any.bare-column")),
    (r"must be an array-like(?!.*bound method)", _NOT_TWO_COLUMNS),
    (r"inconsistent numbers of samples.*\n.*_(error|score)\(", _NOT_TWO_COLUMNS),
)

_ABOUT_NOTEBOOKS = (
    common_mistake("any.unknown-name"),
    common_mistake("any.syntax"),
    common_mistake("any.indentation"),
    common_mistake("any.pasted-symbol"),
    common_mistake("any.no-name"),
)
_ADVICE = {
    common_mistake("any.parameters"): N_(
        "A function was called with more or fewer arguments than it takes. A metric takes "
        "first the actual values, then the predictions."
    ),
    common_mistake("any.notebook-variables"): N_(
        "It reads data from the notebook, so it cannot follow what it is given. Inside the "
        "function, use only its parameters, spelled as in the `def` line."
    ),
}
_CALLS_SKLEARN = Mistake(
    "any.calls-sklearn",
    N_("scikit-learn used in place of pandas"),
    N_(
        "Your `{name}` calls scikit-learn, and this exercise asks you to build the metric "
        "yourself. Turn the formula into operations on the two columns, one step at a time."
    ),
)
_NOTEBOOKS = Section("00-start", N_("How a notebook works"))

# The id of a mistake of the kit, and the mistake to show in its place.
REWORDED = (
    (common_mistake("any.shortcut").id, _CALLS_SKLEARN),
    *((mistake.id, replace(mistake, advice=advice)) for mistake, advice in _ADVICE.items()),
    *((mistake.id, replace(mistake, reread=_NOTEBOOKS)) for mistake in _ABOUT_NOTEBOOKS),
)
