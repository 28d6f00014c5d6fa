import pytest

from regmetrics.reports.formats import points, rounded

pytestmark = pytest.mark.quick


def test_every_half_of_a_hundredth_goes_up_on_a_scale_of_ten():
    for hundredths in range(5, 10_000, 10):
        assert rounded(10 * (hundredths / 100) / 100) == (hundredths + 5) // 10 / 100


def test_marks_are_written_rounded_and_with_no_trailing_zeros():
    written = [points(7.695), points(8.225), points(8.2249), points(0.25, 1), points(99.5, 0)]
    assert written == ["7.7", "8.23", "8.22", "0.3", "100"]
