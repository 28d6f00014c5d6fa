"""`regmetrics hub`: start a Hub, change who is in the class, or remove the accounts."""

import re
import shutil
import sys
from datetime import datetime
from pathlib import Path

import msgspec

from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.hub.host.hosted_class import HostedClass
from regmetrics.hub.host.jupyterhub import rest_api
from regmetrics.hub.host.machine import accounts
from regmetrics.hub.host.machine.limits import StudentLimits
from regmetrics.hub.host.machine.private_roots import copies_of_the_course
from regmetrics.hub.host.machine.programs import give
from regmetrics.hub.host.options import Options
from regmetrics.hub.host.people.register import Member, new_password
from regmetrics.hub.host.people.roster import Person, read_roster
from regmetrics.hub.host.people.slips import PASSWORDS, SLIPS
from regmetrics.hub.host.preflight import check_students_root, preflight
from regmetrics.hub.service.exchange.boxes import Exchange
from regmetrics.hub.service.exchange.rounds import collect
from regmetrics.hub.service.homes.disk_space import is_full


def start(
    directory: Path, roster: Path | None, prefix: str, options: Options, limits: dict[str, int]
) -> None:
    """Serve the class or, if it is being served, take in the roster and the limits given."""
    hosted = HostedClass(directory)
    people = read_roster(roster) if roster else []
    if not (people or hosted.register.members):
        raise UserError("The class has no students yet; give their names with --roster CSV.")
    if not re.fullmatch(r"([a-z][a-z0-9.-]{0,11})?", prefix):
        raise UserError("--prefix takes a small letter, then up to 11 of a-z, 0-9, '.' and '-'.")
    hosted.register.prefix = prefix or hosted.register.prefix
    if hosted.hub.is_running():
        _change_running(hosted, people, limits)
        return
    preflight(options)
    hidden = copies_of_the_course(hosted.root)
    check_students_root(hidden)
    hosted.register.address = options.address
    _enrol(hosted, people)

    # Only now is JupyterHub known to be installed.
    from regmetrics.hub.host.foreground import serve

    with hosted.hub.held():
        hosted.end_processes()
        with hosted.lent_to_teacher():
            try:
                _prepare(hosted, hosted.register.students, StudentLimits(**limits))
                serve(hosted, options, hidden)
            finally:
                hosted.end_processes()


def reset_password(directory: Path, username: str) -> None:
    hosted = _open_existing(directory)
    member = _member(hosted, username)
    member.password = new_password()
    with hosted.lent_to_teacher():
        hosted.as_teacher(hosted.save_register)
        print(f"The new password of {member.person.name} ({member.username}) is {member.password}")
        rest_api.sign_out(hosted.hub, member.username)
        if not member.is_teacher:
            accounts.end_processes(hosted.hub, [member.username])


def withdraw(directory: Path, username: str) -> None:
    hosted, saved = _open_existing(directory), _saved_homes(directory)
    member = _member(hosted, username)
    if member.is_teacher:
        raise UserError("The teacher's account goes only with the rest, through --remove.")

    def forget(folder: ClassFolder) -> None:
        hosted.register.members.remove(member)
        hosted.save_register(folder)
        box = Exchange(folder.root).box(member.username)
        if not box.assignments() and not any(
            member.username in folder.students(name) for name in folder.assignments()
        ):
            shutil.rmtree(box.root, ignore_errors=True)
            with folder.gradebook() as gradebook:
                if member.username in [student.id for student in gradebook.students]:
                    gradebook.remove_student(member.username)

    member.password = ""
    with hosted.lent_to_teacher():
        rest_api.sign_out(hosted.hub, member.username)
        hosted.move_home(member.username, saved)
        accounts.remove_account(hosted.hub, member.username)
        hosted.as_teacher(forget)
    print(f"{member.person.name} has left the class. Their home is saved in {saved}")


