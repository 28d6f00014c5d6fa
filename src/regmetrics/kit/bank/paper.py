"""The questions of an exam, as exercises. Only the teacher's copy of the subject has them."""

from dataclasses import dataclass, replace

from regmetrics.kit import bank, subject
from regmetrics.kit.bank.question import BankQuestion, Draw
from regmetrics.kit.exercises import Exercise, UnknownExercise
from regmetrics.kit.language import _
from regmetrics.kit.own_tasks import own_version, typed_name
from regmetrics.kit.verdict import Failed, Outcome, Verdict


def variable_of(question: BankQuestion) -> str:
    """It does not follow the question's number, so a question can be dropped after the exam."""
    name = question.id.replace("-", "_")
    return getattr(question, "function", name if name.isidentifier() else f"answer_{name}")


@dataclass(frozen=True, kw_only=True, eq=False)
class PaperQuestion(Exercise):
    @property
    def question(self) -> BankQuestion:
        for question in bank.exam_questions():
            if question.id == self.id:
                return question
        raise UnknownExercise(f"{self.place}: exam_bank/ has no question {self.id}.")

    @property
    def name(self) -> str:
        return variable_of(self.question)

    def draw_for(self, student: str) -> Draw:
        rolls = subject.paper()["questions"][self.id]["rolls"]
        return self.question.rolled(own_version(self.id, student, rolls))

    def diagnose(self) -> Verdict:
        """With all that feedback shows: the question as it was asked, and its working."""
        student = typed_name()
        draw = self.draw_for(student)
        seen = own_version(self.id, student, subject.versions()[self.id])
        verdict, option = draw.mark(self.name), ""
        if verdict.outcome is Outcome.NOT_ATTEMPTED:
            verdict = replace(verdict, message=_("You gave no answer."))
        elif chosen := getattr(self.question.exercise(draw, self.name), "chosen", None):
            try:
                option = f"**{chosen()})** {seen['options'][chosen()]}"
            except Failed:
                option = ""
        return replace(
            verdict,
            question=seen["text"],
            picture=seen.get("picture"),
            option=option,
            working=draw.working,
            final=verdict.final or verdict.outcome is Outcome.RIGHT,
        )


def exam_paper(*ids: str) -> list[PaperQuestion]:
    return [PaperQuestion(id=each) for each in ids]
