"""What the teacher should look at. Each note states a fact and draws no conclusion.

To add a topic, write a function that yields its notes, under `@topic`. The report, the teacher's
page, the terminal and the `attention` column of grades.csv then show it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from regmetrics.course.translation.in_language import spellings
from regmetrics.kit.language import N_, _, current_language
from regmetrics.kit.names import name_key
from regmetrics.marks.results import AssignmentResults, ExerciseResult, MarkNote, Submission
from regmetrics.reports import likeness
from regmetrics.reports.formats import display_names, lateness, local_points


@dataclass(frozen=True)
class ClassNote:
    """A note with the students whom it is about. `text` is empty where the topic says it all.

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
    notes: list[ClassNote]

    @property
    def students(self) -> list[str]:
        return list(dict.fromkeys(student for note in self.notes for student in note.students))


Finder = Callable[[AssignmentResults], Iterable[ClassNote]]
_FINDERS: list[tuple[str, str, Finder]] = []


def topic(word: str, title: str) -> Callable[[Finder], Finder]:
    def register(find: Finder) -> Finder:
        _FINDERS.append((word, title, find))
        return find

    return register


def topics(results: AssignmentResults, with_waiting: bool = True) -> list[Topic]:
    """Leave out the answers that are waiting where they have a place of their own."""
    if (key := (topics, current_language())) not in results.derived:
        found = (Topic(word, title, _merged(find(results))) for word, title, find in _FINDERS)
        results.derived[key] = [each for each in found if each.students]
    return [each for each in results.derived[key] if with_waiting or each.word != "waiting"]


def words(results: AssignmentResults) -> dict[str, list[str]]:
    """By student, a word for each kind of note."""
    found = defaultdict(set)
    for each in topics(results, with_waiting=False):
        for note in each.notes:
            for student in note.students:
                found[student].add(note.word or each.word)
    return {student: sorted(kinds) for student, kinds in found.items()}


def repairs(results: AssignmentResults) -> list[ClassNote]:
    """What the grader dealt with, and needs no attention."""
    return _merged(_notes(results, needing_attention=False))


@topic("files", N_("Files and runs to check"))
def _files(results: AssignmentResults) -> Iterator[ClassNote]:
    return _notes(results, needing_attention=True)


def _notes(results: AssignmentResults, needing_attention: bool) -> Iterator[ClassNote]:
    for submission in results.submissions:
        places = [("", submission.notes)]
        places += [(notebook.name, notebook.notes) for notebook in submission.notebooks]
        for place, notes in places:
            for note in notes:
                if note.needs_attention == needing_attention:
                    text = note.text if place in note.text else f"{place}: {note.text}"
                    yield ClassNote([submission.student], text, note.kind)


@topic("waiting", N_("Written answers waiting for a mark"))
def _waiting(results: AssignmentResults) -> Iterator[ClassNote]:
    return (ClassNote([one.student]) for one in results.submissions if one.waiting)


@topic("answer-changed", N_("Answers changed after you marked them"))
def _changed(results: AssignmentResults) -> Iterator[ClassNote]:
    for student, notebook, exercise in _exercises(results):
        if exercise.earlier_mark:
            text = f"{notebook}: {exercise.title}"
            yield ClassNote([student], text, place=f"{notebook}/{exercise.id}")


@topic("capped", N_("Your marks above what the exercise is now worth"))
def _capped(results: AssignmentResults) -> Iterator[ClassNote]:
    for student, notebook, exercise in _exercises(results):
        if exercise.uncapped_score is not None:
            text = _("{title}: you gave {given}, which now counts as {maximum}.").format(
                title=f"{notebook}: {exercise.title}",
                given=local_points(exercise.uncapped_score),
                maximum=local_points(exercise.max_score),
            )
            yield ClassNote([student], text, place=f"{notebook}/{exercise.id}")


_MARK_NOTES = {
    MarkNote.REMOVED: N_("The work is no longer in `submitted/`. Its marks still count."),
    MarkNote.RESTORED: N_(
        "The gradebook had lost these marks, and they were put back from a copy. Marks typed in "
        "Formgrader since the last grading were not in that copy."
    ),
    MarkNote.UNCONFIRMED: N_(
        "Marks by hand were kept, but nothing records which answer they were given to."
    ),
}


