import os

import pytest

from regmetrics.files import read_files, write_files
from regmetrics.hub.host.machine import cgroups, systemd

pytestmark = pytest.mark.quick


def test_the_files_written_for_version_2_of_cgroups_with_no_systemd(tmp_path, monkeypatch):
    """In a plain folder: the Hub's own tests use whichever version the machine has."""
    write_files(tmp_path, {"cgroup.controllers": b"cpu memory", "cgroup.procs": b""})
    monkeypatch.setattr(cgroups, "ROOT", tmp_path)
    monkeypatch.setattr(systemd, "is_in_charge", lambda: False)
    groups = cgroups.Cgroups("ab12")
    assert groups.set_up()
    groups.join("ana", memory_mb=600)
    assert (tmp_path / "cgroup.subtree_control").read_text() == "+memory +cpu"
    assert read_files(tmp_path / "regmetrics-ab12-ana") == {
        "memory.max": b"629145600",
        "cgroup.procs": b"%d" % os.getpid(),
    }
