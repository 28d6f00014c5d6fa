"""`regmetrics grade` beside stock nbgrader on the second part, where students fit models."""

import argparse
import random
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from grading import grade_copy, sample, stock
from measuring import median_cost, show

from regmetrics.course.template import PARTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--stock", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    print(f"Five notebooks a student, seed {options.seed}", flush=True)
    with TemporaryDirectory() as scratch:
        ungraded = sample(Path(scratch, "ungraded"), options.students, options.seed, PARTS[1])
        # Once on each side of stock's run, as a machine's speed drifts.
        runs = [grade_copy(ungraded, root := Path(scratch, "graded"))]
        theirs = stock(root) if options.stock else None
        runs.append(grade_copy(ungraded, root))
    ours, floor = median_cost([cost for cost, _ in runs]), median(floor for _, floor in runs)
    if theirs:
        show(f"stock nbgrader, class of {options.students}", theirs)
    speed = theirs and f"{theirs.wall / ours.wall:.1f}x; {theirs.cpu / ours.cpu:.1f}x in CPU"
    show(f"grade, class of {options.students}", ours, speed or "")
    print(f"The cells alone take {floor:.1f} s CPU; grade takes {ours.cpu / floor:.1f}x that")


if __name__ == "__main__":
    main()
