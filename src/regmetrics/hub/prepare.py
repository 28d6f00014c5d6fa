"""Make the machine match the register. Each step is safe to repeat."""

import pwd
from pathlib import Path

from regmetrics.course.class_folder import ClassFolder
from regmetrics.course.release import released_exercises
from regmetrics.course.template import ASSIGNMENT
from regmetrics.files import read_files, replace_files
from regmetrics.hub.exchange.store import Store
from regmetrics.hub.machine import accounts
from regmetrics.hub.machine.site import Site
from regmetrics.hub.machine.tools import give
from regmetrics.hub.people.register import Register, new_password
from regmetrics.hub.people.slips import write_passwords
from regmetrics.hub.servers.home import starting_files


def prepare(folder: ClassFolder, register: Register, site: Site) -> None:
    exercises = released_exercises(folder)
    folder.root.chmod(0o700)
    (folder.root / "hub").mkdir(mode=0o700, exist_ok=True)
    for member in register.members:
        member.password = member.password or new_password()
    # Saved first, so that whatever interrupts the rest, --remove knows every account.
    register.save(folder.root)
    site.create(folder.root)
    replace_files(site.skeleton, starting_files(folder.settings.language, exercises))
    _ensure_accounts(register, site)
    _ensure_exchange(Store.of_class(folder.root), register, exercises)
    _ensure_gradebook(folder, register)
    write_passwords(folder.root, register, folder.settings.language)


def lend_to_teacher(folder: ClassFolder, register: Register) -> None:
    """Formgrader and the grader run in the teacher's account, so it must own the class."""
    teacher, status = pwd.getpwnam(register.teacher.username), folder.root.stat()
    if status.st_uid != teacher.pw_uid:
        register.owner = f"{status.st_uid}:{status.st_gid}"
        register.save(folder.root)
    give(folder.root, f"{teacher.pw_uid}:{teacher.pw_gid}")


def give_back(folder: ClassFolder, register: Register) -> None:
    give(folder.root, register.owner)


def _ensure_accounts(register: Register, site: Site) -> None:
    for member in register.members:
        accounts.ensure_account(site, member.username, None if member.is_teacher else site.skeleton)
        accounts.ensure_home_owned(site, member.username)


def _ensure_exchange(store: Store, register: Register, exercises: Path) -> None:
    for student in register.students:
        store.box(student.username).root.mkdir(parents=True, exist_ok=True)
    store.publish(read_files(exercises), store.outbound / ASSIGNMENT)


def _ensure_gradebook(folder: ClassFolder, register: Register) -> None:
    with folder.gradebook() as gradebook:
        for student in register.students:
            person = student.person
            gradebook.update_or_create_student(
                student.username,
                first_name=person.first,
                last_name=person.last or None,
                email=person.email or None,
            )
