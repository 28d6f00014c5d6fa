"""Moodle's download and worksheet, made up after those of Moodle 4.5, and a stand-in site."""

import csv
import html
import io
import re
from dataclasses import dataclass, field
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
class Attempt:
    """`is_saved_empty` is a grade that a teacher has saved blank, which Moodle takes for a 0."""

    work: str = ""
    handed_in: datetime | None = None
    grade: str = ""
    graded_at: datetime | None = None
    is_saved_empty: bool = False
    comment: str = ""
    has_feedback: bool = False


@dataclass
class Student:
    name: str
    attempts: list[Attempt] = field(default_factory=lambda: [Attempt()])
    in_gradebook: str = ""

    @property
    def latest(self):
        return self.attempts[-1]


class Site:
    """One assignment out of 8 points, which behaves as one on Moodle 4.5.6 does.

    Saving a grade below `pass_mark` opens another of three attempts, and with 9 any save does.
    """

    def __init__(self, *names, pass_mark=0, language="en", seconds_a_step=300):
        self.students = {number: Student(name) for number, name in enumerate(names, 1)}
        self.pass_mark, self.language, self._step = pass_mark, language, seconds_a_step
        self._clock = datetime(2027, 1, 1)

    def gradebook(self):
        return [student.in_gradebook for student in self.students.values()]

    def hand_in(self, number, work):
        attempt = self.students[number].latest
        attempt.work, attempt.handed_in = work, self._now()

    def open_in_grader(self, number):
        attempt = self.students[number].latest
        attempt.graded_at = attempt.graded_at or attempt.handed_in or self._now()
        return attempt

    def edit(self, number, **fields):
        attempt = self.open_in_grader(number)
        vars(attempt).update(fields)
        attempt.is_saved_empty = not attempt.grade
        self._save(number)

    def work(self):
        latest = {f"{one.name}_{n}": one.latest.work for n, one in self.students.items()}
        return {who: work for who, work in latest.items() if work}

    def rows(self):
        """Downloading takes a minute."""
        self._clock += timedelta(minutes=1)
        return [
            row(
                *(number, one.name, "", one.latest.grade, "8.00", _time(one.latest.handed_in)),
                comment=html.unescape(re.sub("<[^>]*>", "", one.latest.comment)),
                status=_status(one),
                graded_at=_time(one.latest.graded_at),
            )
            for number, one in self.students.items()
        ]

    def upload(self, path, is_ticked=True):
        if path.suffix == ".zip":
            with ZipFile(path) as archive:
                for name in archive.namelist():
                    self.open_in_grader(int(name.split("_")[1])).has_feedback = True
            return
        headings = HEADERS[self.language].split(",")
        with path.open(encoding="utf-8-sig", newline="") as file:
            # PHP takes a backslash for an escape.
            for cells in csv.DictReader(file, escapechar="\\"):
                identifier, grade, time = (cells[headings[place]] for place in (0, 3, 8))
                number = int(re.sub(r"\D", "", identifier))
                if is_ticked or not self._is_newer(self.students[number].latest, time):
                    self._take(number, float(grade), cells.get(headings[6]))

    def _is_newer(self, attempt, time_in_file):
        """PHP can read only an English date."""
        is_english = self.language == "en"
        return attempt.graded_at and not (is_english and _time(attempt.graded_at) == time_in_file)

    def _take(self, number, grade, comment):
        """The grade and the comment are saved one after the other, each on the latest attempt."""
        attempt = self.students[number].latest
        there = float(attempt.grade or (0 if attempt.is_saved_empty else -1))
        if grade != there and grade <= 8:
            self.edit(number, grade=f"{grade:.2f}")
        if comment not in (None, attempt.comment):
            self.open_in_grader(number).comment = comment
            self._save(number)

    def _save(self, number):
        student = self.students[number]
        student.latest.graded_at, student.in_gradebook = self._now(), student.latest.grade
        has_failed = student.in_gradebook and float(student.in_gradebook) < self.pass_mark
        if (has_failed or self.pass_mark > 8) and len(student.attempts) < 3:
            student.attempts.append(Attempt(handed_in=self._clock))

    def _now(self):
        self._clock += timedelta(seconds=self._step)
        return self._clock


def _time(moment):
    return f"{moment:%A, %d %B %Y, %I:%M %p}" if moment else "-"


def _status(student):
    attempt = student.latest
    if not attempt.work:
        return "Reopened -  - " if len(student.attempts) > 1 else "No submission -  - "
    if not attempt.grade:
        return SUBMITTED
    again = " - resubmitted" if attempt.handed_in > attempt.graded_at else ""
    return f"Submitted for grading - Graded{again} -  - "
