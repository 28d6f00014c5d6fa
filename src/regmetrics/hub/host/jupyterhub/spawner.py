"""Start a member's JupyterLab through the launcher, and end it with all that it left running."""

import asyncio
import socket
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import quote

import msgspec
import psutil
from jupyterhub.app import JupyterHub
from jupyterhub.spawner import Spawner
from jupyterhub.utils import random_port
from tornado.netutil import bind_unix_socket
from traitlets import Bool, List, Unicode

from regmetrics.hub.host.machine import disks
from regmetrics.hub.host.machine.accounts import end_processes, ensure_home_owned, own_account
from regmetrics.hub.host.machine.cgroups import Cgroups
from regmetrics.hub.host.machine.hub_folder import HubFolder
from regmetrics.hub.host.machine.limits import Limits
from regmetrics.hub.host.servers.forking import ask_for_fork
from regmetrics.hub.host.servers.lab_settings import server_environment
from regmetrics.hub.host.servers.launcher import Launch

LAB_FOLDERS = ["workspaces", "user_settings"]
STOP_SECONDS = 5
ROOM_TO_TIDY_MB = 5


class ClassSpawner(Spawner):
    hub_id = Unicode(help="Names the Hub's folder.").tag(config=True)
    class_root = Unicode(help="The class folder.").tag(config=True)
    teacher = Unicode(help="The teacher's username.").tag(config=True)
    first_lesson = Unicode(help="The path of the notebook that a student sees first.").tag(
        config=True
    )
    hidden = List(Unicode(), help="Copies of the course on this machine.").tag(config=True)
    has_cgroups = Bool(help="Whether the machine has cgroups.").tag(config=True)
    has_disks = Bool(help="Whether a home can be a filesystem of its own.").tag(config=True)
    has_internet = Bool(help="Whether students share the machine's network.").tag(config=True)

    process: psutil.Process | None = None
    measured_limit_mb: int | None = None

    @property
    def folder(self) -> HubFolder:
        return HubFolder(self.hub_id)

    @property
    def is_teacher(self) -> bool:
        return bool(self.user.name == self.teacher)

    async def start(self) -> str:
        name, folder = self.user.name, self.folder
        if not own_account(folder, name):
            raise RuntimeError(f"{name} has no account in this class.")
        # JupyterLab fixed these as it was imported, in the launcher's home.
        lab = folder.homes / name / ".jupyter" / "lab"
        places = [f"--LabApp.{n}_dir={lab / n.replace('_', '-')}" for n in LAB_FOLDERS]
        launch = Launch(name, {}, places)
        if self.is_teacher:
            launch.class_root = self.class_root
        else:
            launch.limits = await asyncio.to_thread(self._make_room, name)
            launch.hidden, launch.has_cgroups = list(self.hidden), self.has_cgroups
            launch.has_internet = self.has_internet
        # A student may have deleted the lesson, and Jupyter would then show only an error.
        has_lesson = not self.is_teacher and (folder.homes / name / self.first_lesson).is_file()
        self.default_url = f"/lab/tree/{quote(self.first_lesson)}" if has_lesson else "/lab"
        self.port = random_port()
        _offer_api_on(folder.hub_socket)
        launch.environment = self.get_env() | server_environment(folder, self.is_teacher)
        launch.environment |= {
            variable: f"{_url(folder.hub_socket)}{self.hub.base_url}{path}"
            for variable, path in [
                ("JUPYTERHUB_API_URL", "api"),
                ("JUPYTERHUB_ACTIVITY_URL", f"api/users/{name}/activity"),
            ]
        }
        self.process = await ask_for_fork(folder.launcher_socket, msgspec.to_builtins(launch))
        self.server.connect_url = _url(folder.sockets / name)
        return f"http://127.0.0.1:{self.port}"

    async def poll(self) -> int | None:
        if self.process and self.measured_limit_mb:
            used = await asyncio.to_thread(disks.used_mb, self.folder.homes / self.user.name)
            if used > self.measured_limit_mb:
                self.log.warning("The home of %s is too large; its server stops", self.user.name)
                await self.stop(now=True)
                return 1
        return None if self.process and self.process.is_running() else 0

    async def stop(self, now: bool = False) -> None:
        if not self.process:
            return
        with suppress(psutil.NoSuchProcess):
            self.process.terminate()
            if not now:
                await asyncio.to_thread(psutil.wait_procs, [self.process], STOP_SECONDS)
            self.process.kill()

    async def run_post_stop_hook(self) -> None:
        """Unlike `stop`, this also follows a server that has ended by itself."""
        if not self.is_teacher:
            await asyncio.to_thread(end_processes, self.folder, [self.user.name])

    def _make_room(self, name: str) -> Limits:
        """Read the limits afresh, since the teacher may change them while the Hub runs."""
        folder = self.folder
        limits, account = Limits.load(folder.limits), own_account(folder, name)
        assert account
        end_processes(folder, [name])
        disks.ensure_mounted(folder, name)
        if self.has_disks:
            disks.ensure_disk(folder, name, limits.disk_mb)
        else:
            # Whoever is over the limit can still get in to delete something.
            used = disks.used_mb(folder.homes / name)
            self.measured_limit_mb = max(limits.disk_mb, used + ROOM_TO_TIDY_MB)
        ensure_home_owned(account)
        if self.has_cgroups:
            Cgroups(self.hub_id).make(name, limits.memory_mb)
        return limits


@cache
def _offer_api_on(address: Path) -> socket.socket:
    """Servers that have no network still have to ask the Hub who is calling them."""
    listener = bind_unix_socket(str(address), mode=0o666, backlog=socket.SOMAXCONN)
    JupyterHub.instance().http_server.add_socket(listener)
    return listener


def _url(address: Path) -> str:
    return f"http+unix://{quote(str(address), safe='')}"
