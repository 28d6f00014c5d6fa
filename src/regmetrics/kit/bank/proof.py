"""The part of `regmetrics build` that proves the bank, over many draws of each question."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from regmetrics.kit import bank, subject, workspace
from regmetrics.kit.bank.filling import PLACEHOLDER
from regmetrics.kit.bank.kinds import NumberQuestion
from regmetrics.kit.bank.question import BankQuestion, Draw
from regmetrics.kit.exercises.base import Answers
from regmetrics.kit.verdict import Failed, Outcome, Verdict

DRAWS = 30
# These are also answered, rightly and with each mistake, and marked as a student's would be.
_MARKED_DRAWS = 3
_ROLLS_A_DRAW = 20


def prove_bank(changed: Sequence[str] = ("",)) -> None:
    """Raise Failed, naming the question at fault. Those in no `changed` file are dealt once."""
    questions = [*bank.practice_questions(), *bank.exam_questions()]
    uses = Counter(question.id for question in questions)
    for question in questions:
        try:
            if uses[question.id] > 1:
                fault = "the id is another question's too"
            else:
                file = Path(question.place.rpartition(", line ")[0]).as_posix()
                fault = next(_faults(question), "") if file.endswith(tuple(changed)) else ""
                question.deal(0, seed="proof")
        except Failed:
            raise
        except KeyError as error:
            fault = f"the draw has no figure {error}"
        except Exception as error:
            fault = subject.fault(error) or f"{type(error).__name__}: {error}"
        if fault:
            message = f"{question.place}: in the question {question.id}, {fault}"
            raise Failed(Verdict(Outcome.NOT_YET, message))


def _faults(question: BankQuestion) -> Iterator[str]:
    draws: list[Draw] = []
    flaws: Counter[str] = Counter()
    rolls = count()
    while len(draws) < DRAWS:
        draw = question.rolled(next(rolls), seed="proof")
        if flaw := draw.flaw():
            flaws[flaw] += 1
        else:
            draws.append(draw)
        if flaws.total() > DRAWS * _ROLLS_A_DRAW:
            yield f"nearly every draw fails, most often because {flaws.most_common(1)[0][0]}"
    for draw in draws:
        yield from _unfilled(draw.text, draw.working, *draw.options.values())
    if isinstance(question, NumberQuestion):
        [(answer, times)] = Counter(map(question.answer_shown, draws)).most_common(1)
        if times > DRAWS / 2:
            yield f"the answer is {answer:g} in most draws"
    if question.rolled(draws[0].roll, seed="proof").as_data() != draws[0].as_data():
        yield "the same draw differs when it is made again; take every figure from `dice`"
    for draw in draws[:_MARKED_DRAWS]:
        yield from _marking_faults(draw)


def _marking_faults(draw: Draw) -> Iterator[str]:
    model: Answers = {}
    exec(f"import numpy as np\n{draw.model_answer()}", model)
    if (verdict := _marked(draw, model)).outcome is not Outcome.RIGHT:
        yield f"the model answer is marked wrong: {verdict.message.rstrip('.')}"
    for mistake, answers in draw.question.wrong_answers(draw):
        verdict = _marked(draw, answers)
        if verdict.mistake != mistake.verdict().mistake:
            yield f"the mistake {mistake.id} is taken for {verdict.mistake or 'none'}"
        yield from _unfilled(verdict.message)


def _marked(draw: Draw, answers: Answers) -> Verdict:
    with workspace.redirect(partial(workspace.answer, answers)), workspace.untraced():
        return draw.mark()


def _unfilled(*texts: str) -> Iterator[str]:
    for text in texts:
        # The braces of an f-string are the question's own.
        for name in PLACEHOLDER.findall(re.sub(r'\bf"[^"\n]*"', "", text)):
            yield f"a text has {{{name}}}, which is not among its figures"
