"""What the second part's lessons set out to teach, as their openings say."""

from regmetrics.kit.author import N_, Objective, Section

FAIR_TEST = Objective(
    "fair-test",
    N_("Score a model on unseen rows, beside a baseline, and read its residuals"),
    Section("06-own-model", N_("Fit and score")),
    "06-own-model",
    ("own-split", "model", "own-scores", "residual_plot", "own-reading", "own-diluted"),
)
CROSS_VALIDATE = Objective(
    "cross-validate",
    N_("Choose between models with cross-validation"),
    Section("06-own-model", N_("Cross-validation")),
    "06-own-model",
    ("own-folds", "own-promise"),
)
MAPE_COMPUTE = Objective(
    "mape-compute",
    N_("Compute relative errors and the MAPE"),
    Section("07-mape", N_("The formula")),
    "07-mape",
    ("mape-by-hand", "mape", "mape-sklearn"),
)
MAPE_LIMITS = Objective(
    "mape-limits",
    N_("Say when the MAPE misleads, and use a median error or a log target"),
    Section("07-mape", N_("Breaking the MAPE")),
    "07-mape",
    ("mape-log", "mape-median", "mape-break", "mape-meaning"),
)
PINBALL_COMPUTE = Objective(
    "pinball-compute",
    N_("Compute the pinball loss"),
    Section("08-pinball", N_("The formula")),
    "08-pinball",
    ("pinball-by-hand", "pinball", "pinball-sklearn"),
)
TWO_PRICES = Objective(
    "two-prices",
    N_("Go from two prices to alpha, and to the quantile that costs least"),
    Section("08-pinball", N_("Alpha from two prices")),
    "08-pinball",
    ("pinball-bill", "pinball-bakeries", "quantile_model", "pinball-scorer"),
)
GAP_OR_LUCK = Objective(
    "gap-or-luck",
    N_("Tell a real gap from luck with a paired bootstrap"),
    Section("09-comparing", N_("The interval")),
    "09-comparing",
    ("compare-bootstrap", "gap_interval", "compare-winner", "compare-zero"),
)
SPLIT_IN_TIME = Objective(
    "split-in-time",
    N_("Test a forecast with a split in time, and resample whole days"),
    Section("09-comparing", N_("A split in time")),
    "09-comparing",
    ("compare-split", "compare-forward", "compare-days"),
)
TEXT_AND_GAPS = Objective(
    "text-and-gaps",
    N_("Build one model that takes a table with text and missing values"),
    Section("10-challenge", N_("Text and missing values")),
    "10-challenge",
    ("challenge-model",),
)
HONEST_ESTIMATE = Objective(
    "honest-estimate",
    N_("Give an honest estimate of what a model will cost on new rows"),
    Section("10-challenge", N_("An honest estimate")),
    "10-challenge",
    ("challenge-cost", "challenge-constant", "challenge-estimate", "challenge-side"),
)
