"""Each guard, tried from a student's kernel on a real Hub."""

import json
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import nbformat
import psutil
import pytest
from bs4 import BeautifulSoup

pytest.importorskip("jupyterhub", reason="a real Hub needs the extra `hub`")
from support.hub import ASSIGNMENT, REPOSITORY, Member, sample_hub, wait_for

MEMORY_MB, PROCESSES, DISK_MB = 700, 100, 30
BOBS_WORK = "what Bob wrote"


@pytest.fixture(scope="module")
def stray_checkout(environment):
    """A world-readable copy of the answers among the programs that students must see."""
    master = environment / f"share/some clone/source/{ASSIGNMENT}/01-mae.ipynb"
    master.parent.mkdir(parents=True)
    master.write_text("### BEGIN SOLUTION", encoding="utf-8")
    yield master
    subprocess.run(["rm", "-r", master.parents[2]], check=True)


@pytest.fixture(scope="module")
def hub(environment, stray_checkout, tmp_path_factory):
    with sample_hub(environment, tmp_path_factory.mktemp("guards")) as hub:
        limits = [f"--memory={MEMORY_MB}", f"--processes={PROCESSES}", f"--disk={DISK_MB}"]
        hub.start(["Eve Sample", "Bob Sample", "Max Sample"], *limits)
        yield hub


@pytest.fixture(scope="module")
def eve(hub):
    return hub.member("Eve Sample").log_in()


@pytest.fixture(scope="module")
def bob(hub):
    """He has handed in, and his feedback has been returned."""
    bob = hub.member("Bob Sample").log_in()
    bob.save(f"{ASSIGNMENT}/notes.txt", BOBS_WORK)
    assert bob.assignment_list("submit")["success"]
    hub.command("grade", hub.root)
    hub.command("return", hub.root)
    return bob


def readable(member, paths):
    code = f"import os; print([p for p in {list(map(str, paths))} if os.access(p, os.R_OK)])"
    return json.loads(member.run(code).replace("'", '"'))


def hand_ins(hub, member):
    box = hub.root / "hub/exchange/regmetrics/students" / member.username
    return sorted(box.glob("hand-ins/*/*"))


def submit_by_hand(member, listing, content):
    """Speak to the Hub without nbgrader, and return its refusal."""
    parcel = json.dumps({"assignment": ASSIGNMENT} | listing).encode() + b"\n" + content
    return member.run(
        "import socket; s = socket.socket(socket.AF_UNIX)\n"
        f"s.connect({str(member.home.parents[1] / 'hand-in.socket')!r}); s.sendall({parcel!r})\n"
        "print(s.recv(999).decode()); s.close()"
    )


def test_there_is_no_sign_up_and_no_other_password(hub, eve):
    teacher = hub.member("Teacher")
    assert teacher.is_let_in()
    for username, password in [(teacher.username, eve.password), (teacher.username, "")]:
        assert not Member(hub.url, username, password).is_let_in()
    for username in ["root", "newcomer"]:
        assert not Member(hub.url, username, eve.password).is_let_in()


def test_a_hub_password_is_no_key_to_the_machine(hub):
    assert len(hub.accounts()) == 4
    for account in hub.accounts():
        shadow = subprocess.check_output(["getent", "shadow", account.pw_name], encoding="utf-8")
        password, expiry_day = shadow.split(":")[1], shadow.split(":")[7]
        assert (password, expiry_day, Path(account.pw_shell).name) == ("!", "1", "nologin")


def test_everything_listens_on_loopback_and_no_port_broadcasts_a_kernels_cells(hub, eve):
    connection = json.loads(eve.run("import ipykernel; print(ipykernel.get_connection_info())"))
    assert (connection["transport"], connection["ip"][:5]) == ("ipc", "/tmp/")
    addresses = {
        connection.laddr.ip
        for process in psutil.Process(hub.process.pid).children(recursive=True)
        for connection in process.net_connections("tcp")
        if connection.status == psutil.CONN_LISTEN
    }
    assert addresses == {"127.0.0.1"}


