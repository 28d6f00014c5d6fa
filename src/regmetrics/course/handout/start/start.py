"""Run this file to open the course in JupyterLab."""

import os
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED = ENVIRONMENT / "course-installed"
START_AT = "FIRST_NOTEBOOK"


def install() -> None:
    print("Installing the libraries. This takes a few minutes, only the first time.", flush=True)
    if not PYTHON.exists():
        # Some Pythons, such as uv's on a Mac, do not start from a copy.
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt")
    subprocess.run([PYTHON, "-m", "ensurepip"], check=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "-r", HERE / "requirements.txt"], check=True)
    INSTALLED.touch()


def open_course() -> None:
    print("Opening JupyterLab. Leave this window open while you work.", flush=True)
    os.environ["JUPYTER_CONFIG_PATH"] = str(HERE / ".lab")
    # On a busy computer, the threads of boosted trees spend far longer waiting than working.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    first_page = "--LabApp.default_url=/lab/tree/" + START_AT
    subprocess.run([PYTHON, "-m", "jupyterlab", first_page, *sys.argv[1:]], cwd=HERE, check=True)


def stop(reason: str) -> None:
    print(reason)
    if sys.stdin.isatty():
        input("Press Enter to close this window.")
    sys.exit(1)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        stop("This course needs Python 3.11 or later. Get it from python.org.")
    if not (HERE / "requirements.txt").exists():
        stop("Extract the whole zip first, then run start.py from the new folder.")
    try:
        if not (INSTALLED.exists() and PYTHON.exists()):
            install()
        open_course()
    except (OSError, subprocess.CalledProcessError) as error:
        print(error)
        stop("That did not work. The end of START-HERE.html says what to try.")
    except KeyboardInterrupt:
        pass
