"""The part of a submission's marks that goes to the school's system."""

from dataclasses import dataclass, field
from math import floor

from regmetrics.grading.results import Submission


@dataclass(frozen=True)
class Mark:
    score: float
    maximum: float
    is_waiting: bool
    is_automatic_only: bool = False
    comments: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, submission: Submission, auto_only: bool) -> "Mark":
        exercises = [one for notebook in submission.notebooks for one in notebook.exercises]
        counted = [one for one in exercises if one.is_automatic or not auto_only]
        comments = [one.comment for one in counted if one.comment]
        if not auto_only:
            is_waiting = bool(submission.waiting)
            return cls(submission.score, submission.max_score, is_waiting, False, comments)
        score = 0.0
        for notebook in submission.notebooks:
            # A late penalty falls on automatic and written marks alike.
            if earned := sum(one.score for one in notebook.exercises):
                automatic = sum(one.score for one in notebook.exercises if one.is_automatic)
                score += notebook.score * automatic / earned
        return cls(score, sum(one.max_score for one in counted), False, True, comments)

    def out_of(self, maximum: float) -> float:
        """Moodle silently skips a grade above the maximum, as extra credit could give."""
        return min(
            round(maximum * self.score / self.maximum, 2), floor(round(maximum * 100, 6)) / 100
        )
