"""How often a wrong answer gets a true explanation, a false one or none.

Run with `python benchmarks/explanations.py`; `--show false` prints those messages too.

The cases in the .jsonl files are model-written and model-labelled, and are not students' work.
The code has been adjusted on them, so they overstate how it does on new code.
A label holds only for the message that was judged, so one that differs now counts as `changed`.
"""

import argparse
import gc
import io
import json
import os
import statistics
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
# A check is forked, and would wait for ever on the threads of a model that was fitted before it.
os.environ["OMP_NUM_THREADS"] = "1"

# A label, the code, and what the check said of it.
Judged = tuple[str, str, str]


def seeded_faults() -> Iterator[Judged]:
    mutants = import_module("support.mutants")
    for mutant in mutants.mutants(seed=0):
        label, verdict = mutants.judge(mutant)
        if label != "equivalent":
            yield label, mutant.source, verdict.message


def written_apart() -> Iterator[Judged]:
    sitting = import_module("support.exercises").Sitting
    lines = Path(__file__).with_name("written_apart.jsonl").read_text("utf-8").splitlines()
    for case in map(json.loads, lines):
        with redirect_stdout(io.StringIO()):
            cells = "import numpy as np, pandas as pd", case["code"]
            message = sitting(case["metric"], *cells).visible().message
        yield case["label"] if message == case["message"] else "changed", case["code"], message


def every_kind() -> Iterator[Judged]:
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    course = import_module("support.any_exercise")
    parts = (f"regmetrics.kit.{part}" for part in ("api", "hidden_tests", "tracing.recording"))
    for shared in ("matplotlib.pyplot", "sklearn.ensemble", *parts):
        import_module(shared)
    lines = Path(__file__).with_name("every_kind.jsonl").read_text("utf-8").splitlines()
    gc.freeze()  # Or each forked check would copy these modules as it collects its garbage.
    every_case = list(map(json.loads, lines))
    with TemporaryDirectory() as root:
        for unit, master in course.masters_in(Path(root)).items():
            cases = [case for case in every_case if case["unit"] == unit]
            verdicts = course.verdicts_on(master, [(c["exercise"], c["code"]) for c in cases])
            for case, verdict in zip(cases, verdicts, strict=True):
                # An answer that is only recorded gets its mark after it is handed in.
                if case["is_right"] != (verdict.outcome == "right") and not verdict.provisional:
                    yield "wrong mark", case["code"], verdict.message
                elif not case["is_right"]:
                    label = case["label"] if verdict.message == case["message"] else "changed"
                    yield label, case["code"], verdict.message


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    labels = ["true", "false", "neither", "changed", "wrong mark"]
    parser.add_argument("--show", choices=labels, nargs="*", default=[])
    shown = parser.parse_args().show
    warnings.simplefilter("ignore")
    for cases in (every_kind, seeded_faults, written_apart):
        counts, moments = Counter[str](), []
        for label, code, message in cases():
            counts[label] += 1
            moments.append(1000 * process_time())
            if label in shown:
                print(f"{code.rstrip()}\n# {label}: {message}\n")
        print(f"{counts.total()} wrong answers: {cases.__name__.replace('_', ' ')}")
        for label, count in counts.most_common():
            print(f"  {label:10}{count:6}{count / counts.total():8.1%}")
        if cases is every_kind:  # Its checks ran in other processes.
            continue
        times = [later - earlier for earlier, later in pairwise(moments)]
        median, slow = statistics.median(times), statistics.quantiles(times, n=100)[-1]
        print(f"  Processor time of a check: median {median:.0f} ms, 99% {slow:.0f} ms")


if __name__ == "__main__":
    main()
