import shutil

import pytest

from regmetrics.authoring.new_class import create_class


@pytest.fixture(scope="session")
def made_class(tmp_path_factory):
    return create_class(tmp_path_factory.mktemp("made") / "class").root


@pytest.fixture
def classroom(made_class, tmp_path):
    """A class of its own for each test, moved to an awkward path."""
    return shutil.copytree(made_class, tmp_path / "2n [IA] matí 100%20")
