"""The part of a submission's marks that goes to the school's system."""

from dataclasses import dataclass
from math import floor

from regmetrics.marks.results import Submission
from regmetrics.reports.formats import rounded


@dataclass(frozen=True)
class Mark:
    score: float
    maximum: float
    is_waiting: bool

    @classmethod
    def of(cls, submission: Submission, auto_only: bool) -> "Mark":
        if not auto_only or submission.has_written_mark:
            return cls(submission.score, submission.max_score, bool(submission.waiting))
        exercises = (one for notebook in submission.notebooks for one in notebook.exercises)
        maximum = sum(one.max_score for one in exercises if one.is_automatic)
        return cls(submission.score, maximum, False)

    def out_of(self, maximum: float) -> float:
        """Moodle silently skips a grade above the maximum, as extra credit could give."""
        return min(
            rounded(maximum * self.score / self.maximum), floor(round(maximum * 100, 6)) / 100
        )
