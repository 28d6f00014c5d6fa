"""`regmetrics hub` with its default guards, each tried from a student's kernel or browser."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect
from support.browser import chromium
from support.hub import (
    ASSIGNMENT,
    NOTEBOOK,
    REPOSITORY,
    grades,
    hand_ins,
    points_of_mae,
    sample_hub,
)
from support.hub_exam import Sitting, add_exam, counted_work
from support.hub_loop import Loop, follow
from support.hub_member import Member, text_of, wait_for

from regmetrics.course.template import PACKAGE
from regmetrics.hub.service.application import REMEMBER_SECONDS
from regmetrics.kit.language import catalogue

MEMORY_MB, PROCESSES, DISK_MB = 600, 100, 30
ROSTER = ["Nom;Cognoms", "Eve;Sample", "", "Bob;Sample", "Max;Sample", "Núria;Sample"]
_ = catalogue("ca").gettext


@pytest.fixture(scope="module")
def stray_checkout(root):
    """A world-readable copy of the answers among the programs that students must see."""
    folder = Path(tempfile.mkdtemp(dir=Path(sys.prefix, "share")))
    folder.chmod(0o755)
    master = folder / "some clone/source" / NOTEBOOK
    master.parent.mkdir(parents=True)
    master.write_text("### BEGIN SOLUTION", encoding="utf-8")
    yield master
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def hub(stray_checkout, tmp_path_factory):
    with sample_hub(tmp_path_factory.mktemp("guards"), "ca") as hub:
        hub.start(ROSTER, f"--memory={MEMORY_MB}", f"--processes={PROCESSES}", f"--disk={DISK_MB}")
        yield hub


@pytest.fixture(scope="module")
def eve(hub):
    return hub.member("Eve Sample").log_in()


@pytest.fixture(scope="module")
def bob(hub):
    return hub.member("Bob Sample").log_in()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def wait_until_the_hub_knows(student):
    """That their server has stopped."""
    home = f"{student.hub_url}/hub/home"
    wait_for(lambda: 'id="stop"' not in student.visit(home).text, "the Hub")
    time.sleep(REMEMBER_SECONDS)


def readable(member, paths):
    code = f"import os; print([p for p in {list(map(str, paths))} if os.access(p, os.R_OK)])"
    return json.loads(member.run(code).replace("'", '"'))


def test_the_whole_loop_in_a_browser(hub, browser, tmp_path):
    nuria = hub.member("Núria Sample")
    loop = Loop(browser, nuria, hub.member("Teacher"), "ca", tmp_path)
    loop.run(points_of_mae(hub.root))
    assert float(grades(hub.root)[nuria.username]["total"]) == points_of_mae(hub.root)
    expect(loop.lab.get_by_role("menuitem", name="Fitxer")).to_be_visible()
    assert loop.tab_labels() == ['"Lliçó: "', "none"]

    # This Hub's own button saves what is on the screen and hands it in.
    cell = loop.lab.locator(".jp-Notebook:visible .cm-content", has_text="def mae(")
    cell.fill("def mae(y_true, y_pred):\n    return 'typed last'")
    page = follow(loop.lab, loop.lab.locator("[data-jp-item-name=hand-in]:visible"))
    expect(page.get_by_role("status")).to_have_text(_("Your work is handed in and safely stored."))
    page.reload()
    _first, last = hand_ins(hub.root, nuria.username)
    assert "typed last" in (last / "01-mae.ipynb").read_text(encoding="utf-8")
    assert nuria.is_let_in()
    for elsewhere in [f"https://elsewhere.example/user/{nuria.username}", f"{hub.url}/user/other"]:
        link = {"Referer": f"{elsewhere}/lab/tree/{NOTEBOOK}"}
        assert "received" not in nuria.session.get(f"{nuria.class_url}hand-in", headers=link).url
    loop.link(loop.teachers, "Login slips").click()
    expect(loop.teachers.get_by_text(nuria.password)).to_be_visible()
    loop.lab.context.close()


def test_a_students_server_answers_no_browser_but_their_own(hub, browser):
    student = hub.member("Max Sample")
    (student.home / ".jupyter").mkdir(exist_ok=True)
    # A student can make their server answer anybody with any page.
    (student.home / ".jupyter/jupyter_server_config.py").write_text(
        f"c.ServerApp.extra_static_paths = [{str(student.home)!r}]", encoding="utf-8"
    )
    student.log_in().save("trap.html", "<h1>A page of Max's</h1><script>1</script>")
    address = f"{student.url}/static/trap.html"
    assert "A page of Max's" in student.session.get(address).text

    page = hub.member("Teacher").log_in_with(browser)
    page.wait_for_url("**/teach/")
    page.goto(address)
    assert page.url.startswith(f"{hub.url}/hub/")
    assert "A page of Max's" not in page.content()
    classmate, nobody = hub.member("Bob Sample"), Member(hub.url, "", "")
    assert classmate.is_let_in()
    for visitor in (classmate, nobody):
        for link in [
            address,
            address.replace("/user/", "/%75ser/"),
            address.replace("/user/", "/user//"),
        ]:
            assert "A page of Max's" not in visitor.session.get(link).text
    student.delete("trap.html")


def test_a_student_can_open_no_port_that_a_browser_would_send_its_cookies_to(hub, eve):
    port = int(
        eve.run("import socket; s = socket.create_server(('', 0)); print(s.getsockname()[1])")
    )
    assert eve.run("print(socket.if_nameindex())") == "[(1, 'lo')]"
    listening = {c.laddr for c in psutil.net_connections("tcp") if c.status == psutil.CONN_LISTEN}
    assert ("0.0.0.0", port) not in listening
    assert ("127.0.0.1", hub.port) in listening


def test_nothing_that_the_teachers_login_can_edit_runs_as_root(hub):
    teacher = hub.member("Teacher")
    assert teacher.is_let_in()
    teacher.enter_lab(f"{hub.url}/hub/spawn")
    config, log = teacher.read("nbgrader_config.py"), hub.root / "who-ran-it"
    teacher.save(
        "nbgrader_config.py",
        f"{config}\nimport os; print(os.getuid(), file=open({str(log)!r}, 'a'))",
    )
    roots_own = hub.root.parent / "root's own"
    roots_own.write_text("untouched", encoding="utf-8")
    teacher.run(f"import os; os.symlink({str(roots_own)!r}, 'hub/.draft')")
    hub.command(
        "hub", hub.root, "--reset-password", hub.member("Núria Sample").username, check=False
    )
    teacher.run("os.path.lexists('hub/.draft') and os.unlink('hub/.draft')")
    for arguments in [hub.serving(ROSTER), ["handout", hub.root], ["grade", hub.root]]:
        hub.command(*arguments, cwd=hub.root.parent.parent)
    hub.command("build", "--check", cwd=hub.root, check=False)
    teacher.save("nbgrader_config.py", config)
    ran = log.read_text(encoding="utf-8").split()
    assert len(ran) >= 4
    assert set(ran) == {str(teacher.home.stat().st_uid)}
    assert roots_own.read_text(encoding="utf-8") == "untouched"
    (hub.root / "submitted").mkdir(exist_ok=True)
    assert not teacher.ask("POST", "api/kernels", json={"path": "submitted"}).ok


def test_there_is_no_sign_up_and_a_password_is_no_key_to_the_machine(hub, eve):
    teacher = hub.member("Teacher").username
    for username, password in [(teacher, eve.password), (teacher, ""), ("root", eve.password)]:
        assert not Member(hub.url, username, password).is_let_in()
    assert len(hub.accounts()) == 5
    for account in hub.accounts():
        shadow = subprocess.check_output(["getent", "shadow", account.pw_name], encoding="utf-8")
        password, expiry_day = shadow.split(":")[1], shadow.split(":")[7]
        assert (password, expiry_day, Path(account.pw_shell).name) == ("!", "1", "nologin")


def test_no_answers_and_nothing_of_a_classmates_can_be_read(hub, eve, bob, stray_checkout):
    secrets = [hub.root / "source" / NOTEBOOK, hub.root / "hub/passwords.csv", stray_checkout]
    secrets += [REPOSITORY / "source", REPOSITORY / "solutions", PACKAGE / "course"]
    secrets += [bob.home, eve.home.parents[1] / "private", Path(f"/proc/{hub.process.pid}/root")]
    secrets += [Path(f"/proc/{process.pid}/root") for process in bob.processes()]
    assert [path for path in secrets if not path.exists()] == []
    assert readable(eve, [*secrets, eve.home]) == [str(eve.home)]
    # nbgrader ships sample masters of its own.
    search = "grep -rlsE '### BEGIN (SOLUTION|HIDDEN)' --include=*.ipynb --exclude-dir=nbgrader"
    search += f" {eve.home} {sys.prefix}"
    assert str(stray_checkout) in subprocess.getoutput(search)
    assert eve.shell(search) == ""
    headers = {"Authorization": f"token {eve.token}"}
    assert eve.session.get(f"{bob.url}/api/contents", headers=headers).status_code == 403


def test_a_forked_kernel_is_like_any_other(eve, bob):
    draw = "import numpy, random; print(numpy.random.random(), random.random())"
    assert set(eve.run(draw).split()).isdisjoint(bob.run(draw).split())
    bob.open_notebook(NOTEBOOK)
    kit = Path(bob.run("from regmetrics import kit; print(kit.__file__)"))
    assert kit.is_relative_to(bob.home / ASSIGNMENT)
    plot = "import matplotlib.pyplot as plt; figure = plt.subplots()[0]\n"
    assert "image/png" in bob.run(
        f"{plot}print(*get_ipython().display_formatter.format(figure)[0])"
    )
    with ThreadPoolExecutor() as pool:
        sleeping = pool.submit(bob.run, "import time; open('asleep', 'w'); time.sleep(60)")
        wait_for((bob.home / ASSIGNMENT / "asleep").exists, "the cell to start")
        bob.ask("POST", f"api/kernels/{bob.kernel_id}/interrupt")
        assert "KeyboardInterrupt" in sleeping.result()
    bob.ask("POST", f"api/kernels/{bob.kernel_id}/restart").raise_for_status()
    bob.open_notebook(NOTEBOOK)
    assert "NameError" in bob.run("figure")


def test_the_kernel_caps_a_students_memory_and_shares_out_the_processors(hub, eve, bob):
    assert "MemoryError" in eve.run(f"bytearray({MEMORY_MB + 100} * 2**20)")
    hog = f"import time; held = b'x' * {MEMORY_MB // 2} * 2**20; open('held', 'w'); time.sleep(300)"
    soon = ["sh", "-c", 'sleep 1; exec python -c "$0" >/dev/null 2>&1', hog]
    eve.run(f"import subprocess; [subprocess.Popen({soon}) for _ in range(3)]")

    def hogs():
        return [process for process in eve.processes() if hog in process.info["cmdline"]]

    wait_for(lambda: (eve.home / "held").exists() and len(hogs()) < 2, "the cap")
    for process in hogs():
        with suppress(psutil.NoSuchProcess):
            process.kill()
    # Her kernel may have been among the largest. Her server, which saves her work, lives on.
    eve.open_notebook("another.ipynb")
    assert bob.run("print('unharmed')") == "unharmed"
    if "offers no cgroups" in hub.said():
        assert f"{eve.username} went over" in hub.said()
        return
    assert "went over" not in hub.said()

    # On one processor, Eve's eight busy processes together get what Bob's one does.
    busy = "subprocess.Popen(['setsid', 'taskset', '-c', '0', 'sh', '-c', 'while :; do :; done'])"
    for student, count in [(eve, 8), (bob, 1)]:
        student.run(f"import subprocess; busy = [{busy} for _ in range({count})]")

    def used(student):
        shells = [each.info for each in student.processes() if each.info["name"] == "sh"]
        return sum(sum(shell["cpu_times"][:2]) for shell in shells)

    wait_for(lambda: used(eve) > 1, "the processes to run")
    share = used(bob) / used(eve)
    for student in (eve, bob):
        student.run("for process in busy: process.kill(); process.wait()")
    assert share > 0.4


def test_processes_are_capped_in_a_terminal_too(eve, bob):
    error = eve.run(
        "import subprocess; sleepers = []\n"
        f"for _ in range({PROCESSES + 1}): sleepers.append(subprocess.Popen(['sleep', '300']))"
    )
    assert bob.shell("echo unharmed") == "unharmed"
    eve.run("for sleeper in sleepers: sleeper.kill(); sleeper.wait()")
    assert "BlockingIOError" in error
    assert "ValueError" in eve.run("import resource as r; r.setrlimit(r.RLIMIT_NPROC, (999, 999))")

    terminal = eve.connect(f"terminals/websocket/{eve.ask('POST', 'api/terminals').json()['name']}")
    tries = "(whoami; ulimit -u; grep NoNewPrivs /proc/self/status)"
    terminal.send(json.dumps(["stdin", f"{tries} > tried 2>&1; mv tried result\n"]))
    wait_for((eve.home / "result").exists, "the terminal")
    terminal.close()
    assert eve.read("result").split() == [eve.username, str(PROCESSES), "NoNewPrivs:", "1"]


def test_a_full_home_stops_nobody_and_its_owner_can_get_in_and_delete(hub, bob):
    student, teacher = hub.member("Max Sample").log_in(), hub.member("Teacher")
    student.delete("lessons/00-start.ipynb")
    fill = f"head -c {2 * DISK_MB}M /dev/zero > large; sync large; cat /dev/zero > rest"
    assert "No space left" in student.shell(fill)
    bob.save("notes.txt", "unharmed")
    assert teacher.is_let_in()
    assert re.search(r'class="problem"[^>]*>[^<]*Max Sample', teacher.visit("").text)

    student.ask("POST", "api/shutdown")
    wait_for(lambda: not student.processes(), "his server to stop")
    wait_until_the_hub_knows(student)
    no_room = "There is no room left for your files. Delete some in JupyterLab, and try again."
    # Each try counts as one of his actions of the minute, and he needs some left to hand in.
    wait_for(lambda: _(no_room) in text_of(student.visit("open")), "his next start", pause=2)
    assert _(no_room) in text_of(student.press("fresh-copy", file=NOTEBOOK))
    assert list(student.home.rglob("*.arriving")) == []
    student.enter_lab(f"{hub.url}/hub/user-redirect/lab")
    assert student.run("print(1 + 1)") == "2"
    student.hand_in()

    hub.command(*hub.serving(), f"--disk={3 * DISK_MB}")
    student.log_in()
    assert student.shell(f"head -c {DISK_MB}M /dev/zero > more") == ""
    student.delete("large")
    assert student.read("lessons/00-start.ipynb")


def kill_server(student):
    for process in student.processes():
        with suppress(psutil.NoSuchProcess):
            process.kill()


def test_one_press_hands_in_from_a_server_that_has_stopped(hub):
    student = hub.member("Núria Sample").log_in()
    page, before = student.visit(""), hand_ins(hub.root, student.username)
    kill_server(student)
    wait_until_the_hub_knows(student)
    assert "received=" in student.visit(student.press("hand-in", page).url).url
    assert "received=" not in student.visit("hand-in?waited=1").url
    assert hand_ins(hub.root, student.username)[:-1] == before


def test_an_exam_in_a_browser(hub, browser, tmp_path):
    students = [hub.member(f"{name} Sample").log_in() for name in ["Núria", "Bob", "Eve"]]
    add_exam(hub.root, students[0])
    Sitting(browser, hub.member("Teacher"), *students, "ca", tmp_path).run(
        kill_server, has_button=True
    )
    for student in students:
        assert f"by {student.username}" in counted_work(hub.root, student)
