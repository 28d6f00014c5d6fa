"""The class in figures: the spread of marks, success by exercise and the commonest mistakes."""

from collections import Counter
from dataclasses import dataclass, field
from math import ceil, floor, log10
from statistics import fmean, median

from regmetrics.course.objectives import TestedObjective
from regmetrics.marks.results import ExerciseResult, Status, Submission

BANDS = 10


@dataclass(frozen=True)
class Spread:
    """`bands` counts the students in each tenth of the maximum; the last includes full marks."""

    maximum: float
    mean: float
    median: float
    lowest: float
    highest: float
    bands: list[int]
    waiting: int


@dataclass(frozen=True)
class Success:
    title: str
    statuses: Counter[Status] = field(default_factory=Counter)


@dataclass(frozen=True)
class ObjectiveResult:
    """Those who are `behind` earned under half of its points."""

    text: str
    score: float
    maximum: float
    behind: list[str]

    @property
    def share(self) -> float:
        return self.score / self.maximum


@dataclass(frozen=True)
class CommonMistake:
    """The dictionaries are sets that keep their order. `place` is where it was first made."""

    name: str
    place: str
    rereads: dict[str, None] = field(default_factory=dict)
    students: dict[str, None] = field(default_factory=dict)
    notebooks: dict[str, None] = field(default_factory=dict)


@dataclass(frozen=True)
class Estimates:
    """One exercise's estimates of an error, beside the errors that were measured."""

    title: str
    by_student: dict[str, ExerciseResult] = field(default_factory=dict)

    @property
    def top(self) -> float:
        """Where both axes end: a round figure past every measured error, whatever was estimated."""
        highest = 1.2 * max(1e-9, *(e.diagnosis.measured or 0 for e in self.by_student.values()))
        step = 10.0 ** floor(log10(highest / 5))
        return 2 * step * ceil(highest / 2 / step)


def estimates(submissions: list[Submission]) -> list[Estimates]:
    found: dict[tuple[str, str], Estimates] = {}
    for submission in submissions:
        for notebook in submission.notebooks:
            for exercise in notebook.exercises:
                if None not in (exercise.diagnosis.measured, exercise.diagnosis.estimated):
                    plot = found.setdefault((notebook.name, exercise.id), Estimates(notebook.title))
                    plot.by_student[submission.student] = exercise
    return list(found.values())


def spread(submissions: list[Submission]) -> Spread:
    scores = [submission.score for submission in submissions]
    maximum = max(submission.max_score for submission in submissions)
    bands = Counter(
        min(int(round(BANDS * score / (maximum or 1), 9)), BANDS - 1) for score in scores
    )
    return Spread(
        maximum=maximum,
        mean=fmean(scores),
        median=median(scores),
        lowest=min(scores),
        highest=max(scores),
        bands=[bands[band] for band in range(BANDS)],
        waiting=sum(submission.waiting for submission in submissions),
    )


def success(submissions: list[Submission]) -> dict[str, dict[str, Success]]:
    """By the name of the notebook, then by the id of the exercise."""
    found: dict[str, dict[str, Success]] = {}
    for submission in submissions:
        for notebook in submission.notebooks:
            exercises = found.setdefault(notebook.name, {})
            for exercise in notebook.exercises:
                if exercise.id not in exercises:
                    exercises[exercise.id] = Success(exercise.title)
                exercises[exercise.id].statuses[exercise.status] += 1
    return found


def by_objective(
    objectives: list[TestedObjective], submissions: list[Submission]
) -> list[ObjectiveResult]:
    """The weakest first. A notebook that was not handed in says nothing of what was learnt."""
    found = []
    for objective in objectives:
        marks = {
            submission.student: (sum(e.score for e in tests), sum(e.max_score for e in tests))
            for submission in submissions
            if (tests := _tests_of(objective, submission))
        }
        if maximum := sum(most for _score, most in marks.values()):
            score = sum(score for score, _most in marks.values())
            behind = [student for student, (own, most) in marks.items() if 2 * own < most]
            found.append(ObjectiveResult(objective.text, score, maximum, behind))
    return sorted(found, key=lambda each: each.share)


def _tests_of(objective: TestedObjective, submission: Submission) -> list[ExerciseResult]:
    marked = (e for each in submission.notebooks if each.was_run for e in each.exercises)
    return [e for e in marked if e.id in objective.tests and e.status is not Status.WAITING]


def mistakes(submissions: list[Submission]) -> list[CommonMistake]:
    """The commonest first. Mistakes of one name are one, whatever exercises they were made in."""
    found: dict[str, CommonMistake] = {}
    for submission in submissions:
        for notebook in submission.notebooks:
            for exercise in notebook.exercises:
                diagnosis = exercise.diagnosis
                if diagnosis.mistake and exercise.status is not Status.RIGHT:
                    name = diagnosis.mistake_name or diagnosis.mistake
                    first = CommonMistake(name, f"{notebook.name}/{exercise.id}")
                    mistake = found.setdefault(name, first)
                    mistake.rereads.update({diagnosis.reread: None} if diagnosis.reread else {})
                    mistake.students[submission.student] = None
                    mistake.notebooks[notebook.name] = None
    return sorted(found.values(), key=lambda one: (-len(one.students), min(one.notebooks)))
