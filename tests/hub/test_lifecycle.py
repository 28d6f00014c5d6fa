"""Starting, changing, stopping and removing a real Hub."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

pytest.importorskip("jupyterhub", reason="a real Hub needs the extra `hub`")
from support.hub import ASSIGNMENT, sample_hub, wait_for

import regmetrics
from regmetrics.course.class_folder import ClassFolder
from regmetrics.hub.machine.tools import SYSTEM_PATH
from regmetrics.reports.feedback import GENERATOR

NOBODY = 65534


@pytest.fixture
def hub(environment, tmp_path):
    with sample_hub(environment, tmp_path) as hub:
        yield hub


@pytest.fixture
def machines_own_account(hub):
    name = f"{hub.prefix}ana.gil"
    subprocess.run(["/usr/sbin/useradd", "--no-create-home", "--no-user-group", name], check=True)
    yield name
    subprocess.run(["/usr/sbin/userdel", name], check=True)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_latecomers_a_new_password_a_restart_and_removal(hub, machines_own_account):
    before = hub.accounts()
    subprocess.run(["chown", "-R", f"{NOBODY}:{NOBODY}", hub.root], check=True)
    hub.start(["Ana Gil"])
    ana = hub.member("Ana Gil").log_in()
    assert ana.username == f"{machines_own_account}2"
    ana.save("draft.txt", "never handed in")
    assert ana.assignment_list("submit")["success"]

    passwords = hub.passwords()
    hub.command(*hub.serving(["Núria Pérez", "Ana Gil"]))
    assert hub.passwords()[:-1] == passwords
    assert hub.member("Núria Pérez").log_in().assignment_list("submit")["success"]
    with ClassFolder.open(hub.root).gradebook() as gradebook:
        assert {student.first_name for student in gradebook.students} == {"Ana Gil", "Núria Pérez"}

    assert "draft.txt" in ana.ask("GET", "api/contents").text
    hub.command("hub", hub.root, "--reset-password", ana.username)
    assert "draft.txt" not in ana.ask("GET", "api/contents").text
    assert "/hub/login" in ana.session.get(f"{hub.url}/hub/home").url
    assert not ana.is_let_in()
    ana = hub.member("Ana Gil").log_in()
    ana.shell("setsid sleep 300 >/dev/null 2>&1 &")
    ana.ask("POST", "api/shutdown")
    wait_for(lambda: not ana.processes(), "what she left running to end")
    ana.log_in()

    assert "stop it first" in hub.command("hub", hub.root, "--remove", check=False).stderr
    ana.shell(f"ln -s '{hub.root}/gradebook.db' link; touch nbgrader_config.py")
    detached = psutil.Process(int(ana.shell("setsid sleep 300 >/dev/null 2>&1 & echo $!")))
    processes = [detached, *psutil.Process(hub.process.pid).children(recursive=True)]
    passwords = hub.passwords()
    assert hub.stop(signal.SIGINT) == 0
    wait_for(lambda: not any(map(is_alive, processes)), "every process to end")
    assert (hub.root / "gradebook.db").stat().st_uid == NOBODY

    # As on a new machine after a restore: the home is there, and the account is not.
    subprocess.run(["/usr/sbin/userdel", "--force", ana.username], check=True)
    hub.start(["Ana Gil", "Núria Pérez"])
    assert hub.passwords() == passwords
    assert ana.log_in().read("draft.txt") == "never handed in"

    # Even a crash leaves nothing that --remove cannot put right.
    processes, site = psutil.Process(hub.process.pid).children(recursive=True), ana.home.parents[1]
    hub.stop(signal.SIGKILL)
    wait_for(lambda: not any(map(is_alive, processes)), "every process to end")
    hub.command("hub", hub.root, "--remove")
    assert hub.accounts() == before
    assert not site.exists()
    assert not (hub.root / "hub/passwords.csv").exists()
    assert (hub.root / "submitted" / ana.username / ASSIGNMENT / "01-mae.ipynb").exists()
    [saved] = hub.root.glob(f"hub/saved/*/{ana.username}")
    assert (saved / "draft.txt").read_text(encoding="utf-8") == "never handed in"
    assert {"link", "nbgrader_config.py"}.isdisjoint(path.name for path in saved.iterdir())
    assert {path.lstat().st_uid for path in hub.root.rglob("*")} == {NOBODY}


def test_nbgraders_other_buttons_work_through_the_hubs_exchange(hub):
    hub.start(["Ana Gil", "Bob Gil"])
    ana, teacher = hub.member("Ana Gil").log_in(), hub.member("Teacher").log_in()
    ana.ask("PATCH", f"api/contents/{ASSIGNMENT}", json={"path": "spoilt"}).raise_for_status()
    ana.assignment_list("fetch")
    notebook = f"{ASSIGNMENT}/01-mae.ipynb"
    validated = ana.ask("POST", "assignments/validate", json={"path": notebook}).json()
    assert validated["value"]["failed"]

    def press(button, of=f"assignment/{ASSIGNMENT}"):
        answer = teacher.ask("POST", f"formgrader/api/{of}/{button}").json()
        assert answer["success"], answer

    press("unrelease")
    assert not ana.assignment_list("submit")["success"]
    press("release")
    assert ana.assignment_list("submit")["success"]
    press("collect")
    press("autograde", of=f"submission/{ASSIGNMENT}/{ana.username}")
    press("generate_feedback")
    press(f"{ana.username}/release_feedback")
    ana.assignment_list("fetch_feedback")
    [page] = ana.home.glob(f"{ASSIGNMENT}/feedback/*/01-mae.html")
    assert GENERATOR in page.read_bytes()


def test_an_idle_server_is_stopped_also_under_a_path_of_a_reverse_proxy(hub, tmp_path):
    hub.start(["Ana Gil"], "--idle=0.2", "--url=https://school.example/metrics/")
    assert "https://school.example/metrics/" in (hub.root / "hub/slips.html").read_text("utf-8")
    hub.url += "/metrics"
    ana = hub.member("Ana Gil").log_in()
    assert ana.processes()
    wait_for(lambda: not ana.processes(), "the idle server to stop")

    copy = shutil.copytree(hub.root, tmp_path / "copy")
    assert "is a copy of" in hub.command("hub", copy, "--remove", check=False).stderr


def test_all_that_is_missing_is_named_before_anything_changes(hub, tmp_path):
    tmp_path.chmod(0o700)
    private_python = tmp_path / "private/bin/python"
    subprocess.run(
        [sys.executable, "-m", "venv", "--without-pip", tmp_path / "private"], check=True
    )
    # The same packages, under a Python that is in a private folder and has no proxy beside it.
    variables = {
        "PYTHONPATH": os.pathsep.join([str(Path(regmetrics.__file__).parents[1]), *sys.path])
    }
    variables["PATH"] = ""
    with socket.create_server(("127.0.0.1", hub.port)):
        command = [private_python, "-m", "regmetrics", *hub.serving(["Ana Gil"])]
        result = subprocess.run(command, env=variables, capture_output=True, encoding="utf-8")
    assert result.returncode == 1
    assert f"Port {hub.port} cannot be used" in result.stderr
    assert "is closed to them" in result.stderr
    assert "scripts/hub_environment.sh" in result.stderr
    if not shutil.which("configurable-http-proxy", path=SYSTEM_PATH):
        assert "npm install --global configurable-http-proxy" in result.stderr

    command = [hub.program, *hub.serving(["Ana Gil"])]
    result = subprocess.run(command, user=NOBODY, cwd="/", capture_output=True, encoding="utf-8")
    assert "needs root: sudo" in result.stderr

    without_mounts = ["setpriv", "--bounding-set=-sys_admin", *command]
    result = subprocess.run(without_mounts, capture_output=True, encoding="utf-8", timeout=300)
    assert "answers cannot be hidden" in result.stderr

    assert hub.accounts() == []
    assert not (hub.root / "hub").exists()
