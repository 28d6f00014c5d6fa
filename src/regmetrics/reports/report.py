"""report.html: the class at a glance, for the teacher."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from regmetrics.course.class_folder import ClassFolder
from regmetrics.files import write_if_changed
from regmetrics.grading.results import AssignmentResults
from regmetrics.kit.names import name_key
from regmetrics.reports import attention, figures
from regmetrics.reports.feedback import feedback_page
from regmetrics.reports.formats import display_names
from regmetrics.reports.pages import encoded, render


def write_report(folder: ClassFolder, assignments: list[AssignmentResults]) -> Path:
    sections = {
        results.name: render("assignment.html", **_view(folder, results)) for results in assignments
    }
    path = folder.root / "report.html"
    write_if_changed(
        path, encoded(render("report.html", title=folder.root.name, sections=sections))
    )
    return path


def _view(folder: ClassFolder, results: AssignmentResults) -> dict[str, Any]:
    names = display_names(results)
    submissions = sorted(results.submissions, key=lambda one: name_key(names[one.student]))
    pages = {one.student: feedback_page(folder, results.name, one) for one in submissions}
    return {
        "results": results,
        "submissions": submissions,
        "names": names,
        "links": {student: _link(page, folder.root) for student, page in pages.items()},
        "spread": figures.spread(submissions),
        "success": figures.success(submissions),
        "mistakes": figures.mistakes(submissions),
        "topics": attention.topics(results),
        "repairs": attention.notes(results, needing_attention=False),
    }


def _link(page: Path, root: Path) -> str:
    return quote(os.fsencode(os.path.relpath(page, root).replace(os.sep, "/")))
