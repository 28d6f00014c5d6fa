"""A class with its accounts and homes on this machine. Each step here is safe to repeat.

Root makes accounts and disks. Whatever touches the class folder is done as the teacher's account,
and whatever touches a home as its student.
"""

import os
import pwd
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import msgspec

from regmetrics.classroom.folder import CONFIG_FILE, ClassFolder
from regmetrics.errors import UserError
from regmetrics.files import Files, write_files
from regmetrics.hub.host.machine import accounts, disks
from regmetrics.hub.host.machine.cgroups import Cgroups
from regmetrics.hub.host.machine.hub_folder import HubFolder
from regmetrics.hub.host.machine.owner import as_account
from regmetrics.hub.host.machine.programs import give, locate, run
from regmetrics.hub.host.options import SERVICE
from regmetrics.hub.host.people.register import Member, Register, new_password
from regmetrics.hub.host.people.slips import write_passwords
from regmetrics.hub.service.exchange.boxes import Exchange
from regmetrics.hub.service.homes.offer import GUIDE, Offer, guide
from regmetrics.kit.language import use_language
from regmetrics.migration.upgrade import open_class

CACHES = [".cache", ".config", ".ipython", ".jupyter"]
# The class's language, the files that students work on, and those that support them.
Prepared = tuple[str, dict[str, bytes], dict[str, bytes]]


class HostedClass:
    """A class folder, its members, and the folder that its Hub keeps on this machine."""

    def __init__(self, directory: Path) -> None:
        if os.geteuid() != 0:
            command = shlex.join([sys.executable, "-m", "regmetrics", *sys.argv[1:]])
            raise UserError(f"The Hub manages accounts, so it needs root: sudo {command}")
        # What the Hub writes for students must be readable; its private folders say so themselves.
        os.umask(0o022)
        self.root = directory.resolve()
        if not (self.root / CONFIG_FILE).is_file():
            raise UserError(f"{directory} is not a class folder; make one with `regmetrics new`.")
        self.register = Register.load(self.root)
        self.hub = HubFolder(self.register.hub_id)
        self.hub.refuse_copy(self.root)

    @cached_property
    def has_disks(self) -> bool:
        return disks.are_usable(self.hub)

    def as_teacher(self, job: Callable[[ClassFolder], object]) -> Any:
        teacher = pwd.getpwnam(self.register.teacher.username)
        return as_account(teacher, self.root, lambda: job(open_class(self.root)))

    @contextmanager
    def lent_to_teacher(self) -> Iterator[pwd.struct_passwd]:
        """The service and the grader run in the teacher's account, so it must own the class."""
        accounts.refuse_foreign(self.hub, [member.username for member in self.register.members])
        self.hub.create(self.root)
        teacher = accounts.ensure_account(self.hub, self.register.teacher.username)
        disks.ensure_owned(teacher)
        if (status := self.root.stat()).st_uid != teacher.pw_uid:
            self.register.owner = f"{status.st_uid}:{status.st_gid}"
        self.root.chmod(0o700)
        give(self.root, f"{teacher.pw_uid}:{teacher.pw_gid}")
        # Saved before the other accounts are made, so that --remove knows of every one.
        as_account(teacher, self.root, lambda: self.register.save(self.root))
        try:
            yield teacher
        finally:
            # Never back to root, whose commands would run what the teacher's login had written.
            owner = self.register.owner
            if owner and int(owner.partition(":")[0]) != 0 and not self.hub.is_running():
                give(self.root, owner)

    def prepare(self, students: list[Member], disk_mb: int) -> None:
        """Write the passwords, and set up the homes of these students, who must run nothing.

        From here on, this process speaks the class's language.
        """
        for member in self.register.members:
            member.password = member.password or new_password()
        prepared = self.as_teacher(self._prepare_class)
        language, work, support = msgspec.convert(prepared, Prepared)
        use_language(language)
        work |= guide(f"{self.register.address.rstrip('/')}/services/{SERVICE}/").work
        for student in students:
            account = accounts.ensure_account(self.hub, student.username)
            home = Path(account.pw_dir)
            try:
                disks.ensure_home(self.hub, account, disk_mb, self.has_disks)
                as_account(account, home, partial(_fill, home, work, support))
            except UserError as error:
                print(f"The home of {student.username} is not up to date: {error}")

    def save_register(self, folder: ClassFolder) -> None:
        self.register.save(self.root)
        write_passwords(self.root, self.register, folder.settings.language)

    def end_processes(self, *usernames: str) -> None:
        """Of these members, or else of all: after a crash there may be something left running."""
        names = list(usernames) or [account.pw_name for account in accounts.own_accounts(self.hub)]
        accounts.end_processes(self.hub, names)
        for username in names:
            Cgroups(self.hub.hub_id).remove(username)

    def move_home(self, username: str, saved: Path) -> None:
        """Copy a member's home into `saved`, in the class folder, and then remove it."""
        self.end_processes(username)
        disks.ensure_mounted(self.hub, username)
        home = self.hub.homes / username
        if home.is_dir() and any(home.iterdir()):
            pack = [locate("tar") or "tar", "--create", "--sparse", "--directory", str(home), "."]
            with subprocess.Popen(pack, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as tar:
                assert tar.stdout
                archive = tar.stdout.fileno()
                self.as_teacher(lambda folder: _unpack(archive, saved / username))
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
        work = {path: file for part in parts for path, file in part.work.items()}
        support = {
            path: file for part in parts for path, file in (part.support | part.stamp).items()
        }
        return folder.settings.language, work, support


def _fill(home: Path, work: Files, support: Files) -> None:
    """The service would deliver these at each student's login, but a request for each is slow."""
    # The guide in a home of format 1 describes buttons that have gone.
    if (home / GUIDE).is_file() and b"Assignment List" in (home / GUIDE).read_bytes():
        run("mv", "--backup=numbered", "-T", home / GUIDE, home / f"{GUIDE}.old")
    files = {path: work[path] for path in work if not os.path.lexists(home / path)} | dict(support)
    for folder in {(home / path).parent for path in files}:
        # Writing to a pipe that the student had left in place of our draft would never end.
        (folder / ".draft").unlink(missing_ok=True)
    write_files(home, files)


def _unpack(archive: int, copy: Path) -> None:
    """Unpack a home, and make it safe for the teacher to open."""
    copy.mkdir(parents=True)
    os.dup2(archive, 0)
    # `find` fails if it cannot go back to where it began, which may be closed to this account.
    os.chdir(copy)
    # The system's tools cope with any depth of folders and follow no link.
    run("tar", "--extract", "--no-same-owner", "--directory", copy)
    run("chmod", "-R", "u+rwX,a-s", copy)
    run("rm", "-rf", *[copy / cache for cache in CACHES])
    run("find", copy, "!", "-type", "f", "!", "-type", "d", "-delete")
    # nbgrader would run this file for a teacher who used it in that folder.
    disarm = ["-execdir", "mv", "--backup=numbered", "-T", "{}", "{}.txt", ";"]
    run("find", copy, "-depth", "-name", CONFIG_FILE, *disarm)
