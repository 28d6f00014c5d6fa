"""The catalogues of this checkout, and the checks on them, tried on a one-lesson course."""

import gettext

import nbformat
import pytest
from babel.messages import Message
from babel.messages.pofile import write_po
from nbformat.v4 import new_markdown_cell, new_notebook
from support.course import copy_start_files
from support.handing_in import Notebook

from regmetrics.course.template import COURSE_ROOT, LANGUAGES
from regmetrics.course.translation import review
from regmetrics.course.translation.catalogues import outdated_files, read_catalogue
from regmetrics.course.translation.faults import fault
from regmetrics.course.translation.in_language import TEXT_STUB, spellings
from regmetrics.errors import UserError
from regmetrics.files import write_files

translated_languages = pytest.mark.parametrize("language", LANGUAGES[1:])


def test_catalogues_follow_the_english():
    assert list(outdated_files(COURSE_ROOT, LANGUAGES[1:])) == [], "run `regmetrics build`"


@translated_languages
def test_translation_is_complete(language):
    assert review.faulty_translations(COURSE_ROOT, language) == []
    assert review.mismatched_sections(COURSE_ROOT, language) == []


def need_hunspell(language):
    if not review.can_check_spelling(language):
        pytest.skip(f"needs hunspell and hunspell-{language}")


@translated_languages
def test_spelling(language):
    need_hunspell(language)
    assert review.unknown_words(COURSE_ROOT, language) == []


def test_a_cell_is_known_in_every_language():
    for cell_id in ("project-recommendation-task", "project-recommendation", "project-ex-intro"):
        sources = {Notebook("05-project", language=each)[cell_id]["source"] for each in LANGUAGES}
        assert len(sources) == len(LANGUAGES)
        assert all(sources == spellings(source) for source in sources)
    assert len(spellings(TEXT_STUB)) == len(LANGUAGES)
    assert spellings("A teacher's own cell") == {"A teacher's own cell"}


ORIGINAL = "## Use `abs` on $y_i$: **{value:.2f}** is 2.75, see [this](01-mae.ipynb)"
GOOD = "## Mira [açò](01-mae.ipynb): amb `abs` de $y_i$, **{value:.2f}** és 2,75"


def test_words_and_their_order_may_change():
    assert fault(Message(ORIGINAL, GOOD)) is None


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("`abs`", "`absolut`", "code span"),
        ("$y_i$", "$y_j$", "formula"),
        ("01-mae", "02-mse", "link"),
        ("{value:.2f}", "{valor:.2f}", "placeholder"),
        ("és", "és {", "placeholder"),
        ("2,75", "2,57", "number"),
        ("## ", "# ", "markup"),
        ("és", "és \\", "markup"),
    ],
)
def test_anything_else_is_a_fault(old, new, kind):
    assert kind in fault(Message(ORIGINAL, GOOD.replace(old, new)))


def test_each_plural_form_is_checked():
    english = ("{n} row", "{n} rows")
    assert fault(Message(english, ("{n} fila", "{n} files", "{n} files"))) is None
    assert fault(Message(english, ("{n} fila", "{n} files", "files")))
    assert fault(Message(english, ("{n} fila", "", "")))


@pytest.fixture
def checkout(tmp_path):
    copy_start_files(tmp_path)
    write_files(tmp_path, {"source/regression-metrics/subject/say.py": b'_("By hand")'})
    write_lesson(tmp_path, "## By hand\n\nThe mean of $x$ is small.")
    return tmp_path


def write_lesson(root, text):
    lesson = nbformat.writes(new_notebook(cells=[new_markdown_cell(text)]))
    write_files(root, {"notebooks/01.ipynb": lesson.encode()})
    write_files(root, outdated_files(root, ["ca"]))


def translate(root, english, valencian, domain="notebooks"):
    """Saved with another layout than ours, as Poedit does."""
    catalogue = read_catalogue(root, "ca", domain)
    catalogue[english].string = valencian
    with (root / "translations" / "ca" / f"{domain}.po").open("wb") as file:
        write_po(file, catalogue, width=40)
    write_files(root, outdated_files(root, ["ca"]))


def shown(root, english):
    with (root / "translations" / "ca" / "notebooks.mo").open("rb") as file:
        return gettext.GNUTranslations(file).gettext(english)


def faults_of(root, words):
    return [line for line in review.faulty_translations(root, "ca") if words in line]


def test_a_translation_is_used_until_the_english_changes(checkout):
    assert "not translated" in faults_of(checkout, "The mean")[0]
    translate(checkout, "The mean of $x$ is small.", "La mitjana de $x$ és xicoteta.")
    assert shown(checkout, "The mean of $x$ is small.") == "La mitjana de $x$ és xicoteta."
    assert faults_of(checkout, "The mean") == []
    assert outdated_files(checkout, ["ca"]) == {}

    write_lesson(checkout, "The mean of $x$ is not small.")
    assert "fuzzy" in faults_of(checkout, "The mean")[0]
    assert shown(checkout, "The mean of $x$ is not small.") == "The mean of $x$ is not small."
    assert outdated_files(checkout, ["ca"]) == {}


def test_a_changed_formula_never_reaches_a_student(checkout):
    translate(checkout, "The mean of $x$ is small.", "La mitjana de $y$ és xicoteta.")
    assert "formula" in faults_of(checkout, "The mean")[0]
    assert shown(checkout, "The mean of $x$ is small.") == "The mean of $x$ is small."


def test_feedback_must_name_a_section_by_its_heading(checkout):
    translate(checkout, "## By hand", "## A mà")
    translate(checkout, "By hand", "Manualment", "subject")
    assert len(review.mismatched_sections(checkout, "ca")) == 1


def test_a_misspelling_is_found(checkout):
    need_hunspell("ca")
    translate(checkout, "The mean of $x$ is small.", "L'RMSE de la cel·la $x$ és xicotetta.")
    assert review.unknown_words(checkout, "ca") == ["RMSE", "xicotetta"]
    write_files(checkout, {"translations/ca/words.txt": b"RMSE\n"})
    assert review.unknown_words(checkout, "ca") == ["xicotetta"]


def test_a_broken_catalogue_is_named(checkout):
    write_files(checkout, {"translations/ca/messages.po": b'msgid "a"\n<<<<<<< HEAD\n'})
    with pytest.raises(UserError, match=r"messages\.po"):
        outdated_files(checkout, ["ca"])
