"""Moodle's download and worksheet, made up after its formats."""

import csv
import io
from zipfile import ZIP_DEFLATED, ZipFile

HEADERS = {
    "en": "Identifier,Full name,Group,Grade,Maximum grade,Last modified (submission),"
    "Feedback comments",
    "es": "Identificador,Nombre completo,Grupo,Calificación,Calificación máxima,"
    "Última modificación (entrega),Comentarios de retroalimentación",
    "ca": "Identificador,Nom complet,Grup,Qualificació,Qualificació màxima,"
    "Darrera modificació (tramesa),Comentaris de retroacció.",
}
IDENTIFIERS = {"en": "Participant {}", "es": "Participante{}", "ca": "Participant{}"}


def download(path, entries):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


def row(number, name, group="", grade="", maximum="10.00", time="-", comment=""):
    return [number, name, group, grade, maximum, time, comment]


def worksheet(path, rows, language="en", delimiter=",", encoding="utf-8-sig"):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow(HEADERS[language].split(","))
    writer.writerows([IDENTIFIERS[language].format(number), *rest] for number, *rest in rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path
