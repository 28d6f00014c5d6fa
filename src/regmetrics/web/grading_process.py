"""One round of grading for the teacher's page, in a process of its own.

It reads the class and `run_round`'s options as JSON, and prints a `RoundUpdate` a line, as JSON.
"""

import hashlib
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from regmetrics.errors import UserError
from regmetrics.kit.language import _, ngettext, use_language
from regmetrics.migration.upgrade import open_class
from regmetrics.nbgrader_compat import skip_iri_grammar
from regmetrics.sentences import translated

if TYPE_CHECKING:
    from regmetrics.classroom.folder import ClassFolder
    from regmetrics.marks.results import AssignmentResults
    from regmetrics.reports.round_outcome import ImportQuestion, NotesByText, Round, Uploads


class DeliveredFile(msgspec.Struct):
    title: str
    content: bytes


class Delivery(msgspec.Struct):
    """What goes back to one system. `files` go by the name that they are downloaded under.

    They are kept whole, as another tab or a terminal may write another assignment's over them.
    """

    title: str
    contents: str
    is_automatic_only: bool
    files: dict[str, DeliveredFile]
    advice: list[str]
    notes: dict[str, list[str]]


class FinishedRound(msgspec.Struct):
    """A round, in the class's language. `marks` has the digest of each assignment's files.

    `about` is the assignment that the round was given files for, or told to prepare.
    """

    said: list[str]
    notes: dict[str, list[str]]
    about: str
    deliveries: list[Delivery]
    deliveries_for: str
    marks: dict[str, str]


class RoundUpdate(msgspec.Struct, forbid_unknown_fields=True):
    done: int = 0
    total: int = 0
    problem: str = ""
    question: dict[str, Any] | None = None
    outcome: FinishedRound | None = None


def marks_digests(folder: "ClassFolder", graded: "Iterable[AssignmentResults]") -> dict[str, str]:
    """By assignment, a digest of all that its files to upload are made from."""
    from regmetrics.lms.import_log import ImportLog
    from regmetrics.marks.state_files import read_bytes

    record, digests = ImportLog(folder), {}
    for each in graded:
        log, sheet = record.assignments.get(each.name), read_bytes(record.sheet_copy(each.name))
        made_from = each.submissions, each.scale, log and log.uploads, sheet
        digests[each.name] = hashlib.sha256(msgspec.json.encode(made_from)).hexdigest()
    return digests


def main() -> None:
    skip_iri_grammar()
    from regmetrics.workflow import run_round

    options: dict[str, Any] = msgspec.json.decode(sys.stdin.buffer.read())
    options |= {name: Path(options[name]) for name in ("download", "worksheet") if name in options}
    agreed = options.pop("agreed", None)

    def agree(question: "ImportQuestion") -> bool:
        """The page cannot answer meanwhile, so it starts again with the digest that it showed."""
        if question.digest != agreed:
            summary, risks = translated(question.summary), _in_language(question.risks)
            _send(
                RoundUpdate(
                    question={"summary": summary, "risks": risks, "digest": question.digest}
                )
            )
            sys.exit()
        return True

    try:
        folder = open_class(Path(options.pop("root")))
        use_language(folder.settings.language)
        done = run_round(
            folder, agree=agree, on_progress=lambda *step: _send(RoundUpdate(*step)), **options
        )
        is_about_one = any(map(options.get, ("download", "worksheet", "assignment")))
        _send(RoundUpdate(outcome=_outcome(done, folder, done.uploads_for if is_about_one else "")))
    except (UserError, OSError) as error:
        _send(RoundUpdate(problem=translated(error)))


def _send(message: RoundUpdate) -> None:
    sys.stdout.buffer.write(b"\n" + msgspec.json.encode(message) + b"\n")
    sys.stdout.buffer.flush()


def _outcome(done: "Round", folder: "ClassFolder", about: str) -> FinishedRound:
    graded = ngettext("{count} submission graded.", "{count} submissions graded.", done.graded)
    said = [translated(done.reading.summary)] if done.reading else []
    said += [graded.format(count=done.graded)] if done.graded else []
    deliveries = [_delivery(each, done.uploads_for) for each in done.uploads]
    notes = _in_language((done.reading.notes if done.reading else {}) | done.notes)
    marks = marks_digests(folder, done.assignments)
    return FinishedRound(said, notes, about, deliveries, done.uploads_for, marks)


def _delivery(uploads: "Uploads", assignment: str) -> Delivery:
    prefix = [assignment, _("automatic-only")] if uploads.is_automatic_only else [assignment]
    files = {
        "-".join([*prefix, *file.path.parts[-2:]]): DeliveredFile(
            translated(file.title), file.path.read_bytes()
        )
        for file in uploads.files
    }
    return Delivery(
        translated(uploads.title),
        translated(uploads.contents),
        uploads.is_automatic_only,
        files,
        [translated(line) for line in uploads.advice],
        _in_language(uploads.notes),
    )


def _in_language(notes: "NotesByText") -> dict[str, list[str]]:
    from regmetrics.safe_html import printable

    return {translated(text): list(map(printable, names)) for text, names in notes.items()}


if __name__ == "__main__":
    main()