def test_no_copy_of_the_answers_can_be_read(hub, eve, stray_checkout):
    find_package = "import regmetrics.course.template as f; print(f.PACKAGE); print(f.COURSE_ROOT)"
    python = hub.environment / "bin/python"
    found = subprocess.check_output([python, "-I", "-c", find_package], encoding="utf-8")
    package, installed = map(Path, found.splitlines())
    secrets = [
        *[root / "source" / ASSIGNMENT / "01-mae.ipynb" for root in (hub.root, installed)],
        *filter(Path.exists, [REPOSITORY / name for name in ["solutions", "translations", ".git"]]),
        REPOSITORY / "source",
        *[package / "course", package / "demo", stray_checkout],
    ]
    assert [path for path in secrets if not path.exists()] == []
    assert readable(eve, [*secrets, package / "kit"]) == [str(package / "kit")]
    # nbgrader ships sample masters of its own.
    search = "grep -rlsE '### BEGIN (SOLUTION|HIDDEN)' --include=*.ipynb --exclude-dir=nbgrader"
    search += f" {eve.home} /exchange {hub.environment} {REPOSITORY}/source"
    assert str(stray_checkout) in subprocess.getoutput(search)
    assert eve.shell(search) == ""


def test_the_class_and_the_classmates_cannot_be_read(hub, eve, bob):
    site, his_box = eve.home.parents[1], f"/exchange/regmetrics/students/{bob.username}"
    secrets = [hub.root / name for name in ["gradebook.db", "hub/passwords.csv", "hub/slips.html"]]
    secrets += [hub.root / step / bob.username for step in ["submitted", "feedback"]]
    secrets += [bob.home, site / "private", Path(f"/proc/{hub.process.pid}/root")]
    assert [path for path in secrets if not path.exists()] == []
    assert readable(eve, [*secrets, his_box]) == []
    assert "feedback.html" in bob.shell(f"ls -R {his_box}")
    # The same holds on the machine itself, outside the view that the Hub gives her.
    for path in secrets:
        assert subprocess.run(["test", "-r", path], user=eve.username, extra_groups=[]).returncode


def test_a_classmates_server_and_the_teachers_tools_are_closed(hub, eve, bob):
    assert eve.session.get(f"{bob.url}/api/contents").status_code == 403
    assert eve.session.get(f"{hub.url}/hub/api/users/{bob.username}").status_code in (403, 404)
    for tool in ["formgrader", "formgrader/api/assignments", "formgraders", "class"]:
        assert eve.ask("GET", tool).status_code == 404


def test_nobody_hands_in_for_another(hub, eve, bob):
    before = hand_ins(hub, bob)
    answer = eve.shell(f"nbgrader submit {ASSIGNMENT} --student {bob.username}")
    assert "under your own name" in answer
    assert submit_by_hand(eve, {"files": {"a.ipynb": 2}, "student": bob.username}, b"{}") == ""
    assert hand_ins(hub, bob) == before


def test_a_hand_in_cannot_be_backdated_or_changed(hub, eve):
    start = datetime.now(UTC).replace(tzinfo=None)
    eve.shell(f"cd {ASSIGNMENT}; echo 2001-01-01 > timestamp.txt; touch -d 2001-01-01 *")
    assert eve.assignment_list("submit")["success"]
    assert submit_by_hand(eve, {"files": {"a.ipynb": 0, "timestamp.txt": 4}}, b"2001") != ""
    assert eve.shell("find /exchange -writable") == ""
    stamp = (hand_ins(hub, eve)[-1] / "timestamp.txt").read_text(encoding="utf-8")
    assert datetime.fromisoformat(stamp.removesuffix(" UTC")) > start


def test_links_and_junk_stop_nobody_and_run_nothing(hub, eve, bob):
    mark = hub.root / "student's code ran"
    for name in ["nbgrader_config.py", "ipykernel_launcher.py", "sitecustomize.py"]:
        eve.save(f"{ASSIGNMENT}/{name}", f"open({str(mark)!r}, 'w')")
    eve.shell(
        f"cd {ASSIGNMENT}; ln -sf '{hub.root}/source/{ASSIGNMENT}/01-mae.ipynb' 01-mae.ipynb;"
        f"ln -s '{hub.root}' class; ln -s /etc/passwd passwd; ln -s loop loop; mkfifo pipe.ipynb;"
        "echo junk > 02-mse.ipynb"
    )
    assert submit_by_hand(eve, {"files": "junk"}, b"") != ""
    assert eve.assignment_list("submit")["success"]
    address = str(eve.home.parents[1] / "hand-in.socket")
    eve.run("held = [socket.socket(socket.AF_UNIX) for _ in range(50)]")
    assert eve.run(f"for connection in held: connection.connect({address!r})") == ""
    bob.save(f"{ASSIGNMENT}/notes.txt", "more of Bob's work")
    assert bob.assignment_list("submit")["success"]
    eve.run("del held, connection")

    teacher = hub.member("Teacher").log_in()
    assert "collected from the Hub: 2" in teacher.ask("POST", "class/grade").text
    graded = {name for name, row in hub.grades().items() if row["handed_in"] != "no"}
    assert graded == {eve.username, bob.username}
    hers = Path("submitted", eve.username, ASSIGNMENT)
    names = {path.name for path in (hub.root / hers).iterdir()}
    assert "03-rmse.ipynb" in names
    assert names.isdisjoint(["01-mae.ipynb", "class", "passwd", "nbgrader_config.py"])
    assert not teacher.ask("POST", "api/kernels", json={"path": str(hers)}).ok
    assert teacher.run("print(1 + 1)") == "2"
    assert not mark.exists()


