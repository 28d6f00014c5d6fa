"""Bringing made-up downloads into an empty class, and sending made-up marks back."""

import json
from contextlib import closing
from dataclasses import replace

from support.marks import automatic, results, submission, written
from support.moodle import download, worksheet
from typer.testing import CliRunner

from regmetrics.cli import app
from regmetrics.lms.downloads.archive import Archive
from regmetrics.lms.export import write_uploads
from regmetrics.lms.import_log import ImportLog
from regmetrics.lms.importing.apply import import_files
from regmetrics.lms.systems import read_download
from regmetrics.reports.feedback import write_feedback


def bring(folder, entries, sheet=None, name="all.zip", assignment=None):
    zipped = entries and download(folder.root.parent / name, entries)
    return import_files(folder, zipped, sheet, assignment)


def cli(*arguments):
    """What a command prints, run in this process."""
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0
    return done.output


def uploads_in(path):
    with closing(Archive(path, submission_mb=1)) as archive:
        return read_download(archive).uploads


def submitted(folder):
    root = folder.root / "submitted"
    files = [path for path in root.rglob("*") if path.is_file()]
    return {
        path.relative_to(root).as_posix(): path.read_bytes().decode("latin-1") for path in files
    }


def names(folder):
    with folder.gradebook() as gradebook:
        return {student.id: student.first_name for student in gradebook.students}


def send(folder, marks, auto_only=False, due=None):
    """`marks` maps the number of an upload to its exercises; any other has full marks."""
    record = ImportLog(folder)
    graded = [
        submission(one.student, *marks.get(one.number, [automatic(), written(2)]), name=one.name)
        for one in record.uploads.values()
    ]
    everybody = replace(results(*graded, due=due), name=record.latest)
    write_feedback(folder, everybody)
    [uploads] = write_uploads(folder, record, everybody, auto_only)
    return uploads


def fetch(folder, work, rows, **form):
    """`work` maps the name and number of each upload to the text of its file."""
    entries = {f"{who}_assignsubmission_file/a": text for who, text in work.items()}
    bring(folder, entries or None, rows and worksheet(folder.root.parent / "w.csv", rows, **form))


def marked(score, comment=""):
    return [automatic(score), written(2, comment=comment)]


def go_round(folder, site, marks, downloading=True):
    if downloading:
        fetch(folder, site.work(), site.rows(), language=site.language)
    uploads = send(folder, marks)
    for file in uploads.files:
        site.upload(file.path)
    return uploads


def notebook(name="", exercise="sums", answer="", tasks=""):
    labels = {"nbgrader": {"grade_id": f"{exercise}-test", "grade": True}}
    cells = [
        {"cell_type": "code", "source": f'student_name = "{name}"\n{answer}', "metadata": {}},
        {"cell_type": "code", "source": tasks and f"# tasks: {tasks}", "metadata": labels},
    ]
    return json.dumps({"cells": cells, "nbformat": 4})
