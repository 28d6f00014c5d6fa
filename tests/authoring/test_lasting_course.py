"""A teacher's edits reach the resit, next year's class and a colleague's language."""

import re
import shutil

import pytest
from support.commands import ASSIGNMENT, gradebook, run
from support.course import dead_links, editing, handout, refusal, replace_in, text_in
from support.handing_in import stored_class
from support.marks import read_csv

from regmetrics.authoring.new_class import create_class
from regmetrics.authoring.selection import Selection
from regmetrics.files import read_files, write_files

MINE = "Els repartidors de Gandia"


def everything(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def figures(master):
    return re.findall(r"(?m)^my_\w+ = .*", text_in(master.read_bytes()))


@pytest.fixture(scope="module")
def edited_once(tmp_path_factory):
    """A Valencian class with a reworded lesson, task and hint, and a notebook of its own."""
    root = tmp_path_factory.mktemp("edited") / "class"
    create_class(root, "ca", "2027-03-15 12:00", Selection("01-mae"))
    source = root / "source" / ASSIGNMENT
    for path in (source / "01-mae.ipynb", root / "lessons/01-mae.ipynb"):
        with editing(path) as cells:
            next(iter(cells.values())).source += f"\n\n{MINE}"
    with editing(shutil.copy(source / "01-mae.ipynb", source / "02-meu.ipynb")) as cells:
        for name in list(cells)[1:]:
            del cells[name]
        [cell] = cells.values()
        cell.source, cell.id = "# Llig `cases.csv`", "meu"
        cell.metadata.nbgrader.grade_id = "meu"
    write_files(source, {"cases.csv": b"preu\n1\n", "subject/checks/meu.py": b'X = "Pista meua"\n'})
    with (root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.RegMetrics.scale = 10\nc.CourseDirectory.root = {str(root)!r}\n")
    write_files(root, {"submitted/ana/notes.txt": b"Ana Gil", "roster.csv": b"Ana Gil"})
    return root


@pytest.fixture
def edited(edited_once, tmp_path):
    return shutil.copytree(edited_once, tmp_path / "class")


def test_add_takes_the_classs_own_masters_and_says_so(edited):
    said = run("regmetrics", "add", edited, "resit").stdout
    assert f"02-meu: from your {ASSIGNMENT}" in said and "04-r2" not in said
    original, resit = edited / "source" / ASSIGNMENT, edited / "source/resit"
    assert read_files(original).keys() == read_files(resit).keys()
    assert MINE in text_in((resit / "01-mae.ipynb").read_bytes())
    assert figures(resit / "01-mae.ipynb") != figures(original / "01-mae.ipynb")

    said = run("regmetrics", "add", edited, "mixed", "--only", "resit/01-mae,07-mape").stdout
    assert "01-mae: from your resit" in said and "07-mape: from the course as installed" in said
    files = handout(edited, "--assignment", "mixed")
    assert "lessons/07-mape.ipynb" in files and "mixed/cases.csv" not in files
    assert not dead_links(files)

    assert "lessons/07-mape.ipynb" not in handout(edited, "--assignment", "resit")

    replace_in(resit / "subject/checks/meu.py", "meua", "nova")
    assert "meu.py differ" in refusal("add", edited, "x", "--only", "resit/01-mae,02-meu")
    assert not (edited / "source/x").exists()


def test_model_answers_follow_a_seed_changed_by_hand(edited):
    copy = shutil.copytree(edited / "source" / ASSIGNMENT, edited / "source/group-b")
    settings = copy / "subject/settings.toml"
    settings.write_text(re.sub("seed = .*", "seed = 'group B'", settings.read_text()))
    before = figures(copy / "01-mae.ipynb")
    assert "source/group-b/01-mae.ipynb" in refusal("build", "--check", cwd=edited)
    assert "Updated source/group-b/01-mae.ipynb" in run("regmetrics", "build", cwd=edited).stdout
    assert figures(copy / "01-mae.ipynb") != before


def test_next_years_class_in_another_language(edited_once, tmp_path):
    before, root = everything(edited_once), tmp_path / "next"
    said = run("regmetrics", "new", root, "--from", edited_once, "--lang", "es").stdout
    assert everything(edited_once) == before
    assert not [path for path, content in everything(root).items() if b"Ana Gil" in content]
    assert str(edited_once) not in (config := (root / "nbgrader_config.py").read_text("utf-8"))
    assert "scale = 10" in config and "language = 'es'" in config
    with gradebook(root) as book:
        assert book.find_assignment(ASSIGNMENT).duedate is None and not book.students
    master = f"source/{ASSIGNMENT}/01-mae.ipynb"
    assert figures(root / master) != figures(edited_once / master)

    assert sorted((root / "to-translate.txt").read_text("utf-8").splitlines()) == [
        f"lessons/01-mae.ipynb: {MINE}",
        f"{master}: {MINE}",
        f"source/{ASSIGNMENT}/02-meu.ipynb: # Llig `cases.csv`",
        f"source/{ASSIGNMENT}/subject/checks/meu.py: Pista meua",
    ]
    assert "no translation: 4" in said
    files = handout(root)
    stock = handout(create_class(tmp_path / "es", "es", selection=Selection("01-mae")).root)
    assert text_in(files["lessons/00-start.ipynb"]) == text_in(stock["lessons/00-start.ipynb"])
    assert MINE in text_in(files["lessons/01-mae.ipynb"]) and not dead_links(files)


@pytest.mark.parametrize("number", [1, 2])
def test_from_a_class_of_a_released_format(number, tmp_path):
    old, root = stored_class(number, tmp_path / "old"), tmp_path / "new"
    before = everything(old)
    run("regmetrics", "new", root, "--from", old)
    assert everything(old) == before
    assert {*read_files(old / "source")} <= {*read_files(root / "source")}
    assert not read_files(root / "submitted") and not (root / "feedback").exists()
    run("regmetrics", "solutions", root, tmp_path / "worked", "--assignment", ASSIGNMENT)
    shutil.copytree(tmp_path / "worked" / ASSIGNMENT, root / "submitted/ana" / ASSIGNMENT)
    run("regmetrics", "grade", root, "--assignment", ASSIGNMENT)
    [row] = [row for row in read_csv(root / "grades.csv") if row["assignment"] == ASSIGNMENT]
    assert float(row["total"]) >= 80


def test_what_cannot_be_copied_is_refused_and_nothing_is_made(edited, tmp_path):
    root = tmp_path / "next"
    assert "not a class folder" in refusal("new", root, "--from", tmp_path / "nowhere")
    assert "leave out" in refusal("new", root, "--from", edited, "--only", "01-mae")
    assert "is inside" in refusal("new", edited / "next", "--from", edited)
    assert "en, ca, es" in refusal("new", root, "--from", edited, "--lang", "fr")
    (broken := edited / "source" / ASSIGNMENT / "subject/checks/meu.py").write_text("def (")
    assert str(broken) in refusal("new", root, "--from", edited)
    assert not root.exists()
