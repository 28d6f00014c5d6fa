"""report.html: the class at a glance, for the teacher."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from regmetrics.classroom.folder import ClassFolder
from regmetrics.files import write_if_changed
from regmetrics.kit.names import name_key
from regmetrics.marks.results import AssignmentResults, Submission
from regmetrics.reports import attention, figures
from regmetrics.reports.feedback import feedback_page
from regmetrics.reports.formats import display_names
from regmetrics.reports.pages import encoded, render


def write_report(folder: ClassFolder, assignments: list[AssignmentResults]) -> Path:
    def link(assignment: str, submission: Submission) -> str:
        page = os.path.relpath(feedback_page(folder, assignment, submission), folder.root)
        return quote(os.fsencode(page.replace(os.sep, "/")))

    sections = {results.name: report_section(results, link) for results in assignments}
    page = render("report.html", title=folder.root.name, sections=sections)
    write_if_changed(path := folder.root / "report.html", encoded(page))
    return path


def report_section(results: AssignmentResults, link: Callable[[str, Submission], str]) -> Markup:
    """One assignment's part of the report. `link` gives the address of a student's feedback."""
    return render(
        "assignment.html",
        links={one.student: link(results.name, one) for one in results.submissions},
        topics=attention.topics(results),
        estimates=figures.estimates(results.submissions),
        objectives=figures.by_objective(results.objectives, results.submissions),
        repairs=attention.repairs(results),
        **overview(results),
    )


def overview(results: AssignmentResults) -> dict[str, Any]:
    """What both the report and the teacher's front page show of a class."""
    names = display_names(results)
    submissions = sorted(results.submissions, key=lambda one: name_key(names[one.student]))
    return {
        "results": results,
        "scale": results.scale,
        "submissions": submissions,
        "names": names,
        "spread": figures.spread(submissions),
        "success": figures.success(submissions),
        "mistakes": figures.mistakes(submissions),
    }
