import re
import shutil
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from support.browser import chromium, jupyter_server
from support.commands import command
from support.course import refusal, run_in_kernel
from support.handing_in import first_edition_class, stored_class

from regmetrics.course.template import ASSIGNMENT, MASTERS, PACKAGE
from regmetrics.files import differences, read_files, write_files
from regmetrics.learn import complete_copy, learn

pytestmark = pytest.mark.usefixtures("forked_kernels")

PATIENCE_MS = 120_000


def test_it_opens_the_first_lesson_of_a_copy_in_the_language_that_it_began_in(tmp_path):
    mine = tmp_path / "mi [curso]"
    complete_copy(mine, "es")
    (mine / ASSIGNMENT / "01-mae.ipynb").write_bytes(b"my work")
    before = read_files(mine)
    (mine / ASSIGNMENT / "02-mse.ipynb").unlink()
    learn = command("regmetrics", "learn", mine)
    with chromium() as browser, jupyter_server(learn, tmp_path) as (address, token):
        page = browser.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{address}?token={token}")
        page.get_by_role("tab", name="00-start.ipynb").wait_for()
        page.get_by_role("menuitem", name="Archivo", exact=True).wait_for()
        expect(page.get_by_role("menuitem", name="Nbgrader")).to_have_count(0)
        assert read_files(mine) == before


def test_the_folder_is_named_for_the_language(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("regmetrics.learn.run_lab", lambda *arguments, **options: None)
    learn(None, "ca")
    assert (tmp_path / "my-course-ca" / ASSIGNMENT / "05-project.ipynb").is_file()


def test_an_older_copy_gets_todays_kit_and_subject_together_and_keeps_its_work(tmp_path):
    root = stored_class(2, tmp_path / "class", parts=["handout.zip", "submitted"])
    with ZipFile(root / "handout.zip") as handout:
        handout.extractall(tmp_path / "mine")
    mine, exercises = tmp_path / "mine", tmp_path / "mine" / ASSIGNMENT
    for name in ("01-mae.ipynb", "06-mape.ipynb"):
        shutil.copy(root / "submitted/bruno-sample-102" / ASSIGNMENT / name, exercises)
    write_files(exercises, {"notes.py": b"x = 1", "subject/notes.txt": b"Misplaced"})
    before = read_files(mine)
    complete_copy(mine, "en")
    assert (mine / "model-evaluation/07-mape.ipynb").is_file()
    assert (mine / "lessons/07-mape.ipynb").is_file()
    kept = [name for name in before if not name.endswith(".py") and "/regmetrics/" not in name]
    assert not set(kept) & set(differences(before, read_files(mine)))
    before = read_files(mine)
    complete_copy(mine, "en")
    assert read_files(mine) == before

    lost = f"{ASSIGNMENT}/02-mse.ipynb"
    (mine / lost).unlink()
    complete_copy(mine, "en")
    after = read_files(mine)
    for place in (exercises, mine / "lessons"):
        assert read_files(place / "regmetrics/kit") == read_files(PACKAGE / "kit")
    ours = ("/regmetrics/", *(f"subject/{name}" for name in read_files(MASTERS / "subject")))
    changed = {name for name in differences(before, after) if not any(e in name for e in ours)}
    assert changed <= {lost, f"{ASSIGNMENT}/subject/checks/mape.py"}
    settings = f"{ASSIGNMENT}/subject/settings.toml"
    assert after[settings] == before[settings]
    assert re.search(rb"# tasks: \w+", before[lost])[0] in after[lost]
    assert run_in_kernel(exercises / "01-mae.ipynb")["mae-expose-test"].startswith("Right")
    assert "What did you divide by?" in run_in_kernel(exercises / "06-mape.ipynb")["mape-test"]


def test_a_copy_of_the_first_edition_stays_with_it(tmp_path):
    copy = first_edition_class(tmp_path) / "release"
    before = read_files(copy / ASSIGNMENT)
    (copy / ASSIGNMENT / "02-mse.ipynb").unlink()
    complete_copy(copy, "en")
    assert differences(before, read_files(copy / ASSIGNMENT)) in ([], ["02-mse.ipynb"])
    assert b"# tasks:" not in (copy / ASSIGNMENT / "02-mse.ipynb").read_bytes()


def test_bad_input_is_refused(tmp_path):
    (tmp_path / "file").write_bytes(b"")
    assert "is a file" in refusal("learn", tmp_path / "file")
    assert "en, ca, es" in refusal("learn", "--lang", "va", cwd=tmp_path)
    assert list(tmp_path.iterdir()) == [tmp_path / "file"]
