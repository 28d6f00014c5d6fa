"""`regmetrics hub`: start a Hub, add latecomers, reset a password, or remove the accounts."""

import os
import re
import shutil
import sys
from datetime import datetime
from pathlib import Path

from regmetrics.course.class_folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.hub.exchange.rounds import collect
from regmetrics.hub.machine import accounts
from regmetrics.hub.machine.preflight import check_students_view, preflight, require_root
from regmetrics.hub.machine.site import Site
from regmetrics.hub.machine.tools import give, match_owner
from regmetrics.hub.machine.visible import copies_of_the_course
from regmetrics.hub.options import Options
from regmetrics.hub.people.register import Member, Register, new_password
from regmetrics.hub.people.roster import Person, read_roster
from regmetrics.hub.people.slips import PASSWORDS, SLIPS, write_passwords
from regmetrics.hub.prepare import prepare
from regmetrics.kit.language import use_language


def start(directory: Path, roster: Path | None, prefix: str, options: Options) -> None:
    """Serve the class or, if it is being served, just add the roster's latecomers."""
    if os.geteuid() != 0:
        preflight(options)
    folder, register, site = _open(directory)
    people = read_roster(roster) if roster else []
    _check_request(register, people, prefix)
    register.prefix = prefix or register.prefix
    if site.is_running():
        _enrol(folder, register, site, people)
        match_owner(folder.root)
        print(f"The Hub was already running, at {register.address}")
        return
    preflight(options)
    hidden = copies_of_the_course(folder.root)
    check_students_view(hidden, options)
    register.address = options.address
    _enrol(folder, register, site, people)

    from regmetrics.hub.serve import serve

    with site.held():
        serve(folder, register, site, options, hidden)


def reset_password(directory: Path, username: str) -> None:
    folder, register, site = _open_existing(directory)
    member = register.find(username.lower())
    if not member:
        raise UserError(f"Nobody has the username {username}; see {folder.root / PASSWORDS}.")
    member.password = new_password()
    register.save(folder.root)
    write_passwords(folder.root, register, folder.settings.language)
    match_owner(folder.root)
    print(f"The new password of {member.person.name} ({member.username}) is {member.password}")
    if site.is_running():
        from regmetrics.hub.servers.hub_process import sign_out

        sign_out(site, member.username)


def remove(directory: Path) -> None:
    folder, register, site = _open_existing(directory)
    saved = folder.root / "hub" / "saved" / datetime.now().strftime("%Y-%m-%d-%H%M%S")
    site.create(folder.root)
    with site.held(), folder.lock():
        usernames = [member.username for member in register.members]
        accounts.end_processes(site, usernames)
        collect(folder)
        for username in usernames:
            if (site.homes / username).exists():
                accounts.save_home(site, username, saved / username)
        _return_to_owner(folder, register, site)
        for member in register.members:
            accounts.remove_account(site, member.username)
            member.password = ""
        # The usernames stay: the gradebook knows the students by them.
        register.save(folder.root)
        for name in (PASSWORDS, SLIPS):
            (folder.root / name).unlink(missing_ok=True)
        match_owner(folder.root)
        shutil.rmtree(site.root)
    print(f"The accounts are removed. Hand-ins are in submitted/, and the homes in {saved}")


def _open(directory: Path) -> tuple[ClassFolder, Register, Site]:
    # What the Hub writes for students must be readable; its private folders say so themselves.
    os.umask(0o022)
    # A terminal that cannot show an accent is no reason to stop.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    folder = ClassFolder.open(directory)
    use_language(folder.settings.language)
    register = Register.load(folder.root)
    site = Site(register.hub_id)
    site.refuse_copy(folder.root)
    return folder, register, site


def _open_existing(directory: Path) -> tuple[ClassFolder, Register, Site]:
    require_root()
    folder, register, site = _open(directory)
    if not any(member.password for member in register.members):
        raise UserError(f"{directory} has no accounts on a Hub.")
    return folder, register, site


def _check_request(register: Register, people: list[Person], prefix: str) -> None:
    if not (people or register.members):
        raise UserError("The class has no students yet; give their names with --roster CSV.")
    if not re.fullmatch(r"([a-z][a-z0-9.-]{0,11})?", prefix):
        raise UserError("--prefix takes a small letter, then up to 11 of a-z, 0-9, '.' and '-'.")


def _enrol(folder: ClassFolder, register: Register, site: Site, people: list[Person]) -> None:
    accounts.refuse_foreign(site, [member.username for member in register.members])
    with folder.lock():
        added = register.enrol(people, accounts.is_taken)
        prepare(folder, register, site)
    _report(folder, register, added)


def _report(folder: ClassFolder, register: Register, added: list[Member]) -> None:
    for member in added:
        print(f"New account: {member.username} ({member.person.name})")
    teacher = register.teacher
    # Anything but a terminal may be a log that others read.
    password = f", with the password {teacher.password}" if sys.stdout.isatty() else ""
    print(f"Students: {len(register.students)}. You log in as {teacher.username}{password}.")
    print(
        f"Passwords: {folder.root / PASSWORDS}\nSlips to print: {folder.root / SLIPS}", flush=True
    )


def _return_to_owner(folder: ClassFolder, register: Register, site: Site) -> None:
    """After a crash, the folder is still lent to the teacher's account."""
    teacher, status = accounts.own_account(site, register.teacher.username), folder.root.stat()
    is_lent = teacher and teacher.pw_uid == status.st_uid
    give(folder.root, register.owner if is_lent else f"{status.st_uid}:{status.st_gid}")
