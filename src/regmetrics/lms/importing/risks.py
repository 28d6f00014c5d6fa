"""What an import would do that the teacher must see, and agree to, before anything changes."""

import hashlib
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

from regmetrics.classroom.folder import TIMESTAMP
from regmetrics.files import read_files
from regmetrics.grading.assignment import is_all_python
from regmetrics.grading.pipeline import Grader
from regmetrics.kit.language import N_
from regmetrics.lms.downloads.archive import Archive
from regmetrics.lms.downloads.work_files import NO_WORK, tasks_marks_in, work_of
from regmetrics.lms.grades.sheet import Participant, match
from regmetrics.lms.importing.plan import ImportPlan
from regmetrics.lms.importing.which_assignment import PLAINLY, tasks_marks
from regmetrics.marks.results import Record
from regmetrics.marks.state_files import read_record
from regmetrics.reports.formats import points
from regmetrics.reports.round_outcome import ImportQuestion, NotesByText
from regmetrics.sentences import Sentence
from regmetrics.submissions.masters import Master, SlotKind

SUMMARY = N_("Check this before importing {files} into {assignment}.")
OLDER = N_("Older work would replace newer work")
OLD_DOWNLOAD = N_(
    "The worksheet says that these students handed in again, but the download has the same files "
    "as before, so it may be an old one"
)
LOST = N_("Notebooks would be lost, or would lose half of their answers or more")
SINKING = N_("Automatic marks would fall")
OTHER_CLASS = N_("These notebooks were made for another class or assignment")
STRANGERS = N_("These students would be added, and seem to be another class's")
OLDER_SHEET = N_("The worksheet is older than the last one, and would take these rows back")
DROPPED = N_("The worksheet lacks these students, who would be given no grade")

# A mark sinks when it loses this share of the automatic points.
SINKS_BY = 0.1
# It is many students when it is this share of those who have work, and at least two.
MANY = 0.25


def question_about(
    plan: ImportPlan, grader: Grader, on_progress: Callable[[int, int], None]
) -> ImportQuestion | None:
    """None for an ordinary import. A download that holds no notebook is refused outright."""
    name, archive = plan.assignment, plan.archive
    if archive and not any(work_of(archive, upload) for upload in plan.download.uploads):
        raise archive.refusal(NO_WORK)
    risks = {OLDER: list(_older(plan)), STRANGERS: _strangers(plan)} | _of_sheet(plan)
    risks[OLD_DOWNLOAD] = list(_unchanged_though_handed_in_again(plan))
    if archive and plan.staged and is_all_python(plan.folder, name):
        risks |= _of_marks(plan, grader, on_progress) | {
            OTHER_CLASS: _of_another_class(plan, archive)
        }
    if not (risks := {text: who for text, who in risks.items() if who}):
        return None
    sheets = [each and each.participants for each in (plan.earlier_sheet, plan.given)]
    digest = hashlib.sha256(ascii((name, plan.before, plan.log.uploads, sheets, risks)).encode())
    return ImportQuestion(
        Sentence(SUMMARY, files=plan.files, assignment=name), risks, digest.hexdigest()
    )


def _older(plan: ImportPlan) -> Iterator[str]:
    """By the dates in the zips, or as it is the very work that was replaced before."""

    def files(directory: Path) -> dict[str, bytes]:
        return read_files(directory) | {TIMESTAMP: b""}

    for key, staged in plan.staged.items():
        earlier, upload = plan.before.get(key), plan.log.uploads[key]
        # With the same fingerprint, it only fills a folder that was deleted.
        if earlier and earlier.fingerprint != upload.fingerprint:
            versions = plan.replaced_work(upload).glob("*")
            if upload.dated < earlier.dated or files(staged) in map(files, versions):
                yield upload.name


def _unchanged_though_handed_in_again(plan: ImportPlan) -> Iterator[str]:
    """Only the teacher can tell an old download from a hand-in that was saved again unchanged."""
    for row, upload in match(plan.sheet, plan.download.uploads):
        earlier = plan.before.get(upload.key)
        if earlier and earlier.fingerprint == upload.fingerprint and row.has_newer_work(earlier):
            newest = max(info.date_time for info in upload.files.values())
            if newest <= earlier.dated and not row.held:
                yield upload.name


