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
from regmetrics.hub.host.machine.limits import Limits, limit_this_process
from regmetrics.hub.host.machine.namespaces import leave_the_network
from regmetrics.hub.host.machine.owner import become
from regmetrics.hub.host.machine.private_roots import student_view, teacher_view
from regmetrics.hub.host.servers.forking import Request, listen, replace_environment, serve_forks

PRELOADED = """
    jupyterhub.singleuser jupyter_server.serverapp jupyter_server_terminals jupyterlab.labapp
    regmetrics.hub.host.servers.forked_kernels ipykernel.ipkernel pyseccomp
    matplotlib.pyplot matplotlib.backends.backend_agg matplotlib.style
    sklearn.metrics sklearn.linear_model sklearn.model_selection
"""


class Launch(msgspec.Struct):
    """A server to start. Only the teacher's has `class_root`, and only a student's has `limits`."""

    username: str
    environment: dict[str, str]
    arguments: list[str]
    class_root: str | None = None
    limits: Limits | None = None
    hidden: list[str] = []
    has_cgroups: bool = False
    has_internet: bool = True


def prepare_server(hub: HubFolder, request: Request) -> Callable[[], None]:
    """Move into the member's account and confinement. If any step fails, no server starts."""
    launch = msgspec.convert(request, Launch)
    account = pwd.getpwnam(launch.username)
    # Made by root, where the member cannot swap it for a link to another socket.
    listener = listen(hub.sockets / launch.username)
    with (hub.logs / f"{launch.username}.log").open("wb") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    if launch.has_cgroups:
        Cgroups(hub.hub_id).join(launch.username)
    if not launch.has_internet:
        leave_the_network()
    view = (
        teacher_view(Path(launch.class_root))
        if launch.class_root
        else student_view([Path(path) for path in launch.hidden])
    )
    view.show(Path(account.pw_dir), hub.settings, hub.hub_socket)
    view.enter(hub.stage)
    if launch.limits:
        limit_this_process(launch.limits)
    replace_environment(launch.environment)
    become(account.pw_uid, account.pw_gid)
    tempfile.tempdir = None
    os.chdir(launch.class_root or account.pw_dir)

    def run() -> None:
        from jupyterhub.singleuser.extension import JupyterHubSingleUser

        from regmetrics.hub.host.servers.forked_kernels import start_forking_kernels

        start_forking_kernels(close_in_copy=listener)
        server = JupyterHubSingleUser.initialize_server(launch.arguments)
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