def remove(directory: Path) -> None:
    hosted, saved = _open_existing(directory), _saved_homes(directory)

    def forget_passwords(folder: ClassFolder) -> None:
        for member in hosted.register.members:
            member.password = ""
        # The usernames stay: the gradebook knows the students by them.
        hosted.register.save(folder.root)
        for name in (PASSWORDS, SLIPS):
            (folder.root / name).unlink(missing_ok=True)

    with hosted.hub.held():
        hosted.end_processes()
        with hosted.lent_to_teacher() as teacher:
            hosted.as_teacher(collect)
            for home in sorted(hosted.hub.homes.iterdir()):
                hosted.move_home(home.name, saved)
            hosted.as_teacher(forget_passwords)
        if hosted.root.stat().st_uid == teacher.pw_uid:
            give(hosted.root, f"{accounts.NOBODY}:{accounts.NOBODY}")
        for account in accounts.own_accounts(hosted.hub):
            accounts.remove_account(hosted.hub, account.pw_name)
        shutil.rmtree(hosted.hub.root)
    print(f"The accounts are removed. Hand-ins are in submitted/, and the homes in {saved}")


def _open_existing(directory: Path) -> HostedClass:
    hosted = HostedClass(directory)
    if not any(member.password for member in hosted.register.members):
        raise UserError(f"{directory} has no accounts on a Hub.")
    return hosted


def _member(hosted: HostedClass, username: str) -> Member:
    if member := hosted.register.find(username.lower()):
        return member
    raise UserError(f"Nobody has the username {username}; see {hosted.root / PASSWORDS}.")


def _saved_homes(directory: Path) -> Path:
    return directory.resolve() / "hub" / "saved" / datetime.now().strftime("%Y-%m-%d-%H%M%S")


def _change_running(hosted: HostedClass, people: list[Person], changed: dict[str, int]) -> None:
    hub, before = hosted.hub, StudentLimits.load(hosted.hub.limits)
    _enrol(hosted, people)
    limits, students = msgspec.structs.replace(before, **changed), hosted.register.students
    newcomers = [each for each in students if not accounts.own_account(hub, each.username)]
    _prepare(hosted, newcomers, limits)
    if limits != before:
        print("Each student gets the new limits when their server next starts.")
    if limits.disk_mb > before.disk_mb:
        for student in filter(lambda each: is_full(hub.homes / each.username), students):
            rest_api.stop_server(hub, student.username)
            print(f"The home of {student.username} is full, so their server has been stopped.")
    print(f"The Hub was already running, at {hosted.register.address}")


def _enrol(hosted: HostedClass, people: list[Person]) -> None:
    def is_taken(username: str) -> bool:
        # Someone who has left may still have hand-ins under their name.
        return accounts.is_taken(username) or Exchange(hosted.root).box(username).root.exists()

    before = {member.username: member.person for member in hosted.register.members}
    hosted.register.enrol(people, is_taken)
    for member in hosted.register.members:
        if member.username not in before:
            print(f"New account: {member.username} ({member.person.name})")
        elif member.person != (was := before[member.username]):
            print(f"Corrected: {member.username} was {was}, and is now {member.person}")
    if people and (absent := hosted.register.not_in(people)):
        usernames = ", ".join(member.username for member in absent)
        print(f"Not in this roster, and in the class until you --withdraw them: {usernames}")


def _prepare(hosted: HostedClass, students: list[Member], limits: StudentLimits) -> None:
    register, teacher = hosted.register, hosted.register.teacher
    limits.save(hosted.hub.limits)
    hosted.prepare(students, limits.disk_mb)
    # Anything but a terminal may be a log that others read.
    password = f", with the password {teacher.password}" if sys.stdout.isatty() else ""
    print(f"Students: {len(register.students)}. You log in as {teacher.username}{password}.")
    print(f"Passwords: {hosted.root / PASSWORDS}")
    print(f"Slips to print: {hosted.root / SLIPS}", flush=True)
