"""What the first part's lessons set out to teach, as their openings say."""

from regmetrics.kit.author import N_, Objective, Section

RESIDUALS = Objective(
    "residuals",
    N_("Work out an error, and explain why the plain mean of the errors misleads"),
    Section("00-start", N_("Why the mean residual misleads")),
    "01-mae",
    ("mae-expose",),
)
MAE_COMPUTE = Objective(
    "mae-compute",
    N_("Compute the MAE"),
    Section("01-mae", N_("By hand")),
    "01-mae",
    ("mae-by-hand", "mae", "mae-sklearn", "project-mae"),
)
MAE_MEANING = Objective(
    "mae-meaning",
    N_("Say what an MAE means, and judge it against a baseline"),
    Section("01-mae", N_("What it means")),
    "01-mae",
    ("mae-baseline", "mae-meaning"),
)
MSE_COMPUTE = Objective(
    "mse-compute",
    N_("Compute the MSE"),
    Section("02-mse", N_("By hand")),
    "02-mse",
    ("mse-by-hand", "mse", "mse-sklearn"),
)
MSE_MEANING = Objective(
    "mse-meaning",
    N_("Give the unit of the MSE, and explain why large errors weigh more"),
    Section("02-mse", N_("What it means")),
    "02-mse",
    ("mse-outlier", "mse-shrink", "mse-meaning"),
)
RMSE_COMPUTE = Objective(
    "rmse-compute",
    N_("Compute the RMSE, and give its unit"),
    Section("03-rmse", N_("By hand")),
    "03-rmse",
    ("rmse-by-hand", "rmse", "rmse-sklearn", "project-rmse"),
)
RMSE_GAP = Objective(
    "rmse-gap",
    N_("Spot large errors from the gap between RMSE and MAE"),
    Section("03-rmse", N_("The gap between RMSE and MAE")),
    "03-rmse",
    ("rmse-steady", "rmse-uneven", "rmse-meaning", "project-misses"),
)
R2_COMPUTE = Objective(
    "r2-compute",
    N_("Compute R², with the arguments in the right order"),
    Section("04-r2", N_("By hand")),
    "04-r2",
    ("r2-by-hand", "r2", "r2-sklearn", "project-r2"),
)
R2_MEANING = Objective(
    "r2-meaning",
    N_("Say what an R² means, and when two cannot be compared"),
    Section("04-r2", N_("What it means")),
    "04-r2",
    ("r2-loser", "r2-meaning"),
)
CHOOSE_METRIC = Objective(
    "choose-metric",
    N_("Choose a metric from what the errors cost"),
    Section("05-choosing", N_("When metrics disagree")),
    "05-project",
    ("project-cost", "project-bill"),
)
DOUBT_A_SCORE = Objective(
    "doubt-a-score",
    N_("Recognise a score that is too good to be true, and a gap that may be luck"),
    Section("05-choosing", N_("Too good to be true")),
    "05-project",
    ("project-train", "project-perfect"),
)
RESIDUAL_PLOT = Objective(
    "residual-plot",
    N_("Find in a residual plot what one number hides"),
    Section("05-choosing", N_("Look at the residuals")),
    "05-project",
)
CODE_TRAPS = Objective(
    "code-traps",
    N_("Avoid the traps that spoil the plain formula"),
    Section("05-choosing", N_("Four traps in pandas and NumPy")),
    "05-project",
    ("safe_mae",),
)
