"""The process that every Jupyter server of the Hub is forked from.

It imports Jupyter and the scientific libraries once, so a server and its kernels start with
that work done and share that memory. It runs as root, and reads nothing of the class.
"""

import gc
import importlib
import os
import pwd
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import msgspec

from regmetrics.hub.host.machine.cgroups import Cgroups
from regmetrics.hub.host.machine.hub_folder import HubFolder
from regmetrics.hub.host.machine.limits import StudentLimits, limit_this_process
from regmetrics.hub.host.machine.namespaces import leave_the_network
from regmetrics.hub.host.machine.owner import become
from regmetrics.hub.host.machine.private_roots import students_root, teachers_root
from regmetrics.hub.host.people.register import MemberRole
from regmetrics.hub.host.servers.forking import Request, listen, replace_environment, serve_forks
from regmetrics.hub.host.servers.lab_settings import server_environment

PRELOADED = """
    jupyterhub.singleuser jupyter_server.serverapp jupyter_server_terminals jupyterlab.labapp
    regmetrics.hub.host.servers.forked_kernels ipykernel.ipkernel pyseccomp
    matplotlib.pyplot matplotlib.backends.backend_agg matplotlib.style
    sklearn.metrics sklearn.linear_model sklearn.model_selection
"""


class ServerConfinement(msgspec.Struct):
    """What the servers of one Hub may reach, and what the machine has for limiting them."""

    class_root: str
    teacher: str
    hidden: list[str]
    has_cgroups: bool
    has_disks: bool
    has_internet: bool

    @classmethod
    def load(cls, hub: HubFolder) -> "ServerConfinement":
        return msgspec.json.decode(hub.confinement.read_bytes(), type=cls)


def prepare_server(hub: HubFolder, request: Request) -> Callable[[], None]:
    """Move into the member's account and confinement. If any step fails, no server starts."""
    confinement, limits = ServerConfinement.load(hub), StudentLimits.load(hub.limits)
    name, account = request["username"], pwd.getpwnam(request["username"])
    is_teacher, home = name == confinement.teacher, Path(account.pw_dir)
    # Made by root, where the member cannot swap it for a link to another socket.
    listener = listen(hub.sockets / name)
    with (hub.logs / f"{name}.log").open("wb") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    if confinement.has_cgroups and not is_teacher:
        Cgroups(hub.hub_id).join(name, limits.memory_mb)
    if not (is_teacher or confinement.has_internet):
        leave_the_network()
    start = Path(confinement.class_root) if is_teacher else home
    root = teachers_root(start) if is_teacher else students_root(confinement.hidden)
    root.show(home, hub.settings, hub.hub_socket)
    root.enter(hub.stage)
    if not is_teacher:
        limit_this_process(limits)
    role = MemberRole.TEACHER if is_teacher else MemberRole.STUDENT
    replace_environment(request["environment"] | server_environment(hub, role))
    become(account.pw_uid, account.pw_gid)
    tempfile.tempdir = None
    os.chdir(start)
    # JupyterLab fixed these as it was imported, in the launcher's home.
    places = [
        f"--LabApp.workspaces_dir={home}/.jupyter/lab/workspaces",
        f"--LabApp.user_settings_dir={home}/.jupyter/lab/user-settings",
    ]

    def run() -> None:
        from jupyterhub.singleuser.extension import JupyterHubSingleUser

        from regmetrics.hub.host.servers.forked_kernels import start_forking_kernels

        start_forking_kernels(close_in_copy=listener)
        server = JupyterHubSingleUser.initialize_server(places)
        listener.setblocking(False)
        server.io_loop.add_callback(server.http_server.add_socket, listener)
        server.start()

    return run


def main(hub: HubFolder) -> None:
    for module in PRELOADED.split():
        importlib.import_module(module)
    # The collector would otherwise write to every object, and so unshare the memory.
    gc.collect()
    gc.freeze()
    serve_forks(listen(hub.launcher_socket), lambda request: prepare_server(hub, request))


if __name__ == "__main__":
    main(HubFolder(sys.argv[1]))