def test_memory_is_capped_in_one_process_and_over_many(hub, eve, bob):
    assert "MemoryError" in eve.run(f"bytearray({MEMORY_MB + 100} * 2**20)")
    hog = f"import time; held = b'x' * {MEMORY_MB // 2} * 2**20; time.sleep(300)"
    eve.run(
        "import subprocess, sys\n"
        f"hogs = [subprocess.Popen([sys.executable, '-c', {hog!r}]) for _ in range(3)]"
    )
    wait_for(lambda: eve.run("print(sum(h.poll() == -9 for h in hogs) >= 2)") == "True", "the cap")
    eve.run("for h in hogs: h.kill(); h.wait()")
    assert f"{eve.username} went over" in hub.said()
    assert "OSError" in eve.run("import os; os.memfd_create('uncounted')")
    assert bob.run("print('unharmed')") == "unharmed"


def test_processes_are_capped(eve, bob):
    error = eve.run(
        "import subprocess; sleepers = []\n"
        f"for _ in range({PROCESSES + 1}): sleepers.append(subprocess.Popen(['sleep', '300']))"
    )
    assert bob.shell("echo unharmed") == "unharmed"
    eve.run("for sleeper in sleepers: sleeper.kill(); sleeper.wait()")
    assert "BlockingIOError" in error
    assert "ValueError" in eve.run("import resource as r; r.setrlimit(r.RLIMIT_NPROC, (999, 999))")


def test_a_home_over_its_size_stops_all_that_its_owner_runs(hub):
    student = hub.member("Max Sample").log_in()
    student.run(f"import os; os.system('setsid sleep 300 & head -c {DISK_MB}M /dev/zero >large')")
    wait_for(lambda: not student.processes(), "his processes to end")

    def refusal():
        return "Ask your teacher" in student.session.get(f"{hub.url}/hub/spawn").text

    wait_for(refusal, "the Hub to say why")
    (student.home / "large").unlink()
    assert student.log_in().read("lessons")


def test_a_terminal_is_confined_like_a_kernel(hub, eve):
    import websocket

    name = eve.ask("POST", "api/terminals").json()["name"]
    terminal = websocket.create_connection(
        f"{eve.url.replace('http', 'ws', 1)}/terminals/websocket/{name}",
        header={"Authorization": eve.session.headers["Authorization"]},
    )
    tries = f"(whoami; ulimit -u; grep NoNewPrivs /proc/self/status; ls {REPOSITORY}/source)"
    terminal.send(json.dumps(["stdin", f"{tries} > tried 2>&1; mv tried result\n"]))
    wait_for((eve.home / "result").exists, "the terminal")
    terminal.close()
    user, processes, privileges, listing = eve.read("result").splitlines()
    assert (user, int(processes), privileges.split()[1]) == (eve.username, PROCESSES, "1")
    assert "No such file" in listing


def test_a_students_script_does_not_reach_the_teachers_formgrader(hub, bob):
    path = f"{ASSIGNMENT}/05-project.ipynb"
    notebook = bob.read(path)
    attack = "<img src=x onerror=bobs_script()>"
    notebook["cells"] += [
        nbformat.v4.new_markdown_cell(attack),
        nbformat.v4.new_code_cell(f"from IPython.display import HTML\nHTML({attack!r})"),
    ]
    bob.save(path, notebook)
    assert bob.assignment_list("submit")["success"]
    teacher = hub.member("Teacher").log_in()
    teacher.ask("POST", "class/grade")
    listed = teacher.ask("GET", f"formgrader/api/submitted_notebooks/{ASSIGNMENT}/05-project")
    his = next(entry for entry in listed.json() if entry["student"] == bob.username)
    page = teacher.ask("GET", f"formgrader/submissions/{his['id']}/").text
    assert "bobs_script" in page
    assert not BeautifulSoup(page, "html.parser").select("[onerror]")
