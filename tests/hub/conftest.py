import os
import shutil
import sys
from importlib.util import find_spec

import pytest

if sys.platform != "linux" or not find_spec("jupyterhub"):
    collect_ignore_glob = ["*/test_*.py"]


@pytest.fixture(scope="session")
def proxy():
    if not shutil.which("configurable-http-proxy"):
        pytest.skip("a real Hub needs its proxy: npm install --global configurable-http-proxy")


@pytest.fixture(scope="session")
def root(proxy):
    if os.geteuid() != 0:
        pytest.skip("`regmetrics hub` needs root, to make its accounts")
