"""report.html: the class at a glance, for the teacher."""

import os
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from regmetrics.classroom.folder import ClassFolder
from regmetrics.files import write_if_changed
from regmetrics.kit.names import name_key
from regmetrics.marks.results import AssignmentResults
from regmetrics.reports import attention, figures
from regmetrics.reports.feedback import feedback_page
from regmetrics.reports.formats import display_names
from regmetrics.reports.pages import encoded, render


def write_report(folder: ClassFolder, assignments: list[AssignmentResults]) -> Path:
    def section(results: AssignmentResults) -> Markup:
        pages = {
            one.student: feedback_page(folder, results.name, one) for one in results.submissions
        }
        return report_section(
            results, {who: _link(page, folder.root) for who, page in pages.items()}
        )

    sections = {results.name: section(results) for results in assignments}
    path = folder.root / "report.html"
    write_if_changed(
        path, encoded(render("report.html", title=folder.root.name, sections=sections))
    )
    return path


def report_section(results: AssignmentResults, links: dict[str, str]) -> Markup:
    """One assignment's part of the report. `links` lead to each student's feedback."""
    names = display_names(results)
    submissions = sorted(results.submissions, key=lambda one: name_key(names[one.student]))
    return render(
        "assignment.html",
        results=results,
        scale=results.scale,
        submissions=submissions,
        names=names,
        links=links,
        spread=figures.spread(submissions),
        success=figures.success(submissions),
        mistakes=figures.mistakes(submissions),
        topics=attention.topics(results),
        repairs=attention.repairs(results),
    )


def _link(page: Path, root: Path) -> str:
    return quote(os.fsencode(os.path.relpath(page, root).replace(os.sep, "/")))
