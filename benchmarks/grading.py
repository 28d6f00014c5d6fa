"""`regmetrics grade` beside stock nbgrader, on the same submissions, and as the class grows."""

import argparse
import random
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import bare_cells
from measuring import Cost, measure, show
from sample_class import hand_in

from regmetrics.course.class_folder import ClassFolder
from regmetrics.course.template import ASSIGNMENT


def ours(scratch: Path, students: int, seed: int) -> tuple[Path, Cost]:
    root = scratch / f"ours-{students}"
    measure("regmetrics", "new", root)
    hand_in(root, range(students), seed)
    return root, measure("regmetrics", "grade", root)


def stock(graded: Path) -> Cost:
    """The same masters and submissions under an empty configuration. The marks must agree."""
    root = graded.with_name(f"stock-{graded.name}")
    for step in ("source", "submitted"):
        shutil.copytree(graded / step, root / step)
    (root / "nbgrader_config.py").touch()
    measure("nbgrader", "generate_assignment", ASSIGNMENT, cwd=root)
    cost = measure("nbgrader", "autograde", ASSIGNMENT, cwd=root)
    cost += measure("nbgrader", "generate_feedback", ASSIGNMENT, cwd=root)
    if marks(root) != marks(graded):
        raise SystemExit("The marks differ from stock nbgrader's.")
    return cost


def marks(root: Path) -> dict[tuple[str, str, str], float | None]:
    with ClassFolder.open(root).gradebook() as gradebook:
        return {
            (submission.student_id, notebook.name, grade.name): grade.auto_score
            for submission in gradebook.find_assignment(ASSIGNMENT).submissions
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    students, seed = options.students, options.seed
    print(f"Five notebooks a student, seed {seed}")
    with TemporaryDirectory() as scratch:
        root, one = ours(Path(scratch), 1, seed)
        stock_one = stock(root)
        show("stock nbgrader, 1 student", stock_one)

        def show_share(label: str, cost: Cost) -> None:
            show(label, cost, f"{cost.wall / stock_one.wall:.2f} of stock for one student")

        show_share("grade, 1 student", one)

        root, small = ours(Path(scratch), students, seed)
        stock_class = stock(root)
        show(f"stock nbgrader, {students} students", stock_class)
        speed = (
            f"{stock_class.wall / small.wall:.1f}x in wall time, {stock_class.cpu / small.cpu:.1f}x"
        )
        show(f"grade, {students} students", small, f"{speed} in CPU, the same marks")
        with ProcessPoolExecutor(1) as apart:
            floor = apart.submit(bare_cells.cpu_seconds, root / "autograded").result()
        print(f"The cells alone take {floor:.1f} s CPU; grade takes {small.cpu / floor:.1f}x that")

        large_root, large = ours(Path(scratch), 10 * students, seed)
        growth = f"{large.wall / small.wall:.1f}x the time for {students}"
        show(f"grade, {10 * students} students", large, growth)
        for size, folder in ((students, root), (10 * students, large_root)):
            show_share(f"grade, nothing new among {size}", measure("regmetrics", "grade", folder))
            hand_in(folder, range(size, size + 1), seed)
            show_share(
                f"grade, one late arrival among {size}", measure("regmetrics", "grade", folder)
            )


if __name__ == "__main__":
    main()
