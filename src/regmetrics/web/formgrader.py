"""`regmetrics mark`: nbgrader's Formgrader, for the answers that are marked by hand."""

import logging
from urllib.parse import quote

from regmetrics.course.class_folder import ClassFolder
from regmetrics.course.jupyter import run_lab
from regmetrics.errors import UserError

SERVER_EXTENSIONS = ["nbgrader.server_extensions.formgrader", "regmetrics.web.marking_page"]


def open_formgrader(folder: ClassFolder) -> None:
    url = _first_page(folder)
    print("Formgrader saves each box as you leave it. To finish, press Ctrl+C twice.", flush=True)
    options = [
        "--ServerApp.ip=127.0.0.1",
        "--log-level=WARN",
        f"--ServerApp.jpserver_extensions={dict.fromkeys(SERVER_EXTENSIONS, True)}",
        # Formgrader would confine the login cookie to the first page's folder, and load no marks.
        "--IdentityProvider.cookie_options=path=/",
    ]
    # Marking needs no exchange, but nbgrader complains of its absence at every click.
    logging.getLogger("ServerApp").addFilter(lambda line: "Unwritable dir" not in str(line.msg))
    run_lab(folder.root, url, options)


def _first_page(folder: ClassFolder) -> str:
    """The submissions of the first notebook with an answer waiting, or else the assignments."""
    from nbgrader.api import SubmittedNotebook

    with folder.gradebook() as gradebook:
        graded = gradebook.db.query(SubmittedNotebook)
        if graded.first() is None:
            raise UserError(
                f"Nothing in {folder.root} is graded yet; run `regmetrics grade` first."
            )
        waiting = [
            f"/{one.notebook.assignment.name}/{one.notebook.name}"
            for one in graded.filter(SubmittedNotebook.needs_manual_grade)
        ]
    return "/formgrader/gradebook" + quote(min(waiting, default=""))
