"""Run a prepared Hub in the foreground, until a signal stops it."""

import signal
import threading
from contextlib import ExitStack
from pathlib import Path

from regmetrics.errors import UserError
from regmetrics.hub.host.hosted_class import HostedClass, Prepared
from regmetrics.hub.host.jupyterhub.authenticator import SERVICE
from regmetrics.hub.host.jupyterhub.configuration import hub_process, launcher_process
from regmetrics.hub.host.jupyterhub.rest_api import is_ready
from regmetrics.hub.host.machine.accounts import end_processes, own_accounts
from regmetrics.hub.host.machine.cgroups import Cgroups
from regmetrics.hub.host.machine.limits import Limits, enforce_memory
from regmetrics.hub.host.options import Options
from regmetrics.hub.host.servers.lab_settings import write_settings

WATCH_SECONDS = 0.5


def serve(hosted: HostedClass, prepared: Prepared, options: Options, hidden: list[Path]) -> None:
    hub, teacher, stop = hosted.hub, hosted.register.teacher.username, threading.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(signal_number, lambda *_: stop.set())
    write_settings(hub, prepared.language, f"{options.base_path}services/{SERVICE}/")
    has_cgroups = Cgroups(hub.hub_id).are_usable()
    if not has_cgroups:
        print("This machine offers no cgroups, so students' memory is measured, not reserved.")
    if not hosted.has_disks:
        print("This machine cannot mount a file, so students' homes are measured, not capped.")
    spawner = {
        "hub_id": hub.hub_id,
        "class_root": str(hosted.root),
        "teacher": teacher,
        "first_lesson": prepared.first_lesson,
        "hidden": [str(path) for path in hidden],
        "has_cgroups": has_cgroups,
        "has_disks": hosted.has_disks,
        "has_internet": options.has_internet,
    }
    with ExitStack() as running:
        running.callback(end_everything, hosted)
        children = [
            running.enter_context(launcher_process(hub)),
            running.enter_context(hub_process(hub, options, spawner)),
        ]
        is_announced = False
        while not stop.wait(WATCH_SECONDS):
            if any(child.poll() is not None for child in children):
                raise UserError(f"JupyterHub has stopped; {hub.private / 'hub.log'} says why.")
            if not is_announced and (is_announced := is_ready(hub)):
                print(f"The Hub is running at {options.address} (Ctrl+C stops it).", flush=True)
            if not has_cgroups:
                _watch_memory(hosted)


def end_everything(hosted: HostedClass) -> None:
    """End all that the class's accounts run, as after a crash there may be something."""
    usernames = [account.pw_name for account in own_accounts(hosted.hub)]
    end_processes(hosted.hub, usernames)
    cgroups = Cgroups(hosted.hub.hub_id)
    for username in usernames:
        cgroups.remove(username)


def _watch_memory(hosted: HostedClass) -> None:
    teacher, most = hosted.register.teacher.username, Limits.load(hosted.hub.limits).memory_mb
    students = {a.pw_uid: a.pw_name for a in own_accounts(hosted.hub) if a.pw_name != teacher}
    for uid in enforce_memory(set(students), most):
        print(f"{students[uid]} went over {most} MB, and a process was ended.", flush=True)
