"""Moodle's download and worksheet, made up after those of Moodle 4.5, and a stand-in site."""

import csv
import html
import io
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from zipfile import ZIP_DEFLATED, ZipFile

HEADERS = {
    "en": "Identifier,Full name,Group,Grade,Maximum grade,Last modified (submission),"
    "Feedback comments,Status,Last modified (grade),Email address,Grade can be changed",
    "es": "Identificador,Nombre completo,Grupo,Calificación,Calificación máxima,"
    "Última modificación (entrega),Comentarios de retroalimentación,Estado,"
    "Última modificación (calificación),Dirección de correo,La calificación puede ser cambiada",
    "ca": "Identificador,Nom complet,Grup,Qualificació,Qualificació màxima,"
    "Darrera modificació (tramesa),Comentaris de retroacció.,Estat,"
    "Darrera modificació (qualificació),Adreça electrònica,Es pot canviar la qualificació",
}
IDENTIFIERS = {"en": "Participant {}", "es": "Participante{}", "ca": "Participant{}"}
SUBMITTED = "Submitted for grading -  - "


def download(path, entries):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


def row(number, name, group="", grade="", maximum="10.00", time="-", comment="", **more):
    last = {"status": "", "graded_at": "-", "email": "", "changeable": "Yes"} | more
    return [number, name, group, grade, maximum, time, comment, *last.values()]


def worksheet(path, rows, language="en", delimiter=",", encoding="utf-8-sig"):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow(HEADERS[language].split(","))
    writer.writerows([IDENTIFIERS[language].format(number), *rest] for number, *rest in rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


@dataclass
class Student:
    name: str
    work: str = ""
    handed_in: str = "-"
    grade: str = ""
    comment: str = ""
    graded_at: str = "-"


class Site:
    """One assignment out of 8 points. Uploads are made with the box ticked, the worst case."""

    def __init__(self, *names):
        self.students = {number: Student(name) for number, name in enumerate(names, 1)}
        self._clock = datetime(2027, 1, 1)

    def hand_in(self, number, work):
        self.students[number].work, self.students[number].handed_in = work, self._now()

    def edit(self, number, **fields):
        vars(self.students[number]).update(fields, graded_at=self._now())

    def work(self):
        return {f"{one.name}_{n}": one.work for n, one in self.students.items() if one.work}

    def rows(self):
        return [
            row(
                *(number, one.name, "", one.grade, "8.00", one.handed_in, _plain(one.comment)),
                status=SUBMITTED if one.work else "No submission -  - ",
                graded_at=one.graded_at,
            )
            for number, one in self.students.items()
        ]

    def upload(self, path):
        """An empty comment erases the one that is there, and a missing column does not."""
        with path.open(encoding="utf-8-sig", newline="") as file:
            # PHP takes a backslash for an escape.
            for cells in csv.DictReader(file, escapechar="\\"):
                number = int(cells["Identifier"].split()[1])
                comment = cells.get("Feedback comments", self.students[number].comment)
                self.edit(number, grade=cells["Grade"], comment=comment)

    def _now(self):
        self._clock += timedelta(minutes=5)
        return f"{self._clock:%A, %d %B %Y, %I:%M %p}"


def _plain(comment):
    return html.unescape(re.sub("<[^>]*>", "", comment.replace("</p>", "   ")))
