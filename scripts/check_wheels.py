"""Check that installing needs no compiler on any common computer.

The teacher's and the student's libraries are resolved once, with constraints.txt, to a list of
files; each computer must then find a wheel for every library in that list. `start.py` has no pins
and takes wheels alone, so for a student this shows that such a choice exists.
"""

import subprocess
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
COMPUTERS = {
    "Windows x64": "x86_64-pc-windows-msvc",
    "Windows ARM": "aarch64-pc-windows-msvc",
    "Intel Mac": "x86_64-apple-darwin",
    "ARM Mac": "aarch64-apple-darwin",
    "Linux x64": "x86_64-manylinux_2_28",
    "Linux ARM": "aarch64-manylinux_2_28",
}
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
LIBRARIES = ["pyproject.toml", "src/regmetrics/course/handout/start/requirements.txt"]
# Jupyter needs PyYAML, of which no version has a wheel for this.
UNSUPPORTED = {("Windows ARM", "3.11")}


def uv_pip(*arguments: str | Path) -> str:
    """What went wrong, or nothing."""
    command = [sys.executable, "-m", "uv", "pip", *arguments, "--quiet"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    return (done.stderr or "uv failed") if done.returncode else ""


def fault(lock: Path, computer: str, python: str) -> str:
    target = ["--python-platform", COMPUTERS[computer], "--python-version", python]
    pretend = ["--dry-run", "--offline", "--target", str(lock.parent / "nowhere")]
    cause = uv_pip("sync", lock, "--only-binary", ":all:", *target, *pretend)
    return cause and f"{computer}, Python {python}: {cause}"


def main() -> None:
    cases = [case for case in product(COMPUTERS, PYTHONS) if case not in UNSUPPORTED]
    with TemporaryDirectory() as scratch:
        lock = Path(scratch, "pylock.toml")
        pinned = ["--constraint", "constraints.txt", "--universal", "--python-version", PYTHONS[0]]
        if cause := uv_pip("compile", *LIBRARIES, *pinned, "--output-file", lock):
            sys.exit(cause)
        faults = [found for case in cases if (found := fault(lock, *case))]
    print(*faults, f"{len(cases) - len(faults)} of {len(cases)} need no compiler.", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
