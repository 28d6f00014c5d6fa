"""The shape of hub/."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from regmetrics import hub

pytestmark = pytest.mark.quick
TOP = Path(hub.__file__).parent


def imports_by_module():
    graph = {}
    for path in TOP.rglob("*.py"):
        found = re.findall(r"from regmetrics\.hub\.(\S+) import (.*)", path.read_text("utf-8"))
        # What is imported may itself be a module.
        inner = {f"{home}.{name}" for home, names in found for name in names.split(", ")}
        name = ".".join(path.relative_to(TOP).with_suffix("").parts)
        graph[name] = {home for home, _names in found} | inner
    return graph


def test_the_service_needs_nothing_of_the_host():
    graph = imports_by_module()
    needed = {each for name in graph if name.startswith("service") for each in graph[name]}
    assert {name.partition(".")[0] for name in needed} == {"service"}


def test_no_modules_import_in_a_circle():
    order = list(TopologicalSorter(imports_by_module()).static_order())
    assert order.index("service.exchange.boxes") < order.index("host.administration")
