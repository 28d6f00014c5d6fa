"""Start a member's JupyterLab through the launcher, and end it with all that it left running."""

import asyncio
import socket
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psutil
from jupyterhub.app import JupyterHub
from jupyterhub.spawner import Spawner
from jupyterhub.utils import random_port
from tornado.netutil import bind_unix_socket
from traitlets import Unicode

from regmetrics.hub.host.machine import disks
from regmetrics.hub.host.machine.accounts import end_processes, own_account
from regmetrics.hub.host.machine.hub_folder import HubFolder
from regmetrics.hub.host.machine.limits import StudentLimits
from regmetrics.hub.host.servers.forking import ask_for_fork
from regmetrics.hub.host.servers.launcher import ServerConfinement

STOP_SECONDS = 5
ROOM_TO_TIDY_MB = 5


class ClassSpawner(Spawner):
    hub_id = Unicode(help="Names the Hub's folder.").tag(config=True)

    process: psutil.Process | None = None
    measured_limit_mb: int | None = None

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.folder = HubFolder(self.hub_id)
        self.confinement = ServerConfinement.load(self.folder)
        self.hub_connect_url = _url(self.folder.hub_socket)

    async def start(self) -> str:
        name, folder = self.user.name, self.folder
        if not (account := own_account(folder, name)):
            raise RuntimeError(f"{name} has no account in this class.")
        if name != self.confinement.teacher:
            # Read afresh, since the teacher may change it while the Hub runs.
            size_mb, has_disks = (
                StudentLimits.load(folder.limits).disk_mb,
                self.confinement.has_disks,
            )
            await asyncio.to_thread(end_processes, folder, [name])
            await asyncio.to_thread(disks.ensure_home, folder, account, size_mb, has_disks)
            if not has_disks:
                # Whoever is over the limit can still get in to delete something.
                self.measured_limit_mb = max(size_mb, await self._used_mb() + ROOM_TO_TIDY_MB)
        self.port = random_port()
        _offer_api_on(folder.hub_socket)
        request = {"username": name, "environment": self.get_env()}
        # Just after a start, the launcher may still be importing the libraries.
        while not folder.launcher_socket.exists():
            await asyncio.sleep(0.2)
        self.process = await ask_for_fork(folder.launcher_socket, request)
        self.server.connect_url = _url(folder.sockets / name)
        return f"http://127.0.0.1:{self.port}"

    async def poll(self) -> int | None:
        if self.measured_limit_mb and await self._used_mb() > self.measured_limit_mb:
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
        if self.user.name != self.confinement.teacher:
            await asyncio.to_thread(end_processes, self.folder, [self.user.name])

    async def _used_mb(self) -> int:
        return await asyncio.to_thread(disks.used_mb, self.folder.homes / self.user.name)


@cache
def _offer_api_on(address: Path) -> socket.socket:
    """Servers that have no network still have to ask the Hub who is calling them."""
    listener = bind_unix_socket(str(address), mode=0o666, backlog=socket.SOMAXCONN)
    JupyterHub.instance().http_server.add_socket(listener)
    return listener


def _url(address: Path) -> str:
    return f"http+unix://{quote(str(address), safe='')}"
