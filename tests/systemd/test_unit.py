"""The Hub under real systemd and cgroups v2: by hand, and then as the unit in docs/hub.md.

`make test-systemd` runs this inside a virtual machine. The tests go in order, as starts are slow.
"""

import csv
import re
import signal
import subprocess
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
import pytest
from support import hub_member
from support.hub_member import Member

PROGRAM = "/opt/regmetrics-hub/bin/regmetrics"
UNIT = "regmetrics-3b.service"
CLASS = Path("/srv/3b")
CGROUPS = Path("/sys/fs/cgroup")
MEMORY_MB = 2048
# JupyterHub by itself waits 10 s for its proxy, and 30 s for a service.
HELD_UP_SECONDS = 40
# Under emulation, Python is up to twenty times slower.
hub_member.PATIENCE_SECONDS = 1200
wait_for = partial(hub_member.wait_for, seconds=1200, pause=1)


def systemctl(*arguments):
    return subprocess.check_output(["systemctl", *arguments], encoding="utf-8").strip()


def fact(name, unit=UNIT):
    return systemctl("show", "--value", f"--property={name}", unit)


def group_of(pid):
    return CGROUPS / Path(f"/proc/{pid}/cgroup").read_text().strip().removeprefix("0::/")


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def logged_in(username):
    with (CLASS / "hub/passwords.csv").open(encoding="utf-8", newline="") as file:
        row = next(row for row in csv.DictReader(file) if row["username"] == username)
    return Member("http://127.0.0.1:8000", username, row["password"]).log_in()


def own_group(student):
    [group] = {group_of(process.pid) for process in student.processes()}
    return group


def leave_running(student):
    """A process that has left its server, and ignores a request to stop."""
    student.shell("trap '' TERM HUP; setsid sleep 9999 >/dev/null 2>&1 &")
    wait_for(lambda: any(each.info["name"] == "sleep" for each in student.processes()), "sleep")


def hold_up(word):
    """Freeze the unit's process that has this word in its command, before it opens a port."""

    def started():
        assert is_alive(hub), "the Hub gave up"
        with suppress(psutil.NoSuchProcess):
            listed = (group_of(hub.pid) / "cgroup.procs").read_text().split()
            processes = (psutil.Process(int(pid)) for pid in listed)
            return next((each for each in processes if word in each.cmdline()), None)

    hub = psutil.Process(int(fact("MainPID")))
    process = wait_for(started, word, pause=0.3)
    process.suspend()
    assert process.net_connections("tcp") == []
    time.sleep(HELD_UP_SECONDS)
    process.resume()


@pytest.fixture(scope="module", autouse=True)
def machine():
    assert "systemd.unit=tests.service" in Path("/proc/cmdline").read_text(), "make test-systemd"
    assert (CGROUPS / "cgroup.controllers").exists()
    manual = Path("docs/hub.md").read_text(encoding="utf-8")
    Path("/etc/systemd/system", UNIT).write_text(re.search(r"(?s)```ini\n(.*?)```", manual)[1])


@pytest.fixture(autouse=True)
def logs():
    """pytest shows them for a test that fails."""
    yield
    logs = f"journalctl -n 30 -u {UNIT}; tail -n 40 /var/lib/regmetrics-*/private/hub.log"
    subprocess.run(logs, shell=True)


def test_started_by_hand_it_gets_a_scope_of_its_own(tmp_path):
    roster, said = tmp_path / "students.csv", tmp_path / "said"
    roster.write_text("Ana Gil\nPau Mas\n", encoding="utf-8")
    with said.open("wb") as output:
        hub = subprocess.Popen([PROGRAM, "hub", CLASS, "--roster", roster], stdout=output)
    try:
        wait_for(lambda: hub.poll() or "The Hub is running" in said.read_text(), "the Hub")
        ana, scope = logged_in("ana.gil"), group_of(hub.pid).parent
        assert fact("Delegate", scope.name) == "yes"
        systemctl("daemon-reload")
        assert own_group(ana).is_relative_to(scope)
        assert int((own_group(ana) / "memory.max").read_text()) == MEMORY_MB * 2**20
        assert (own_group(ana) / "cpu.weight").exists()
    finally:
        hub.send_signal(signal.SIGINT)
        assert hub.wait() == 0
    wait_for(lambda: not scope.exists(), "the scope to go", seconds=60)


