"""Storing a submission's new marks, so that those given by hand stay with their answers."""

from dataclasses import replace
from datetime import datetime

from regmetrics.course.class_folder import ClassFolder
from regmetrics.grading.gradebook import Key, Ledger
from regmetrics.grading.records import Record, read_record, write_record


def store_marks(
    folder: ClassFolder, ledger: Ledger, student: str, time: datetime | None, record: Record
) -> None:
    """Write the gradebook and then the record, so that interrupted work is done again."""
    previous = read_record(folder, ledger.name, student)
    changed = _compare(previous, record) if previous else {}
    ledger.save(student, time, record, changed)
    if previous and changed:
        # These marks are about to leave the gradebook, so they are written down first.
        for name, cell in changed:
            old, new = (each.notebooks[name].exercises[cell] for each in (previous, record))
            old.earlier_mark = new.earlier_mark or old.earlier_mark
        write_record(folder, ledger.name, student, replace(previous, digest=""))
    ledger.db.commit()
    write_record(folder, ledger.name, student, record)


def _compare(previous: Record, record: Record) -> dict[Key, str]:
    """The old text of each answer that is new. Every exercise keeps its earlier mark."""
    changed: dict[Key, str] = {}
    # The same files can read differently against a mended master, but say the same.
    is_new_work = previous.files_digest != record.files_digest
    for name in record.notebooks.keys() & previous.notebooks.keys():
        before, now = previous.notebooks[name].exercises, record.notebooks[name].exercises
        for cell in now.keys() & before.keys():
            now[cell].earlier_mark = before[cell].earlier_mark
            if is_new_work and before[cell].text != now[cell].text:
                changed[name, cell] = before[cell].text
    return changed
