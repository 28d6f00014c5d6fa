"""Each student's feedback, in the folder and with the files that `release_feedback` expects."""

import hashlib
import os
import re
import secrets
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec

from regmetrics.classroom.folder import SECRET, TIMESTAMP, ClassFolder
from regmetrics.course.objectives import TestedObjective
from regmetrics.course.secrecy.gate import Gate
from regmetrics.files import file_status, write_if_changed
from regmetrics.grading.rules import software_digest
from regmetrics.kit import subject
from regmetrics.kit.language import current_language
from regmetrics.marks.results import (
    AssignmentResults,
    ExerciseResult,
    NotebookResult,
    Status,
    Submission,
)
from regmetrics.marks.shown_work import ShownCell, Work, cells_under, read_shown_work, work_path
from regmetrics.marks.state_files import decode, encode, read_bytes
from regmetrics.reports.figures import by_objective, mistakes
from regmetrics.reports.formats import nbgrader_time
from regmetrics.reports.pages import encoded, render

GENERATOR = b'<meta name="generator" content="regmetrics">'
# `release_feedback` copies a page with its mode, and the student must be able to read the copy.
PAGE_MODE = 0o644
_MISSED = (Status.WRONG, Status.PARTIAL, Status.UNANSWERED)


def feedback_page(folder: ClassFolder, assignment: str, submission: Submission) -> Path:
    """The page of the whole assignment. It stands beside the page of each notebook."""
    name = "feedback"
    while any(notebook.name.casefold() == name for notebook in submission.notebooks):
        name += "-all"
    return folder.path("feedback", submission.student, assignment) / f"{name}.html"


def write_feedback(folder: ClassFolder, results: AssignmentResults) -> None:
    """Pass over a student whose pages are as they were left, and would say the same again."""
    results = for_students(folder, results)
    path = folder.state / "feedback" / f"{results.name}.json"
    before, digests = decode(read_bytes(path), dict[str, str]) or {}, {}
    practised = _practised(folder, results)
    shared = (replace(results, submissions=[], absent={}), practised, current_language())
    common = _digest(software_digest(), time.tzname, shared)
    for submission in results.submissions:
        student, submitted = submission.student, folder.submission(submission.student, results.name)
        sources = (work_path(folder, results.name, student), submitted, submitted / SECRET)
        made_from = _digest(common, submission, [*map(file_status, sources)])
        directory = folder.path("feedback", student, results.name)
        digests[student] = _digest(made_from, _listing(directory))
        if digests[student] != before.get(student):
            _write_pages(folder, results, submission)
            digests[student] = _digest(made_from, _listing(directory))
    write_if_changed(path, encode(digests))


def _write_pages(folder: ClassFolder, results: AssignmentResults, submission: Submission) -> None:
    whole_path = feedback_page(folder, results.name, submission)
    directory = whole_path.parent
    submitted = folder.submission(submission.student, results.name)
    whole, pages = feedback_pages(folder, results, submission)
    pages[whole_path.name] = whole
    if secret := _read_secret(submitted):
        # `fetch_feedback` asks for a page by the name that the student gave each notebook.
        pages = {f"{path.stem}.html": whole for path in submitted.glob("*.ipynb")} | pages
    # Without these two files in one folder, `release_feedback` stops for the whole class.
    secret = secret or _read_secret(directory) or secrets.token_hex(32).encode()
    write_if_changed(directory / SECRET, secret)
    write_if_changed(directory / TIMESTAMP, _timestamp(submission))
    for name, page in pages.items():
        write_if_changed(directory / name, page, PAGE_MODE)
    for path in directory.glob("*.html"):
        if path.name not in pages and GENERATOR in path.read_bytes():
            path.unlink()


def _digest(*parts: object) -> str:
    try:
        content = msgspec.json.encode(parts, order="deterministic", enc_hook=repr)
    except UnicodeError:
        content = ascii(parts).encode()
    return hashlib.sha256(content).hexdigest()


def _listing(directory: Path) -> dict[str, tuple[int, ...]]:
    entries = os.scandir(directory) if directory.is_dir() else ()
    return {each.name: file_status(each.path) for each in entries}


