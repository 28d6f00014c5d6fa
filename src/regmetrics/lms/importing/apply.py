"""An import from start to end: plan it, have it checked, and store it so that it can be undone."""

import re
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from itertools import count
from pathlib import Path

from nbgrader.api import Gradebook, Student

from regmetrics.classroom.deadlines import Deadlines
from regmetrics.classroom.folder import TIMESTAMP, ClassFolder
from regmetrics.files import move_folder, write_if_changed
from regmetrics.lms.grades.sheet import match
from regmetrics.lms.grades.teachers_edits import note_grades
from regmetrics.lms.importing import hand_in_times as times
from regmetrics.lms.importing.plan import ImportPlan
from regmetrics.lms.importing.undo import undoable
from regmetrics.lms.systems import numbers_each_assignment
from regmetrics.marks.state_files import read_bytes
from regmetrics.reports.formats import nbgrader_time
from regmetrics.reports.round_outcome import Reading
from regmetrics.safe_html import printable
from regmetrics.sentences import Sentence
from regmetrics.submissions.person_names import is_anonymous

MAX_NAME = 128


def import_files(
    folder: ClassFolder,
    download: Path | None = None,
    worksheet: Path | None = None,
    assignment: str | None = None,
    check: Callable[[ImportPlan], None] = lambda plan: None,
) -> Reading | None:
    """`check` may refuse by raising. Like any refusal, that changes nothing."""
    folder.require_assignments(assignment)
    with ExitStack() as stack:
        plan = ImportPlan(stack, folder, download, worksheet, assignment)
        if plan.log.uploads:
            check(plan)
            _apply(folder, plan)
    found = plan.download
    summary = Sentence(found.layout, assignment=plan.assignment, count=len(found.uploads))
    notes = {text: who for text, who in found.notes.items() if who}
    return Reading(summary, notes) if download else None


def _apply(folder: ClassFolder, plan: ImportPlan) -> None:
    name, uploads = plan.assignment, plan.log.uploads
    places = {key: folder.path("submitted", one.student, name) for key, one in uploads.items()}
    kept = {}
    for key in (key for key in plan.staged if places[key].exists()):
        versions = plan.replaced_work(uploads[key])
        kept[key] = next(path for n in count(1) if not (path := versions / str(n)).exists())
    deadlines = Deadlines.load(folder, name)
    claimed = times.claim_extensions(plan, deadlines)
    extended, is_first_report = dict(deadlines.extensions), not deadlines.reported
    dated = times.date_uploads(plan, deadlines)
    content, copy = plan.worksheet and plan.worksheet.read_bytes(), plan.log.sheet_copy(name)
    # The same files given again must not take the place of the import that can be undone.
    is_new = plan.staged or (content and content != read_bytes(copy))
    changes = {
        who: (extended.get(who), deadlines.extensions.get(who))
        for who in {*extended, *deadlines.extensions}
        if extended.get(who) != deadlines.extensions.get(who)
    }
    with undoable(plan, kept, changes, claimed) if is_new else nullcontext():
        for key, staged in plan.staged.items():
            if key in kept:
                move_folder(places[key], kept[key])
            move_folder(staged, places[key])
        for key in dated:
            if (time := uploads[key].handed_in) and places[key].is_dir():
                write_if_changed(places[key] / TIMESTAMP, nbgrader_time(time).encode())
        with folder.gradebook() as gradebook:
            _enrol(gradebook, plan)
            # Grading fills these two columns, but never empties them.
            undated = [uploads[key].student for key in plan.staged if not uploads[key].handed_in]
            times.set_column(gradebook, name, "timestamp", dict.fromkeys(undated))
            withdrawn = extended.keys() - deadlines.extensions.keys()
            times.set_column(gradebook, name, "extension", dict.fromkeys(withdrawn))
            gradebook.db.commit()
            if is_first_report:
                deadlines.due_when_reported = times.due_date(gradebook, name)
        deadlines.save(folder, name)
        if plan.given and content:
            note_grades(plan.log.of(name), name, plan.given, plan.earlier_sheet, plan.before)
            write_if_changed(copy, content)
        plan.log.save()


def _enrol(gradebook: Gradebook, plan: ImportPlan) -> None:
    """Give the gradebook each name. The sheet spells them best."""
    spelled = {
        upload.student: one.group if one.is_in_group(upload) else one.name
        for one, upload in match(plan.sheet, plan.log.uploads.values())
    }
    students = {student.id: student for student in gradebook.students}
    for upload in plan.log.uploads.values():
        student = students.get(upload.student) or Student(id=upload.student)
        if student.last_name:
            continue  # A roster gave this name.
        name = upload.name
        if numbers_each_assignment(upload.system) and is_anonymous(name):
            name = f"{name} {upload.number}"
        known = student.first_name if not is_anonymous(student.first_name or "") else ""
        # Students choose some of these names, and Formgrader prints them as HTML.
        name = spelled.get(upload.student) or known or name
        student.first_name = re.sub('[<>"]', "", printable(name))[:MAX_NAME]
        gradebook.db.add(student)
