"""Make the machine match the register. Each step is safe to repeat.

Root makes accounts and disks. Whatever touches the class folder is done as the teacher's account,
and whatever touches a home as its student.
"""

import asyncio
import os
import pwd
import subprocess
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

import msgspec

from regmetrics.classroom.folder import CONFIG_FILE, ClassFolder
from regmetrics.errors import UserError
from regmetrics.hub.host.machine import accounts, disks
from regmetrics.hub.host.machine.hub_folder import HubFolder
from regmetrics.hub.host.machine.limits import Limits
from regmetrics.hub.host.machine.local_home import LocalHome
from regmetrics.hub.host.machine.owner import Result, as_account
from regmetrics.hub.host.machine.programs import give, locate, run
from regmetrics.hub.host.people.register import Member, Register, new_password
from regmetrics.hub.host.people.slips import write_passwords
from regmetrics.hub.service.exchange.boxes import Exchange
from regmetrics.hub.service.homes.delivery import GUIDE, Part, deliver, fresh_copy, guide, parts_of
from regmetrics.hub.service.homes.offer import Offer
from regmetrics.kit.language import use_language
from regmetrics.migration.upgrade import open_class

NOBODY = "65534:65534"


class Prepared(msgspec.Struct):
    """What root needs to know of the class."""

    language: str
    first_lesson: str
    files: dict[str, bytes]


class HostedClass:
    """A class folder, its members, and the folder that its Hub keeps on this machine."""

    def __init__(self, directory: Path) -> None:
        self.root = directory.resolve()
        if not (self.root / CONFIG_FILE).is_file():
            raise UserError(f"{directory} is not a class folder; make one with `regmetrics new`.")
        self.register = Register.load(self.root)
        self.hub = HubFolder(self.register.hub_id)
        self.hub.refuse_copy(self.root)

    @cached_property
    def has_disks(self) -> bool:
        return disks.are_usable(self.hub)

    def as_teacher(self, job: Callable[[ClassFolder], Result], shape: type[Result]) -> Result:
        def open_and_do() -> Result:
            folder = open_class(self.root)
            use_language(folder.settings.language)
            return job(folder)

        teacher = pwd.getpwnam(self.register.teacher.username)
        return as_account(teacher, self.root, open_and_do, shape)

    def lend_to_teacher(self) -> None:
        """The service and the grader run in the teacher's account, so it must own the class."""
        accounts.refuse_foreign(self.hub, [member.username for member in self.register.members])
        self.hub.create(self.root)
        teacher = accounts.ensure_account(self.hub, self.register.teacher.username)
        accounts.ensure_home_owned(teacher)
        if (status := self.root.stat()).st_uid != teacher.pw_uid:
            self.register.owner = f"{status.st_uid}:{status.st_gid}"
        self.root.chmod(0o700)
        give(self.root, f"{teacher.pw_uid}:{teacher.pw_gid}")
        # Saved before the other accounts are made, so that --remove knows of every one.
        as_account(teacher, self.root, lambda: self.register.save(self.root), type(None))

    def give_back(self, for_good: bool = False) -> None:
        """Never to root, whose commands would then run what the teacher's login had written."""
        owner = self.register.owner
        if owner and int(owner.partition(":")[0]) != 0:
            give(self.root, owner)
        elif for_good:
            give(self.root, NOBODY)

    def prepare(self, students: list[Member], limits: Limits, class_page: str) -> Prepared:
        """Write the passwords, and set up the homes of these students, who must run nothing."""
        for member in self.register.members:
            member.password = member.password or new_password()
        prepared = self.as_teacher(self._prepare_class, Prepared)
        use_language(prepared.language)
        parts = [guide(class_page), *parts_of(prepared.files).values()]
        for student in students:
            account = accounts.ensure_account(self.hub, student.username)
            try:
                disks.ensure_mounted(self.hub, student.username)
                if self.has_disks:
                    disks.ensure_disk(self.hub, student.username, limits.disk_mb)
                accounts.ensure_home_owned(account)
                as_account(
                    account, Path(account.pw_dir), partial(_fill, account, parts), type(None)
                )
            except UserError as error:
                print(f"The home of {student.username} is not up to date: {error}")
        return prepared

    def save_register(self, folder: ClassFolder) -> None:
        self.register.save(self.root)
        write_passwords(self.root, self.register, folder.settings.language)

    def retire(self, username: str, saved: Path) -> None:
        """Copy a member's home into the class folder, and then remove it and their account."""
        accounts.end_processes(self.hub, [username])
        disks.ensure_mounted(self.hub, username)
        home = self.hub.homes / username
        if home.is_dir() and any(home.iterdir()):
            pack = [locate("tar") or "tar", "--create", "--sparse", "--directory", str(home), "."]
            with subprocess.Popen(pack, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as tar:
                assert tar.stdout
                archive = tar.stdout.fileno()
                self.as_teacher(lambda folder: _unpack(archive, saved / username), type(None))
            if tar.returncode:
                raise UserError(f"{home} could not be read whole, so it has been left as it is.")
        disks.remove_home(self.hub, username)

    def _prepare_class(self, folder: ClassFolder) -> Prepared:
        exchange = Exchange(self.root)
        with folder.lock():
            self.save_register(folder)
            exchange.create()
            offer = Offer.last_good(folder)
            with folder.gradebook() as gradebook:
                for student in self.register.students:
                    exchange.box(student.username).root.mkdir(exist_ok=True)
                    gradebook.update_or_create_student(
                        student.username,
                        first_name=student.person.first,
                        last_name=student.person.last or None,
                        email=student.person.email or None,
                    )
        parts = offer.handed_out(exchange)
        files = {path: file for part in parts for path, file in (part.work | part.support).items()}
        return Prepared(folder.settings.language, offer.first_notebook(exchange), files)


def _fill(account: pwd.struct_passwd, parts: list[Part]) -> None:
    home = LocalHome(Path(account.pw_dir))
    # The guide in a home of format 1 describes buttons that have gone.
    if b"Assignment List" in (asyncio.run(home.read(GUIDE, most_bytes=10_000)) or b""):
        asyncio.run(fresh_copy(home, GUIDE, parts[0].work[GUIDE]))
    asyncio.run(deliver(home, parts))


def _unpack(archive: int, destination: Path) -> None:
    destination.mkdir(parents=True)
    os.dup2(archive, 0)
    run("tar", "--extract", "--no-same-owner", "--directory", destination)
    accounts.make_harmless(destination)
