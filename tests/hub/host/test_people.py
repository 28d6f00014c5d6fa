import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regmetrics.errors import UserError
from regmetrics.hub.host.people.register import Register
from regmetrics.hub.host.people.roster import MAX_STUDENTS, Person, read_roster
from regmetrics.hub.host.people.slips import PASSWORDS, SLIPS, write_passwords

pytestmark = pytest.mark.quick
NURIA = Person("Núria", "Pérez Gil", "nuria@example.org")


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / "roster.csv"
        path.write_bytes(text.encode(encoding))
        return read_roster(path)

    return read


def enrolled(*rosters, taken=()):
    register = Register()
    for roster in rosters:
        register.enrol(roster, lambda name: name in taken)
    return register


def usernames(register):
    return [student.username for student in register.students]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "header",
    [
        "First name|Last name|Email address|Groups",
        "Nombre|Apellido(s)|Dirección de correo|Grupos",
        "Nom|Cognoms|Adreça electrònica|Grups",
    ],
)
def test_moodles_export_in_each_language_however_saved(read, header, delimiter, encoding):
    text = f"{header}\r\n|||\r\n Núria |Pérez  Gil|Nuria@example.org|B\r\n\r\n"
    assert read(text.replace("|", delimiter), encoding) == [NURIA]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Núria Pérez\n\nOmar Sample\n", ["Núria Pérez", "Omar Sample"]),
        ("sep=;\n# Exported today\nNúria Pérez\n", ["Núria Pérez"]),
        ("Alumne\nPérez, Núria\nSample, Omar\n", ["Pérez Núria", "Sample Omar"]),
        ("1;Núria;Pérez;n@example.org\n2;Omar;Sample;\n", ["Núria Pérez", "Omar Sample"]),
        ("Apellido 1;Apellido 2;Nombre\nPérez;Gil;Núria\n", ["Núria Pérez Gil"]),
        ("Nombre completo,Grupo\nNúria Pérez,B\n", ["Núria Pérez"]),
    ],
)
def test_other_lists(read, text, names):
    assert [person.name for person in read(text)] == names


def test_equal_names_are_namesakes_but_equal_addresses_are_a_repeated_row(read):
    assert len(read("Ana Gil\nAna Gil\n")) == 2
    assert len(read("Name,Email\nAna Gil,a@example.org\nAna Gil,a@example.org\n")) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no students"),
        ("First name,Last name\n", "no students"),
        ("First name,Email\nAna,a@example.org\n,b@example.org\n", "Line 3"),
        ("Vorname,Nachname,Klasse\nAna,Gil,B\n", "no known heading"),
        ("Ana Gil\n" * (MAX_STUDENTS + 1), "more than"),
        ("Grup 2n B\n\nAna Gil\nPau Mas\n", "looks like a title"),
    ],
    ids=["empty", "header only", "nameless", "unknown columns", "too many", "title"],
)
def test_a_bad_roster_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)


def test_usernames_are_readable_and_avoid_the_machines_own():
    people = [NURIA, Person("Núria Pérez"), Person("Root"), Person("李 明"), Person("Teacher")]
    people.append(Person("Ana", "Gil", login="agil@example.org"))
    assert usernames(enrolled(people, taken={"root"})) == [
        *["nuria.perez", "nuria.perez2", "root2", "student", "teacher2", "agil"]
    ]


def test_a_late_namesake_listed_first_gets_the_new_account():
    namesake = Person(NURIA.first, NURIA.last, "other@example.org")
    register = enrolled([NURIA], [namesake, NURIA])
    assert register.find("nuria.perez").person == NURIA
    assert register.find("nuria.perez2").person == namesake


@pytest.mark.parametrize(
    "again", [Person("PEREZ GIL, Nuria"), Person("Núria Maria", "Pérez", NURIA.email)]
)
def test_the_same_student_written_otherwise_gets_no_second_account(again):
    assert usernames(enrolled([NURIA], [again])) == ["nuria.perez"]


people = st.builds(
    Person,
    st.sampled_from(["Ana", "ana", "Àna Gil"]) | st.text(min_size=1, max_size=40),
    st.sampled_from(["", "Gil"]),
    st.sampled_from(["", "a@example.org", "b@example.org"]),
    st.just("") | st.text(max_size=5),
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(people, max_size=8), st.randoms())
def test_any_roster_gives_valid_names_and_a_second_run_changes_nothing(roster, random):
    register = enrolled(roster)
    logins = {member.username: (member.password, member.person) for member in register.members}
    assert len(logins) == len(roster) + 1
    assert all(re.fullmatch(r"[a-z][a-z0-9._-]{0,31}", name) for name in logins)
    random.shuffle(roster)
    register.enrol(roster, lambda name: False)
    assert logins == {m.username: (m.password, m.person) for m in register.members}


def test_names_stay_text_in_the_passwords_and_the_slips(tmp_path):
    register = enrolled([Person("=A1 <b>Ana</b>")])
    write_passwords(tmp_path, register, "en")
    table = (tmp_path / PASSWORDS).read_text(encoding="utf-8").splitlines()
    slips = (tmp_path / SLIPS).read_text(encoding="utf-8")
    assert table[0] == "name,username,password,role"
    assert table[2].startswith("'=A1")
    assert "&lt;b&gt;Ana" in slips
    assert register.students[0].password in slips
    assert register.teacher.password not in slips
    assert {(tmp_path / name).stat().st_mode & 0o777 for name in (PASSWORDS, SLIPS)} == {0o600}


@pytest.mark.parametrize(
    ("known", "corrected"),
    [
        (NURIA, Person(NURIA.first, NURIA.last, "nperez@example.org")),
        (NURIA, Person(NURIA.first, "García", NURIA.email)),
        (Person("Núria Peres"), Person("Núria Pérez")),
        (Person("Núria", "Pérez"), Person("Núria", "Pérez Gil")),
        (Person("Núria Pérez"), Person("Núria García", login="nuria.perez")),
    ],
)
def test_a_corrected_address_or_surname_keeps_the_account(known, corrected):
    omar = Person("Omar Sample")
    register = enrolled([known, omar])
    before = [(member.username, member.password) for member in register.members]
    register.enrol([omar, corrected], lambda name: False)
    assert [(member.username, member.password) for member in register.members] == before
    assert register.students[0].person == corrected


@pytest.mark.parametrize(
    "roster",
    [
        [Person("Núria García"), Person("Omar Sample")],
        # Omar is missing too, so this may be just a list of latecomers.
        [Person("Núria Peres")],
    ],
)
def test_a_row_that_may_be_somebody_else_is_given_no_account_on_a_guess(roster):
    with pytest.raises(UserError, match=r"--withdraw nuria\.perez"):
        enrolled([Person("Núria Pérez"), Person("Omar Sample")], roster)


@pytest.mark.parametrize(("field", "value"), [("username", "../x"), ("username", "--root")])
def test_a_register_that_names_no_account_is_refused(tmp_path, field, value):
    register = enrolled([NURIA])
    setattr(register.students[0], field, value)
    register.save(tmp_path)
    with pytest.raises(UserError, match="damaged"):
        Register.load(tmp_path)
