"""Our feedback, for `nbgrader generate_feedback` and Formgrader's button.

nbgrader empties the student's folder first, and its own pages would quote hidden tests and run
any script in a comment.
"""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters.base import NbGraderException

from regmetrics.course.release.repeated_masters import require_distinct_masters
from regmetrics.errors import UserError
from regmetrics.kit.language import use_language
from regmetrics.marks.read_results import open_marks, read_results
from regmetrics.migration.upgrade import open_class
from regmetrics.reports.feedback import feedback_page, write_feedback


class FeedbackExporter(Exporter):
    """nbgrader asks for one notebook's page, and gets all of the student's feedback written."""

    def from_filename(  # type: ignore[override]  # The page is text, as HTMLExporter's is.
        self, filename: str, resources: dict[str, Any], **_options: Any
    ) -> tuple[str, dict[str, Any]]:
        names = resources["nbgrader"]
        try:
            folder = open_class(Path.cwd(), self.config)
            use_language(folder.settings.language)
            require_distinct_masters(folder, names["assignment"])
            with folder.gradebook() as gradebook:
                marks = open_marks(folder, gradebook, names["assignment"])
                results = read_results(marks, names["student"])
        except UserError as error:
            raise NbGraderException(str(error)) from None
        if not results.submissions:
            raise NbGraderException(f"The gradebook has no marks for {names['student']}.")
        write_feedback(folder, results)
        whole = feedback_page(folder, results.name, results.submissions[0])
        own = whole.with_name(f"{names['notebook']}.html")
        page = (own if own.is_file() else whole).read_bytes().decode()
        return page, resources | {"output_extension": ".html"}
