"""`regmetrics grade` beside stock nbgrader on the second part, where students fit models."""

import argparse
import random
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from grading import sample, stock
from measuring import measure, median_cost, show

from regmetrics.course.template import PARTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    print(f"Five notebooks a student, seed {options.seed}", flush=True)
    with TemporaryDirectory() as scratch:
        first = sample(Path(scratch, "before"), options.students, options.seed, PARTS[1])
        second = shutil.copytree(first, Path(scratch, "after"))
        # Once on each side of stock's run, as a machine's speed drifts.
        before = measure("regmetrics", "grade", first)
        theirs = stock(first)
        ours = median_cost([before, measure("regmetrics", "grade", second)])
    show(f"stock nbgrader, class of {options.students}", theirs)
    speed = f"{theirs.wall / ours.wall:.1f}x; {theirs.cpu / ours.cpu:.1f}x in CPU"
    show(f"grade, class of {options.students}", ours, speed)


if __name__ == "__main__":
    main()
