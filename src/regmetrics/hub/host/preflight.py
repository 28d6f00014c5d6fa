"""Check what a Hub needs before anything is changed, and say how to supply what is missing."""

import json
import os
import shlex
import socket
import ssl
import subprocess
import sys
import tempfile
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from regmetrics.errors import UserError
from regmetrics.hub.host.machine.programs import locate
from regmetrics.hub.host.options import Options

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
    problems += [_certificate(options), _proxy_version()]
    if any(problems):
        raise UserError("\n".join(filter(None, problems)))


def check_students_view(hidden: list[Path]) -> None:
    """Start Python as a student's server is started, and make sure that no master is in sight."""
    from regmetrics.course.template import COURSE_ROOT
    from regmetrics.hub.host.machine.namespaces import leave_the_network
    from regmetrics.hub.host.machine.private_roots import student_view

    try:
        import_module("pyseccomp")
    except RuntimeError as error:
        raise UserError("libseccomp is missing: sudo apt install libseccomp2") from error

    def confine() -> None:
        leave_the_network()
        student_view(hidden).enter(Path(stage))
        os.setuid(NOBODY)

    code = "import os, sys, jupyterhub; sys.exit(os.path.exists(sys.argv[1]))"
    command = [sys.executable, "-I", "-c", code, str(COURSE_ROOT / "source")]
    with tempfile.TemporaryDirectory() as stage:
        try:
            works = subprocess.run(command, preexec_fn=confine, capture_output=True).returncode == 0
        except subprocess.SubprocessError as error:
            raise UserError(
                "This system lets root make no namespaces, so the answers cannot be hidden "
                "from students; use a real or virtual machine, or a container with CAP_SYS_ADMIN."
            ) from error
        except OSError:
            works = False
    if not works:
        raise UserError(
            f"Students cannot be given {sys.prefix} without the answers. In the checkout, run "
            "`sudo sh scripts/hub_environment.sh /opt/regmetrics-hub`, "
            "then use /opt/regmetrics-hub/bin/regmetrics."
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
    is_installed = find_spec("jupyterhub") and find_spec("jupyterhub_idle_culler")
    # Servers reach the Hub through a socket file, which earlier versions cannot.
    if is_installed and int(version("jupyterhub").partition(".")[0]) >= 6:
        return None
    python = shlex.quote(sys.executable)
    return f'JupyterHub 6 is missing; in the checkout, run: {python} -m pip install -U ".[hub]"'


def _proxy_version() -> str | None:
    if not (program := locate(PROXY)):
        return None
    package = Path(program).resolve().parents[1] / "package.json"
    found = json.loads(package.read_bytes())["version"] if package.is_file() else "0.0"
    if [int(number) for number in found.split(".")[:2]] >= [5, 3]:
        return None
    return f"{program} is not version 5.3 or later from npm: {PROGRAMS[PROXY]}"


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
