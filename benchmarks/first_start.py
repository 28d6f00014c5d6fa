"""A student's first `start.py`, beside plain pip. Neither has a cache, so both download it all."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import measure

# uv leaves Python to compile each module when it is first imported, so that is timed too.
FIRST_USE = (
    "import jupyterlab.labapp, ipykernel.kernelapp, pandas, matplotlib.pyplot, sklearn.metrics"
)
INSTALLS = {
    "plain pip": "start.install_with_uv = lambda: False; start.install()",
    "start.py": "start.install()",
}


def seconds_to_first_use(home: Path, install: str) -> float:
    settings = os.environ | {"PIP_NO_CACHE_DIR": "1", "UV_NO_CACHE": "1"}
    started = time.perf_counter()
    code = (
        f"import start; {install}; start.subprocess.check_call([start.PYTHON, '-c', {FIRST_USE!r}])"
    )
    subprocess.run(
        [sys.executable, "-c", code], cwd=home, env=settings, capture_output=True, check=True
    )
    return time.perf_counter() - started


def main() -> None:
    seconds = {}
    with TemporaryDirectory() as scratch:
        root = Path(scratch, "class")
        measure("regmetrics", "new", root)
        measure("regmetrics", "handout", root)
        for label, install in INSTALLS.items():
            shutil.unpack_archive(root / "handout.zip", home := Path(scratch, label))
            seconds[label] = seconds_to_first_use(home, install)
    for label, taken in seconds.items():
        print(f"{label:46}{taken:8.2f} s  {taken / seconds['plain pip']:.2f}x plain pip")


if __name__ == "__main__":
    main()
