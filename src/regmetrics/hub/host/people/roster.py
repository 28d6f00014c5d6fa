"""The teacher's list of students: Moodle's export, a spreadsheet, or just names."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from regmetrics.errors import UserError
from regmetrics.spreadsheets import Row, Spreadsheet, read_table

MAX_STUDENTS = 1000
MAX_NAME_LENGTH = 150
HEADINGS = {
    "first": ["First name", "Given name", "Forename", "Name", "Nombre", "Nom"],
    "last": [
        *["Last name", "Surname", "Family name"],
        *["Apellido(s)", "Apellido", "Apellido 1", "Primer apellido"],
        *["Cognoms", "Cognom", "Cognom 1", "Primer cognom"],
    ],
    "second_last": ["Apellido 2", "Segundo apellido", "Cognom 2", "Segon cognom"],
    "full": [
        *["Full name", "Names", "Student", "Students", "Student name"],
        *["Nombre completo", "Nombres", "Nombre y apellidos", "Apellidos y nombre"],
        *["Alumno", "Alumnos", "Alumno/a", "Alumnado", "Estudiante", "Estudiantes"],
        *["Nom complet", "Noms", "Nom i cognoms", "Cognoms i nom"],
        *["Alumne", "Alumnes", "Alumne/a", "Alumnat", "Estudiant", "Estudiants"],
    ],
    "email": [
        *["Email address", "Email", "Dirección de correo", "Correo", "Correo electrónico"],
        *["Adreça electrònica", "Correu", "Correu electrònic"],
    ],
    "login": ["Username", "Nombre de usuario", "Usuario", "Nom d'usuari", "Usuari"],
}

_TITLE = re.compile(
    r"(?i)[\d:]|\b(class|clase|classe|curs|curso|group|grup|grupo|l?list|l?lista)\b"
)


@dataclass(frozen=True)
class Person:
    """A name that the roster does not split is all in `first`. `login` is the school's username."""

    first: str
    last: str = ""
    email: str = ""
    login: str = ""

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}".strip()

    def __str__(self) -> str:
        return f"{self.name} <{self.email}>" if self.email else self.name


def read_roster(path: Path) -> list[Person]:
    table = read_table(path, HEADINGS)
    if len(table.rows) > MAX_STUDENTS:
        raise UserError(f"{path} lists more than the {MAX_STUDENTS} students that a Hub takes.")
    people: list[Person] = []
    for row in table.rows:
        # An export may repeat its header, and start with remarks for a spreadsheet.
        if row.cells == table.header or row.cells[0].startswith(("# ", "sep=")):
            continue
        person = _from_columns(table, row) if table.columns else _from_plain_list(path, row)
        if not any(map(str.isalpha, person.name)) or len(person.name) > MAX_NAME_LENGTH:
            raise UserError(f"Line {row.line} of {path} has no student's name.")
        # Equal names are namesakes, unless an address or a username shows a repeated row.
        if not ((person.email or person.login) and person in people):
            people.append(person)
    if not people:
        raise UserError(f"{path} lists no students.")
    titles = [person for person in people if _TITLE.search(person.name)]
    if not table.columns and titles == people[:1] != people:
        raise UserError(
            f"{path} starts with {people[0].name!r}, which looks like a title; delete it, or "
            'put the heading "Full name" right above the first student.'
        )
    return people


def _from_columns(table: Spreadsheet, row: Row) -> Person:
    first, last, second_last, full, email, login = (table.value(row, key) for key in HEADINGS)
    if len(table.header) == 1:
        # Under a lone heading, the comma of "Pérez, Núria" does not start another column.
        first, last, full = "", "", " ".join(row.cells)
    if full and not (first and last):
        first, last, second_last = full, "", ""
    return Person(_tidy(first), _tidy(f"{last} {second_last}"), email.lower(), login.lower())


def _from_plain_list(path: Path, row: Row) -> Person:
    emails = [cell.strip().lower() for cell in row.cells if "@" in cell]
    words = [cell for cell in row.cells if "@" not in cell and any(map(str.isalpha, cell))]
    if len(words) > 2:
        raise UserError(
            f"{path} has several columns and no known heading; "
            'head the names "First name" and "Last name", or "Full name".'
        )
    return Person(_tidy(" ".join(words)), email=emails[0] if emails else "")


def _tidy(text: str) -> str:
    words = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(filter(str.isprintable, words))
