import pytest
from support.marks import empty_class

from regmetrics.kit.language import use_language


@pytest.fixture
def folder(tmp_path):
    use_language("en")
    return empty_class(tmp_path / "class")
