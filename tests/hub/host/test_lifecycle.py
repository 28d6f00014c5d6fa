"""Upgrading, changing, stopping and removing a real Hub, behind nginx and with its own HTTPS."""

import json
import os
import shutil
import signal
import socket
import subprocess
import tarfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from jupyterhub.utils import random_port
from support.hub import ASSIGNMENT, NOTEBOOK, PROGRAM, REPOSITORY, Hub, grades, hand_ins, sample_hub
from support.hub_exam import counted_work, write_in_exam
from support.hub_member import RIGHT_MAE, cell_called, text_of, wait_for
from support.marks import read_csv

from regmetrics.hub.host.jupyterhub.rest_api import sign_out
from regmetrics.hub.host.machine.hub_folder import HubFolder
from regmetrics.hub.host.people.register import Register
from regmetrics.kit.language import catalogue

OWNER = 54321
pytestmark = pytest.mark.usefixtures("root")


@pytest.fixture
def certificate(tmp_path):
    files = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=127.0.0.1"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", files[0], "-keyout", files[1]]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    return files


@contextmanager
def nginx(scratch, port, hub, certificate):
    """With the manual's configuration, and this machine's ports and files in it."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        pytest.skip("needs nginx")
    server = (REPOSITORY / "docs/hub.md").read_text("utf-8").split("```nginx")[1].split("```")[0]
    for old, new in [
        ("443", f"127.0.0.1:{port}"),
        (":8000", f":{hub.port}"),
        ("/etc/ssl/hub/fullchain.pem", certificate[0]),
        ("/etc/ssl/hub/key.pem", certificate[1]),
    ]:
        assert old in server
        server = server.replace(old, str(new), 1)
    folders = "".join(
        f"{kind}_temp_path {scratch};"
        for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    )
    (scratch / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {scratch}/nginx.pid; events {{}}"
        f"http {{ access_log off; {folders} {server} }}",
        encoding="utf-8",
    )
    with subprocess.Popen([program, "-e", "stderr", "-c", scratch / "nginx.conf"]) as process:
        try:
            yield
        finally:
            process.terminate()


@contextmanager
def restored_hub(stored_format, tmp_path):
    """The class and homes of this format, put back as the manual says for a backup."""
    with tarfile.open(REPOSITORY / f"tests/fixtures/hub-format-{stored_format}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="tar")
    hub = Hub(tmp_path)
    hub.root, hub.prefix = tmp_path / "class", "old-"
    hub_id = json.loads((hub.root / "hub/accounts.json").read_bytes())["hub_id"]
    shutil.move(tmp_path / "home", f"/var/lib/regmetrics-{hub_id}/home")
    with hub.removed_afterwards():
        yield hub


@pytest.fixture
def old_hub(tmp_path):
    with restored_hub(1, tmp_path) as hub:
        yield hub


@pytest.fixture(scope="module")
def contained_hub(root, tmp_path_factory):
    """A Hub of format 2, as in a container: its processes see no cgroups and no loop devices."""
    cover = "mount -t tmpfs none /sys/fs/cgroup; "
    cover += "for device in /dev/loop*; do mount --bind /dev/null $device; done"
    wrapper = ["unshare", "--mount", "sh", "-c", f'{cover}; exec "$@"', "sh"]
    with restored_hub(2, tmp_path_factory.mktemp("contained")) as hub:
        hub.prefix, hub.earlier_passwords = "two-", hub.passwords()
        hub.start(None, "--memory=512", "--disk=20", wrapper=wrapper)
        yield hub


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_hub_of_format_2_keeps_its_passwords_homes_hand_ins_and_open_exam(contained_hub):
    hub = contained_hub
    assert hub.passwords() == hub.earlier_passwords
    nuria, omar = hub.member("Núria Sample").log_in(), hub.member("Omar Sample").log_in()
    assert omar.read("notes.txt") == "never handed in"
    assert "Núria Sample" in text_of(nuria.visit(f"feedback/{ASSIGNMENT}/feedback.html"))
    nuria.open_notebook(NOTEBOOK)
    cells = nuria.read(NOTEBOOK)["cells"]
    code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
    assert all(nuria.run(f"{cell}\nprint('ran')").endswith("ran") for cell in code)
    omar.hand_in(assignment="exam")
    hub.command("grade", hub.root)
    totals = {(r["name"], r["assignment"]): r["total"] for r in read_csv(hub.root / "grades.csv")}
    assert totals["Núria Sample", "exam"] == totals["Omar Sample", ASSIGNMENT] == "6"
    assert totals["Omar Sample", "exam"] == "0"


def test_with_no_cgroups_and_no_loop_devices_memory_and_homes_are_measured(contained_hub):
    hub = contained_hub
    assert hub.said().count("measured, not") == 2
    omar = hub.member("Omar Sample").log_in()
    hog = "import time; held = b'x' * 350 * 2**20; time.sleep(300)"
    omar.run(f"import subprocess; [subprocess.Popen(['python', '-c', {hog!r}]) for _ in 'ab']")
    wait_for(lambda: f"{omar.username} went over 512 MB" in hub.said(), "the cap")
    omar.shell("head -c 30M /dev/zero > large")
    wait_for(lambda: not omar.processes(), "his server to stop")
    omar.log_in().delete("large")


def test_an_exam_is_collected_after_a_restart_from_a_student_who_does_not_return(contained_hub):
    hub = contained_hub
    omar, teacher = hub.member("Omar Sample").log_in(), hub.member("Teacher")
    write_in_exam(omar, "before the power cut")
    hub.stop()
    hub.start(None)
    assert teacher.is_let_in()
    teacher.press("hand-ins-are", teacher.visit("teach/students?assignment=exam"))
    wait_for(lambda: "before the power cut" in counted_work(hub.root, omar), "the close")

    _ = catalogue("es").gettext
    hub.command("hub", hub.root, "--withdraw", omar.username)
    listed = text_of(teacher.visit("teach/students?assignment=exam"))
    assert f"{omar.username} {_('Has left the class')}" in listed
    assert _("Handed in: {count} of {total}.").format(count=1, total=2) in listed


def test_a_hub_of_format_1_goes_on_under_a_path_behind_nginx(old_hub, certificate, tmp_path):
    hub, port = old_hub, random_port()
    passwords, before = hub.passwords(), hand_ins(hub.root, "old-nuria.sample")
    hub.url, hub.certificate = f"https://127.0.0.1:{port}/metrics", str(certificate[0])
    with nginx(tmp_path, port, hub, certificate):
        hub.start(None, f"--url={hub.url}/")
        assert hub.passwords() == passwords
        assert f"{hub.url}/" in (hub.root / "hub/slips.html").read_text("utf-8")
        nuria, omar = hub.member("Núria Sample").log_in(), hub.member("Omar Sample").log_in()
        assert omar.read("notes.txt") == "never handed in"
        assert f"{hub.url}/services/class/" in omar.read("START-HERE.md")
        assert "Núria Sample" in text_of(nuria.visit(f"feedback/{ASSIGNMENT}/feedback.html"))
        assert nuria.visit("").text.count("handed-in?") == len(before) == 2

        notebook = nuria.read(NOTEBOOK)
        assert RIGHT_MAE in cell_called(notebook, "mae")["source"]
        nuria.open_notebook(NOTEBOOK)
        code = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
        assert all(nuria.run(f"{cell}\nprint('ran')").endswith("ran") for cell in code)
        nuria.hand_in()
        assert hand_ins(hub.root, nuria.username)[:-1] == before
    assert "collected from the Hub: 2" in hub.command("grade", hub.root).stdout
    assert {float(grades(hub.root)[each.username]["total"]) for each in (nuria, omar)} == {6}
    assert "feedback: 2" in hub.command("return", hub.root).stdout


def test_changes_a_restart_and_removal_over_https(tmp_path, certificate):
    https = ["--certificate", certificate[0], "--key", certificate[1]]
    with sample_hub(tmp_path) as hub:
        subprocess.run(["chown", "-R", f"{OWNER}:{OWNER}", hub.root], check=True)
        hub.url, hub.certificate = hub.url.replace("http", "https"), str(certificate[0])
        hub.start(["Name,Email", "Ana Gil,ana@example.org", "Pau Mas,pau@example.org"], *https)
        ana, pau, teacher = map(hub.member, ["Ana Gil", "Pau Mas", "Teacher"])
        # Her home was filled beforehand, so her login has nothing to deliver.
        stamp = ana.home / ASSIGNMENT / "regmetrics/version.txt"
        filled_at = stamp.stat().st_mtime_ns
        ana.log_in().save("draft.txt", "never handed in")
        assert stamp.stat().st_mtime_ns == filled_at
        ana.hand_in()
        assert teacher.is_let_in()
        teacher.press("hand-ins-are")

        passwords = hub.passwords()
        roster = ["Name,Email", "Núria Pérez,n@example.org", "Ana Gil,gil@example.org"]
        said = hub.command(*hub.serving([*roster, "Pau Mas,pau@example.org"])).stdout
        assert f"Corrected: {ana.username}" in said
        assert hub.passwords()[:-1] == passwords
        assert "Hand-ins are closed" in text_of(hub.member("Núria Pérez").log_in().visit(""))

        private = tmp_path / "private"
        private.mkdir(mode=0o700)
        # His server is still starting when his password changes.
        assert pau.is_let_in()
        with ThreadPoolExecutor() as pool:
            pool.submit(pau.session.get, f"{hub.url}/hub/spawn")
            sign_out(HubFolder(Register.load(hub.root).hub_id), pau.username)
        assert "/hub/login" in pau.session.get(f"{hub.url}/hub/home").url
        pau.log_in().save("notes.txt", "Pau's")
        hub.command("hub", hub.root, "--withdraw", pau.username, cwd=private)
        assert not pau.is_let_in()
        assert pau.username not in teacher.visit("teach/students").text
        assert next(hub.root.glob("hub/saved/*/*/notes.txt")).read_text("utf-8") == "Pau's"

        hub.command("hub", hub.root, "--reset-password", ana.username)
        assert "draft.txt" not in ana.ask("GET", "api/contents").text
        wait_for(lambda: "/hub/login" in ana.visit("").url, "her session to end", seconds=5)
        assert not ana.is_let_in()
        ana = hub.member("Ana Gil").log_in()
        assert "stop it first" in hub.command("hub", hub.root, "--remove", check=False).stderr
        ana.shell(f"ln -s '{hub.root}/gradebook.db' link; touch nbgrader_config.py")
        ana.shell("mkdir -p shut/in; mkfifo shut/pipe; chmod 0 shut")
        ana.shell(f"mkfifo {ASSIGNMENT}/.draft; rm {NOTEBOOK}")
        ana.shell("setsid sleep 300 >/dev/null 2>&1 &")
        processes = [*ana.processes(), *psutil.Process(hub.process.pid).children(recursive=True)]
        page, passwords = teacher.visit(""), hub.passwords()
        assert hub.stop(signal.SIGINT) == 0
        wait_for(lambda: not any(map(is_alive, processes)), "every process to end")
        assert (hub.root / "gradebook.db").stat().st_uid == OWNER
        copy = shutil.copytree(hub.root, tmp_path / "copy")
        assert "is a copy of" in hub.command("hub", copy, "--remove", check=False).stderr

        # As after a reboot, no home is mounted. This time, students have the network.
        subprocess.run(["umount", ana.home], check=True)
        # And another program has the id that the proxy had before a crash.
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
            (ana.home.parents[1] / "private/jupyterhub-proxy.pid").write_text(str(bystander.pid))
            hub.start(None, *https, "--idle=0.1", "--internet")
            assert bystander.poll() is None
        assert (ana.home / NOTEBOOK).is_file()
        assert hub.passwords() == passwords
        assert "/hub/login" in teacher.press("hand-ins-are", page).url
        assert ana.log_in().read("draft.txt") == "never handed in"
        assert ana.shell("readlink /proc/self/ns/net") == str(Path("/proc/self/ns/net").readlink())
        assert "Hand-ins are closed" in text_of(ana.visit(""))
        wait_for(lambda: not ana.processes(), "the idle server to stop")

        # Even a crash leaves nothing that --remove cannot put right.
        processes, hub_folder = psutil.Process(hub.process.pid).children(True), ana.home.parents[1]
        hub.stop(signal.SIGKILL)
        wait_for(lambda: not any(map(is_alive, processes)), "every process to end")
        hub.command("hub", hub.root, "--remove", cwd=private)
        assert hub.accounts() == []
        assert not hub_folder.exists()
        assert (hub.root / "submitted" / ana.username / NOTEBOOK).exists()
        [saved] = hub.root.glob(f"hub/saved/*/{ana.username}")
        assert (saved / "draft.txt").read_text(encoding="utf-8") == "never handed in"
        assert {"link", "nbgrader_config.py"}.isdisjoint(path.name for path in saved.iterdir())
        assert {path.lstat().st_uid for path in hub.root.rglob("*")} == {OWNER}


def test_all_that_is_missing_is_named_before_anything_changes(tmp_path):
    with sample_hub(tmp_path) as hub:
        command = [PROGRAM, *hub.serving(["Ana Gil"])]
        with socket.create_server(("127.0.0.1", hub.port)):
            said = hub.command(*command[1:], "--key=missing.pem", "--url=hub", check=False).stderr
        for cause in [f"Port {hub.port} cannot be used", "go together", "a whole address"]:
            assert cause in said
        without_mounts = ["setpriv", "--bounding-set=-sys_admin", *command]
        result = subprocess.run(without_mounts, capture_output=True, encoding="utf-8", timeout=300)
        assert "answers cannot be hidden" in result.stderr
        # It is `nobody` there, and can still run a Python that is in root's home.
        as_nobody = ["unshare", "--user", *command]
        assert (
            "needs root: sudo" in subprocess.run(as_nobody, capture_output=True, text=True).stderr
        )
        assert "not a class folder" in hub.command("hub", tmp_path, check=False).stderr
        assert "JupyterHub starts this" in hub.command("service", hub.root, check=False).stderr
        assert not (hub.root / "hub").exists()
