"""Rubrics and choices, as the masters have them and as a teacher may rewrite them."""

import pytest
from support.handing_in import Notebook

from regmetrics.marks.task_text import split_choice, split_rubric


def options(rubric):
    return {each.name: [level.points for level in each.levels] for each in rubric}


@pytest.mark.parametrize("language", ["en", "ca", "es"])
def test_the_projects_rubric_is_read_in_every_language(language):
    task = Notebook("05-project", language=language)["project-recommendation-task"]["source"]
    rest, rubric = split_rubric(task, 12)
    assert list(options(rubric).values()) == [[[3], [2, 1], [0]]] * 4
    assert "|" not in rest and rest.startswith("## ")


@pytest.mark.quick
@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("|C|Good (1,5)|0.5|0|\n|-|-|-|-|\n|**A**|x|y|z|", {"A": [[1.5], [0.5], [0]]}),
        ("C | 0 | 1–3 pts\n:--|--|--:\nA | no | a \\| b", {"A": [[0], [3, 2, 1]]}),
        ("|C|2|1|0|\n|-|-|-|-|\n|A|x|y|z|\n|B|–|y||", {"A": [[2], [1], [0]], "B": [[1], [0]]}),
        (
            "|C|What|Points|\n|-|-|-|\n|A|Is clear|2|\n|B|Is true|1 point|\n|**Total**||3|",
            {"A": [[2, 1, 0]], "B": [[1, 0]]},
        ),
    ],
)
def test_other_shapes_of_rubric(table, expected):
    points = sum(max(map(max, levels)) for levels in expected.values())
    assert options(split_rubric(f"Say why.\n\n{table}\n\nGood luck.", points)[1]) == expected


@pytest.mark.quick
@pytest.mark.parametrize("task", ["No table", "|a|b|", "|Day|Sales|\n|-|-|\n|Mon|7|\n|Tue|9|"])
def test_a_task_may_have_no_rubric(task):
    assert split_rubric(task, 4) == (task, [])


@pytest.mark.quick
@pytest.mark.parametrize(
    ("code", "option"),
    [('pick = "a"\npick = " B)"  # sure', "**b)** Two"), ("pick = ...", ""), ('pick = "z"', "")],
)
def test_a_choice_gives_its_question_and_the_option_chosen(code, option):
    task = "## 6. Title\n\n**2 points.** Which?\n\n- **a)** One\n- **b)** Two\n\nWrite a letter."
    assert split_choice(task, code) == ("Which?", option)
    assert split_choice("Write a function.", code) == ("", "")
