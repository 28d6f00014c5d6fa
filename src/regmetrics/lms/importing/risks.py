"""What an import would do that the teacher must see, and agree to, before anything changes."""

import hashlib
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

from regmetrics.classroom.folder import TIMESTAMP, ClassFolder
from regmetrics.execution.pool import Pool
from regmetrics.files import read_files
from regmetrics.grading.assignment import Assignment, is_all_python
from regmetrics.grading.hand_in import HandIn, prepare, read_work
from regmetrics.grading.scoring import score_hand_in
from regmetrics.kit.language import N_
from regmetrics.lms.downloads.archive import Upload
from regmetrics.lms.grades.matching import match
from regmetrics.lms.grades.sheet import Participant
from regmetrics.lms.importing.steps import Plan, replaced_work
from regmetrics.lms.importing.which_assignment import PLAINLY, tasks_marks, work_of
from regmetrics.marks.results import Record
from regmetrics.marks.state_files import read_record
from regmetrics.reports.formats import points
from regmetrics.reports.round_outcome import Question, Remarks
from regmetrics.sentences import Sentence
from regmetrics.submissions.masters import SlotKind

SUMMARY = N_("Check this before importing {files} into {assignment}.")
OLDER = N_("Older work would replace newer work")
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
# Only if one of this many marks sinks is all the new work graded on trial, which doubles its time.
TRIAL = 4


def question_about(
    plan: Plan, folder: ClassFolder, pool: Pool, masters_of: Callable[[str], Assignment]
) -> Question | None:
    """None for an ordinary import. A download that holds no notebook is refused outright."""
    name, archive = plan.record.latest, plan.archive
    if archive and not any(work_of(folder, archive, upload) for upload in plan.found.uploads):
        raise archive.refusal(N_("{file} holds no notebook, so there is nothing to grade."))
    risks = {OLDER: list(_older(plan, folder)), STRANGERS: _strangers(plan)} | _of_sheet(plan)
    if plan.staged and is_all_python(folder, name):
        risks |= _of_work(plan, folder, pool, masters_of(name))
    if not (risks := {text: who for text, who in risks.items() if who}):
        return None
    sheets = [each and each.participants for each in (plan.earlier_sheet, plan.given)]
    digest = hashlib.sha256(ascii((name, plan.before, plan.record.uploads, sheets, risks)).encode())
    return Question(Sentence(SUMMARY, files=plan.files, assignment=name), risks, digest.hexdigest())


def _older(plan: Plan, folder: ClassFolder) -> Iterator[str]:
    """By the dates in the zips, or as it is the very work that was replaced before."""
    for key in filter(plan.before.__contains__, plan.staged):
        earlier, upload = plan.before[key], plan.record.uploads[key]
        if earlier.fingerprint == upload.fingerprint:
            continue  # It only fills a folder that was deleted.
        versions = replaced_work(folder, plan.record.latest, upload).glob("*")
        if upload.dated < earlier.dated or _files(plan.staged[key]) in map(_files, versions):
            yield upload.name


def _files(directory: Path) -> dict[str, bytes]:
    return read_files(directory) | {TIMESTAMP: b""}


def _strangers(plan: Plan) -> list[str]:
    """A download with nobody that the assignment has, in its work or its worksheet."""
    uploads, sheet = plan.found.uploads, plan.earlier_sheet
    if not plan.before or any(upload.key in plan.before for upload in uploads):
        return []
    # With no list of students, a few late ones cannot be told from strangers.
    is_strange = not match(sheet, uploads) if sheet else _is_many(len(uploads), len(plan.before))
    return [upload.name for upload in uploads if is_strange]


def _of_sheet(plan: Plan) -> Remarks:
    given, earlier = plan.given, plan.earlier_sheet
    if not (given and earlier):
        return {}
    rows = {one.key: one for one in given.participants}
    with_work = [one for one, _upload in match(earlier, plan.before.values())]
    risks = {DROPPED: [earlier.label(one) for one in with_work if one.key not in rows]}
    newest = max(map(_last_change, given.participants), default=datetime.min)
    later = [one for one in earlier.participants if one.key in rows and _last_change(one) > newest]
    risks[OLDER_SHEET] = list(map(earlier.label, later))
    return risks


