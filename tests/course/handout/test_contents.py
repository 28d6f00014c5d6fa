import re
import shutil

import pytest
from nbformat import v4
from nbgrader.utils import is_solution
from support.course import dead_links, edit_cell, handout, refusal, release, text_in

from regmetrics.authoring.new_class import drafted_class
from regmetrics.course.handout.contents import handout_files
from regmetrics.course.notebooks import notebooks_in, to_bytes
from regmetrics.course.template import ASSIGNMENT, COURSE_ROOT, LANGUAGES, MASTERS
from regmetrics.course.translation.in_language import translated, translator
from regmetrics.files import read_files
from regmetrics.migration.upgrade import open_class

REGION = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME).*?\n(.*?)[^\n]*END \1", re.DOTALL)
MASTER, RELEASED = (f"{step}/{ASSIGNMENT}/01-mae.ipynb" for step in ["source", "release"])


def masters_in(language):
    return {
        path.name: to_bytes(translated(path, language, translator(language)))
        for path in notebooks_in(MASTERS)
    }


def leaks(files, language):
    """The masters' secret regions, and their markers, that stand in any of the files."""
    texts = [
        text_in(content) if name.endswith(".ipynb") else content.decode(errors="replace")
        for name, content in files.items()
    ]
    everything = " ".join(" ".join(texts).split())
    masters = [v4.reads(each.decode()) for each in masters_in(language).values()]
    cells = [cell for notebook in masters for cell in notebook.cells]
    regions = [found[2] for cell in cells for found in REGION.finditer(cell.source)]
    written = [cell.source for cell in cells if cell.cell_type == "markdown" and is_solution(cell)]
    secrets = [" ".join(text.split()) for text in regions + written]
    return [text for text in [*secrets, "BEGIN SOLUTION", "BEGIN HIDDEN"] if text in everything]


@pytest.fixture(scope="module", params=LANGUAGES)
def given(request):
    with drafted_class(request.param) as (folder, _masters):
        return request.param, handout_files(folder)


def test_students_get_no_answer_or_hidden_test(given):
    language, files = given
    assert leaks(files, language) == []
    assert len(leaks(masters_in(language), language)) > 20
    assert not [name for name in files if "notebooks.mo" in name or name.endswith(".po")]


def test_the_committed_release_has_none_either():
    assert leaks(read_files(COURSE_ROOT / "release"), "en") == []


def test_every_notebook_speaks_the_language_and_its_links_lead_somewhere(given):
    language, files = given
    notebooks = [text_in(files[name]) for name in files if name.endswith(".ipynb")]
    assert len(notebooks) == 12
    assert all(f'kit.use_language("{language}")' in text for text in notebooks)
    assert not [text for text in [*notebooks, files["START-HERE.html"].decode()] if "{{ " in text]
    assert dead_links(files) == []


def test_the_handout_follows_the_teachers_edits(classroom):
    edit_cell(classroom / MASTER, "mae", lambda source: f"# Pensa-ho bé\n{source}")
    (classroom / "source" / ASSIGNMENT / "extra.csv").write_bytes(b"a,b\n")
    assert "regmetrics build" in refusal("handout", classroom)
    assert not (classroom / "handout.zip").exists()

    release(open_class(classroom))
    files = handout(classroom)
    assert "Pensa-ho bé".encode() in files[f"{ASSIGNMENT}/01-mae.ipynb"]
    assert {"START-HERE.html", "requirements.txt", f"{ASSIGNMENT}/extra.csv"} <= set(files)


def test_answers_left_in_the_release_are_not_handed_out(classroom):
    shutil.copy(classroom / MASTER, classroom / "release" / ASSIGNMENT / ".ipynb_checkpoints")
    (classroom / "release" / ASSIGNMENT / "rules.txt").write_bytes(b"Due on Friday")
    files = handout(classroom)
    assert f"{ASSIGNMENT}/rules.txt" in files
    assert leaks(files, "en") == []

    edit_cell(classroom / RELEASED, "mae", lambda _: "mae = lambda y, p: (y - p).abs().mean()")
    assert "01-mae.ipynb does not match" in refusal("handout", classroom)


def test_a_folder_that_is_no_class_is_refused(tmp_path):
    assert "not a class folder" in refusal("handout", tmp_path)
