"""Check what a Hub needs before anything is changed, and say how to supply what is missing."""

import os
import shlex
import socket
import ssl
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from regmetrics.errors import UserError
from regmetrics.hub.machine.tools import locate
from regmetrics.hub.options import Options

PROXY = "configurable-http-proxy"
PROGRAMS = {
    PROXY: f"sudo npm install --global {PROXY}",
    "node": "sudo apt install nodejs npm",
    "useradd": "sudo apt install passwd",
    "setpriv": "sudo apt install util-linux",
}
NOBODY = 65534


def require_root() -> None:
    if problem := _rights():
        raise UserError(problem)


def preflight(options: Options) -> None:
    problems = [_rights(), *_programs(), _packages(), _port(options), _address(options)]
    problems += [_certificate(options), _python()]
    if any(problems):
        raise UserError("\n".join(filter(None, problems)))


def check_students_view(hidden: list[Path], options: Options) -> None:
    """Start Python as a student's server is started, and make sure that no master is in sight."""
    from regmetrics.course.template import COURSE_ROOT
    from regmetrics.hub.machine.visible import student_view

    try:
        from regmetrics.hub.machine.limits import limit_this_process
    except RuntimeError as error:
        raise UserError("libseccomp is missing: sudo apt install libseccomp2") from error

    def confine() -> None:
        student_view(hidden).enter(Path(stage))
        limit_this_process(options.memory_mb, options.processes)
        os.setuid(NOBODY)

    code = "import os, sys, jupyterhub, regmetrics.kit; sys.exit(os.path.exists(sys.argv[1]))"
    command = [sys.executable, "-I", "-c", code, str(COURSE_ROOT / "source")]
    with tempfile.TemporaryDirectory() as stage:
        try:
            works = subprocess.run(command, preexec_fn=confine, capture_output=True).returncode == 0
        except subprocess.SubprocessError as error:
            raise UserError(
                "This system lets root make no mount namespace, so the answers cannot be hidden "
                "from students; use a real or virtual machine, or a container with CAP_SYS_ADMIN."
            ) from error
        except OSError:
            works = False
    if not works:
        raise UserError(
            f"Students cannot be given {sys.prefix} without the answers. {_own_environment()}"
        )


def _rights() -> str | None:
    if os.geteuid() == 0:
        return None
    command = shlex.join([sys.executable, "-m", "regmetrics", *sys.argv[1:]])
    return f"The Hub manages accounts, so it needs root: sudo {command}"


def _programs() -> list[str]:
    missing = [program for program in PROGRAMS if not locate(program)]
    return [f"{program} is missing: {PROGRAMS[program]}" for program in missing]


def _packages() -> str | None:
    if find_spec("jupyterhub") and find_spec("jupyterhub_idle_culler"):
        return None
    python = shlex.quote(sys.executable)
    return f'JupyterHub is missing; in the checkout, run: {python} -m pip install ".[hub]"'


def _port(options: Options) -> str | None:
    try:
        socket.create_server((options.host, options.port)).close()
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        return f"Port {options.port} cannot be used ({reason}); choose another with --port."
    return None


def _address(options: Options) -> str | None:
    if options.url is None or urlsplit(options.url).scheme in ("http", "https"):
        return None
    return "--url takes a whole address, such as https://hub.school.example/."


def _certificate(options: Options) -> str | None:
    if not (options.certificate or options.key):
        return None
    if not (options.certificate and options.key):
        return "--certificate and --key go together."
    try:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(options.certificate, options.key, password="")
    except OSError:
        return f"{options.certificate} and {options.key} are not a PEM certificate and its key."
    return None


def _python() -> str | None:
    if os.geteuid() != 0:
        return None
    command = [sys.executable, "-I", "-c", "import regmetrics.kit"]
    try:
        subprocess.run(
            command, user=NOBODY, group=NOBODY, extra_groups=[], capture_output=True, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        needed = [Path(sys.executable), Path(sys.executable).resolve(), Path(__file__)]
        closed = [step for path in needed for step in path.parents if not step.stat().st_mode & 1]
        cause = f"{closed[0]} is closed to them" if closed else "they cannot read all its files"
        return f"Students cannot run this installation, because {cause}. {_own_environment()}"
    return None


def _own_environment() -> str:
    return (
        "In the checkout, run `sudo sh scripts/hub_environment.sh /opt/regmetrics-hub`, "
        "then use /opt/regmetrics-hub/bin/regmetrics."
    )