def _last_change(row: Participant) -> datetime:
    return max(row.handed_in or datetime.min, row.graded_at or datetime.min)


def _of_work(plan: Plan, folder: ClassFolder, pool: Pool, assignment: Assignment) -> Remarks:
    uploads = plan.record.uploads
    names = {uploads[key].student: uploads[key].name for key in plan.staged}
    staged = {uploads[key].student: place for key, place in plan.staged.items()}

    def read(student: str, directory: Path) -> HandIn:
        return prepare(folder, assignment, student, read_work(folder, directory))

    lost, on_trial = [], []
    for student, directory in staged.items():
        record = read_record(folder, assignment.name, student)
        if not (there := folder.submission(student, assignment.name)).is_dir():
            continue
        hand_in = read(student, directory)
        had = _answers(assignment, record or read(student, there))
        has = _answers(assignment, hand_in)
        if notebooks := [name for name in had if had[name] and 2 * has[name] <= had[name]]:
            lost.append(f"{names[student]} ({', '.join(notebooks)})")
        if record:
            on_trial.append((hand_in, _automatic(record)))
    sinking = _sinking(assignment, pool, on_trial, len(folder.students(assignment.name)))
    return {
        LOST: lost,
        SINKING: [f"{names[student]} ({fall})" for student, fall in sinking.items()],
        OTHER_CLASS: _of_another_class(plan, folder),
    }


def _answers(assignment: Assignment, work: Record | HandIn) -> dict[str, int]:
    """How many answers are filled in, by notebook."""
    counts = {}
    for master in assignment.masters:
        name, slots = master.name, master.answer_slots
        if isinstance(work, Record):
            kept = work.notebooks.get(name)
            filled = [slot for slot in slots if kept and slot.grade_id not in kept.unanswered_cells]
        else:
            rebuilt = work.rebuilt.get(name)
            filled = [slot for slot in slots if rebuilt and rebuilt.answer(slot)]
        counts[name] = len(filled)
    return counts


def _sinking(
    assignment: Assignment, pool: Pool, on_trial: list[tuple[HandIn, float]], class_size: int
) -> dict[str, str]:
    """Each mark that would sink, as "80 → 20", if many would. Nothing of the trial is stored."""
    slots = [slot for master in assignment.masters for slot in master.slots]
    margin = SINKS_BY * sum(slot.points for slot in slots if slot.kind is SlotKind.TEST)

    def falls(some: list[tuple[HandIn, float]]) -> dict[str, str]:
        found = {}
        for (hand_in, before), runs in pool.run((each, each[0].jobs) for each in some):
            after = _automatic(score_hand_in(assignment, hand_in, runs))
            if before - after > margin:
                found[hand_in.student] = f"{points(before)} → {points(after)}"
        return found

    if not _is_many(len(on_trial), class_size):
        return {}
    # The highest marks have furthest to fall.
    on_trial = sorted(on_trial, key=lambda each: -each[1])
    if found := falls(on_trial[:TRIAL]):
        found |= falls(on_trial[TRIAL:])
    return dict(sorted(found.items())) if _is_many(len(found), class_size) else {}


def _automatic(record: Record) -> float:
    notebooks = record.notebooks.values()
    return sum(one.auto_score or 0 for each in notebooks for one in each.exercises.values())


def _is_many(count: int, class_size: int) -> bool:
    return count >= max(2, MANY * class_size)


def _of_another_class(plan: Plan, folder: ClassFolder) -> list[str]:
    """Nearly everybody's, or nobody's: the report points out the odd one."""
    ours, uploads = tasks_marks(folder, plan.record.latest), plan.found.uploads

    def is_foreign(upload: Upload) -> bool:
        assert plan.archive
        work = work_of(folder, plan.archive, upload)
        marks = {notebook.tasks_mark for file in work for notebook in file.notebooks} - {""}
        return bool(marks) and not marks & ours

    if not any(map(is_foreign, uploads[:TRIAL])):
        return []
    names = [upload.name for upload in uploads if is_foreign(upload)]
    return names if len(names) > PLAINLY * len(uploads) else []
