"""Any run of hand-ins, marks, edits in Moodle and rounds keeps the rules in the manual."""

import shutil
from dataclasses import dataclass
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from support.downloads import fetch, send
from support.marks import automatic, empty_class, written
from support.moodle import Site

from regmetrics.kit.language import use_language

STUDENTS = st.sampled_from([1, 2])


@dataclass
class Expected:
    """`by_hand` is the teacher's grade for the present work, and "" where they cleared ours."""

    score: int = 0
    by_hand: str | None = None
    has_teachers_grade: bool = False
    comment: str = ""


class AnyHistory(RuleBasedStateMachine):
    def __init__(self, root):
        super().__init__()
        shutil.rmtree(root, ignore_errors=True)
        self.root = root

    @initialize(
        pass_mark=st.sampled_from([0, 0, 6, 9]),
        language=st.sampled_from(["en", "ca"]),
        seconds_a_step=st.sampled_from([1, 1, 300]),
    )
    def start(self, **site):
        use_language("en")
        self.folder = empty_class(self.root)
        self.site, self.serial = Site("Ana", "Pau", **site), count(1)
        self.expected = {number: Expected() for number in self.site.students}
        self.hand_in(1)
        self.grade_without_uploading()

    def teardown(self):
        self.round()

    @rule(who=STUDENTS)
    def hand_in(self, who):
        self.site.hand_in(who, f"work {next(self.serial)}")
        self.expected[who].by_hand = None

    @rule(who=STUDENTS, score=st.integers(0, 8))
    def mark_here(self, who, score):
        self.expected[who].score = score

    @rule(who=STUDENTS)
    def open_in_grader(self, who):
        self.site.open_in_grader(who)

    @rule(who=STUDENTS)
    def type_a_grade(self, who):
        self.expected[who].has_teachers_grade = True
        self._save(who, grade=f"1.{next(self.serial):02}")

    @rule(who=STUDENTS)
    def comment(self, who):
        self.expected[who].comment = f"<ul><li>Note</li><li>{next(self.serial)}</li></ul>"
        self._save(who, comment=self.expected[who].comment)

    @rule(who=STUDENTS)
    def clear_a_grade_that_a_worksheet_has_shown(self, who):
        attempt = self.site.students[who].latest
        if attempt.work and attempt.grade:
            self.grade_without_uploading()
            self._save(who, grade="")
            self.expected[who].by_hand, self.expected[who].has_teachers_grade = "", False

    @rule()
    def grade_without_uploading(self):
        fetch(self.folder, self.site.work(), self.site.rows(), language=self.site.language)
        marks = {
            str(who): [automatic(min(one.score, 6)), written(max(one.score - 6, 0))]
            for who, one in self.expected.items()
        }
        self.files = send(self.folder, marks).files

    @rule()
    def round(self):
        before = {n: (one.latest, one.in_gradebook) for n, one in self.site.students.items()}
        self.grade_without_uploading()
        for file in self.files:
            self.site.upload(file.path)
        for who, (attempt, grade) in before.items():
            expected, student = self.expected[who], self.site.students[who]
            if attempt.work:
                is_ours = expected.by_hand is None
                grade = f"{expected.score}.00" if is_ours else expected.by_hand
                expected.has_teachers_grade &= not is_ours
                assert (attempt.grade, attempt.has_feedback) == (grade, True)
            assert student.in_gradebook == grade
            assert attempt in student.attempts[-2:], "the round used up more than one attempt"

    @invariant()
    def comments_stay_as_written(self):
        for who, student in self.site.students.items():
            comments = [attempt.comment for attempt in student.attempts if attempt.comment]
            assert "".join(comments[-1:]) == self.expected[who].comment

    def _save(self, who, **fields):
        """Saving anything in the grader confirms the teacher's grade for the work that it shows."""
        attempt, expected = self.site.students[who].latest, self.expected[who]
        self.site.edit(who, **fields)
        if attempt.work and attempt.grade and expected.has_teachers_grade:
            expected.by_hand = attempt.grade


def test_any_history(tmp_path):
    limits = settings(max_examples=80, stateful_step_count=20, derandomize=True, deadline=None)
    run_state_machine_as_test(lambda: AnyHistory(tmp_path / "class"), settings=limits)
