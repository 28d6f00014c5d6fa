"""Timing a command. CPU time is the whole machine's, so run nothing else meanwhile."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import median

import psutil

# Stock nbgrader looks for its helper programs on PATH.
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
}

_IMPORT_RUNS = 7
# pandas leaves a full collection of garbage nearly due, which would fall on whatever came next.
_TIME_IMPORT = """
import gc
from time import perf_counter
start = perf_counter()
import pandas, matplotlib.pyplot
libraries = perf_counter() - start
gc.collect()
start = perf_counter()
{}
print((perf_counter() - start) / libraries)
"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_mb: float

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.wall + other.wall, self.cpu + other.cpu, max(self.peak_mb, other.peak_mb))


def measure(program: str, *arguments: object, cwd: Path | None = None) -> Cost:
    command = [sys.executable, "-m", program, *map(str, arguments)]
    peak, started, busy = 0, time.perf_counter(), _busy_seconds()
    with subprocess.Popen(
        command, cwd=cwd, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while not _has_ended(process):
            peak = max(peak, _memory(process.pid))
    cost = Cost(time.perf_counter() - started, _busy_seconds() - busy, peak / 2**20)
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed")
    return cost


def median_cost(costs: list[Cost]) -> Cost:
    return Cost(*map(median, zip(*map(astuple, costs), strict=True)))


def import_share(code: str) -> float:
    """The time that this code takes in a new process, as a share of importing pandas and pyplot."""
    command = [sys.executable, "-c", _TIME_IMPORT.format(code)]
    return median(float(subprocess.check_output(command)) for _ in range(_IMPORT_RUNS))


def show(label: str, cost: Cost, remark: str = "") -> None:
    print(f"{label:46}{cost.wall:8.2f} s{cost.cpu:8.1f} s CPU{cost.peak_mb:6.0f} MB  {remark}")


def _has_ended(process: subprocess.Popen[bytes]) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(timeout=0.5)
    return process.returncode is not None


def _memory(pid: int) -> int:
    """Pages that forks share are counted once (on Linux; elsewhere they are left out)."""
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.uss)
    return total


def _busy_seconds() -> float:
    times = psutil.cpu_times()
    return times.user + times.system
