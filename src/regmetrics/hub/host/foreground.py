"""Run JupyterHub and the launcher of its servers in the foreground, until a signal stops them."""

import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from regmetrics.errors import UserError
from regmetrics.hub.host.hosted_class import HostedClass
from regmetrics.hub.host.jupyterhub.configuration import configure
from regmetrics.hub.host.jupyterhub.rest_api import is_ready
from regmetrics.hub.host.machine import systemd
from regmetrics.hub.host.machine.accounts import own_accounts
from regmetrics.hub.host.machine.cgroups import Cgroups
from regmetrics.hub.host.machine.hub_folder import HubFolder
from regmetrics.hub.host.machine.limits import StudentLimits, enforce_memory
from regmetrics.hub.host.machine.programs import dying_with_parent
from regmetrics.hub.host.options import SERVICE, Options
from regmetrics.hub.host.servers import launcher
from regmetrics.hub.host.servers.lab_settings import LIBRARY_ENVIRONMENT, write_settings

WATCH_SECONDS = 0.5
STOP_SECONDS = 30


def serve(hosted: HostedClass, options: Options, hidden: list[str]) -> None:
    hub, teacher, stop = hosted.hub, hosted.register.teacher.username, threading.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(signal_number, lambda *_: stop.set())
    write_settings(hub, f"{options.base_path}services/{SERVICE}/")
    has_cgroups = Cgroups(hub.hub_id).set_up()
    if not has_cgroups:
        print("This machine offers no cgroups, so students' memory is measured, not reserved.")
    if not hosted.has_disks:
        print("This machine cannot mount a file, so students' homes are measured, not capped.")
    confinement = launcher.ServerConfinement(
        str(hosted.root), teacher, hidden, has_cgroups, hosted.has_disks, options.has_internet
    )
    hub.confinement.write_bytes(msgspec.json.encode(confinement))
    hub.launcher_socket.unlink(missing_ok=True)
    with (
        _running(hub, [launcher.__name__, hub.hub_id], LIBRARY_ENVIRONMENT) as servers,
        _running(
            hub,
            ["jupyterhub", "--config=jupyterhub_config.json"],
            configure(hub, options, hosted.root),
        ) as jupyterhub,
    ):
        is_announced = False
        while not stop.wait(WATCH_SECONDS):
            if servers.poll() is not None or jupyterhub.poll() is not None:
                raise UserError(f"JupyterHub has stopped; {hub.private / 'hub.log'} says why.")
            if not is_announced and (is_announced := is_ready(hub)):
                print(f"The Hub is running at {options.address} (Ctrl+C stops it).", flush=True)
                systemd.report_ready()
            if not has_cgroups:
                _watch_memory(hub, teacher)


@contextmanager
def _running(
    hub: HubFolder, module: list[str], environment: dict[str, str]
) -> Iterator[subprocess.Popen[bytes]]:
    with (hub.private / "hub.log").open("ab") as log:
        process = subprocess.Popen(
            # Not with -P, which would keep a forked kernel from importing what is beside it.
            dying_with_parent(sys.executable, "-m", *module),
            cwd=hub.private,
            env=environment | {"HOME": str(hub.private)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_SECONDS)
        process.kill()
        process.wait()


def _watch_memory(hub: HubFolder, teacher: str) -> None:
    most = StudentLimits.load(hub.limits).memory_mb
    students = {each.pw_uid: each.pw_name for each in own_accounts(hub) if each.pw_name != teacher}
    for uid in enforce_memory(set(students), most):
        print(f"{students[uid]} went over {most} MB, and a process was ended.", flush=True)
