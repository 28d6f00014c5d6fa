"""The passwords for the teacher: passwords.csv, and slips.html to print and cut."""

import csv
import io
from pathlib import Path

from regmetrics.files import write_if_changed
from regmetrics.hub.host.people.register import PRIVATE, Register
from regmetrics.kit.language import use_language
from regmetrics.reports.pages import render
from regmetrics.spreadsheets import as_text

PASSWORDS = Path("hub/passwords.csv")
SLIPS = Path("hub/slips.html")


def write_passwords(class_root: Path, register: Register, language: str) -> None:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["name", "username", "password", "role"])
    for member in register.members:
        writer.writerow(
            [as_text(member.person.name), member.username, member.password, member.role]
        )
    write_if_changed(class_root / PASSWORDS, table.getvalue().encode(), PRIVATE)
    use_language(language)
    slips = render(
        "hub/host/templates/slips.html", students=register.students, address=register.address
    )
    write_if_changed(class_root / SLIPS, slips.encode(), PRIVATE)
