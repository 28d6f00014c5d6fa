from functools import cache

import pytest
from nbgrader import api
from support.marks import empty_class

from regmetrics.kit.language import use_language


@pytest.fixture
def folder(tmp_path):
    use_language("en")
    return empty_class(tmp_path / "class")


@pytest.fixture(autouse=True)
def compile_each_query_once(monkeypatch):
    """nbgrader makes an engine each time that it opens a gradebook, and each compiles afresh."""
    monkeypatch.setattr(api, "create_engine", cache(api.create_engine))
