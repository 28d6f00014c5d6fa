"""Which of a student's saved work counts when an exam closes. Each step is safe to repeat."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from regmetrics.files import Files
from regmetrics.hub.service.exchange.boxes import COPY, SET_ASIDE, Box, Seat, files_of, stamp
from regmetrics.hub.service.homes.offer import HandoutPart
from regmetrics.hub.service.homes.saved_work import Entries
from regmetrics.hub.service.homes.warnings import (
    WarningKind,
    count_answers,
    has_work,
    is_readable,
    missing_answers,
)

# Reading a class takes some seconds, clocks differ, and JupyterLab goes on saving by itself.
GRACE = timedelta(minutes=1)


@dataclass
class SavedWork:
    """What a server held at `time`. `files` lacks any of `entries` that did not fit."""

    time: datetime
    entries: Entries
    files: Files = field(default_factory=dict)

    def saved(self, path: str) -> datetime:
        return self.entries[path].last_modified.astimezone(UTC).replace(tzinfo=None)


def keep_copy(box: Box, part: HandoutPart, closes: datetime, work: SavedWork) -> None:
    if files := _in_time(box, part, closes, work):
        box.keep_only(COPY, part.name, files, stamp(work.time))
        box.note_seat(part.name, _seat(part, files, work))


def keep_final(box: Box, part: HandoutPart, closes: datetime, work: SavedWork | None) -> None:
    """With no `work`, as the server was not reached, the last copy is handed in meanwhile."""
    exam = part.name
    if (box.seat(exam) or Seat()).collected_for == closes:
        return
    if not work:
        if (copy := box.only(COPY, exam)) and copy == _last_known(box, exam):
            _hand_in(box, part, files_of(copy), copy.name)
        return
    if not (work.entries or box.seat(exam) or box.hand_ins(exam)):
        box.note_never_had(exam)
        return
    files = _in_time(box, part, closes, work)
    # Dated when it was saved, as the teacher may close an exam long after its due date.
    saved = min(closes, max(map(work.saved, work.files), default=closes))
    is_taken = _hand_in(box, part, files, box.as_latest(exam, saved))
    is_late = any(
        work.saved(path) > closes + GRACE and work.files[path] != files.get(path)
        for path in work.files
    )
    if (is_late or not is_taken) and has_work(work.files, part):
        box.keep_only(SET_ASIDE, exam, work.files, stamp(work.time))
    seat = _seat(part, files, work)
    seat.collected_for = closes
    box.note_seat(exam, seat)


def _last_known(box: Box, exam: str) -> Path | None:
    kept = filter(None, [box.only(COPY, exam), *box.hand_ins(exam)])
    return max(kept, key=lambda folder: folder.name, default=None)


def _in_time(box: Box, part: HandoutPart, closes: datetime, work: SavedWork) -> Files:
    """The last known version stands in for a file that is late, broken or too large."""
    last = _last_known(box, part.name)
    before = files_of(last) if last else {}
    if not any(path.endswith(".ipynb") for path in work.entries):
        return before
    return {path: before[path] for path in work.entries if path in before} | {
        path: content
        for path, content in work.files.items()
        if work.saved(path) <= closes + GRACE and (path not in before or is_readable(path, content))
    }


def _hand_in(box: Box, part: HandoutPart, files: Files, timestamp: str) -> bool:
    """Whether these are now the files that count.

    Untouched notebooks are no hand-in: they would turn "did not sit it" into a 0. Nor does work
    with fewer answers take the place of what has been handed in.
    """
    last = max(box.hand_ins(part.name), default=None)
    before = files_of(last) if last else {}
    if files == before:
        return True
    if not has_work(files, part) or count_answers(files, part) < count_answers(before, part):
        return False
    kinds = [warning.kind for warning in missing_answers(files, part, last)]
    box.keep(part.name, files, timestamp, WarningKind.EMPTIER in kinds)
    return True


def _seat(part: HandoutPart, files: Files, work: SavedWork) -> Seat:
    unread = [
        path
        for path, entry in work.entries.items()
        if entry.type != "directory"
        and not (path in work.files and is_readable(path, work.files[path]))
    ]
    saved = max(map(work.saved, work.files), default=None) if has_work(files, part) else None
    return Seat(saved, count_answers(files, part), unread if work.entries else [f"{part.name}/"])
