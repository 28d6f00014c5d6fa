"""Standalone notebooks, each alone in a folder, with older packages such as Colab has."""

import json
import random
import re
import shutil
import subprocess
import sys

import mistune
import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from support.commands import ASSIGNMENT, marks, record, run
from support.course import kernel_server, refusal, release

from regmetrics.course.handout.standalone import standalone_notebooks
from regmetrics.course.notebooks import (
    SET_UP_FUNCTION,
    labels_of,
    load,
    text_of,
    to_bytes,
    without_set_up,
)
from regmetrics.demo.sample_work import sample_notebooks
from regmetrics.files import read_files, write_files
from regmetrics.migration.upgrade import open_class
from regmetrics.submissions.notebook_reader import read_cells

OLDER = ["pandas==2.0.3", "numpy==1.26.4", "scikit-learn==1.4.2", "matplotlib==3.7.5"]
OLDER += ["ipywidgets==7.7.1", "ipython==7.34.0", "ipykernel==6.17.1"]
WIDGET = "application/vnd.jupyter.widget-view+json"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("standalone") / "class"
    run("regmetrics", "new", root, "--lang", "ca", "--seed", "practice")
    (root / "source" / ASSIGNMENT / "houses.csv").write_text("price\n77\n")
    release(open_class(root))
    run("regmetrics", "handout", root, "--standalone")
    return root


@pytest.fixture(scope="module")
def run_alone(tmp_path_factory):
    """Runs a notebook in an empty folder, with a Python that has no regmetrics."""
    if sys.version_info >= (3, 12) or sys.platform != "linux":
        pytest.skip("the older packages are tried on Linux, with Python 3.11")
    venv = tmp_path_factory.mktemp("older")
    python = venv / "bin/python"
    run("venv", "--without-pip", venv)
    run("uv", "pip", "install", "--python", python, "--only-binary", ":all:", *OLDER)

    def run_alone(notebook):
        notebook, place = nbformat.reads(to_bytes(notebook), 4), tmp_path_factory.mktemp("alone")
        return NotebookClient(notebook, resources={"metadata": {"path": place}}).execute()

    assert subprocess.run([python, "-I", "-c", "import regmetrics"], capture_output=True).returncode
    with kernel_server(python) as kernels, pytest.MonkeyPatch.context() as patch:
        for name, value in {"JUPYTER_PATH": kernels, "HOME": venv, "TMPDIR": venv}.items():
            patch.setenv(name, str(value))
        yield run_alone


def outputs(notebook):
    return [each for cell in notebook.cells for each in cell.get("outputs", [])]


def is_answer(cell):
    return labels_of(cell).get("solution")


def as_shown(path):
    prose = [cell["source"] for cell in load(path)["cells"] if cell["cell_type"] == "markdown"]
    return BeautifulSoup("".join(map(mistune.html, prose)), "html.parser")


def as_colab_saves(notebook):
    """Colab writes format 4.0, with each cell's id in its metadata."""
    notebook = json.loads(to_bytes(notebook))
    for place, cell in enumerate(notebook["cells"]):
        del cell["id"]
        cell["metadata"]["id"] = f"xK{place}-Qa"
    metadata = {"colab": {"provenance": []}, "kernelspec": {"name": "python3"}}
    return notebook | {"nbformat_minor": 0, "metadata": metadata}


@pytest.mark.parametrize(
    "name", ["00-start", "01-mae", "02-mse", "03-rmse", "04-r2", "05-choosing"]
)
def test_a_lesson_draws_and_explores(root, run_alone, name):
    [path] = root.glob(f"standalone/lessons/{name}*")
    lesson = load(path)
    assert lesson["cells"][0]["metadata"]["jupyter"]["source_hidden"]
    shown = outputs(run_alone(lesson))
    assert not [each for each in shown if each.get("name") == "stderr"]
    assert any("image/png" in each.get("data", {}) for each in shown)
    assert any(WIDGET in each.get("data", {}) for each in shown) == (
        b"explore." in path.read_bytes()
    )


