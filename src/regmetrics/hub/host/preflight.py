"""Check what a Hub needs before anything is changed, and say how to supply what is missing."""

import json
import os
import shlex
import socket
import ssl
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from regmetrics.course.template import COURSE_ROOT
from regmetrics.errors import UserError
from regmetrics.hub.host.machine.accounts import NOBODY
from regmetrics.hub.host.machine.namespaces import leave_the_network
from regmetrics.hub.host.machine.private_roots import students_root
from regmetrics.hub.host.machine.programs import PROXY, locate
from regmetrics.hub.host.options import Options

PROGRAMS = {
    PROXY: f"sudo npm install --global {PROXY}",
    "node": "sudo apt install nodejs npm",
    "useradd": "sudo apt install passwd",
    "setpriv": "sudo apt install util-linux",
}


def preflight(options: Options) -> None:
    if problems := [*_missing(), *_wrong_options(options)]:
        raise UserError("\n".join(problems))


def check_students_root(hidden: list[str]) -> None:
    """Start Python as a student's server is started, and make sure that no master is in sight."""
    try:
        import_module("pyseccomp")
    except RuntimeError as error:
        raise UserError("libseccomp is missing: sudo apt install libseccomp2") from error

    def confine() -> None:
        leave_the_network()
        students_root(hidden).enter(Path(stage))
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


def _missing() -> Iterator[str]:
    for program, remedy in PROGRAMS.items():
        if not locate(program):
            yield f"{program} is missing: {remedy}"
    is_installed = find_spec("jupyterhub") and find_spec("jupyterhub_idle_culler")
    # Servers reach the Hub through a socket file, which earlier versions cannot.
    if not is_installed or int(version("jupyterhub").partition(".")[0]) < 6:
        python = shlex.quote(sys.executable)
        yield f'JupyterHub 6 is missing; in the checkout, run: {python} -m pip install -U ".[hub]"'
    if proxy := locate(PROXY):
        package = Path(proxy).resolve().parents[1] / "package.json"
        found = json.loads(package.read_bytes())["version"] if package.is_file() else "0.0"
        if [int(number) for number in found.split(".")[:2]] < [5, 3]:
            yield f"{proxy} is not version 5.3 or later from npm: {PROGRAMS[PROXY]}"


def _wrong_options(options: Options) -> Iterator[str]:
    try:
        socket.create_server((options.host, options.port)).close()
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        yield f"Port {options.port} cannot be used ({reason}); choose another with --port."
    if options.url is not None and urlsplit(options.url).scheme not in ("http", "https"):
        yield "--url takes a whole address, such as https://hub.school.example/."
    if options.certificate and options.key:
        try:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(options.certificate, options.key, password="")
        except OSError:
            yield f"{options.certificate} and {options.key} are not a PEM certificate and its key."
    elif options.certificate or options.key:
        yield "--certificate and --key go together."
