"""The papers that the course's own bank gives: their length, their resits and their copies."""

from itertools import pairwise
from statistics import fmean

import pytest

from regmetrics.course.paper.choosing import choose
from regmetrics.course.paper.versions import VERSIONS_WITH_A_PICTURE
from regmetrics.course.template import PARTS, SOURCE
from regmetrics.kit import bank, subject
from regmetrics.kit.own_tasks import VERSIONS, own_version

pytestmark = pytest.mark.quick

NAMES = [f"Student {number}" for number in range(31)]


@pytest.fixture(scope="module", params=PARTS)
def pool(request):
    with subject.using(SOURCE / request.param / subject.FOLDER):
        yield bank.exam_questions() or pytest.skip("this part has no questions for exams")


def ids(paper):
    return {question.id for question in paper}


def copied(paper, seed):
    """The share of the points that each student earns with the answers of the one before."""
    earned = [0] * (len(NAMES) - 1)
    for question in paper:
        numbers = range(VERSIONS_WITH_A_PICTURE if question.picture else VERSIONS)
        draws = [question.deal(own_version(question.id, name, numbers), seed) for name in NAMES]
        for place, (one, other) in enumerate(pairwise(draws)):
            earned[place] += question.points * (one.model_answer() == other.model_answer())
    return [each / sum(question.points for question in paper) for each in earned]


@pytest.mark.parametrize("minutes", [10, 45, 300])
def test_a_paper_keeps_to_its_time_and_a_resit_repeats_at_most_a_quarter(pool, minutes):
    for seed in "abcde":
        papers = [choose(pool, minutes, [], seed)]
        for sitting in range(2):
            papers.append(choose(pool, minutes, list(map(ids, papers)), f"{seed}{sitting}"))
        for before, paper in pairwise(papers):
            assert 0 < sum(question.minutes for question in paper) <= minutes
            assert len(ids(paper) & ids(before)) <= len(paper) / 4


def test_a_neighbours_answers_earn_under_a_third(pool):
    for seed in "abc":
        assert fmean(copied(choose(pool, 45, [], seed), seed)) < 1 / 3
