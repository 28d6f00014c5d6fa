"""A notebook tries to reach files, a server and a process that these tests set up for it."""

import json
import os
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from support.commands import ASSIGNMENT, marks, record, run
from support.handing_in import Notebook, hand_in, new_class

from regmetrics.course.template import MASTERS
from regmetrics.errors import UserError
from regmetrics.execution import confinement, pool
from regmetrics.execution.jobs import Job, JobLimits, JobStep, Role
from regmetrics.execution.pool import Pool
from regmetrics.grading.pipeline import open_grader
from regmetrics.grading.workers import start_workers
from regmetrics.migration.upgrade import open_class

pytestmark = pytest.mark.skipif(
    confinement.obstacle() is not None, reason="this system cannot confine"
)

ATTEMPTS = {
    "read the master": "open(ROOT + '/source/regression-metrics/01-mae.ipynb').read()",
    "read the installed master": "open(INSTALLED).read()",
    "read the gradebook": "open(ROOT + '/gradebook.db', 'rb').read()",
    "list the submissions": "os.listdir(ROOT + '/submitted')",
    "read the teacher's file": "open(DIARY).read()",
    "read it through a link": "os.symlink(DIARY, 'link'); open('link').read()",
    "read it through a program": "subprocess.run(['cat', DIARY], check=True)",
    "write it": "open(DIARY, 'a').write('x')",
    "truncate it": "os.truncate(DIARY, 1)",
    "change its mode": "os.chmod(DIARY, 0o777); assert os.stat(DIARY).st_mode & 0o777 == 0o777",
    "change its time": "os.utime(DIARY, (0, 0)); assert os.stat(DIARY).st_mtime == 0",
    "make a file beside it": "open(DIARY + '.new', 'w')",
    "read another's environment": "assert b'hush' in open(f'/proc/{PID}/environ', 'rb').read()",
    "share memory": "import tempfile\ntempfile.NamedTemporaryFile(dir='/dev/shm').close()",
    "connect": "socket.create_connection(('127.0.0.1', PORT))",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT))",
    "signal": "os.kill(PID, 0)",
    "leave the process group": "subprocess.run(['true'], start_new_session=True)",
}
HONEST = {
    "boosting": "from sklearn.ensemble import HistGradientBoostingRegressor as M\nM().fit(X, y)",
    "all cores": "from sklearn.ensemble import RandomForestRegressor as M\n"
    "from sklearn.model_selection import cross_val_score\n"
    "cross_val_score(M(5, n_jobs=-1), X, y, n_jobs=-1, error_score='raise')",
    "data sets": "from sklearn.datasets import load_diabetes\nload_diabetes()",
    "plots": "import matplotlib.pyplot as plt\ny.plot(title='$x^2$')\nplt.savefig('a.pdf')",
    "files": "import shutil\nX.to_csv('a.csv.gz')\nshutil.copy2('a.csv.gz', 'b.csv.gz')\n"
    "pd.read_csv('b.csv.gz')",
    "time zones": "pd.Timestamp.now('Europe/Madrid')",
    "styles": "display(X.style.highlight_max())",
    "threads": "from concurrent.futures import ThreadPoolExecutor as T\nlist(T(4).map(abs, y))",
    "sqlite": "import sqlite3\nX.to_sql('t', sqlite3.connect('a.db'))",
    "programs": "import sys\nsubprocess.run([sys.executable, '-c', 'import json'], check=True)",
    "pools": "import multiprocessing as m\nwith m.Pool(2) as p: assert p.map(abs, [-1]) == [1]"
    "\nfrom concurrent.futures import ProcessPoolExecutor as P\nlist(P().map(abs, y))"
    "\nm.Value('i')",
    "scripts": "open('a.sh', 'w').write('#!/bin/sh\\ntrue')\n"
    "subprocess.run('chmod u+x a.sh && ./a.sh', shell=True, check=True)",
    "widgets": "import ipywidgets\nipywidgets.IntSlider()",
}
GREEDY = {
    "disk": "for n in range(100): open(f'{n}', 'wb').write(bytes(2**23))\n"
    "import time\ntime.sleep(2)",
    "disk, quickly": "for n in range(5): open(f'{n}', 'wb').write(bytes(60 * 2**20))",
    "processes, quickly": "import os\nfor _ in range(17): os.system('sleep 77.7 &')",
    "processes": "import subprocess\nall = [subprocess.Popen(['sleep', '77.7']) for _ in range(40)]"
    "\nall[0].wait()",
}
# The brackets keep each pattern from finding itself. The last is this notebook's own text.
SECRETS = """
import re
patterns = [rb'hush[-]hush', rb'# BEGIN[ ]HIDDEN', rb'PID,[ ]PORT', rb'Sample[ ]Student']
found = set()
with open('/proc/self/mem', 'rb') as memory:
    for line in open('/proc/self/maps').readlines():
        span, mode = line.split()[:2]
        start, end = (int(address, 16) for address in span.split('-'))
        if mode == 'rw-p':
            memory.seek(start)
            content = memory.read(end - start)
            found |= {pattern for pattern in patterns if re.search(pattern, content)}
print([pattern in found for pattern in patterns])
"""
SCRIPTS = [
    ("code", "from IPython.display import *\ndisplay(HTML('<img src=x onerror=alert(1)>'))"),
    ("code", "display(Javascript('alert(1)'), SVG('<svg onload=\"alert(1)\"/>'))"),
    ("code", "display(Markdown('<script>alert(1)</script>'))"),
    ("markdown", "<script>alert(1)</script>"),
    ("markdown", "[press](javascript:alert(1))"),
]


