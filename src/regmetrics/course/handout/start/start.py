"""Run this file to open the course in JupyterLab."""

import ast
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED = ENVIRONMENT / "course-installed"
UNFINISHED = ENVIRONMENT / "course-unfinished"
REQUIREMENTS = HERE / "requirements.txt"
START_AT = "FIRST_NOTEBOOK"

# uv does not read pip's settings, where a school may name its own index or proxy.
UV_VARIABLES = {
    "index-url": ["UV_DEFAULT_INDEX"],
    "extra-index-url": ["UV_EXTRA_INDEX_URL"],
    "find-links": ["UV_FIND_LINKS"],
    "constraint": ["UV_CONSTRAINT"],
    "trusted-host": ["UV_INSECURE_HOST"],
    "proxy": ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"],
    "cert": ["SSL_CERT_FILE"],
    "client-cert": ["SSL_CLIENT_CERT"],
}
HARMLESS = {"timeout", "default-timeout", "retries", "disable-pip-version-check", "progress-bar"}
HARMLESS |= {"cache-dir", "no-cache-dir", "require-virtualenv", "break-system-packages", "index"}
HARMLESS |= {"config-file", "root-user-action"}


def install() -> None:
    print("Installing the libraries. This takes a few minutes, only the first time.", flush=True)
    is_new = prepare_environment()
    if not (is_new and install_with_uv()):
        if UNFINISHED.exists():
            prepare_environment()
        subprocess.run([PYTHON, "-m", "pip", "install", "-r", REQUIREMENTS], check=True)
    INSTALLED.touch()


def prepare_environment() -> bool:
    """Say whether it is new. An editor's is kept, but not one that uv left half done."""
    is_new = UNFINISHED.exists() or not PYTHON.exists()
    if is_new:
        # Some Pythons, such as uv's on a Mac, do not start from a copy.
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt")
    subprocess.run([PYTHON, "-m", "ensurepip"], check=True)
    return is_new


def install_with_uv() -> bool:
    """Say whether it worked. uv is much quicker than pip, but may not follow all its settings."""
    settings = pip_settings()
    if settings.keys() - UV_VARIABLES.keys() - HARMLESS:
        return False
    # As pip does, it trusts the computer's certificates and chooses among all the indexes.
    variables = os.environ | {"UV_SYSTEM_CERTS": "1", "UV_INDEX_STRATEGY": "unsafe-best-match"}
    for name in settings.keys() & UV_VARIABLES.keys():
        value = ",".join(settings[name].split()) if name == "find-links" else settings[name]
        variables |= dict.fromkeys(UV_VARIABLES[name], value.strip().replace("\n", " "))
    if subprocess.run([PYTHON, "-m", "pip", "install", "--only-binary=:all:", "uv"]).returncode:
        return False
    UNFINISHED.touch()
    # OneDrive cannot hold the links that uv would make to its cache.
    options = ["--link-mode=copy"] if os.name == "nt" else []
    options += ["--python", str(PYTHON), "-r", REQUIREMENTS.name]
    command = [str(PYTHON), "-m", "uv", "pip", "install", *options]
    if subprocess.run(command, cwd=HERE, env=variables).returncode:
        return False
    UNFINISHED.unlink()
    return True


def pip_settings() -> dict[str, str]:
    command = [str(PYTHON), "-X", "utf8", "-m", "pip", "config", "list"]
    listed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    found = re.findall(r"(?m)^(global|install|:env:)\.([\w-]+)=(.*)$", listed)
    found.sort(key=lambda each: ["global", "install", ":env:"].index(each[0]))
    return {name: ast.literal_eval(value) for _section, name, value in found}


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
    if not REQUIREMENTS.exists():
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
