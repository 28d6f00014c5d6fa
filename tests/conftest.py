"""Fixtures for any folder. They import late, so that a test that needs none starts quickly."""

import shutil
from contextlib import nullcontext

import pytest
from support.forked_command import CAN_FORK


@pytest.fixture(scope="session")
def made_class(tmp_path_factory):
    from regmetrics.authoring.new_class import create_class

    return create_class(tmp_path_factory.mktemp("made") / "class").root


@pytest.fixture
def classroom(made_class, tmp_path):
    """A class of its own for each test, moved to an awkward path."""
    return shutil.copytree(made_class, tmp_path / "2n [IA] matí 100%20")


@pytest.fixture(scope="session")
def kernel_path():
    from support.course import kernel_server

    with kernel_server() if CAN_FORK else nullcontext("") as path:
        yield path


@pytest.fixture(scope="module")
def forked_kernels(kernel_path):
    """Every kernel that this module's tests start, through any program, is a quick fork."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", kernel_path)
        yield
