"""Notes on marks that may say more about the grader or the masters than about the work."""

from math import isclose

from regmetrics.grading.self_check import Shortfall
from regmetrics.marks.results import Record
from regmetrics.submissions.masters import Master
from regmetrics.submissions.notes import Flagged, note


def note_doubtful_marks(
    masters: list[Master],
    record: Record,
    earlier: Record | None,
    shortfalls: list[Shortfall],
) -> None:
    """Flag a mark that changed while the work did not, and one that the master loses too.

    A mark that only followed a change of points is the same share of them, and is not flagged.
    """
    same_work = earlier.notebooks if earlier and earlier.files_digest == record.files_digest else {}
    failed = {(each.notebook, each.grade_id) for each in shortfalls}
    for master in masters:
        notebook, notes = record.notebooks[master.name], []
        was = same_work[master.name].exercises if master.name in same_work else {}
        for grade_id, exercise in notebook.exercises.items():
            slot, after = master.by_grade_id[grade_id], exercise.auto_score
            before = was[grade_id].auto_score if grade_id in was else None
            if before is not None and after is not None and before != after:
                points_before = was[grade_id].points or slot.points
                if not isclose(before * slot.points, after * points_before):
                    change = {"before": f"{before:g}", "after": f"{after:g}"}
                    notes.append(note(Flagged.MARK_CHANGED, title=slot.label, **change))
            if (master.name, grade_id) in failed and notebook.was_run and after != slot.points:
                notes.append(note(Flagged.MODEL_FAILS, title=slot.label))
        notebook.notes += dict.fromkeys(notes)
