"""How long a check takes to answer, and what the kit's import adds to pandas and pyplot.

Run with `python benchmarks/kit.py`. It fails if either is over its budget. Each notebook runs in
a new process, so every check is timed as a student first meets it, with nothing cached.
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path

from measuring import import_share

CHECK_BUDGET_MS = 100
IMPORT_BUDGET = 0.10
RUNS = 3
MASTERS = Path(__file__).parents[1] / "source" / "regression-metrics"

# A wrong answer is the slow path, since every known mistake is tried before giving up.
TIME_CHECKS = """
import json, re, sys
from time import perf_counter
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

shell, times = InteractiveShell.instance(), {}
with open(sys.argv[1], encoding="utf-8") as master, capture_output():
    for cell in json.load(master)["cells"]:
        source = "".join(cell["source"]).partition("### BEGIN HIDDEN TESTS")[0]
        if cell["cell_type"] != "code":
            continue
        if sys.argv[2] == "wrong" and cell["metadata"]["nbgrader"]["solution"]:
            number = r'(?m)(return |^\\w+ = \\[?+)(?!"|bikes|penguins|hours|test\\[)'
            source = re.sub(number, r"\\g<1>1 + ", source)
        start = perf_counter()
        shell.run_cell(source, store_history=True).raise_error()
        if source.startswith(("kit.check", "kit.progress")):
            times[source.strip().splitlines()[0]] = (perf_counter() - start) * 1000
print(json.dumps(times))
"""


def check_times(master: Path, answers: str) -> dict[str, float]:
    """The median over the runs, in milliseconds, for each check in the notebook."""
    command = [sys.executable, "-c", TIME_CHECKS, str(master), answers]
    runs = [json.loads(subprocess.check_output(command)) for _ in range(RUNS)]
    return {call: statistics.median(times[call] for times in runs) for call in runs[0]}


def main() -> None:
    worst = 0.0
    print(f"{'notebook':12}{'answers':9}{'median':>9}{'slowest':>9}{'/ budget':>10}  slowest call")
    for master in sorted(MASTERS.glob("*.ipynb")):
        for answers in ("right", "wrong"):
            times = check_times(master, answers)
            call, slowest = max(times.items(), key=lambda item: item[1])
            worst = max(worst, slowest)
            columns = "".join(
                f"{ms:6.0f} ms" for ms in (statistics.median(times.values()), slowest)
            )
            print(f"{master.stem:12}{answers:9}{columns}{slowest / CHECK_BUDGET_MS:10.2f}  {call}")
    share = import_share("from regmetrics.kit import check, exercises; exercises.everything()")
    print(f"Importing the kit adds {share:.1%} to pandas and pyplot (budget {IMPORT_BUDGET:.0%}).")
    sys.exit(worst > CHECK_BUDGET_MS or share > IMPORT_BUDGET)


if __name__ == "__main__":
    main()
