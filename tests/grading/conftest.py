import pytest
from support.grading import class_of, grade, pool, root  # noqa: F401  # Fixtures.


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    return class_of(tmp_path_factory.mktemp("template") / "class", "01-mae")