def test_exercises_check_themselves_and_grade_like_any_other(root, run_alone):
    for name, answered in sample_notebooks("Ana Sample", ["mse.sum"], language="ca").items():
        notebook = load(root / f"standalone/{ASSIGNMENT}/{name}-exercises.ipynb")
        answers = {cell["id"]: cell for cell in answered["cells"] if is_answer(cell)}
        notebook["cells"] = [answers.get(cell["id"], cell) for cell in notebook["cells"]]
        done = run_alone(notebook)
        assert ("Encara no" in str(outputs(done))) == (name == "02-mse")
        # One that was given out earlier has the master's name, and its links.
        earlier = answered | {"cells": [notebook["cells"][0], *answered["cells"]]}
        handed_in = {
            f"alone/{ASSIGNMENT}/{name}-exercises.ipynb": as_colab_saves(done),
            f"earlier/{ASSIGNMENT}/{name}.ipynb": as_colab_saves(earlier),
            f"usual/{ASSIGNMENT}/{name}.ipynb": answered,
        }
        write_files(root / "submitted", {path: to_bytes(each) for path, each in handed_in.items()})
    run("regmetrics", "grade", root)
    assert marks(root)["alone"] == marks(root)["earlier"] == marks(root)["usual"]
    assert sum(filter(None, marks(root)["alone"].values())) == 81
    for student in ("alone", "earlier"):
        assert not [each.notes for each in record(root, student).notebooks.values() if each.notes]


def test_each_has_a_name_of_its_own_and_names_the_others_where_it_linked(root):
    paths = list(root.glob("standalone/*/*.ipynb"))
    shown = {path.name: as_shown(path) for path in paths}
    assert len(shown) == len(paths)
    assert not [link for page in shown.values() for link in page.select("a:not([href^=http])")]
    named = {name: re.findall(r"\((\S+\.ipynb)\)", page.text) for name, page in shown.items()}
    assert named["01-mae-lesson.ipynb"] == ["01-mae-exercises.ipynb", "02-mse-lesson.ipynb"]
    assert named["01-mae-exercises.ipynb"] == ["01-mae-lesson.ipynb", "02-mse-lesson.ipynb"]
    assert {name for names in named.values() for name in names} <= set(shown)


def test_a_teachers_own_links_and_namesakes_in_two_assignments():
    text = r'[a < "b" \[1\]](../two/my%20sums.ipynb#top) and [gone](../lessons/gone.ipynb)'
    notebook = to_bytes(nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)]))
    alone = standalone_notebooks(
        {f"{each}/my sums.ipynb": notebook for each in ("one", "two")}, "en"
    )
    name, content = alone["one/my sums.ipynb"]
    assert name == "one-my sums-exercises.ipynb"
    page = BeautifulSoup(mistune.html(text_of(json.loads(content)["cells"][1])), "html.parser")
    assert page.text.strip() == 'a < "b" [1] (two-my sums-exercises.ipynb) and gone'
    assert read_cells(content)[1].source == text


def test_a_rerun_removes_the_earlier_names_and_none_of_the_teachers_copies(root, tmp_path):
    root = shutil.copytree(root, tmp_path / "class")
    out = root / "standalone"
    before, lesson = read_files(out), load(out / "lessons/01-mae-lesson.ipynb")
    mine = {"lessons/my version.ipynb": to_bytes(lesson), "notes.txt": SET_UP_FUNCTION.encode()}
    del lesson["cells"][0]["metadata"]["regmetrics_written_as"]
    write_files(out, mine | {"lessons/01-mae.ipynb": to_bytes(lesson)})
    run("regmetrics", "handout", root, "--standalone")
    assert read_files(out) == before | mine

    (root / "lessons/01-mae.ipynb").unlink()
    release(open_class(root))
    assert "my version.ipynb holds a copy of" in refusal("handout", root, "--standalone")
    assert read_files(out) == before | mine


def test_the_teachers_data_comes_too(root, run_alone):
    notebook = load(root / f"standalone/{ASSIGNMENT}/01-mae-exercises.ipynb")
    notebook["cells"][1:] = [nbformat.v4.new_code_cell("print(open('houses.csv').read())")]
    assert "77" in outputs(run_alone(notebook))[0].text


def test_an_answer_typed_into_the_set_up_is_kept(root):
    set_up = load(root / f"standalone/{ASSIGNMENT}/01-mae-exercises.ipynb")["cells"][0]["source"]
    assert without_set_up(f"a = 1\n{set_up}\nb = 2") == "a = 1\nb = 2"


def test_it_follows_the_class_up_to_a_size(root, tmp_path):
    root = shutil.copytree(root, tmp_path / "class")
    (root / "lessons/02-mse.ipynb").unlink()
    (root / "standalone/notes.txt").write_text("mine")
    release(open_class(root))
    run("regmetrics", "handout", root, "--standalone")
    assert not (root / "standalone/lessons/02-mse-lesson.ipynb").exists()
    assert (root / "standalone/notes.txt").exists()
    (root / "lessons/film.bin").write_bytes(random.Random(0).randbytes(6 * 2**20))
    assert "film.bin" in refusal("handout", root, "--standalone")
