"""What the teacher should look at. Each item states a fact and draws no conclusion."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from regmetrics.grading.results import AssignmentResults, Submission
from regmetrics.kit.language import N_, _
from regmetrics.kit.names import name_key
from regmetrics.reports.formats import lateness


@dataclass(frozen=True)
class Item:
    """`text` is in the class's language, and empty where the topic says it all."""

    students: list[str]
    text: str = ""


@dataclass(frozen=True)
class Topic:
    """`title` is in English, as the terminal shows it; the report translates it."""

    title: str
    items: list[Item]

    @property
    def students(self) -> list[str]:
        return list(dict.fromkeys(student for item in self.items for student in item.students))


def topics(results: AssignmentResults) -> list[Topic]:
    submissions = results.submissions
    typed = _typed_names(submissions)
    model = typed.pop(name_key(results.model_name), None)
    found = {
        N_("Files and runs to check"): notes(results, needing_attention=True),
        N_("Written answers waiting for a mark"): [
            Item([submission.student for submission in submissions if submission.waiting])
        ],
        N_("Answers changed after you marked them"): _grouped(
            (submission.student, text)
            for submission in submissions
            for text in _changed(submission)
        ),
        N_("Handed in late"): _grouped(
            (submission.student, lateness(submission.seconds_late))
            for submission in sorted(submissions, key=lambda late: -late.seconds_late)
            if submission.seconds_late > 0
        ),
        N_("The same name typed by more than one student"): [
            item for item in typed.values() if len(item.students) > 1
        ],
        N_("The name typed is the one in the model answers"): [model] if model else [],
        N_("Nothing handed in"): [Item(list(results.absent))],
    }
    return [topic for title, items in found.items() if (topic := Topic(title, items)).students]


def notes(results: AssignmentResults, needing_attention: bool) -> list[Item]:
    """The grader's notes, each once, with the students that it is about."""

    def texts(submission: Submission) -> Iterator[str]:
        places = [("", submission.notes)]
        places += [(notebook.name, notebook.notes) for notebook in submission.notebooks]
        for place, place_notes in places:
            for note in place_notes:
                if note.needs_attention == needing_attention:
                    yield note.text if place in note.text else f"{place}: {note.text}"

    return _grouped(
        (submission.student, text)
        for submission in results.submissions
        for text in texts(submission)
    )


def _changed(submission: Submission) -> Iterator[str]:
    for notebook in submission.notebooks:
        for exercise in notebook.exercises:
            if exercise.earlier_mark:
                yield f"{notebook.name}: {exercise.title}"


def _typed_names(submissions: list[Submission]) -> dict[str, Item]:
    typed: dict[str, Item] = {}
    for submission in submissions:
        names = {name_key(book.typed_name): book.typed_name for book in submission.notebooks}
        names.pop("", None)
        for key, name in names.items():
            text = _("Name typed: “{name}”").format(name=name[:100])
            typed.setdefault(key, Item([], text)).students.append(submission.student)
    return typed


def _grouped(facts: Iterator[tuple[str, str]]) -> list[Item]:
    students: dict[str, dict[str, None]] = defaultdict(dict)
    for student, text in facts:
        students[text][student] = None
    return [Item(list(who), text) for text, who in students.items()]
