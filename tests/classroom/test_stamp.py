import pytest
from support.course import refusal

from regmetrics.classroom.stamp import FORMAT, stored_format
from regmetrics.errors import UserError
from regmetrics.files import read_files, write_files
from regmetrics.migration.upgrade import open_class


def test_a_class_of_a_later_format_is_left_alone_even_by_a_page_that_had_it_open(classroom):
    folder, before = open_class(classroom), read_files(classroom)
    (classroom / ".regmetrics/format").write_text("99")
    assert "newer regmetrics" in refusal("grade", classroom)
    with pytest.raises(UserError, match="newer regmetrics"), folder.lock():
        pass
    assert read_files(classroom) == before


@pytest.mark.quick
def test_a_plain_nbgrader_course_is_stamped_too(tmp_path):
    write_files(tmp_path, {"nbgrader_config.py": b"", "source/week/a.ipynb": b"{}"})
    assert stored_format(open_class(tmp_path).state) == FORMAT
