"""The members of a class's Hub, kept in DIR/hub/accounts.json."""

import json
import re
import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from difflib import SequenceMatcher
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import msgspec

from regmetrics.errors import UserError
from regmetrics.files import write_if_changed
from regmetrics.hub.host.people.roster import Person
from regmetrics.kit.names import name_key, without_accents

# No 0, o, 1, i or l, which look alike on paper. Twelve of these make 59 bits.
PASSWORD_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
# Linux allows 32 characters; the rest is room for a namesake's number.
USERNAME_LENGTH = 28
REGISTER = "hub/accounts.json"
PRIVATE = 0o600
# Root makes accounts and folders with these names, and the teacher's login can edit the file.
Username = Annotated[str, msgspec.Meta(pattern=r"\A[a-z][a-z0-9._-]{0,31}\Z")]


class MemberRole(StrEnum):
    TEACHER = "teacher"
    STUDENT = "student"


def new_password() -> str:
    return "-".join("".join(secrets.choice(PASSWORD_ALPHABET) for _ in range(4)) for _ in range(3))


@dataclass
class Member:
    person: Person
    username: Username
    role: MemberRole
    password: str = field(default_factory=new_password)

    @property
    def is_teacher(self) -> bool:
        return self.role is MemberRole.TEACHER


@dataclass
class Register:
    """`owner` is the user and group that the class folder goes back to when the Hub stops."""

    hub_id: str = field(default_factory=lambda: secrets.token_hex(4))
    prefix: str = ""
    address: str = ""
    owner: Annotated[str, msgspec.Meta(pattern=r"\A(\d+:\d+)?\Z")] = ""
    members: list[Member] = field(default_factory=list)

    @classmethod
    def load(cls, class_root: Path) -> "Register":
        path = class_root / REGISTER
        if not path.exists():
            return cls()
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls)
        except msgspec.DecodeError as error:
            raise UserError(f"{path} is damaged; restore it from a backup.") from error

    def save(self, class_root: Path) -> None:
        content = json.dumps(asdict(self), indent=1).encode()
        (class_root / REGISTER).parent.mkdir(mode=0o700, exist_ok=True)
        write_if_changed(class_root / REGISTER, content, PRIVATE)

    @property
    def teacher(self) -> Member:
        return next(member for member in self.members if member.is_teacher)

    @property
    def students(self) -> list[Member]:
        return [member for member in self.members if not member.is_teacher]

    def find(self, username: str) -> Member | None:
        return next((member for member in self.members if member.username == username), None)

    def enrol(self, people: list[Person], is_taken: Callable[[str], bool]) -> None:
        """Add the teacher and whoever is new, under names that are free."""
        if not self.members:
            self._add(Person("Teacher"), MemberRole.TEACHER, is_taken)
        for person in self._newcomers(people):
            self._add(person, MemberRole.STUDENT, is_taken)

    def not_in(self, people: list[Person]) -> list[Member]:
        return self._match(people)[1]

    def _newcomers(self, people: list[Person]) -> list[Person]:
        """Those of the roster who have no account. The others' details are brought up to date."""
        pairs, absent, newcomers = self._match(people)
        corrections, still_absent, newcomers = _pair(absent, newcomers, [_looks_corrected])
        # A wrong guess would give one student another's account, so only a whole roster counts.
        doubtful = corrections if still_absent else []
        doubtful += _pair(still_absent, newcomers, [_may_be_renamed])[0]
        if doubtful:
            member, person = doubtful[0]
            raise UserError(
                f"The roster has {person} and lacks {member.person}. If they are one student, put "
                f"{member.username} in a column headed Username; if not, list both, or first "
                f"run with --withdraw {member.username}."
            )
        for member, person in pairs + corrections:
            member.person = _updated(member.person, person)
        return newcomers

    def _match(self, people: list[Person]) -> "Pairing":
        return _pair(self.students, people, [_same_row, _same_identifier, _same_name])

    def _add(self, person: Person, role: MemberRole, is_taken: Callable[[str], bool]) -> None:
        stem = (self.prefix + _username(person))[:USERNAME_LENGTH].rstrip(".")
        username, number = stem, 1
        while self.find(username) or is_taken(username):
            number += 1
            username = f"{stem}{number}"
        self.members.append(Member(person, username, role))


Pairing = tuple[list[tuple[Member, Person]], list[Member], list[Person]]
"""The pairs, the members left over, and the rows left over."""


def _pair(
    members: list[Member], people: list[Person], tests: list[Callable[[Member, Person], bool]]
) -> Pairing:
    """Each member stands for one row at most, and the surest matches are made first."""
    pairs, members = [], list(members)
    for is_match in tests:
        unmatched = []
        for person in people:
            if member := next((each for each in members if is_match(each, person)), None):
                members.remove(member)
                pairs.append((member, person))
            else:
                unmatched.append(person)
        people = unmatched
    return pairs, members, people


def _same_row(member: Member, listed: Person) -> bool:
    return member.person == listed


def _same_identifier(member: Member, listed: Person) -> bool:
    known = member.person
    if known.login and listed.login:
        return known.login == listed.login
    return listed.login == member.username or (bool(known.email) and known.email == listed.email)


def _same_name(member: Member, listed: Person) -> bool:
    """In any order of its words, so long as nothing else tells the two apart."""
    known = member.person
    return not _are_told_apart(known, listed) and _name_words(known) == _name_words(listed)


def _looks_corrected(member: Member, listed: Person) -> bool:
    """The same name with another address, or a name with a word added, dropped or respelt."""
    old, new = _name_words(member.person), _name_words(listed)
    if _are_told_apart(member.person, listed):
        return old == new
    if min(len(old), len(new)) > 1 and (set(old) <= set(new) or set(new) <= set(old)):
        return True
    dropped, added = ("".join(sorted(set(a) - set(b))) for a, b in [(old, new), (new, old)])
    return _may_be_renamed(member, listed) and SequenceMatcher(None, dropped, added).ratio() >= 0.6


def _may_be_renamed(member: Member, listed: Person) -> bool:
    known = member.person
    first_names = [name_key(person.name.partition(" ")[0]) for person in (known, listed)]
    return not _are_told_apart(known, listed) and first_names[0] == first_names[1]


def _are_told_apart(known: Person, listed: Person) -> bool:
    return bool((known.email and listed.email) or (known.login and listed.login))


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
    letters = without_accents(text.casefold())
    return re.findall(r"[a-z0-9][a-z0-9._-]*", letters.replace("'", ""))
