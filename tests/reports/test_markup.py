import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from regmetrics.reports.markdown_html import markdown_html

pytestmark = pytest.mark.quick


def shown(text):
    return BeautifulSoup(markdown_html(text), "html.parser")


@pytest.mark.parametrize("formula", [r"$\sqrt{x_1}$", r"$ \sqrt{x_1} $", "$$\n\\sqrt{x_1}\n$$"])
def test_formulas_become_mathml(formula):
    assert shown(formula).select_one("math msqrt msub").get_text() == "x1"


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "MAE<RMSE and R2>0",
        "It costs $5 or $10",
        r"\newcommand{\a}{\a\a}\a",
    ],
)
def test_no_part_of_an_answer_is_hidden(text):
    assert shown(text).get_text().strip() == text


@pytest.mark.parametrize("latex", [r"\left( x^", r"\newcommand{\a}{\a\a}\a"])
def test_a_formula_that_cannot_be_drawn_is_shown_as_typed(latex):
    assert shown(f"${latex}$").code.get_text() == latex


PIECES = [
    *("<script>", "</script>", "<img src=x onerror=a()>", "<a href='javascript:a()'>", "<svg>"),
    *("![a](https://example.com/a.png)", "[a](javascript:a())", "<p style='position:fixed'>"),
    *("$", "$$", r"\text{", r"\href{javascript:a()}{", r"\style{color:red}{", "}", "<math>"),
    *("<style>", "<!--", "-->", "`", "\n\n", "> ", "x", "<iframe>", "</div>", "</main>"),
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_nothing_runs_loads_or_restyles(text):
    for tag in shown(text).find_all():
        assert tag.name not in {"script", "style", "svg", "iframe", "main"}
        assert not [
            name for name in tag.attrs if name.startswith(("on", "s")) and name != "stretchy"
        ]
        assert not tag.get("href", "").startswith("javascript")
