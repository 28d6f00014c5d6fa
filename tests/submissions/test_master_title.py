"""What feedback and the report call a notebook."""

import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from support.authoring_page import cell

from regmetrics.submissions.masters import Master, Slot

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("headings", "title"),
    [
        (["Rice", "1. The harvest"], "Rice"),
        (["2. Rice", "1. The harvest"], "2. Rice"),
        (["Rice"], "Rice"),
        (["1. The harvest"], "02-rice"),
    ],
)
def test_a_notebook_is_not_named_after_its_first_exercise(headings, title):
    slots = [Slot(new_markdown_cell(), "", heading) for heading in headings]
    slots.append(Slot(cell("harvest", "autograded answer", ""), "", headings[-1]))
    assert Master("02-rice", new_notebook(), slots).title == title
