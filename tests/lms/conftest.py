import gc
from contextlib import nullcontext
from functools import cache

import pytest
from nbgrader import api
from support.marks import empty_class

from regmetrics import workflow
from regmetrics.grading.workers import start_workers
from regmetrics.kit.language import use_language


@pytest.fixture
def folder(tmp_path):
    use_language("en")
    return empty_class(tmp_path / "class")


@pytest.fixture(autouse=True)
def compile_each_query_once(monkeypatch):
    """nbgrader makes an engine each time that it opens a gradebook, and each compiles afresh."""
    monkeypatch.setattr(api, "create_engine", cache(api.create_engine))


@pytest.fixture(scope="module")
def one_pool(tmp_path_factory):
    """The rounds that a module runs in this process share workers, which take seconds to start."""
    empty, threshold = empty_class(tmp_path_factory.mktemp("pool")), gc.get_threshold()
    with start_workers(empty) as pool, pytest.MonkeyPatch.context() as patch:
        patch.setattr(workflow, "start_workers", lambda *_: nullcontext(pool))
        yield
    gc.set_threshold(*threshold)  # `grade` raises it for the rest of its process.