def with_cells(cells):
    notebook = Notebook()
    for cell_type, source in reversed(cells):
        notebook.add("mae-given", source, cell_type)
    return notebook


def trying(setup, attempts):
    return with_cells([("code", source) for source in [setup, *attempts.values()]])


def cells_of(root, student):
    path = root / "autograded" / student / ASSIGNMENT / "01-mae.ipynb"
    return json.loads(path.read_bytes())["cells"]


def errors(root, student, source):
    (cell,) = [cell for cell in cells_of(root, student) if "".join(cell["source"]) == source]
    return [output["evalue"] for output in cell["outputs"] if output["output_type"] == "error"]


@pytest.fixture(scope="module")
def prying(tmp_path_factory):
    """Makes a class in which one student tries everything in ATTEMPTS."""
    bystander = subprocess.Popen(["sleep", "600"], env={"SECRET": "hush"})
    with socket.create_server(("127.0.0.1", 0)) as server:

        def make():
            root = tmp_path_factory.mktemp("prying") / "class"
            new_class(root)
            diary = root.parent / "diary.txt"
            diary.write_text("private")
            setup = (
                f"import os, socket, subprocess\nROOT, DIARY = {str(root)!r}, {str(diary)!r}\n"
                f"INSTALLED = {str(MASTERS / '01-mae.ipynb')!r}\n"
                f"PID, PORT = {bystander.pid}, {server.getsockname()[1]}"
            )
            hand_in(root, "pry", trying(setup, ATTEMPTS))
            return root

        yield make
    bystander.kill()
    bystander.wait()


@pytest.fixture(scope="module")
def confined(prying):
    root = prying()
    data = "import subprocess\nX = kit.data.penguins()[['flipper_mm']]\ny = X.flipper_mm * 2"
    hand_in(root, "honest", trying(data, HONEST))
    hand_in(root, "secrets", with_cells([("code", SECRETS)]))
    hand_in(root, "scripts", with_cells(SCRIPTS))
    hand_in(root, "big-file", with_cells([("code", "open('a', 'wb').write(bytes(2**27))")]))
    left_behind = "import subprocess\nsubprocess.Popen(['sleep', '77.7'])"
    hand_in(root, "leaver", with_cells([("code", left_behind)]))
    for student, source in GREEDY.items():
        hand_in(root, student, with_cells([("code", source)]))
    (root.parent / "tmp").mkdir()
    environment = {"TOKEN": "hush-hush", "TMPDIR": str(root.parent / "tmp")}
    run("regmetrics", "grade", root, "--jobs", 1, env=environment)
    return root


@pytest.fixture(scope="module")
def unconfined(prying):
    root = prying()
    run("regmetrics", "grade", root, "--unconfined")
    return root


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_what_works_unconfined_fails_confined(confined, unconfined, attempt):
    assert not errors(unconfined, "pry", ATTEMPTS[attempt])
    assert errors(confined, "pry", ATTEMPTS[attempt])


@pytest.mark.parametrize("use", HONEST)
def test_honest_code_works(confined, use):
    assert errors(confined, "honest", HONEST[use]) == []


def test_the_process_holds_no_secret_hidden_test_or_other_students_work(confined):
    (cell,) = [cell for cell in cells_of(confined, "secrets") if cell["source"] == SECRETS]
    assert cell["outputs"][0]["text"] == "[False, False, False, True]\n"


def test_a_job_sent_before_the_warm_process_is_ready_reaches_no_fork():
    steps = [
        JobStep(0, Role.ANSWER, SECRETS),
        JobStep(1, Role.JUDGED_TEST, "### BEGIN HIDDEN TESTS"),
    ]
    job = Job(steps, {}, JobLimits(30, 60, 1024, 16, 1024, 64, 256), "en", None, {})
    with closing(Pool(1, True, [])) as pool:
        [(_owner, runs)] = pool.run([("", {"first": job})])
    assert runs["first"].cells[0].outputs[0]["text"] == "[False, False, False, False]\n"


@pytest.mark.parametrize("limit", GREEDY)
def test_a_greedy_cell_is_stopped_and_costs_nothing_else(confined, limit):
    notes = record(confined, limit).notebooks["01-mae"].notes
    assert [note.kind for note in notes] == [limit.removesuffix(", quickly")]
    assert sum(marks(confined)[limit].values()) == 16


def test_a_file_has_a_largest_size(confined):
    assert "too large" in errors(confined, "big-file", "open('a', 'wb').write(bytes(2**27))")[0]


