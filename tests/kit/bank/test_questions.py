"""The bank's questions: their draws, their marking and their proof."""

import json
import subprocess
import sys
from dataclasses import replace
from functools import partial

import pytest

from regmetrics.course.notebooks import headings, load, text_of
from regmetrics.course.template import LANGUAGES, LESSONS, MASTERS, PARTS, SOURCE
from regmetrics.kit import bank, exercises, subject, workspace
from regmetrics.kit.author import ChoiceQuestion, Mistake, NumberQuestion, Option, Section
from regmetrics.kit.bank.filling import filled
from regmetrics.kit.bank.proof import prove_bank
from regmetrics.kit.bank.question import Objective
from regmetrics.kit.form_only import FormOnly
from regmetrics.kit.language import speaking
from regmetrics.kit.verdict import Failed, Outcome

pytestmark = pytest.mark.quick

COMMON = {
    "id": "q",
    "objective": Objective("add", "Add", Section("00-start", "Residuals"), "01-mae"),
    "points": 1,
    "minutes": 1,
    "text": "{a} + {b}?",
    "working": "It is {answer}.",
    "draw": lambda dice: {"a": dice.pick(range(6)), "b": dice.pick(range(6))},
}
TIMES = Mistake("times", "Multiplied", "Add {a}.", lambda a, b: a * b)
SUM = NumberQuestion(**COMMON, right=lambda a, b: a + b, decimals=0, mistakes=[TIMES])
CHOICE = ChoiceQuestion(
    **COMMON,
    options=[Option("{a}", TIMES, lambda a, b: a >= b), Option("{b}", TIMES, lambda a, b: b >= a)],
)


@pytest.fixture(params=PARTS)
def part(request):
    with subject.using(SOURCE / request.param / subject.FOLDER):
        yield request.param


def having(code):
    namespace = {}
    exec(f"import numpy as np\n{code}", namespace)
    return workspace.redirect(partial(workspace.answer, namespace))


def test_a_draw_in_which_a_mistake_is_right_is_made_again():
    assert any(SUM.rolled(roll, "s").flaw() for roll in range(300))
    for number in range(100):
        a, b = SUM.deal(number, "s").figures.values()
        assert a + b != a * b
        assert len(set(CHOICE.deal(number, "s").figures.values())) == 2


def test_a_roll_gives_its_figures_again_after_the_mistakes_are_edited():
    edited = replace(SUM, mistakes=[TIMES.giving(lambda a, b: a - b)])
    for draw in (SUM.deal(number, "s") for number in range(30)):
        assert edited.rolled(draw.roll, "s").figures == draw.figures


def test_a_wrong_answer_gets_its_mistake_with_the_students_figures():
    draw = SUM.deal(0, "s")
    a, b = draw.figures.values()
    with having(f"q1 = {a * b}"):
        verdict = draw.mark("q1")
    assert (verdict.mistake, verdict.message.endswith(f"Add {a}.")) == ("times", True)
    assert "Residuals" in verdict.reread


def test_figures_fill_prose_tables_and_code_but_not_the_braces_of_a_formula():
    figures = {"y": [1, -2.5], "n": -3, "t": {"Y": [1, -2]}, "word": "n is {n}"}
    assert filled(r"{y} `{y}` $\hat{y} \frac{{n}}{n}$ {word}", figures) == (
        r"1, −2.5 `[1, -2.5]` $\hat{y} \frac{−3}{n}$ n is −3"
    )
    assert filled("{t}", figures) == "| Y |\n| --: |\n| 1 |\n| −2 |"


@pytest.mark.parametrize(
    ("question", "fault"),
    [
        (replace(SUM, mistakes=[TIMES.giving(lambda a, b: a + b + 0.2)]), "gives the right answer"),
        (replace(SUM, mistakes=[TIMES, replace(TIMES, id="twin")]), "times and twin give the same"),
        (replace(SUM, right=lambda a, b: 99), "the answer is 99 in most draws"),
        (replace(SUM, right=lambda a, c: a), "no figure 'c'"),
        (replace(SUM, text="{a} + {answer}?"), "{answer}, which is not among its figures"),
        (replace(SUM, where=lambda a: a > 9), "`where` is false"),
        (replace(CHOICE, options=[Option("x"), Option("y")]), "2 options are right"),
        (replace(CHOICE, options=[Option("x"), Option("x", TIMES)]), "read the same"),
    ],
)
def test_the_proof_names_what_is_wrong_with_a_question(question, fault, monkeypatch):
    monkeypatch.setattr(bank, "practice_questions", lambda: [question])
    monkeypatch.setattr(bank, "exam_questions", list)
    with pytest.raises(Failed, match="in the question q,") as failure:
        prove_bank()
    assert fault in str(failure.value)


def test_options_that_name_drawn_labels_are_in_their_order():
    question = ChoiceQuestion(
        **COMMON | {"draw": lambda dice: dict(zip("abc", dice.shuffled([1, 2, 3]), strict=True))},
        options=[Option("Model {a}"), Option("Model {b}", TIMES), Option("Model {c}", TIMES)],
    )
    draws = [question.deal(number, "test") for number in range(20)]
    assert {tuple(draw.options.values()) for draw in draws} == {("Model 1", "Model 2", "Model 3")}
    assert len({draw.model_answer() for draw in draws}) == 3


def test_the_courses_bank_is_proved(part):
    prove_bank()


def test_objectives_name_real_sections_notebooks_and_exercises(part):
    for objective in bank.objectives():
        cells = load(LESSONS / f"{objective.reread.lesson}.ipynb")["cells"]
        assert objective.reread.heading in headings("\n".join(map(text_of, cells)))
        assert (SOURCE / part / f"{objective.notebook}.ipynb").is_file()
        assert all(map(exercises.find, objective.exercises))


def test_a_draw_as_plain_data_confirms_the_form_and_its_roll_marks_it(part):
    for question in bank.exam_questions():
        draw = question.deal(7)
        form = FormOnly(id=question.id, **json.loads(json.dumps(draw.as_data("q1")))["form"])
        with having(draw.model_answer("q1")):
            assert form.check().provisional
            assert question.rolled(draw.roll).mark("q1").outcome is Outcome.RIGHT


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_an_exam_questions_translation_is_only_in_its_own_folder(language):
    with subject.using(MASTERS / subject.FOLDER), speaking(language):
        bank.practice_questions()
        given_out = subject.translations(language)
        for question in bank.exam_questions():
            assert question.text not in given_out
            assert question.text in subject.translations(language)


def test_a_check_loads_nothing_of_the_bank():
    code = (
        "import sys; from regmetrics.kit import exercises; exercises.find('mae').check();"
        "print([name for name in sys.modules if 'bank' in name or 'objectives' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
