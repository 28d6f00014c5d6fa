"""A class of any size in which no two submissions are the same."""

import random
from pathlib import Path

from regmetrics import demo
from regmetrics.course.notebooks import to_bytes
from regmetrics.course.template import ASSIGNMENT, PARTS
from regmetrics.demo.sample_students import WRITTEN
from regmetrics.demo.sample_work import MISTAKES, sample_notebooks
from regmetrics.files import write_files

# What students add while they work. One notebook in five gets one of these.
SCRATCH = [
    "kit.data.penguins().describe()",
    "print(kit.data.bikes('test').groupby('hour')['rentals'].mean())",
    "kit.data.penguins().plot.scatter('mass_g', 'predicted_g')",
]
# Slips that are on no list, and so are traced; errors; and answers left out. By grade_id.
SLIPS = [
    ("mae", "def mae(y_true, y_pred):\n    return (y_true - y_pred).abs().sum() / 4"),
    ("mse", "def mse(y_true, y_pred):\n    return ((y_true - y_pred) ** 3).mean()"),
    ("rmse", "def rmse(y_true, y_pred):\n    return sqrt(((y_true - y_pred) ** 2).mean())"),
    ("safe_mae", "def safe_mae(y_true, y_pred):\n    return (y_true - y_pred).abs().mean()"),
    ("project-bill", "bill = 1250"),
    ("r2-sklearn", None),
]
WORDS = Path(demo.__file__).with_name("written_answers.md").read_text(encoding="utf-8").split()


SECOND_PART_SLIPS = [
    ("mape", "def mape(y_true, y_pred):\n    return ((y_true - y_pred) / y_pred).abs().mean()"),
    ("pinball", "def pinball(y_true, y_pred, alpha):\n    return alpha * (y_true - y_pred).mean()"),
    ("own-fit", "model = LinearRegression().fit(X_test, y_test)"),
    ("mape-log", None),
]


def second_part(number: int, seed: int) -> dict[str, bytes]:
    chance = random.Random(f"{seed} {number}")
    answers = dict(chance.sample(SECOND_PART_SLIPS, chance.choice([0, 0, 1, 2])))
    notebooks = sample_notebooks(f"Sample {seed} {number}", answers=answers, part=PARTS[1])
    return {f"{name}.ipynb": to_bytes(notebook) for name, notebook in notebooks.items()}


def submission(number: int, seed: int) -> dict[str, bytes]:
    chance = random.Random(f"{seed} {number}")
    mistakes = chance.sample(sorted(MISTAKES), chance.choice([0, 0, 1, 2]))
    answers = dict(chance.sample(SLIPS, chance.choice([0, 0, 1, 2])))
    answers[WRITTEN] = " ".join(chance.choices(WORDS, k=chance.randint(40, 150)))
    notebooks = sample_notebooks(f"Sample {seed} {number}", mistakes, answers)
    for notebook in notebooks.values():
        if chance.random() < 0.2:
            cell = {"cell_type": "code", "id": "scratch", "source": chance.choice(SCRATCH)}
            notebook["cells"].insert(
                -2, cell | {"metadata": {}, "outputs": [], "execution_count": 1}
            )
    return {f"{name}.ipynb": to_bytes(notebook) for name, notebook in notebooks.items()}


def hand_in(root: Path, numbers: range, seed: int) -> None:
    """The class's one assignment may hold either part."""
    work = submission if (root / "source" / ASSIGNMENT / "01-mae.ipynb").exists() else second_part
    for number in numbers:
        write_files(root / "submitted" / f"sample-{number:03}" / ASSIGNMENT, work(number, seed))
