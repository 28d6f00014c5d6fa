"""A server's Python kernels, forked from a process that has the scientific libraries loaded."""

import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
from ipykernel.kernelapp import IPKernelApp
from jupyter_client.provisioning import LocalProvisioner
from jupyter_server.services.kernels.kernelmanager import (
    AsyncMappingKernelManager,
    ServerKernelManager,
)
from tornado.web import HTTPError

from regmetrics.hub.host.machine.namespaces import PR_SET_PDEATHSIG, set_process_flag
from regmetrics.hub.host.servers.forking import (
    Request,
    ask_for_fork,
    listen,
    replace_environment,
    serve_forks,
)

# Each server has a /tmp of its own.
ADDRESS = Path("/tmp/.kernels.socket")
LAUNCHER = ["-m", "ipykernel_launcher"]
STUDENTS_FILES = ["submitted", "autograded", "hub"]


def start_forking_kernels(close_in_copy: socket.socket) -> None:
    """Leave a copy of this process behind, as it is before it turns into a Jupyter server."""
    listener = listen(ADDRESS)
    if os.fork() == 0:
        close_in_copy.close()
        set_process_flag(PR_SET_PDEATHSIG, signal.SIGKILL)
        serve_forks(listener, _prepare_kernel)
    listener.close()


def _prepare_kernel(request: Request) -> Callable[[], None]:
    os.chdir(request["cwd"])
    replace_environment(request["env"])
    # When memory runs out, a kernel is ended before the server, which can still save the work.
    Path("/proc/self/oom_score_adj").write_text("1000", encoding="ascii")
    np.random.seed()
    # pandas chose this on being imported, when it was not in a notebook.
    pd.options.display.max_columns = 20
    # A notebook must import the copy of the kit that is beside it.
    for name in [name for name in sys.modules if name.partition(".")[0] == "regmetrics"]:
        del sys.modules[name]
    sys.argv = ["ipykernel_launcher", *request["arguments"]]
    return lambda: IPKernelApp.launch_instance(parent_handle=os.getppid())


class _ForkedKernel:
    """As much of `subprocess.Popen` as the provisioner uses."""

    stdin = stdout = stderr = None

    def __init__(self, process: psutil.Process) -> None:
        self._process = process

    def poll(self) -> int | None:
        return None if self._process.is_running() else 0

    wait = poll

    def send_signal(self, number: int) -> None:
        with suppress(psutil.NoSuchProcess):
            self._process.send_signal(number)


class _ForkingProvisioner(LocalProvisioner):
    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> Any:
        if cmd[0] == sys.executable and cmd[-4:-2] == LAUNCHER:
            self.cwd = kwargs.get("cwd") or Path.cwd()
            request = {"cwd": str(self.cwd), "env": kwargs["env"], "arguments": cmd[-2:]}
            # The student can end the process that forks; kernels then start the slow way.
            with suppress(ConnectionError, FileNotFoundError):
                process = await ask_for_fork(ADDRESS, request)
                self.process = _ForkedKernel(process)  # type: ignore[assignment]
                self.pid = self.pgid = process.pid
                return self.connection_info
        return await super().launch_kernel(cmd, **kwargs)


class ForkingKernelManager(ServerKernelManager):
    async def start_kernel(self, *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        self.provisioner = self.provisioner or _ForkingProvisioner(
            kernel_spec=self.kernel_spec, parent=self
        )
        await super().start_kernel(*args, **kwargs)


class TeachersKernels(AsyncMappingKernelManager):
    """Just opening a notebook starts a kernel, which imports the Python files beside it."""

    def cwd_for_path(self, path: str, **kwargs: Any) -> str:
        folder: str = super().cwd_for_path(path, **kwargs)
        root = Path(self.root_dir).resolve()
        if any(Path(folder).resolve().is_relative_to(root / name) for name in STUDENTS_FILES):
            raise HTTPError(
                403, "Students' notebooks can be read here, but only grading runs them."
            )
        return folder
