"""The sample class. Nobody in it is real: each student shows something that teachers meet."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from regmetrics.course.notebooks import to_bytes
from regmetrics.course.translation.in_language import translator
from regmetrics.course.translation.prose import translate_markdown
from regmetrics.demo.sample_work import sample_notebooks
from regmetrics.files import Files, under
from regmetrics.kit.language import N_
from regmetrics.zip_writer import as_zip

WRITTEN = "project-recommendation"


@dataclass(frozen=True)
class Sample:
    """`mark` is what the sample teacher gives the written answer; with None it is left waiting."""

    name: str
    story: str
    mistakes: tuple[str, ...] = ()
    answers: dict[str, str | None] = field(default_factory=dict)
    mark: float | None = None
    comment: str = ""
    typed_name: str = ""
    copied_from: str = ""
    hours_late: int = -5
    mess: Callable[[Files], Files] = dict

    def files(self, language: str) -> Files:
        name = self.typed_name or self.name
        written = _written_answers(language).get((self.copied_from or self.name).split()[0])
        answers = self.answers | {WRITTEN: written}
        notebooks = sample_notebooks(self.copied_from or name, self.mistakes, answers, language)
        files = {f"{stem}.ipynb": to_bytes(notebook) for stem, notebook in notebooks.items()}
        if self.copied_from:
            files = {
                key: files[key].replace(self.copied_from.encode(), name.encode()) for key in files
            }
        return self.mess(files)


def _written_answers(language: str) -> dict[str, str]:
    """Each sample's recommendation, by first name. The kit's catalogue would give them away."""
    text = Path(__file__).with_name("written_answers.md").read_text(encoding="utf-8")
    paragraphs = translate_markdown(text, translator(language)).strip().split("\n\n")
    return dict(zip((name.strip("`") for name in paragraphs[::2]), paragraphs[1::2], strict=True))


def _zipped_and_renamed(files: Files) -> Files:
    renamed = {name.replace("02-mse", "Copy of 02-MSE (1)"): files[name] for name in files}
    return {"work.zip": as_zip(under("work", renamed))}


def _cut_short(files: Files) -> Files:
    return {**files, "04-r2.ipynb": files["04-r2.ipynb"][:2000]}


def _without_project(files: Files) -> Files:
    return {name: content for name, content in files.items() if name != "05-project.ipynb"}


_ASKS_FOR_MORE = N_("Which model, and by how much? Give figures in bicycles, beside a baseline.")
_CLEAR = N_("Clear, and backed by figures.")

_PLAIN_SAFE_MAE = "def safe_mae(y_true, y_pred):\n    return (y_true - y_pred).abs().mean()"
_SHORTCUT = "def mse(y_true, y_pred):\n    return mean_squared_error(y_true, y_pred)"

SAMPLES = [
    Sample("Alba Sample", "has every answer right", mark=12, comment=_CLEAR),
    Sample(
        "Bruno Sample",
        "makes the classic mistakes",
        ("mae.no-abs", "rmse.halved", "r2.sample-variance", "project-cost.a"),
        {"safe_mae": _PLAIN_SAFE_MAE},
        mark=3,
        comment=_ASKS_FOR_MORE,
    ),
    Sample("Carme Sample", "hands in a zip with a renamed copy", mark=12, mess=_zipped_and_renamed),
    Sample(
        "Dani Sample",
        "calls scikit-learn where pandas is asked for",
        ("r2.sample-variance", "project-cost.a"),
        {"mse": _SHORTCUT},
        mark=12,
    ),
    Sample("Elena Sample", "hands in late", ("rmse.halved",), hours_late=9),
    Sample(
        "Farid Sample",
        "hands in a damaged file",
        ("mae.no-abs",),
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
    Sample(
        "Kira Sample", "hands in a classmate's files under her own name", copied_from="Alba Sample"
    ),
]
ABSENT = ["Jordi Sample"]
