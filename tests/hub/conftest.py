import os
import sys

import pytest

if sys.platform != "linux":
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(scope="session")
def environment():
    if os.geteuid() != 0:
        pytest.skip("a real Hub needs root, to make its accounts")
    pytest.importorskip("jupyterhub", reason="a real Hub needs the extra `hub`")
    from support.hub import hub_environment

    with hub_environment() as folder:
        yield folder
