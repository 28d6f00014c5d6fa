"""`regmetrics grade` beside stock nbgrader, on the same submissions, and as the class grows."""

import argparse
import random
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import bare_cells
from measuring import Cost, measure, median_cost, show
from sample_class import hand_in

from regmetrics.authoring.new_class import create_class
from regmetrics.authoring.selection import Selection
from regmetrics.course.template import ASSIGNMENT
from regmetrics.migration.upgrade import open_class

# A machine's speed drifts. Stock's minutes average that out, and our few seconds would not, so we
# are timed this many times before it, and as many after.
RUNS_ON_EACH_SIDE = 4


def sample(root: Path, students: int, seed: int, part: str = ASSIGNMENT) -> Path:
    create_class(root, selection=Selection(part))
    hand_in(root, range(students), seed)
    return root


def stock(graded: Path) -> Cost:
    """The same masters and submissions under an empty configuration. The marks must agree."""
    root = graded.with_name(f"stock-{graded.name}")
    for step in ("source", "submitted"):
        shutil.copytree(graded / step, root / step)
    (root / "nbgrader_config.py").touch()
    measure("nbgrader", "generate_assignment", ASSIGNMENT, cwd=root)
    cost = measure("nbgrader", "autograde", ASSIGNMENT, cwd=root)
    cost += measure("nbgrader", "generate_feedback", ASSIGNMENT, cwd=root)
    if differing := sorted(marks(root).items() - marks(graded).items(), key=str):
        show("stock nbgrader", cost)
        raise SystemExit(f"Stock nbgrader gives other marks: {differing}")
    return cost


def marks(root: Path) -> dict[tuple[str, str, str], float | None]:
    with open_class(root).gradebook() as gradebook:
        return {
            (submission.student_id, notebook.name, grade.name): grade.auto_score
            for submission in gradebook.find_assignment(ASSIGNMENT).submissions
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def grade_copy(ungraded: Path, root: Path) -> tuple[Cost, float]:
    """What grading a new copy of the class costs, and the CPU seconds of its bare cells."""
    shutil.rmtree(root, ignore_errors=True)
    cost = measure("regmetrics", "grade", shutil.copytree(ungraded, root))
    with ProcessPoolExecutor(1, get_context("spawn")) as apart:
        return cost, apart.submit(bare_cells.cpu_seconds, root / "autograded").result()


def compare(root: Path, students: int, seed: int, with_stock: bool) -> Cost:
    """Grade a new class with fork and without, beside stock nbgrader and the bare cells."""
    cold_root = sample(root.with_name(f"cold-{root.name}"), students, seed)
    runs = [grade_copy(cold_root, root) for _ in range(RUNS_ON_EACH_SIDE)]
    theirs = stock(root) if with_stock else None
    runs += [grade_copy(cold_root, root) for _ in range(RUNS_ON_EACH_SIDE)]
    cold = measure("without_fork", "grade", "--unconfined", cold_root, cwd=Path(__file__).parent)
    if marks(cold_root) != marks(root):
        raise SystemExit("The marks differ without fork.")
    costs = [cost for cost, _floor in runs]
    cost, floor = median_cost(costs), median(floor for _cost, floor in runs)
    if theirs:
        show(f"stock nbgrader, class of {students}", theirs)
    for label, ours in (("grade", cost), ("grade without fork", cold)):
        speed = theirs and f"{theirs.wall / ours.wall:.1f}x; {theirs.cpu / ours.cpu:.1f}x in CPU"
        show(f"{label}, class of {students}", ours, speed or "")
    print(f"grade is the median of: {', '.join(f'{each.wall:.2f}' for each in costs)} s")
    print(f"The cells alone take {floor:.1f} s CPU; grade takes {cost.cpu / floor:.1f}x that")
    return cost


def grade_again(root: Path, students: int, seed: int) -> None:
    show(f"grade, nothing new among {students}", measure("regmetrics", "grade", root))
    hand_in(root, range(students, students + 1), seed)
    show(f"grade, one late arrival among {students}", measure("regmetrics", "grade", root))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--large", type=int, default=1000, help="the large class; 0 for none")
    parser.add_argument("--only-comparison", action="store_true", help="time --students alone")
    parser.add_argument("--stock", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    students, large, seed = options.students, options.large, options.seed
    print(f"Five notebooks a student, seed {seed}")
    with TemporaryDirectory() as scratch:
        usual = compare(Path(scratch, "usual"), students, seed, options.stock)
        if options.only_comparison:
            return
        compare(Path(scratch, "one"), 1, seed, options.stock)
        grade_again(Path(scratch, "usual"), students, seed)
        if large:
            root = sample(Path(scratch, "large"), large, seed)
            cost = measure("regmetrics", "grade", root)
            growth = f"{cost.wall / usual.wall:.1f}x the time for {students}"
            show(f"grade, class of {large}", cost, growth)
            grade_again(root, large, seed)


if __name__ == "__main__":
    main()
