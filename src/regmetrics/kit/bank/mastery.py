"""What a student has practised, which objectives they have mastered, and what to ask next."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from regmetrics.kit.bank.question import BankQuestion

# An objective is mastered with this many right answers in a row. Guessing gives one in 64.
STREAK = 3
# A missed question returns after this many others.
_GAP = 2


@dataclass
class PracticeLog:
    # Each question's id, and whether its first answer was right. The oldest comes first.
    answers: list[tuple[str, bool]] = field(default_factory=list)
    # The question on the screen, and whether it is among `answers` yet.
    question: str = ""
    roll: int = 0
    is_answered: bool = False
    # To notice an answer that is left over from the question before.
    last_given: str = ""

    @classmethod
    def read(cls, path: Path) -> "PracticeLog":
        """An empty log if the file is missing or damaged."""
        try:
            log = cls(**json.loads(path.read_bytes()))
            log.answers = [(str(name), bool(is_right)) for name, is_right in log.answers]
        except (OSError, TypeError, ValueError):
            return cls()
        return log

    def write(self, path: Path) -> None:
        draft = path.with_suffix(".draft")
        draft.write_text(json.dumps(asdict(self)), encoding="utf-8")
        draft.replace(path)

    def streak(self, questions: Sequence[BankQuestion]) -> int:
        """Right answers in a row to one objective's questions, up to STREAK.

        It stays short of that while one of them is still missed.
        """
        ids = {question.id for question in questions}
        results = [is_right for name, is_right in reversed(self.answers) if name in ids]
        most = STREAK - any(map(self.is_missed, questions))
        return min([*results, False].index(False), most)

    def is_missed(self, question: BankQuestion) -> bool:
        return not dict(self.answers).get(question.id, True)

    def next_question(self, questions: Sequence[BankQuestion]) -> BankQuestion:
        """One that was missed a while ago, or else the first objective that is not mastered."""
        asked = [name for name, _is_right in reversed(self.answers)]
        objectives = list(dict.fromkeys(question.objective for question in questions))

        def rank(question: BankQuestion) -> tuple[int, ...]:
            since = asked.index(question.id) if question.id in asked else len(asked) + _GAP
            fellows = [each for each in questions if each.objective == question.objective]
            is_missed, is_mastered = self.is_missed(question), self.streak(fellows) == STREAK
            if is_missed and since >= _GAP:
                return 0, -since
            if is_missed or is_mastered or since == 0:
                return 2, since == 0, -since
            return 1, objectives.index(question.objective), -since, question.points

        return min(questions, key=rank)
