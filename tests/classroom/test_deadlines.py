from datetime import datetime

import pytest

from regmetrics.classroom.deadlines import parse_due
from regmetrics.errors import UserError

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2027-03-15", "2027-03-15T23:59:59"),
        (" 2027/3/5  9:30 ", "2027-03-05T09:30:00"),
        ("2027-03-15T18:00:30", "2027-03-15T18:00:30"),
    ],
)
def test_ways_to_write_a_due_date(typed, meant):
    assert parse_due(typed) == parse_due(meant)


def test_a_due_date_may_name_its_offset():
    assert parse_due("2027-03-15 12:00+03:00") == datetime(2027, 3, 15, 9)


@pytest.mark.parametrize("typed", ["01/02/2027", "2027-02-30", "2027-03-15 25:00", "friday", ""])
def test_a_doubtful_due_date_is_refused(typed):
    with pytest.raises(UserError, match="not a due date"):
        parse_due(typed)
