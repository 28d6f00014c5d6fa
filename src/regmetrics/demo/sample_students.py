"""The sample class. Nobody in it is real: each student shows something that teachers meet."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from zipfile import ZipFile

from regmetrics.course.notebooks import to_bytes
from regmetrics.demo.sample_work import sample_notebooks
from regmetrics.kit.language import N_, _

WRITTEN = "project-recommendation"

Files = dict[str, bytes]


@dataclass(frozen=True)
class Sample:
    """`mark` is what the sample teacher gives the written answer; with None it is left waiting."""

    name: str
    story: str
    mistakes: tuple[str, ...] = ()
    answers: dict[str, str | None] = field(default_factory=dict)
    written: str = ""
    mark: float | None = None
    comment: str = ""
    typed_name: str = ""
    hours_late: int = -5
    mess: Callable[[Files], Files] = dict

    def files(self, language: str) -> Files:
        answers = self.answers | ({WRITTEN: _(self.written)} if self.written else {})
        notebooks = sample_notebooks(self.typed_name or self.name, self.mistakes, answers, language)
        return self.mess({f"{name}.ipynb": to_bytes(each) for name, each in notebooks.items()})


def _zipped_and_renamed(files: Files) -> Files:
    zipped = io.BytesIO()
    with ZipFile(zipped, "w") as archive:
        for name, content in files.items():
            archive.writestr(f"work/{name.replace('02-mse', 'Copy of 02-MSE (1)')}", content)
    return {"work.zip": zipped.getvalue()}


def _cut_short(files: Files) -> Files:
    return files | {"04-r2.ipynb": files["04-r2.ipynb"][:2000]}


def _without_project(files: Files) -> Files:
    return {name: content for name, content in files.items() if name != "05-project.ipynb"}


# These are translated in the kit, which students can read, so they give no answer away.
_VAGUE = N_("I recommend the model with the **lowest error**, because it has the best $R^2$.")
_ASKS_FOR_MORE = N_("Which model, and by how much? Give figures in bicycles, beside a baseline.")
_CLEAR = N_("Clear, and backed by figures.")

_PLAIN_SAFE_MAE = "def safe_mae(y_true, y_pred):\n    return (y_true - y_pred).abs().mean()"
_SHORTCUT = "def mse(y_true, y_pred):\n    return mean_squared_error(y_true, y_pred)"

SAMPLES = [
    Sample("Alba Sample", "has every answer right", mark=12, comment=_CLEAR),
    Sample(
        "Bruno Sample",
        "makes the classic mistakes",
        ("mae.no-abs", "rmse.halved", "r2.sample-variance"),
        {"safe_mae": _PLAIN_SAFE_MAE, "project-cost": 'cost_choice = "a"'},
        written=_VAGUE,
        mark=3,
        comment=_ASKS_FOR_MORE,
    ),
    Sample("Carme Sample", "hands in a zip with a renamed copy", mark=12, mess=_zipped_and_renamed),
    Sample(
        "Dani Sample",
        "calls scikit-learn where pandas is asked for",
        ("r2.sample-variance",),
        {"mse": _SHORTCUT, "project-cost": 'cost_choice = "a"'},
        mark=12,
    ),
    Sample("Elena Sample", "hands in late", ("rmse.halved",), hours_late=9),
    Sample(
        "Farid Sample",
        "hands in a damaged file",
        ("mae.no-abs",),
        written=_VAGUE,
        mark=3,
        mess=_cut_short,
    ),
    Sample(
        "Gala Sample",
        "leaves out the project",
        ("mse.square-of-mean", "rmse.halved"),
        {"r2": None, "r2-sklearn": None},
        mess=_without_project,
    ),
    Sample(
        "Hugo Sample",
        "types a classmate's name",
        ("r2.sample-variance",),
        typed_name="Dani Sample",
    ),
    Sample("Inés Sample", "writes ** 1/2 for a root", ("rmse.halved",), mark=12, comment=_CLEAR),
]
ABSENT = ["Jordi Sample"]
