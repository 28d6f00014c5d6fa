"""Run a prepared Hub in the foreground, until a signal stops it."""

import signal
import threading
from contextlib import ExitStack
from pathlib import Path

from regmetrics.course.class_folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.hub.exchange.receiver import receiving
from regmetrics.hub.exchange.store import Store
from regmetrics.hub.machine.accounts import end_processes, own_account
from regmetrics.hub.machine.limits import enforce_memory
from regmetrics.hub.machine.site import Site
from regmetrics.hub.options import Options
from regmetrics.hub.people.register import Register
from regmetrics.hub.prepare import give_back, lend_to_teacher
from regmetrics.hub.servers.hub_process import hub_process, is_ready
from regmetrics.hub.servers.settings import write_settings

WATCH_SECONDS = 0.5


def serve(
    folder: ClassFolder, register: Register, site: Site, options: Options, hidden: list[Path]
) -> None:
    stop = threading.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(signal_number, lambda *_: stop.set())
    write_settings(site, folder.root, folder.settings.language)
    _end_all_processes(site)
    with ExitStack() as running:
        lend_to_teacher(folder, register)
        running.callback(give_back, folder, register)
        running.callback(_end_all_processes, site)
        running.enter_context(receiving(site.socket, Store.of_class(folder.root), site.homes))
        hub = running.enter_context(hub_process(folder.root, site, options, hidden))
        is_announced = False
        while not stop.wait(WATCH_SECONDS):
            if hub.poll() is not None:
                raise UserError(f"JupyterHub has stopped; {site.private / 'hub.log'} says why.")
            if not is_announced and (is_announced := is_ready(site)):
                print(f"The Hub is running at {register.address} (Ctrl+C stops it).", flush=True)
            _watch_memory(site, register.teacher.username, options.memory_mb)


def _watch_memory(site: Site, teacher: str, memory_mb: int) -> None:
    # Latecomers are added by another process, so the homes are the list that is up to date.
    accounts = (own_account(site, home.name) for home in site.homes.iterdir())
    students = {a.pw_uid: a.pw_name for a in accounts if a and a.pw_name != teacher}
    for uid in enforce_memory(set(students), memory_mb):
        print(f"{students[uid]} went over {memory_mb} MB, and a process was ended.", flush=True)


def _end_all_processes(site: Site) -> None:
    end_processes(site, [home.name for home in site.homes.iterdir()])
