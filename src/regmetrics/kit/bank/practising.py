"""What practice.ipynb calls: a question, its mark, and the objectives mastered so far."""

import json
import secrets
import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from IPython.display import display as show

from regmetrics.kit import bank, display, workspace
from regmetrics.kit.bank.mastery import STREAK, PracticeLog
from regmetrics.kit.bank.question import ANSWER, BankQuestion, Draw, Objective
from regmetrics.kit.exercises.forms import form_of
from regmetrics.kit.form_only import FormOnly
from regmetrics.kit.language import _
from regmetrics.kit.probe.journal import running_shell
from regmetrics.kit.verdict import Outcome

LOG_FILE = ".practice.json"
# A handout lists its lessons here, in its copy of the package.
_LESSONS = Path(__file__).parents[2] / "lessons.json"
# Not the subject's seed: a question stays the same when another assignment arrives.
_SEED = "practice"
_GIVING_UP = "?"


@dataclass(frozen=True)
class _Markdown:
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


@dataclass
class _Sitting:
    path: Path
    log: PracticeLog
    # The student has been told that their answer looks left over, so a second run counts.
    was_warned: bool = False


def practice(*topics: str) -> None:
    """Show the next question, or the same until it is answered.

    A topic is the id of a lesson, an objective, an exercise or a question.
    """
    sitting, everything = _sitting(), _questions()
    log, sitting.was_warned = sitting.log, False
    if not (questions := [each for each in everything if _is_about(each, topics)]):
        lessons = dict.fromkeys(f'`"{each.objective.reread.lesson}"`' for each in everything)
        message = _("There are no questions on that. These lessons have some: {lessons}.")
        return display.message_view(message.format(lessons=", ".join(lessons) or "–")).show()
    if log.is_answered or not (draw := _on_screen(questions)):
        draw = log.next_question(questions).deal(secrets.randbelow(10**9), _SEED)
        log.question, log.roll, log.is_answered = draw.question.id, draw.roll, False
        vars(sys.modules["__main__"])[ANSWER] = ...
        _save()
    title = _("Question {number}").format(number=len(log.answers) + 1)
    again = _("You missed this one before.") if log.is_missed(draw.question) else ""
    # The objective is not named, as it could give away which metric to use.
    show(_Markdown(f"### {title}\n\n{again and f'*{again}*'}\n\n{draw.text}"))
    if picture := draw.picture:
        show(picture)
    options = [f"- **{letter})** {text}" for letter, text in draw.options.items()]
    how = _("Your answer goes in the next cell, in this form:")
    if options:
        how = _("Your answer goes in the next cell, with one letter between the quotes:")
    show(_Markdown("\n".join([*options, "", how, "", "```python", draw.stub(), "```"])))


def mark() -> None:
    """Mark the answer and show the working. Only a question's first answer counts."""
    sitting, questions = _sitting(), _questions()
    log = sitting.log
    if not (draw := _on_screen(questions)):
        return display.message_view(_("First run `kit.practice()` to get a question.")).show()
    verdict, given = draw.mark(), _given(draw)
    if not given:
        # A slip of form, such as a decimal comma, costs nothing and reveals nothing.
        return display.verdict_view(replace(verdict, reread="")).show()
    if not log.is_answered and given == log.last_given and not sitting.was_warned:
        sitting.was_warned = True
        message = _(
            "That is the same answer as to the last question, so it is not marked yet. Change it "
            "and run its cell or, if you mean it, run this cell again."
        )
        return display.message_view(message).show()
    remark = _("Only your first answer to a question counts.") if log.is_answered else ""
    if not log.is_answered:
        log.answers.append((log.question, given != _GIVING_UP and verdict.outcome is Outcome.RIGHT))
    log.is_answered, log.last_given = True, given
    _save()
    if given == _GIVING_UP:
        # Or it would hide a function that the student goes on to write.
        vars(sys.modules["__main__"])[ANSWER] = ...
    else:
        named = verdict.mistake_name and f"{verdict.mistake_name}. "
        display.verdict_view(replace(verdict, message=named + verdict.message)).show()
    title = _("The working of question {number}").format(number=len(log.answers))
    show(_Markdown(f"#### {title}\n\n{draw.working}"))
    if log.is_missed(draw.question):
        remark += " " + _("This question will come back.")
    onward = _("For the next question, run `kit.practice()` above again.")
    standing = _standing(draw.question.objective, questions)
    display.message_view(f"{standing}. {remark} {onward}").show()


