"""The frozen exercises of older classes declare no steps, and gain all that needs none."""

import pytest
from support.exercises import FirstSitting, first_edition, function  # noqa: F401
from support.unlisted_mistakes import CAUSES

from regmetrics.kit import exercises, workspace

pytestmark = [pytest.mark.usefixtures("first_edition"), pytest.mark.filterwarnings("ignore")]


@pytest.mark.parametrize(("name", "body", "mistake"), CAUSES)
def test_the_cause_is_named(name, body, mistake):
    assert FirstSitting(name, function(name, body)).visible().mistake == mistake


def test_a_rounded_mean_is_not_called_the_median():
    for number in range(100):
        name = f"Student {number}"
        with workspace.redirect(FirstSitting("mae-by-hand", name=name).ask):
            y, p = exercises.find("mae-by-hand").data()
        sizes = abs(y - p).astype(int).tolist()
        if sum(sizes) % 5 and round(sum(sizes) / 5) == sorted(sizes)[2]:
            break

    def told(answer):
        cell = f"my_absolute_errors = {sizes}\nmy_mae = {answer}"
        return FirstSitting("mae-by-hand", cell, name=name).visible()

    assert told(f"round({sum(sizes)} / 5)").mistake == "any.typed-rounding"
    assert "rounding" not in told("np.median(my_absolute_errors)").message
    both = told(sorted(sizes)[2]).message
    assert "More than one slip" in both and "median" in both and "rounding" in both
