"""A student's notebooks may take turns in a process, and each must find it as if it were new."""

from contextlib import closing

import pytest

from regmetrics.course.notebooks import load
from regmetrics.course.template import COURSE_ROOT
from regmetrics.execution import pool
from regmetrics.execution.jobs import Job, JobLimits, JobStep, Role
from regmetrics.execution.worker.sharing import groups, leaves_nothing_behind

LIMITS = JobLimits(8, 60, 1024, 16, 1024, 64, 256)
# It hands out its own list, and has a function that writes a file.
GIVEN = """
import os, pathlib
from regmetrics.kit.subject import read_table
TABLE = [1]
def rows(): return read_table(pathlib.Path(__file__).with_name("rows.csv"))
def pid(): return os.getpid()
def save(): pathlib.Path("left.csv").touch()
def here(): return os.path.basename(os.getcwd()), os.listdir()
"""
START = "import pandas as pd\nfrom regmetrics import kit\nprint(kit.pid())"
LOOK = """
print(kit.TABLE, kit.here(), kit.rows(), len(In), len(Out), len(repr(pd.Series([1 / 3]))))
"""
# Each cell, and whether the next notebook gets the same process.
TRACES = {
    "mine = 1\nmine": True,
    "kit.TABLE.append(2)": True,
    "rows = kit.rows()\nrows.loc[0, 'a'] = 2": True,
    "pd.Series([1, 2]).plot()": True,
    "mine = 1\n1 / 0": True,
    "kit.save()": False,
    "cd /usr": False,
    "pd.set_option('display.precision', 2)": False,
    "mine = [0] * 10**10": False,
}


def job(*cells, subject=None, files=None):
    steps = [JobStep(index, Role.ANSWER, cell) for index, cell in enumerate(cells)]
    return Job(steps, files or {}, LIMITS, "en", subject, {})


@pytest.mark.quick
@pytest.mark.parametrize(
    "cell",
    [
        "np.random.seed(0)",
        "pd.Series.mean = max",
        "del np.mean",
        "plt.rcParams['font.size'] = 3",
        "from pandas import set_option",
        "from numpy import *",
        "import helpers",
        "table.to_csv('a.csv')",
        "open('a', 'w')",
        "setattr(np, 'mean', max)",
        "__builtins__['abs'] = max",
        "%precision 2",
        "def later():\n    import os",
    ],
)
def test_a_cell_that_may_change_more_than_its_variables_is_not_trusted(cell):
    assert not leaves_nothing_behind(cell)


@pytest.mark.quick
def test_the_first_parts_model_answers_can_all_share_a_process():
    paths = sorted(COURSE_ROOT.glob("solutions/regression-metrics/*.ipynb"))
    cells = [cell for path in paths for cell in load(path)["cells"] if cell["cell_type"] == "code"]
    run = [cell["source"] for cell in cells if not cell["metadata"].get("tags")]
    assert run
    assert [source for source in run if not leaves_nothing_behind(source)] == []


@pytest.mark.quick
def test_only_notebooks_with_the_same_files_are_put_together():
    jobs = [job("a = 1"), job("import os"), job("a = 2"), job("a = 3", files={"a.csv": b""})]
    assert [list(group) for group in groups(dict(enumerate(jobs)))] == [[0, 2], [3], [1]]


@pytest.mark.parametrize(("method", "count"), [("fork", len(TRACES)), ("spawn", 2)])
def test_a_notebook_finds_nothing_of_the_one_before(method, count, tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "START_METHOD", method)
    (tmp_path / "given.py").write_text(GIVEN)
    (tmp_path / "rows.csv").write_text("a\n1\n")
    second = job(START, LOOK, "mine", subject=tmp_path)
    batches = [
        (cell, {"first": job(START, cell, subject=tmp_path), "second": second})
        for cell in list(TRACES)[:count]
    ]
    with closing(pool.Pool(1, method == "fork", [])) as workers:
        runs = dict(workers.run([*batches, ("alone", {"second": second})]))

    fresh = runs.pop("alone")["second"].cells
    assert fresh[1].outputs[0]["text"].startswith("[1] ('notebook', [])")
    assert fresh[2].error == "NameError"
    for cell, run in runs.items():
        before, after = run["first"].cells, run["second"].cells
        assert (after[1], after[2]) == (fresh[1], fresh[2]), cell
        assert (before[0].outputs == after[0].outputs) == TRACES[cell], cell
    assert len({str(run["second"].cells[0].outputs) for run in runs.values()}) == count
