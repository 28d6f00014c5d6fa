"""Every student's answer to one question, in the order in which they are marked."""

from collections import Counter
from dataclasses import dataclass

from regmetrics.kit.language import _
from regmetrics.kit.names import name_key
from regmetrics.marks.gradebook import full_name
from regmetrics.marks.outline import Question
from regmetrics.marks.results import Status
from regmetrics.marks.store import MarkStore
from regmetrics.reports.formats import told_apart

_MOST_COMMENTS = 200


@dataclass(frozen=True)
class Turn:
    """`label` is the student's name, or a number where names are hidden."""

    submission: str
    student: str
    label: str
    score: float | None
    status: Status


def queue(store: MarkStore, question: Question, hide_names: bool) -> list[Turn]:
    """By name; with names hidden, by the submission's id, which is random and stays the same."""
    ledger, key = store.ledger, (question.notebook, question.id)
    grades, people = ledger.grades(only=key), ledger.students()
    excluded = store.folder.coursedir.student_id_exclude.split(",")
    rows = [
        row
        for student, row in ledger.submissions().items()
        if row.id in grades and student not in excluded
    ]
    names = told_apart({student: full_name(person) for student, person in people.items()})
    rows.sort(key=lambda row: ("" if hide_names else name_key(names[row.student_id]), row.id))
    turns = []
    for number, row in enumerate(rows, 1):
        grade = grades[row.id][key]
        score = grade.auto_score if grade.manual_score is None else grade.manual_score
        label = _("Answer {number}").format(number=number) if hide_names else names[row.student_id]
        status = Status.of(score, question.points)
        turns.append(Turn(row.id, row.student_id, label, score, status))
    return turns


def next_turn(turns: list[Turn], current: Turn) -> Turn | None:
    """The next answer that is waiting, going round; if none is, the next of all."""
    place = turns.index(current)
    waiting = [each for each in turns[place + 1 :] + turns[:place] if each.score is None]
    return next(iter(waiting or turns[place + 1 :]), None)


def earlier_comments(store: MarkStore, question: Question) -> list[str]:
    """Each line of the comments on this question, the most used first."""
    cells = [(question.notebook, name) for name in question.comment_cells]
    lines = Counter(
        line.strip()
        for rows in store.ledger.comments(only=cells).values()
        for row in rows.values()
        for line in (row.manual_comment or "").splitlines()
        if line.strip()
    )
    return sorted(lines, key=lambda line: (-lines[line], line))[:_MOST_COMMENTS]