def _strangers(plan: ImportPlan) -> list[str]:
    """A download with nobody that the assignment has, in its work or its worksheet."""
    uploads, sheet = plan.download.uploads, plan.earlier_sheet
    if not plan.before or any(upload.key in plan.before for upload in uploads):
        return []
    # With no list of students, a few late ones cannot be told from strangers.
    is_strange = not match(sheet, uploads) if sheet else _is_many(len(uploads), len(plan.before))
    return [upload.name for upload in uploads if is_strange]


def _of_sheet(plan: ImportPlan) -> NotesByText:
    def last_change(row: Participant) -> datetime:
        return max(row.handed_in or datetime.min, row.graded_at or datetime.min)

    if not ((given := plan.given) and (earlier := plan.earlier_sheet)):
        return {}
    keys, newest = (
        {one.key for one in given.participants},
        max(map(last_change, given.participants)),
    )
    with_work = [one for one, _upload in match(earlier, plan.before.values())]
    later = [one for one in earlier.participants if one.key in keys and last_change(one) > newest]
    return {
        DROPPED: [earlier.label(one) for one in with_work if one.key not in keys],
        OLDER_SHEET: list(map(earlier.label, later)),
    }


def _of_marks(
    plan: ImportPlan, grader: Grader, on_progress: Callable[[int, int], None]
) -> NotesByText:
    """Grade all the work that would replace some, and compare. The round reuses these runs."""
    folder, name, uploads = plan.folder, plan.assignment, plan.log.uploads
    staged = {uploads[key].student: place for key, place in plan.staged.items()}
    there = {who: place for who in staged if (place := folder.submission(who, name)).is_dir()}
    before = {who: record for who in there if (record := read_record(folder, name, who))}
    ungraded = {who: there[who] for who in there.keys() - before.keys()}
    before |= grader.try_out(name, ungraded, on_progress)
    after = grader.try_out(name, {who: staged[who] for who in there}, on_progress)

    masters, lost, sinking = grader.assignment(name).masters, [], []
    worth = sum(
        slot.points for each in masters for slot in each.slots if slot.kind is SlotKind.TEST
    )
    for upload in (one for one in uploads.values() if one.student in there):
        old, new = before[upload.student], after[upload.student]
        thinned = [m.name for m in masters if max(1, 2 * _answers(m, new)) <= _answers(m, old)]
        if thinned:
            lost.append(f"{upload.name} ({', '.join(thinned)})")
        if _automatic(old) - _automatic(new) > SINKS_BY * worth:
            sinking.append(f"{upload.name} ({points(_automatic(old))} → {points(_automatic(new))})")
    is_many = _is_many(len(sinking), len(folder.students(name)))
    return {LOST: lost, SINKING: sinking if is_many else []}


def _answers(master: Master, record: Record) -> int:
    """How many answers of this notebook are filled in."""
    kept = record.notebooks.get(master.name)
    return sum(s.grade_id not in kept.unanswered_cells for s in master.answer_slots) if kept else 0


def _automatic(record: Record) -> float:
    notebooks = record.notebooks.values()
    return sum(one.auto_score or 0 for each in notebooks for one in each.exercises.values())


def _is_many(count: int, class_size: int) -> bool:
    return count >= max(2, MANY * class_size)


def _of_another_class(plan: ImportPlan, archive: Archive) -> list[str]:
    """Nearly everybody's, or nobody's: the report points out the odd one."""
    ours, uploads, foreign = tasks_marks(plan.folder, plan.assignment), plan.download.uploads, []
    for seen, upload in enumerate(uploads, start=1):
        if (marks := tasks_marks_in(archive, upload)) and not marks & ours:
            foreign.append(upload.name)
        elif seen - len(foreign) >= (1 - PLAINLY) * len(uploads):
            return []
    return foreign
