"""How often a wrong function gets a true explanation, a false one or none.

Run with `python benchmarks/explanations.py`. `--show false` prints those messages, and
`--show apart` prints the messages for the set written apart, which are judged by reading.
"""

import argparse
import statistics
import sys
import warnings
from collections import Counter
from importlib import import_module
from pathlib import Path
from time import process_time

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--show", choices=["true", "false", "silent", "apart"], nargs="*", default=[]
    )
    parser.add_argument("--count", type=int, help="a sample of this size in place of all")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if "apart" in options.show:
        return show_apart()
    mutants = import_module("support.mutants")
    counts, times = Counter[str](), []
    for mutant in mutants.mutants(options.seed, options.count):
        start = process_time()
        label, verdict = mutants.judge(mutant)
        times.append(1000 * (process_time() - start))
        counts[label] += 1
        if label in options.show:
            print(f"{label}: {mutant.fault} in {mutant.line}\n    {verdict.message}")
    wrong = counts.total() - counts.pop("equivalent", 0)
    print(f"{wrong} wrong functions from {sum(map(len, mutants.RIGHT.values()))} right ones")
    for label, count in counts.most_common():
        print(f"{label:8}{count:6}{count / wrong:8.1%}")
    slow = statistics.quantiles(times, n=100)[-1]
    print(f"Processor time of a check: median {statistics.median(times):.0f} ms, 99% {slow:.0f} ms")


def show_apart() -> None:
    sitting = import_module("support.exercises").Sitting
    for number, case in enumerate(import_module("written_apart").CASES, start=1):
        verdict = sitting(case["metric"], case["code"]).visible()
        print(f"{number}. {case['metric']}: {case['cause']}: {case['faulty']}")
        print(f"    [{verdict.mistake or verdict.outcome}] {verdict.message}")


if __name__ == "__main__":
    main()