def test_a_slow_machine_starts_at_the_first_try_and_says_when_it_is_ready():
    with subprocess.Popen(["systemctl", "enable", "--now", UNIT]) as start:
        wait_for(lambda: fact("SubState") == "start", "the unit", seconds=60)
        hold_up("--api-port")
        hold_up("service")
        wait_for(lambda: start.poll() is not None, "the start")
    assert (start.returncode, fact("SubState"), fact("NRestarts")) == (0, "running", "0")
    assert logged_in("ana.gil").run("print(1 + 1)") == "2"


@pytest.fixture(scope="module")
def students():
    both = [logged_in(username) for username in ("ana.gil", "pau.mas")]
    for student in both:
        student.run("import subprocess")
    return both


def test_each_student_has_a_group_inside_the_unit(students):
    unit = CGROUPS / fact("ControlGroup").lstrip("/")
    groups = set(map(own_group, students))
    assert len(groups) == 2
    assert all(group.is_relative_to(unit) for group in groups)
    assert group_of(fact("MainPID")).is_relative_to(unit)
    assert list(CGROUPS.glob("regmetrics*")) == []


def test_equal_shares_of_the_processors_outlast_a_reload(students):
    systemctl("daemon-reload")
    ana, pau = students
    busy = "subprocess.Popen(['setsid', 'taskset', '-c', '0', 'sh', '-c', 'while :; do :; done'])"
    for student, count in [(ana, 8), (pau, 1)]:
        student.run(f"busy = [{busy} for _ in range({count})]")

    def used(student):
        shells = [each.info for each in student.processes() if each.info["name"] == "sh"]
        return sum(sum(shell["cpu_times"][:2]) for shell in shells)

    before = used(ana), used(pau)
    wait_for(lambda: used(ana) > before[0] + 4, "the processes to run")
    share = (used(pau) - before[1]) / (used(ana) - before[0])
    for student in students:
        student.run("for process in busy: process.kill(); process.wait()")
    # On one processor, his one process gets what her eight do. With no shares, it gets an eighth.
    assert 0.6 < share < 1.6


def test_the_cap_on_memory_outlasts_a_reload_and_reaching_it_stops_nobody_else(students):
    systemctl("daemon-reload")
    (ana, pau), hub = students, fact("MainPID")
    events = own_group(ana) / "memory.events"
    assert "oom_kill 0" in events.read_text()
    # Each is within the limit on one process, and the machine has room for both.
    hog = f"import time; held = b'x' * {MEMORY_MB * 6 // 10} * 2**20; time.sleep(9999)"
    ana.run(f"hogs = [subprocess.Popen(['python', '-c', {hog!r}]) for _ in range(2)]")
    wait_for(lambda: "oom_kill 0" not in events.read_text(), "the cap", seconds=300)
    assert re.search(r"(?m)^oom [1-9]", events.read_text())
    ana.run("for process in hogs: process.kill(); process.wait()")
    assert pau.run("print('unharmed')") == "unharmed"
    assert (fact("SubState"), fact("MainPID")) == ("running", hub)


def test_a_killed_hub_takes_everything_with_it_and_comes_back(students):
    ana = students[0]
    ana.save("notes.txt", "saved before")
    leave_running(ana)
    hub = psutil.Process(int(fact("MainPID")))
    processes = [*hub.children(recursive=True), *ana.processes()]
    # Frozen, none of them can clear up: that is left to systemd.
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.suspend()
    hub.kill()
    wait_for(lambda: fact("NRestarts") != "0", "the restart", seconds=200)
    assert list(filter(is_alive, processes)) == []
    wait_for(lambda: fact("SubState") == "running" or fact("NRestarts") != "1", "the Hub", pause=5)
    assert fact("NRestarts") == "1"
    assert logged_in("ana.gil").read("notes.txt") == "saved before"


def test_stopping_the_unit_stops_everything():
    ana, unit = logged_in("ana.gil"), CGROUPS / fact("ControlGroup").lstrip("/")
    leave_running(ana)
    assert own_group(ana).is_relative_to(unit)
    processes = [*psutil.Process(int(fact("MainPID"))).children(recursive=True), *ana.processes()]
    systemctl("stop", UNIT)
    assert (fact("ActiveState"), fact("Result")) == ("inactive", "success")
    assert list(filter(is_alive, processes)) == []
    assert not unit.exists()
