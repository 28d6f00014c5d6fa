"""What `regmetrics site` writes, keeps and refuses."""

import posixpath
import shutil
from urllib.parse import unquote, urlsplit
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from support.commands import ASSIGNMENT, run
from support.course import editing, refusal, replace_in

from regmetrics.course.secrecy.gate import Gate
from regmetrics.files import read_files
from regmetrics.migration.upgrade import open_class

PAGE_AND_SLIDES = ("01-mae.html", "slides/01-mae.html")


@pytest.fixture
def root(school, tmp_path):
    return shutil.copytree(school, tmp_path / "class")


def add_code(root, source):
    with editing(root / "lessons/00-start.ipynb") as cells:
        cells["more"] = nbformat.v4.new_code_cell(source, id="more")


def test_the_zip_is_the_whole_site_and_every_link_in_it_leads_to_a_file(school):
    with ZipFile(school / "site.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert files.items() <= read_files(school / "site").items()
    reached = set()
    for name in (name for name in files if name.endswith(".html") and "_static" not in name):
        for tag in BeautifulSoup(files[name], "html.parser").select("[href], [src]"):
            address = urlsplit(tag.get("href") or tag.get("src", ""))
            assert tag.name == "a" or not address.netloc, "a page needs the network"
            if address.path and not address.scheme:
                reached.add(posixpath.normpath(posixpath.join(name, "..", unquote(address.path))))
    assert reached - files.keys() == set()
    assert {*PAGE_AND_SLIDES, "handout.zip", "files/lessons/bus.svg"} <= reached
    assert {name for name in files if name.endswith(".ipynb")} <= reached


def test_it_has_nothing_of_an_exam_or_a_master(school):
    files = read_files(school / "site")
    with ZipFile(school / "site/handout.zip") as archive:
        assert [name for name in [*files, *archive.namelist()] if "final" in name] == []
    # The notebooks and the handout carry the homework's checks, as students need them.
    pages = {name: files[name] for name in files if not name.endswith((".ipynb", ".zip"))}
    assert Gate(open_class(school)).refused(pages) == {}


def test_a_lesson_that_prints_a_master_is_refused(root):
    before = read_files(root / "site")
    add_code(root, f"print(open({str(root / 'source' / ASSIGNMENT / '01-mae.ipynb')!r}).read())")
    assert "so students cannot be given it" in refusal("site", root)
    assert read_files(root / "site") == before


def test_a_failing_cell_is_named_and_the_last_site_stays(root):
    before = read_files(root / "site")
    add_code(root, "1 / 0")
    said = refusal("site", root)
    assert "00-start.ipynb" in said and "`1 / 0`" in said and "ZeroDivisionError" in said
    assert read_files(root / "site") == before


def test_an_edit_shows_in_the_page_and_the_slides_and_a_teachers_file_stays(root):
    (own := root / "site/timetable.txt").write_text("Mondays")
    replace_in(root / "lessons/01-mae.ipynb", "seven minutes late", "nine minutes early")
    (root / "lessons/00-start.ipynb").unlink()
    (root / "lessons/bus.svg").unlink()
    assert "01-mae.ipynb links to bus.svg" in run("regmetrics", "site", root).stdout
    for name in PAGE_AND_SLIDES:
        assert "nine minutes early" in (root / "site" / name).read_text(encoding="utf-8")
    assert list((root / "site").rglob("00-start*")) == []
    assert own.read_text() == "Mondays"


def test_only_a_lesson_whose_code_has_changed_runs_again(root):
    replace_in(root / "lessons/01-mae.ipynb", "seven minutes late", "nine minutes early")
    add_code(root, "6 * 7")
    said = run("regmetrics", "site", root).stdout.splitlines()
    assert [line for line in said if line.startswith("Running")] == ["Running 00-start.ipynb"]


def test_what_a_teacher_adds_in_jupyter_is_on_the_pages(school):
    def page(name):
        return BeautifulSoup((school / "site" / name).read_bytes(), "html.parser")

    lesson, slides = map(page, PAGE_AND_SLIDES)
    assert (school / "site" / lesson.find(alt="Pasted")["src"]).is_file()
    assert lesson.find("a", string="camión")["href"] == "tema-1.html"
    assert slides.find("a", string="the idea")["href"] == "../01-mae.html#the-idea"
    assert lesson.find(id="the-idea") and "late=7" in lesson.select("math")[-1].text
    note = slides.find(string="Ask who came by bus.")
    assert note.find_parent("aside") and note not in lesson.text
    assert "4 stops" in page("tema-1.html").text
    listed = [link["href"] for link in page("index.html").select(".lessons a")]
    assert listed == ["00-start.html", "01-mae.html", "tema-1.html"]


def test_a_file_that_it_did_not_write_is_not_replaced(root):
    shutil.rmtree(root / "site")
    (root / "site").mkdir()
    (own := root / "site/index.html").write_text("My own page")
    assert str(own) in refusal("site", root)
    assert read_files(root / "site") == {"index.html": b"My own page"}


def test_a_class_with_only_an_exam_has_no_site(tmp_path):
    run("regmetrics", "new", tmp_path / "exam", "--exam", "--only", "01-mae")
    assert "no lessons" in refusal("site", tmp_path / "exam")
    assert not (tmp_path / "exam/site").exists()