@topic("gradebook", N_("Marks to check"))
def _mark_notes(results: AssignmentResults) -> Iterator[ClassNote]:
    for submission in results.submissions:
        for kind in submission.mark_notes:
            yield ClassNote([submission.student], _(_MARK_NOTES[kind]), kind)


@topic("late", N_("Handed in late"))
def _late(results: AssignmentResults) -> Iterator[ClassNote]:
    for one in sorted(results.submissions, key=lambda one: -(one.seconds_late or 0)):
        if one.seconds_late:
            yield ClassNote([one.student], lateness(one.seconds_late, one.late_penalty))


@topic("same-name", N_("The same name typed by more than one student"))
def _same_name(results: AssignmentResults) -> Iterator[ClassNote]:
    model, typed = name_key(results.model_name), _typed_names(results)
    return (note for key, note in typed.items() if key != model and len(note.students) > 1)


@topic("two-names", N_("Different names typed in one student's notebooks"))
def _two_names(results: AssignmentResults) -> Iterator[ClassNote]:
    for submission in results.submissions:
        if len(names := _names_in(submission)) > 1:
            typed = "”, “".join(name[:100] for name in names.values())
            yield ClassNote([submission.student], _("Name typed: “{name}”").format(name=typed))


@topic("model-name", N_("The name typed is the one in the model answers"))
def _model_name(results: AssignmentResults) -> Iterator[ClassNote]:
    model = name_key(results.model_name)
    return (note for key, note in _typed_names(results).items() if key == model)


@topic("other-name", N_("A typed name unlike the one in the school's system"))
def _other_name(results: AssignmentResults) -> Iterator[ClassNote]:
    for student, typed in likeness.unrelated_names(results.submissions):
        yield ClassNote([student], _("Name typed: “{name}”").format(name=typed[:100]))


@topic("alike", N_("The same or nearly the same written answer"))
def _alike(results: AssignmentResults) -> Iterator[ClassNote]:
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
                yield ClassNote(
                    students, title if len(students) == len(group) else like_model, "", place
                )


@topic("others-numbers", N_("Numbers that fit another student's tasks"))
def _others_numbers(results: AssignmentResults) -> Iterator[ClassNote]:
    names = display_names(results)
    text = _(
        "In {count} exercises, the numbers typed are wrong for this student and right for {other}."
    )
    for student, other, count in likeness.borrowed_numbers(results.submissions):
        yield ClassNote([student], text.format(count=count, other=names[other]))


@topic("absent", N_("Nothing handed in"))
def _absent(results: AssignmentResults) -> Iterator[ClassNote]:
    return (ClassNote([student]) for student in results.absent if not results.may_be_resit)


def _exercises(results: AssignmentResults) -> Iterator[tuple[str, str, ExerciseResult]]:
    for submission in results.submissions:
        for notebook in submission.notebooks:
            for exercise in notebook.exercises:
                yield submission.student, notebook.name, exercise


def _names_in(submission: Submission) -> dict[str, str]:
    typed = (notebook.typed_name for notebook in submission.notebooks)
    return {name_key(name): name for name in typed if name_key(name)}


def _typed_names(results: AssignmentResults) -> dict[str, ClassNote]:
    typed: dict[str, ClassNote] = {}
    for submission in results.submissions:
        for key, name in _names_in(submission).items():
            text = _("Name typed: “{name}”").format(name=name[:100])
            typed.setdefault(key, ClassNote([], text)).students.append(submission.student)
    return typed


def _merged(notes: Iterable[ClassNote]) -> list[ClassNote]:
    """Notes that say the same of one student each become one. A group stays as it is."""
    groups, students = [], defaultdict[tuple[str, str, str], dict[str, None]](dict)
    for note in notes:
        if len(note.students) > 1:
            groups.append(note)
        else:
            students[note.text, note.word, note.place] |= dict.fromkeys(note.students)
    return groups + [ClassNote(list(who), *said) for said, who in students.items()]
