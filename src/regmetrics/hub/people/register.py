"""The members of a class's Hub, kept in DIR/hub/accounts.json."""

import json
import re
import secrets
import unicodedata
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from regmetrics.errors import UserError
from regmetrics.files import write_if_changed
from regmetrics.hub.people.roster import Person
from regmetrics.kit.names import name_key

# No 0, o, 1, i or l, which look alike on paper. Twelve of these make 59 bits.
PASSWORD_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
# Linux allows 32 characters; the rest is room for a namesake's number.
USERNAME_LENGTH = 28
PRIVATE = 0o600


def new_password() -> str:
    return "-".join("".join(secrets.choice(PASSWORD_ALPHABET) for _ in range(4)) for _ in range(3))


@dataclass
class Member:
    person: Person
    username: str
    role: str
    password: str = field(default_factory=new_password)

    @property
    def is_teacher(self) -> bool:
        return self.role == "teacher"


@dataclass
class Register:
    """`owner` is the user and group that the class folder goes back to when the Hub stops."""

    hub_id: str = field(default_factory=lambda: secrets.token_hex(4))
    prefix: str = ""
    address: str = ""
    owner: str = ""
    members: list[Member] = field(default_factory=list)

    @staticmethod
    def file(class_root: Path) -> Path:
        return class_root / "hub" / "accounts.json"

    @classmethod
    def load(cls, class_root: Path) -> "Register":
        path = cls.file(class_root)
        if not path.exists():
            return cls()
        try:
            saved = json.loads(path.read_text(encoding="utf-8"))
            members = [
                Member(**member | {"person": Person(**member["person"])})
                for member in saved["members"]
            ]
            return cls(**saved | {"members": members})
        except (ValueError, TypeError, KeyError) as error:
            raise UserError(f"{path} is damaged; restore it from a backup.") from error

    def save(self, class_root: Path) -> None:
        content = json.dumps(asdict(self), indent=1).encode()
        write_if_changed(self.file(class_root), content, PRIVATE)

    @property
    def teacher(self) -> Member:
        return next(member for member in self.members if member.is_teacher)

    @property
    def students(self) -> list[Member]:
        return [member for member in self.members if not member.is_teacher]

    def find(self, username: str) -> Member | None:
        return next((member for member in self.members if member.username == username), None)

    def enrol(self, people: list[Person], is_taken: Callable[[str], bool]) -> list[Member]:
        """Add the teacher and whoever is new, under names that are free. Returns the new ones."""
        known = len(self.members)
        if not self.members:
            self._add(Person("Teacher"), "teacher", is_taken)
        for person in self._newcomers(people):
            self._add(person, "student", is_taken)
        return self.members[known:]

    def _newcomers(self, people: list[Person]) -> list[Person]:
        """Each member stands for one row at most, and the surest matches are made first."""
        unclaimed, newcomers = self.students, people
        for is_match in (_same_row, _same_identifier, _same_name):
            unmatched = []
            for person in newcomers:
                member = next((m for m in unclaimed if is_match(m.person, person)), None)
                if member:
                    unclaimed.remove(member)
                    member.person = _updated(member.person, person)
                else:
                    unmatched.append(person)
            newcomers = unmatched
        return newcomers

    def _add(self, person: Person, role: str, is_taken: Callable[[str], bool]) -> None:
        stem = (self.prefix + _username(person))[:USERNAME_LENGTH].rstrip(".")
        username, number = stem, 1
        while self.find(username) or is_taken(username):
            number += 1
            username = f"{stem}{number}"
        self.members.append(Member(person, username, role))


def _same_row(known: Person, listed: Person) -> bool:
    return known == listed


def _same_identifier(known: Person, listed: Person) -> bool:
    if known.login and listed.login:
        return known.login == listed.login
    return bool(known.email) and known.email == listed.email


def _same_name(known: Person, listed: Person) -> bool:
    """In any order of its words, so long as nothing else tells the two apart."""
    if (known.email and listed.email) or (known.login and listed.login):
        return False
    return _name_words(known) == _name_words(listed)


def _name_words(person: Person) -> list[str]:
    return sorted(map(name_key, person.name.replace(",", " ").split()))


def _updated(known: Person, listed: Person) -> Person:
    """A corrected name is taken, and a plain list loses nothing that an export had given."""
    named = known if known.last and not listed.last else listed
    return Person(named.first, named.last, listed.email or known.email, listed.login or known.login)


def _username(person: Person) -> str:
    """The school's username where there is one, or else one like nuria.perez."""
    first, last = _ascii_words(person.first), _ascii_words(person.last)
    words = _ascii_words(person.login.partition("@")[0]) or first[:1] + (last or first[1:])[:1]
    username = ".".join(words)
    return username if username[:1].isalpha() else f"student{username}"


def _ascii_words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z0-9][a-z0-9._-]*", letters.replace("'", ""))
