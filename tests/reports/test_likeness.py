import random

import pytest

from regmetrics.reports import likeness
from regmetrics.reports.likeness import alike_texts

pytestmark = pytest.mark.quick

TEXT = (
    "I would take the forest, because on the test days its MAE is about forty bikes an hour and "
    "its RMSE is the lowest of the three, which matters when one empty station costs so much."
)
TASK = "Recommend one of the three models to the city, and say which metric decided it and why."


def test_a_copy_is_found_through_case_punctuation_and_a_few_changed_words():
    texts = {
        "ana": TEXT,
        "bo": TEXT.upper().replace(",", "") + " That is all.",
        "cy": TEXT.replace("take", "choose").replace("so much", "a lot"),
        "di": "The forest has the lowest RMSE on the test days, so I would take the forest.",
    }
    assert [sorted(group) for group in alike_texts(texts)] == [["ana", "bo", "cy"]]


def test_short_answers_and_the_tasks_own_words_are_no_evidence():
    assert not alike_texts(dict.fromkeys("ab", "The forest, because its RMSE is the lowest."))
    assert alike_texts(dict.fromkeys("ab", f"{TASK} The forest."))
    assert not alike_texts(dict.fromkeys("ab", f"{TASK} The forest."), quoted=TASK)


def test_a_thousand_students_take_few_comparisons(monkeypatch):
    comparisons = []

    class Counted(frozenset):
        def __sub__(self, other):
            return Counted(super().__sub__(other))

        def __and__(self, other):
            comparisons.append(1)
            return super().__and__(other)

    phrases, dice, words = likeness._phrases, random.Random(0), TEXT.split()
    monkeypatch.setattr(likeness, "_phrases", lambda text: Counted(phrases(text)))
    opening = " ".join(words[:12])
    texts = {n: f"{opening} {' '.join(dice.choices(words, k=60))}" for n in range(1000)}
    texts[1000] = texts[3]
    assert alike_texts(texts) == [[3, 1000]]
    assert 0 < len(comparisons) < 20_000
