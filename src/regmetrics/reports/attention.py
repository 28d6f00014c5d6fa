"""What the teacher should look at. Each item states a fact and draws no conclusion.

To add a topic, write a function that yields its items, under `@topic`. The report, the teacher's
page, the terminal and the `attention` column of grades.csv then show it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from regmetrics.course.translation.in_language import spellings
from regmetrics.kit.language import N_, _
from regmetrics.kit.names import name_key
from regmetrics.marks.results import AssignmentResults, ExerciseResult, Submission
from regmetrics.reports import likeness
from regmetrics.reports.formats import display_names, lateness, local_points


@dataclass(frozen=True)
class Item:
    """`text` is in the class's language, and empty where the topic says it all.

    `word` stands for it in grades.csv, if not the topic's. `place` is its "notebook/cell", if any.
    """

    students: list[str]
    text: str = ""
    word: str = ""
    place: str = ""


@dataclass(frozen=True)
class Topic:
    """`title` is in English, as the terminal shows it; the report translates it."""

    word: str
    title: str
    items: list[Item]

    @property
    def students(self) -> list[str]:
        return list(dict.fromkeys(student for item in self.items for student in item.students))


Finder = Callable[[AssignmentResults], Iterable[Item]]
WAITING = "waiting"
_FINDERS: list[tuple[str, str, Finder]] = []


def topic(word: str, title: str) -> Callable[[Finder], Finder]:
    def register(find: Finder) -> Finder:
        _FINDERS.append((word, title, find))
        return find

    return register


def topics(results: AssignmentResults) -> list[Topic]:
    found = (Topic(word, title, _merged(find(results))) for word, title, find in _FINDERS)
    return [each for each in found if each.students]


def words(results: AssignmentResults) -> dict[str, list[str]]:
    """By student, a word for each kind of notice. Waiting answers have a column of their own."""
    found = defaultdict(set)
    for each in topics(results):
        for item in each.items if each.word != WAITING else []:
            for student in item.students:
                found[student].add(item.word or each.word)
    return {student: sorted(kinds) for student, kinds in found.items()}


def repairs(results: AssignmentResults) -> list[Item]:
    """What the grader dealt with, and needs no attention."""
    return _merged(_notes(results, needing_attention=False))


@topic("files", N_("Files and runs to check"))
def _files(results: AssignmentResults) -> Iterator[Item]:
    return _notes(results, needing_attention=True)


def _notes(results: AssignmentResults, needing_attention: bool) -> Iterator[Item]:
    for submission in results.submissions:
        places = [("", submission.notes)]
        places += [(notebook.name, notebook.notes) for notebook in submission.notebooks]
        for place, notes in places:
            for note in notes:
                if note.needs_attention == needing_attention:
                    text = note.text if place in note.text else f"{place}: {note.text}"
                    yield Item([submission.student], text, note.kind)


@topic(WAITING, N_("Written answers waiting for a mark"))
def _waiting(results: AssignmentResults) -> Iterator[Item]:
    return (Item([one.student]) for one in results.submissions if one.waiting)


@topic("answer-changed", N_("Answers changed after you marked them"))
def _changed(results: AssignmentResults) -> Iterator[Item]:
    for student, notebook, exercise in _exercises(results):
        if exercise.earlier_mark:
            text = f"{notebook}: {exercise.title}"
            yield Item([student], text, place=f"{notebook}/{exercise.id}")


@topic("capped", N_("Your marks above what the exercise is now worth"))
def _capped(results: AssignmentResults) -> Iterator[Item]:
    for student, notebook, exercise in _exercises(results):
        if exercise.uncapped_score is not None:
            text = _("{title}: you gave {given}, which now counts as {maximum}.").format(
                title=f"{notebook}: {exercise.title}",
                given=local_points(exercise.uncapped_score),
                maximum=local_points(exercise.max_score),
            )
            yield Item([student], text, place=f"{notebook}/{exercise.id}")


_NOTICES = {
    "removed": N_("The work is no longer in `submitted/`. Its marks still count."),
    "restored": N_(
        "The gradebook had lost these marks, and they were put back from a copy. Marks typed in "
        "Formgrader since the last grading were not in that copy."
    ),
    "unconfirmed": N_(
        "Marks by hand were kept, but nothing records which answer they were given to."
    ),
}


@topic("gradebook", N_("Marks to check"))
def _notices(results: AssignmentResults) -> Iterator[Item]:
    for submission in results.submissions:
        for word in submission.notices:
            yield Item([submission.student], _(_NOTICES[word]), word)


@topic("late", N_("Handed in late"))
def _late(results: AssignmentResults) -> Iterator[Item]:
    for one in sorted(results.submissions, key=lambda one: -(one.seconds_late or 0)):
        if one.seconds_late:
            yield Item([one.student], lateness(one.seconds_late, one.late_penalty))


@topic("same-name", N_("The same name typed by more than one student"))
def _same_name(results: AssignmentResults) -> Iterator[Item]:
    model = name_key(results.model_name)
    typed = _typed_names(results)
    return (item for key, item in typed.items() if key != model and len(item.students) > 1)


@topic("two-names", N_("Different names typed in one student's notebooks"))
def _two_names(results: AssignmentResults) -> Iterator[Item]:
    for submission in results.submissions:
        if len(names := _names_in(submission)) > 1:
            typed = "”, “".join(name[:100] for name in names.values())
            yield Item([submission.student], _("Name typed: “{name}”").format(name=typed))


@topic("model-name", N_("The name typed is the one in the model answers"))
def _model_name(results: AssignmentResults) -> Iterator[Item]:
    model = name_key(results.model_name)
    return (item for key, item in _typed_names(results).items() if key == model)


@topic("other-name", N_("A typed name unlike the one in the school's system"))
def _other_name(results: AssignmentResults) -> Iterator[Item]:
    for student, typed in likeness.unrelated_names(results.submissions):
        yield Item([student], _("Name typed: “{name}”").format(name=typed[:100]))


@topic("alike", N_("The same or nearly the same written answer"))
def _alike(results: AssignmentResults) -> Iterator[Item]:
    for place, task in results.written_tasks.items():
        # The model answer, in each language, is known by a number.
        texts: dict[str | int, str] = dict(enumerate(sorted(spellings(task.model_answer))))
        title = ""
        for student, notebook, exercise in _exercises(results):
            if f"{notebook}/{exercise.id}" == place:
                texts[student] = "\n".join(answer.text for answer in exercise.answers)
                title = exercise.title
        for group in likeness.alike_texts(texts, quoted=task.text):
            if students := sorted(author for author in group if isinstance(author, str)):
                like_model = _("{title}: like the model answer").format(title=title)
                yield Item(
                    students, title if len(students) == len(group) else like_model, "", place
                )


@topic("others-numbers", N_("Numbers that fit another student's tasks"))
def _others_numbers(results: AssignmentResults) -> Iterator[Item]:
    names = display_names(results)
    text = _(
        "In {count} exercises, the numbers typed are wrong for this student and right for {other}."
    )
    for student, other, count in likeness.borrowed_numbers(results.submissions):
        yield Item([student], text.format(count=count, other=names[other]))


@topic("absent", N_("Nothing handed in"))
def _absent(results: AssignmentResults) -> Iterator[Item]:
    return (Item([student]) for student in results.absent if not results.may_be_resit)


def _exercises(results: AssignmentResults) -> Iterator[tuple[str, str, ExerciseResult]]:
    for submission in results.submissions:
        for notebook in submission.notebooks:
            for exercise in notebook.exercises:
                yield submission.student, notebook.name, exercise


def _names_in(submission: Submission) -> dict[str, str]:
    typed = (notebook.typed_name for notebook in submission.notebooks)
    return {name_key(name): name for name in typed if name_key(name)}


def _typed_names(results: AssignmentResults) -> dict[str, Item]:
    typed: dict[str, Item] = {}
    for submission in results.submissions:
        for key, name in _names_in(submission).items():
            text = _("Name typed: “{name}”").format(name=name[:100])
            typed.setdefault(key, Item([], text)).students.append(submission.student)
    return typed


def _merged(items: Iterable[Item]) -> list[Item]:
    """Items that say the same of one student each become one. A group stays as it is."""
    groups, students = [], defaultdict[tuple[str, str, str], dict[str, None]](dict)
    for item in items:
        if len(item.students) > 1:
            groups.append(item)
        else:
            students[item.text, item.word, item.place] |= dict.fromkeys(item.students)
    return groups + [Item(list(who), *said) for said, who in students.items()]
