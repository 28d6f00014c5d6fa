import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from support.commands import gradebook, run
from support.course import edit_cell, refusal

from regmetrics.course.generation import release
from regmetrics.course.saved_outputs import with_outputs
from regmetrics.course.template import ASSIGNMENT, COURSE_ROOT
from regmetrics.files import read_files, write_files

MASTER = f"source/{ASSIGNMENT}/01-mae.ipynb"


def test_what_is_committed_is_what_build_makes():
    run("regmetrics", "build", "--check", cwd=COURSE_ROOT)


def test_drift_in_the_repository_is_found_and_mended(tmp_path):
    start = "src/regmetrics/course/start"
    shutil.copytree(COURSE_ROOT / start, tmp_path / start)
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
        ("import math\na = 1", "# YOUR CODE HERE\nraise NotImplementedError()"),
        ("%time a = 1", "# YOUR CODE HERE\nraise NotImplementedError()"),
    ],
)
def test_stubs_keep_the_names_asked_for(region, stub):
    source = f"# Before\n### BEGIN SOLUTION\n{region}\n### END SOLUTION\nafter()"
    released = release({"a.ipynb": master(source)}, "en")["a.ipynb"]
    assert nbformat.reads(released, 4).cells[0].source == f"# Before\n{stub}\nafter()"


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
    edit_cell(classroom / MASTER, "mae", lambda source: source.replace("END SOLUTION", ""))
    message = refusal("build", cwd=classroom)
    assert message == "01-mae.ipynb cannot be released: no end solution statement found."
    (classroom / MASTER).write_bytes(b"")
    assert refusal("build", cwd=classroom).startswith("01-mae.ipynb is not a valid notebook")
    assert read_files(classroom / "release") == before


def test_elsewhere_it_is_refused(tmp_path):
    assert "has no source/" in refusal("build", cwd=tmp_path)
