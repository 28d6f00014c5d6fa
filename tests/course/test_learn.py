from playwright.sync_api import expect
from support.browser import chromium, jupyter_server
from support.commands import command
from support.course import refusal

from regmetrics.course.template import ASSIGNMENT
from regmetrics.files import read_files

PATIENCE_MS = 120_000


def test_it_opens_the_first_lesson_with_menus_in_the_language(tmp_path):
    learn = command("regmetrics", "learn", "--lang", "es")
    with chromium() as browser, jupyter_server(learn, tmp_path, cwd=tmp_path) as (address, token):
        page = browser.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{address}?token={token}")
        page.get_by_role("tab", name="00-start.ipynb").wait_for()
        page.get_by_role("menuitem", name="Archivo", exact=True).wait_for()
        expect(page.get_by_role("menuitem", name="Nbgrader")).to_have_count(0)
    assert (tmp_path / "my-course-es" / ASSIGNMENT / "05-project.ipynb").is_file()


def test_a_second_run_restores_what_is_missing_and_keeps_the_work(tmp_path):
    mine = tmp_path / "el meu [curs]"
    with jupyter_server(command("regmetrics", "learn", mine, "--lang", "ca"), tmp_path / "first"):
        (mine / ASSIGNMENT / "01-mae.ipynb").write_bytes(b"my work")
        before = read_files(mine)
        (mine / ASSIGNMENT / "02-mse.ipynb").unlink()
    with jupyter_server(command("regmetrics", "learn", mine), tmp_path / "second"):
        assert read_files(mine) == before


def test_bad_input_is_refused(tmp_path):
    (tmp_path / "file").write_bytes(b"")
    assert "is a file" in refusal("learn", tmp_path / "file")
    assert "en, ca, es" in refusal("learn", "--lang", "va", cwd=tmp_path)
    assert list(tmp_path.iterdir()) == [tmp_path / "file"]