def mastery() -> None:
    """Show each objective, and how near it is to being mastered."""
    questions, log = _questions(), _sitting().log
    objectives = {question.objective: 0 for question in questions}
    mastered = [each for each in objectives if log.streak(_of(each, questions)) == STREAK]
    heading = _("Objectives mastered: {done} of {total}")
    lines = [f"**{heading.format(done=len(mastered), total=len(objectives))}**", ""]
    lines += ["| {} | {} |".format(_("Objective"), _("To practise only this")), "|:--|:--|"]
    lines += [f'| {_standing(o, questions)} | `kit.practice("{o.id}")` |' for o in objectives]
    show(_Markdown("\n".join(lines)))


def _standing(objective: Objective, questions: list[BankQuestion]) -> str:
    streak = _sitting().log.streak(_of(objective, questions))
    standing = f"{'●' * streak}{'○' * (STREAK - streak)} {_(objective.text)}"
    return _("{objective}: mastered ✓").format(objective=standing) if streak == STREAK else standing


def _given(draw: Draw) -> str:
    """The answer as a text, to compare with another. Empty unless it has the form asked for."""
    typed = workspace.read(ANSWER).value
    exercise = draw.question.exercise(draw, ANSWER)
    form = FormOnly(id=exercise.id, **(form_of(exercise) or {}))
    if isinstance(typed, str) and typed.strip() == _GIVING_UP:
        return _GIVING_UP
    if not form.check().provisional:
        return ""
    if form.arguments is None:
        return repr(typed)
    return f"{form.id} {workspace.call(form.id, [form.arguments]).calls[0].value!r}"


def _questions() -> list[BankQuestion]:
    """Those on the lessons that the class has, in the order of their objectives."""
    taught = json.loads(_LESSONS.read_bytes()) if _LESSONS.is_file() else []
    order = {objective: place for place, objective in enumerate(bank.objectives())}
    questions = [
        each
        for each in bank.practice_questions()
        if not taught or {each.objective.reread.lesson, each.objective.notebook} & {*taught}
    ]
    return sorted(questions, key=lambda each: order.get(each.objective, len(order)))


def _of(objective: Objective, questions: list[BankQuestion]) -> list[BankQuestion]:
    return [question for question in questions if question.objective == objective]


def _is_about(question: BankQuestion, topics: tuple[str, ...]) -> bool:
    objective = question.objective
    names = (objective.id, objective.reread.lesson, objective.notebook, *objective.exercises)
    typed = {str(topic).strip().casefold().removesuffix(".ipynb") for topic in topics}
    return not topics or any(name.casefold() in typed for name in (question.id, *names))


def _on_screen(questions: list[BankQuestion]) -> Draw | None:
    log = _sitting().log
    return next((q.rolled(log.roll, _SEED) for q in questions if q.id == log.question), None)


@cache
def _sitting() -> _Sitting:
    # A kernel starts beside its notebook, and a student may have changed folder since.
    path = Path(getattr(running_shell(), "starting_dir", "."), LOG_FILE)
    return _Sitting(path, PracticeLog.read(path))


def _save() -> None:
    try:
        _sitting().log.write(_sitting().path)
    except OSError:
        message = _("Your progress cannot be saved in this folder, so a restart will lose it.")
        display.message_view(message).show()
