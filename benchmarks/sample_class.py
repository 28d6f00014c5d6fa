"""A class of any size in which no two submissions are the same."""

import random
from pathlib import Path

from regmetrics.course.notebooks import to_bytes
from regmetrics.course.template import ASSIGNMENT
from regmetrics.demo.sample_work import MISTAKES, sample_notebooks
from regmetrics.files import write_files

# What students add while they work. One notebook in five gets one of these.
SCRATCH = [
    "kit.data.penguins().describe()",
    "print(kit.data.bikes('test').groupby('hour')['rentals'].mean())",
    "kit.data.penguins().plot.scatter('mass_g', 'predicted_g')",
]


def submission(number: int, seed: int) -> dict[str, bytes]:
    chance = random.Random(f"{seed} {number}")
    mistakes = chance.sample(sorted(MISTAKES), chance.choice([0, 0, 1, 2]))
    notebooks = sample_notebooks(f"Sample {seed} {number}", mistakes)
    for notebook in notebooks.values():
        if chance.random() < 0.2:
            cell = {"cell_type": "code", "id": "scratch", "source": chance.choice(SCRATCH)}
            notebook["cells"].insert(
                -2, cell | {"metadata": {}, "outputs": [], "execution_count": 1}
            )
    return {f"{name}.ipynb": to_bytes(notebook) for name, notebook in notebooks.items()}


def hand_in(root: Path, numbers: range, seed: int) -> None:
    for number in numbers:
        write_files(
            root / "submitted" / f"sample-{number:03}" / ASSIGNMENT, submission(number, seed)
        )