def for_students(folder: ClassFolder, results: AssignmentResults) -> AssignmentResults:
    """The results less any message that quotes a hidden test, and the lessons that an exam lacks.

    The rest of a page is the student's own work or the teacher's words to them. Passing only the
    messages through the gate, each once, keeps grading quick.
    """
    is_secret = cache(Gate(folder, results.name).is_quoted_in)
    exams = folder.exams()

    def told(exercise: ExerciseResult) -> ExerciseResult:
        diagnosis = exercise.diagnosis
        withheld = {
            "message": is_secret(diagnosis.message),
            "hidden_message": not folder.settings.show_hidden_messages,
            "reread": results.name in exams,
        }
        names = (name for name in withheld if withheld[name] and getattr(diagnosis, name))
        blanks: dict[str, Any] = dict.fromkeys(names, "")
        return replace(exercise, diagnosis=replace(diagnosis, **blanks)) if blanks else exercise

    def own(submission: Submission) -> Submission:
        notebooks = [
            replace(each, exercises=[*map(told, each.exercises)]) for each in submission.notebooks
        ]
        return replace(submission, notebooks=notebooks)

    return replace(results, submissions=[*map(own, results.submissions)])


def pages_to_return(gate: Gate, directory: Path) -> dict[str, bytes]:
    """A student's pages. Ours are safe as written, but nbgrader's own show the hidden tests."""
    pages = {}
    for path in sorted(directory.glob("*.html")):
        if GENERATOR not in (page := path.read_bytes()) and gate.has_hidden_test(page):
            print(f"Left out {path}: it holds a hidden test.")
        else:
            pages[path.name] = page
    return pages


def feedback_pages(
    folder: ClassFolder, results: AssignmentResults, submission: Submission
) -> tuple[bytes, dict[str, bytes]]:
    """The whole assignment's page, and each notebook's by file name. Give it `for_students`."""
    practised = _practised(folder, results)
    work = read_shown_work(folder, results.name, submission.student)
    sections = {
        each.name: render("notebook.html", notebook=each, groups=_groups(each, work))
        for each in submission.notebooks
    }
    values = {
        "assignment": results.name,
        "scale": results.scale,
        "submission": submission,
        "mistakes": mistakes([submission]),
        "objectives": by_objective(results.objectives, [submission]) if results.is_exam else [],
    }

    def page(shown: dict[str, str]) -> bytes:
        exercises = (
            e for each in submission.notebooks if each.name in shown for e in each.exercises
        )
        missed = {e.id for e in exercises if e.status in _MISSED}
        objectives = [each.id for each in practised if each.tests & missed]
        return encoded(render("feedback.html", sections=shown, to_practise=objectives, **values))

    each = {f"{name}.html": page({name: section}) for name, section in sections.items()}
    return page(dict(sections)), each


def _practised(folder: ClassFolder, results: AssignmentResults) -> list[TestedObjective]:
    # What an exam tests is practised with the homework's handout.
    given = map(folder.release, folder.assignments() if results.is_exam else [results.name])
    has_bank = any((place / subject.FOLDER / subject.BANK).is_dir() for place in given)
    return results.objectives if has_bank else []


def _groups(
    notebook: NotebookResult, work: Work
) -> Iterator[tuple[list[ExerciseResult], list[ShownCell]]]:
    """The exercises that grade the same answer, with its cells. Each cell is in one group."""
    exercises = notebook.exercises
    if not notebook.was_run:
        exercises = [e for e in exercises if e.score or e.comment or e.earlier_mark]
    for _answer, found in groupby(exercises, lambda each: each.answer_cells or each):
        group = list(found)
        yield group, cells_under(group, work.get(notebook.name))


def _read_secret(directory: Path) -> bytes:
    path = directory / SECRET
    if path.is_symlink() or not path.is_file():
        return b""
    with path.open("rb") as file:
        secret = file.read(1024)
    return secret if re.fullmatch(rb"\w+\s*", secret) else b""


def _timestamp(submission: Submission) -> bytes:
    moment = submission.handed_in_at
    return nbgrader_time(moment).encode() if moment else b""
