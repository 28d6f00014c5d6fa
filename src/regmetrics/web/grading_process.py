"""One round of grading for the teacher's page, in a process of its own.

It reads the class and `run_round`'s options as JSON, and prints each `Message` as a line of JSON.
"""

import hashlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from regmetrics.errors import UserError
from regmetrics.kit.language import ngettext, use_language
from regmetrics.nbgrader_compat import skip_iri_grammar
from regmetrics.sentences import translated

if TYPE_CHECKING:
    from regmetrics.grading.results import AssignmentResults
    from regmetrics.reports.round_outcome import Remarks, Round


class Delivery(msgspec.Struct):
    """What goes back to one system. `files` has the title of each, by its path in the class."""

    title: str
    files: dict[str, str]
    advice: list[str]
    remarks: dict[str, list[str]]


class Outcome(msgspec.Struct):
    """A round, in the class's language. `marks` is the digest of the marks that its files hold.

    `absent` has, by assignment, those with no work, of whom some are only in a worksheet.
    """

    said: list[str]
    remarks: dict[str, list[str]]
    deliveries: list[Delivery]
    deliveries_for: str
    marks: str
    absent: dict[str, dict[str, str]]


class Message(msgspec.Struct, forbid_unknown_fields=True):
    done: int = 0
    total: int = 0
    problem: str = ""
    outcome: Outcome | None = None


def marks_digest(assignments: "list[AssignmentResults]") -> str:
    marks = [(each.name, each.submissions, each.scale) for each in assignments]
    return hashlib.sha256(msgspec.json.encode(marks)).hexdigest()


def main() -> None:
    skip_iri_grammar()
    from regmetrics.course.class_folder import ClassFolder
    from regmetrics.workflow import run_round

    options: dict[str, Any] = msgspec.json.decode(sys.stdin.buffer.read())
    options |= {name: Path(options[name]) for name in ("download", "worksheet") if name in options}
    try:
        folder = ClassFolder.open(Path(options.pop("root")))
        use_language(folder.settings.language)
        done = run_round(folder, on_progress=lambda *step: _send(Message(*step)), **options)
        _send(Message(outcome=_outcome(done, folder.root)))
    except (UserError, OSError) as error:
        _send(Message(problem=translated(error)))


def _send(message: Message) -> None:
    sys.stdout.buffer.write(b"\n" + msgspec.json.encode(message) + b"\n")
    sys.stdout.buffer.flush()


def _outcome(done: "Round", root: Path) -> Outcome:
    graded = ngettext("{count} submission graded.", "{count} submissions graded.", done.graded)
    said = [translated(done.reading.summary)] if done.reading else []
    said += [graded.format(count=done.graded)] if done.graded else []
    deliveries = [
        Delivery(
            translated(each.title),
            {file.path.relative_to(root).as_posix(): translated(file.title) for file in each.files},
            [translated(line) for line in each.advice],
            _in_language(each.remarks),
        )
        for each in done.uploads
    ]
    remarks = _in_language((done.reading.remarks if done.reading else {}) | done.remarks)
    absent = {results.name: results.absent for results in done.assignments}
    return Outcome(
        said, remarks, deliveries, done.uploads_for, marks_digest(done.assignments), absent
    )


def _in_language(remarks: "Remarks") -> dict[str, list[str]]:
    from regmetrics.safe_html import printable

    return {translated(text): list(map(printable, names)) for text, names in remarks.items()}


if __name__ == "__main__":
    main()
