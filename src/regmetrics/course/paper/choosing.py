"""Which questions of the bank an exam asks."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from regmetrics.kit.bank.question import BankQuestion
from regmetrics.kit.own_tasks import Dice

MOST_REPEATED = 1 / 4
# With no more than this part of the bank in a paper, there is enough left for a resit as long.
_MOST_TAKEN = 1 / (2 - MOST_REPEATED)
# A question that is easier to copy than a choice of four is to guess must leave the paper's
# share under this.
_MOST_COPIED = 1 / 6
_SAMPLE_DRAWS = 20


@lru_cache(maxsize=256)
def chance_of_copy(question: BankQuestion) -> float:
    """How often one student's answer is right for another's figures."""
    draws = [question.deal(number) for number in range(_SAMPLE_DRAWS)]
    if draws[0].options:
        return 1 / len(draws[0].options)
    alike = Counter(draw.model_answer() for draw in draws).values()
    return sum(count * (count - 1) for count in alike) / (len(draws) * (len(draws) - 1))


def copied_share(paper: Sequence[BankQuestion]) -> float:
    earned = sum(question.points * chance_of_copy(question) for question in paper)
    return earned / (sum(question.points for question in paper) or 1)


def choose(
    pool: Sequence[BankQuestion], minutes: float, earlier: Sequence[set[str]], seed: str
) -> list[BankQuestion]:
    """Every objective once, and then again. `earlier` has other exams' questions, oldest first.

    Once the bank is too used to give half a paper, the oldest of those may be repeated freely.
    """
    shuffled = Dice(seed).shuffled(pool)
    wanted = len(_filled(shuffled, minutes, [], []))
    earlier = [ids for ids in earlier if ids & {question.id for question in pool}]
    paper: list[BankQuestion] = []
    for oldest in range(max(len(earlier), 1)):
        paper = _filled(shuffled, minutes, earlier, earlier[oldest:])
        if 2 * len(paper) > wanted:
            break
    return paper


def _filled(
    pool: list[BankQuestion],
    minutes: float,
    earlier: Sequence[set[str]],
    resat: Sequence[set[str]],
) -> list[BankQuestion]:
    paper: list[BankQuestion] = []

    def fits(question: BankQuestion) -> bool:
        longer = [*paper, question]
        repeats = [sum(each.id in ids for each in longer) for ids in resat]
        return (
            question not in paper
            and sum(each.minutes for each in longer) <= minutes
            and max(repeats, default=0) <= MOST_REPEATED * len(longer)
        )

    def is_own_work(question: BankQuestion) -> bool:
        return chance_of_copy(question) <= 1 / 4 or copied_share([*paper, question]) <= _MOST_COPIED

    def rank(question: BankQuestion) -> tuple[int, ...]:
        return (
            sum(each.objective == question.objective for each in paper),
            sum(question.id in ids for ids in earlier),
            sum(each.objective.notebook == question.objective.notebook for each in paper),
        )

    while len(paper) < max(1, int(_MOST_TAKEN * len(pool))):
        fitting = list(filter(fits, pool))
        if not (candidates := list(filter(is_own_work, fitting)) or ([] if paper else fitting)):
            break
        paper.append(min(candidates, key=rank))
    return paper
