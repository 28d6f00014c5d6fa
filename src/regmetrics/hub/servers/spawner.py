"""Start a member's JupyterLab in their own account, inside their view of the machine."""

import asyncio
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

from jupyterhub.spawner import LocalProcessSpawner
from tornado.web import HTTPError
from traitlets import Integer, List, Unicode

from regmetrics.course.learn import FIRST_PAGE
from regmetrics.hub.exchange.store import STUDENTS_ROOT, Store
from regmetrics.hub.machine.accounts import end_processes, own_account
from regmetrics.hub.machine.limits import disk_used_mb, limit_this_process
from regmetrics.hub.machine.site import Site
from regmetrics.hub.machine.tools import PYTHON_BIN, SYSTEM_PATH, match_owner
from regmetrics.hub.machine.view import View
from regmetrics.hub.machine.visible import student_view, teacher_view
from regmetrics.hub.people.register import Register
from regmetrics.kit.language import _, use_language

TEACHERS_DESK = "/class"


class ClassSpawner(LocalProcessSpawner):
    class_root = Unicode(help="The class folder.").tag(config=True)
    hidden = List(Unicode(), help="Copies of the course on this machine.").tag(config=True)
    memory_mb = Integer(help="Memory of all a student's processes together.").tag(config=True)
    processes = Integer(help="Processes and threads of one student.").tag(config=True)
    disk_mb = Integer(help="Size of a student's home.").tag(config=True)
    language = Unicode(help="The language of messages.").tag(config=True)

    async def start(self) -> tuple[str, int]:
        root = Path(self.class_root)
        register = Register.load(root)
        member, self.site = register.find(self.user.name), Site(register.hub_id)
        if not (member and own_account(self.site, member.username)):
            raise RuntimeError(f"{self.user.name} has no account in this class.")
        self.is_teacher, self.home = member.is_teacher, self.site.homes / member.username
        await self._end_processes()
        if await self._is_over_disk():
            raise self._too_large()
        if member.is_teacher:
            await asyncio.to_thread(match_owner, root)
        # The folder where `confine` leaves it. JupyterHub would take braces in a path for fields.
        self.notebook_dir = "."
        self.default_url = TEACHERS_DESK if member.is_teacher else FIRST_PAGE
        self.environment = self._environment(self.site.settings / member.role)
        # The Hub's own streams may be the teacher's terminal, which no student should hold.
        with (self.site.logs / f"{member.username}.log").open("wb") as log:
            self.popen_kwargs = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            return await super().start()

    async def poll(self) -> int | None:
        if self.proc and self.pid and await self._is_over_disk():
            self.log.warning("%s is over %d MB, so its server is stopped", self.home, self.disk_mb)
            await self._end_processes()
            await asyncio.to_thread(self.proc.wait)
        status: int | None = await super().poll()
        return status

    async def run_post_stop_hook(self) -> None:
        """Unlike `stop`, this also follows a server that has ended by itself."""
        await self._end_processes()

    def make_preexec_fn(self, name: str) -> Callable[[], None]:
        view, become_member = self._view(), super().make_preexec_fn(name)

        # If any step fails, the server does not start.
        def confine() -> None:
            view.enter(self.site.stage)
            if not self.is_teacher:
                limit_this_process(self.memory_mb, self.processes)
            become_member()
            if self.is_teacher:
                os.chdir(self.class_root)

        return confine

    async def _end_processes(self) -> None:
        site = Site(Register.load(Path(self.class_root)).hub_id)
        await asyncio.to_thread(end_processes, site, [self.user.name])

    async def _is_over_disk(self) -> bool:
        if self.is_teacher:
            return False
        return bool(await asyncio.to_thread(disk_used_mb, self.home) > self.disk_mb)

    def _too_large(self) -> HTTPError:
        use_language(self.language)
        message = _("Your files take more than {megabytes} MB. Ask your teacher to make room.")
        error = HTTPError(403)
        # This is the text that JupyterHub shows to the student.
        error.jupyterhub_message = message.format(megabytes=self.disk_mb)  # type: ignore[attr-defined]
        return error

    def _view(self) -> View:
        if self.is_teacher:
            view = teacher_view(Path(self.class_root))
        else:
            view = student_view([Path(path) for path in self.hidden])
            view.show(self.site.socket)
            real, seen = Store.of_class(Path(self.class_root)), Store(STUDENTS_ROOT)
            view.shown[seen.outbound] = real.outbound
            view.shown[seen.box(self.user.name).root] = real.box(self.user.name).root
        view.show(self.home, self.site.settings)
        return view

    def _environment(self, settings: Path) -> dict[str, str]:
        return {
            "PATH": f"{PYTHON_BIN}:{SYSTEM_PATH}",
            "LANG": "C.UTF-8",
            "JUPYTER_CONFIG_PATH": str(settings),
            # A socket's path may not be long, and each server has a /tmp of its own.
            "JUPYTER_RUNTIME_DIR": "/tmp/jupyter",
            # A thread for each core, in each kernel, would use up a student's processes.
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }

    def user_env(self, env: dict[str, str]) -> dict[str, str]:
        """The account's own shell refuses logins, and a terminal needs a real one."""
        return dict(super().user_env(env), SHELL="/bin/bash")
