import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from support.commands import gradebook, run
from support.course import copy_start_files, edit_cell, refusal, replace_in

from regmetrics.authoring.saved_outputs import with_outputs
from regmetrics.course.release.generation import release_masters
from regmetrics.course.template import ASSIGNMENT, COURSE_ROOT
from regmetrics.files import read_files, write_files
from regmetrics.migration.upgrade import open_class

pytestmark = pytest.mark.usefixtures("forked_kernels")

MASTER = f"source/{ASSIGNMENT}/01-mae.ipynb"


def test_what_is_committed_is_what_build_makes():
    run("regmetrics", "build", "--check", cwd=COURSE_ROOT)


def test_drift_in_the_repository_is_found_and_mended(tmp_path):
    copy_start_files(tmp_path)
    write_files(tmp_path, {MASTER: master("### BEGIN SOLUTION\nx = 1\n### END SOLUTION\nx + 1")})
    run("regmetrics", "build", cwd=tmp_path)
    solution = nbformat.read(tmp_path / MASTER.replace("source", "solutions"), 4).cells[0]
    assert (solution.source, solution.outputs[0].data) == ("x = 1\nx + 1", {"text/plain": "2"})

    edit_cell(tmp_path / MASTER, "answer", lambda source: source.replace("x = 1", "x = 2"))
    before = read_files(tmp_path)
    message = refusal("build", "--check", cwd=tmp_path)
    assert "solutions/" in message
    assert "release/" not in message
    assert read_files(tmp_path) == before


def test_the_bytes_of_a_picture_are_no_drift():
    draw = (
        "import os; png = os.urandom(30).hex()\n"
        "display({'image/png': png, 'text/html': f'<img src=data:;base64,{png}>'}, raw=True)"
    )
    files = {"a.ipynb": master(draw)}
    first = with_outputs(files, {})
    assert b"image/png" in first["a.ipynb"]
    assert with_outputs(files, first) == first


def master(source):
    flags = {"grade": False, "solution": True, "locked": False, "schema_version": 3}
    cell = new_code_cell(source, id="answer", metadata={"nbgrader": flags | {"grade_id": "answer"}})
    return nbformat.writes(new_notebook(cells=[cell])).encode()


@pytest.mark.parametrize(
    ("region", "stub"),
    [
        ("a = (\n 1)\nb = 'b'", 'a = ...  # YOUR ANSWER HERE\nb = ""  # YOUR ANSWER HERE'),
        ("_own = 1\na = _own", "a = ...  # YOUR ANSWER HERE"),
        ("import math\na = 1", "# YOUR CODE HERE\nraise NotImplementedError()"),
        ("%time a = 1", "# YOUR CODE HERE\nraise NotImplementedError()"),
    ],
)
def test_stubs_keep_the_names_asked_for(region, stub, classroom):
    source = f"# Before\n### BEGIN SOLUTION\n{region}\n### END SOLUTION\nafter()"
    write_files(classroom, {"source/week2/a.ipynb": master(source)})
    [states] = release_masters(open_class(classroom), "week2")
    assert states.released.cells[0].source == f"# Before\n{stub}\nafter()"


def test_in_a_class_it_updates_the_release_and_the_gradebook(classroom):
    edit_cell(classroom / MASTER, "mae-test", lambda source: f"# Check it\n{source}")
    # As Notepad saves it.
    text = (classroom / MASTER).read_text(encoding="utf-8")
    (classroom / MASTER).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert "01-mae.ipynb" in refusal("build", "--check", cwd=classroom)

    updated = run("regmetrics", "build", cwd=classroom).stdout
    assert updated == f"Updated release/{ASSIGNMENT}/01-mae.ipynb\n"
    with gradebook(classroom) as book:
        assert book.find_source_cell("mae-test", "01-mae", ASSIGNMENT).source.startswith("# Check")


def test_a_broken_master_is_named_and_the_release_is_kept(classroom):
    before = read_files(classroom / "release")
    replace_in(classroom / MASTER, '"schema_version": 3', '"schema_version": 1')
    assert "run: nbgrader update" in refusal("build", cwd=classroom)
    replace_in(classroom / MASTER, '"schema_version": 1', '"schema_version": 3')
    edit_cell(classroom / MASTER, "mae", lambda source: source.replace("END SOLUTION", ""))
    message = refusal("build", cwd=classroom)
    assert message.endswith(
        "01-mae.ipynb cannot be used: no end solution statement found, in the cell mae."
    )
    (classroom / MASTER).write_bytes(b"")
    assert "01-mae.ipynb cannot be used, as it is not a notebook" in refusal("build", cwd=classroom)
    assert read_files(classroom / "release") == before


def test_elsewhere_it_is_refused(tmp_path):
    assert "has no source/" in refusal("build", cwd=tmp_path)
