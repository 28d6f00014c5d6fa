"""`regmetrics mark`: nbgrader's Formgrader, for the answers that are marked by hand."""

from urllib.parse import quote

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.jupyter import run_lab
from regmetrics.errors import UserError

SERVER_EXTENSIONS = ["nbgrader.server_extensions.formgrader", "regmetrics.classroom.marking_page"]


def open_formgrader(folder: ClassFolder) -> None:
    url = _first_page(folder)
    print("Formgrader saves as you type. When you finish, press Ctrl+C twice and grade again.")
    extensions = dict.fromkeys(SERVER_EXTENSIONS, True)
    run_lab(folder.root, url, [f"--ServerApp.jpserver_extensions={extensions}"])


def _first_page(folder: ClassFolder) -> str:
    """The submissions of the first notebook with an answer waiting, or else the assignments."""
    from nbgrader.api import SubmittedNotebook

    with folder.gradebook() as gradebook:
        graded = gradebook.db.query(SubmittedNotebook)
        if graded.first() is None:
            raise UserError(
                f"Nothing in {folder.root} is graded yet; run `regmetrics grade` first."
            )
        if waiting := graded.filter(SubmittedNotebook.needs_manual_grade).first():
            notebook = waiting.notebook
            return quote(f"/formgrader/gradebook/{notebook.assignment.name}/{notebook.name}")
    return "/formgrader/gradebook"