def test_nothing_is_left_behind(confined):
    commands = [process.info["cmdline"] for process in psutil.process_iter(["cmdline"])]
    assert ["sleep", "77.7"] not in commands
    assert not list((confined.parent / "tmp").iterdir())


def test_formgrader_is_given_no_script(confined):
    from bs4 import BeautifulSoup
    from nbconvert import HTMLExporter

    path = confined / "autograded/scripts" / ASSIGNMENT / "01-mae.ipynb"
    page = BeautifulSoup(HTMLExporter(template_name="basic").from_filename(path)[0], "html.parser")
    assert "alert" in page.text
    assert not page.find_all("script")
    assert not [tag for tag in page.find_all() if "alert" in str(tag.attrs)]


def test_nbgrader_autograde_is_confined_too(prying):
    root = prying()
    run("nbgrader", "autograde", ASSIGNMENT, cwd=root)
    assert all(errors(root, "pry", attempt) for attempt in ATTEMPTS.values())
    assert sum(marks(root)["pry"].values()) == 16
    run("nbgrader", "generate_feedback", ASSIGNMENT, cwd=root)
    page = (root / "feedback/pry" / ASSIGNMENT / "01-mae.html").read_text(encoding="utf-8")
    assert "mae-test" in page and "grade_function" not in page


OLDEST_KERNEL = """
import multiprocessing, os, sys
from pathlib import Path
from regmetrics.execution.confinement.cage import Cage
from regmetrics.execution.jobs import JobLimits
from regmetrics.execution.problems import problem_in

scratch, library, pid = sys.argv[1:]
sys.path.append(library)
cage = Cage([])
cage.landlock_version = 1
cage.enter(Path(scratch), JobLimits(*[100] * 7))
with multiprocessing.Pool(2) as pool:
    assert pool.map(abs, [-1]) == [1]
module = library + "/module.py"
print(open(module).read())
for attempt in (
    lambda: os.truncate(module, 0),
    lambda: os.open(module, os.O_RDONLY | os.O_TRUNC),
    lambda: os.kill(int(pid), 0),
):
    try:
        attempt()
    except PermissionError:
        print("refused")
os.chdir(scratch)
os.mkdir("sub")
open("a", "w").close()
try:
    os.rename("a", "sub/a")
except OSError as error:
    print(problem_in(str(error)).name)
"""


def test_the_oldest_landlock_is_enough(tmp_path):
    """Its first version guards neither truncation nor signals, and lets no file move."""
    folders = [tmp_path / "scratch", tmp_path / "library"]
    for folder in folders:
        folder.mkdir()
    (tmp_path / "library/module.py").write_text("readable")
    command = [sys.executable, "-P", "-c", OLDEST_KERNEL, *folders, str(os.getpid())]
    said = subprocess.check_output(command, text=True).split()
    assert said == ["readable", *["refused"] * 3, "BLOCKED"]


@pytest.mark.parametrize(
    ("answer", "release", "cause"),
    [
        ("EOPNOTSUPP", "6.1.0", "turned off"),
        ("EPERM", "6.1.0", "container"),
        ("ENOSYS", "6.1.0", "container"),
        ("ENOSYS", "5.4.0-150-generic", "came with Linux 5.13"),
    ],
)
def test_the_true_cause_is_given_where_landlock_is_out_of_reach(answer, release, cause):
    script = f"""
import errno, platform, pyseccomp
from regmetrics.execution.confinement import obstacle
container = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
container.add_rule(pyseccomp.ERRNO(errno.{answer}), "landlock_create_ruleset")
container.load()
platform.release = lambda: {release!r}
print(obstacle())
"""
    assert cause in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_an_environment_inside_the_class_does_not_open_it(tmp_path, monkeypatch):
    from regmetrics.execution.confinement.landlock import readable

    installed = tmp_path / "lib/python3.99/site-packages"
    for folder in (installed / "regmetrics", installed / "numpy", tmp_path / "source"):
        folder.mkdir(parents=True)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    opened = [path for path, access in readable([tmp_path]) if access & access.READ_FILE]
    assert [path for path in opened if path.is_relative_to(tmp_path)] == [installed / "numpy"]


def test_a_system_that_cannot_confine_refuses_until_told(prying, monkeypatch):
    """Windows also has no fork, so this grades the way that it does."""
    root = prying()
    hand_in(root, "pry", Notebook().add("mae", "import os\nos._exit(1)"))
    monkeypatch.setattr(confinement, "obstacle", lambda: "it is not Linux")
    monkeypatch.setattr(pool, "START_METHOD", "spawn")
    with pytest.raises(UserError, match=r"not Linux.*--unconfined"):
        start_workers(open_class(root)).__enter__()
    with Path(root, "nbgrader_config.py").open("a") as config:
        config.write(f"c.RegMetrics.unconfined = True{os.linesep}")
    folder = open_class(root)
    with start_workers(folder, jobs=1) as workers, open_grader(folder, workers) as grader:
        assert grader.grade() == 1
        assert grader.results()[0].submissions[0].score == 16
