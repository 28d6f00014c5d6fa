import io
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.downloads import bring, names, notebook, submitted, uploads_in
from support.marks import file_times
from support.moodle import download

from regmetrics.errors import UserError
from regmetrics.lms.downloads.by_folder import NO_NOTEBOOK
from regmetrics.lms.downloads.by_typed_name import MAYBE_ONE, NOBODYS

pytestmark = pytest.mark.quick

ANA, PAU, EVA, BLANK = notebook("Ana Gil"), notebook("Pau Gil"), notebook("Eva Mas"), notebook()


def zipped(entries):
    return download(io.BytesIO(), entries).getvalue()


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (
            {"Ana Gil/a.ipynb": BLANK, "Pau/a.ipynb": BLANK},
            {"ana-gil": "a.ipynb", "pau": "a.ipynb"},
        ),
        (  # ILIAS
            {"Sheet/Abgaben/Gil_Ana_ag_7/a.ipynb": ANA, "Sheet/Abgaben/Gil_Pau_pg_8/a": PAU},
            {"gil-ana-ag-7": "a.ipynb", "gil-pau-pg-8": "a"},
        ),
        (  # Teams
            {
                "Submitted files/Ana Gil/Sums/Version 2/a.ipynb": notebook("Ana", answer="old"),
                "Submitted files/Ana Gil/Sums/Version 10/a.ipynb": ANA,
                "Submitted files/Pau Gil/Sums/Version 1/a.ipynb": PAU,
            },
            {"ana-gil": "Sums/Version 10/a.ipynb", "pau-gil": "Sums/Version 1/a.ipynb"},
        ),
        (  # Sections
            {"A/s1/a.ipynb": ANA, "A/s2/a.ipynb": PAU, "B/Eva Mas/a.ipynb": EVA},
            {"s1": "a.ipynb", "s2": "a.ipynb", "eva-mas": "a.ipynb"},
        ),
        (  # Pau copied Ana's notebook, name and all.
            {"A/Ana Gil/a.ipynb": ANA, "A/Pau Gil/a.ipynb": ANA, "Eva/x/a.ipynb": EVA},
            {"ana-gil": "a.ipynb", "pau-gil": "a.ipynb", "eva": "x/a.ipynb"},
        ),
        (
            {"Ana.zip": zipped({"a.ipynb": ANA}), "Pau.zip": zipped({"a.ipynb": BLANK})},
            {"ana": "Ana.zip", "pau": "Pau.zip"},
        ),
        (  # A student's own file names decide nothing.
            {"a/x_1_assignsubmission_file_a.ipynb": ANA, "b/x_1_2_a.ipynb": PAU, "c/a.ipynb": EVA},
            {"a": "x_1_assignsubmission_file_a.ipynb", "b": "x_1_2_a.ipynb", "c": "a.ipynb"},
        ),
        (  # Loose notebooks, whose students put the year in their files' names.
            {"ana_2027_1_a.ipynb": ANA, "pau_2027_1_a.ipynb": PAU},
            {"ana-gil": "ana_2027_1_a.ipynb", "pau-gil": "pau_2027_1_a.ipynb"},
        ),
    ],
)
def test_each_shape_is_sorted_by_student(folder, entries, expected):
    reading = bring(folder, entries)
    assert set(submitted(folder)) == {f"{who}/week1/{file}" for who, file in expected.items()}
    assert reading.summary.endswith(f"found: {len(expected)}.")


def test_a_students_own_subfolders_and_copies_stay_together(folder):
    entries = {"Ana Gil/old/a.ipynb": notebook("Ana"), "Ana Gil/new/a.ipynb": ANA}
    entries |= {"s2/1/a.ipynb": PAU, "s2/2/b.ipynb": notebook("Pau Gil", "words")}
    entries |= {"s2/.ipynb_checkpoints/a.ipynb": ANA, "Noa/essay.pdf": "", "s2/timestamp.txt": ""}
    assert bring(folder, entries).notes == {NO_NOTEBOOK: ["Noa"]}
    assert names(folder) == {"ana-gil": "Ana Gil", "s2": "s2"}
    assert len(submitted(folder)) == 5 and not list(folder.root.rglob("timestamp.txt"))


def test_among_students_folders_a_copied_notebook_stays_with_whoever_handed_it_in(folder):
    bring(folder, {"s1/a.ipynb": ANA, "s2/a.ipynb": EVA, "s2/b.ipynb": notebook("Ana", "words")})
    assert folder.students("week1") == ["s1", "s2"] and len(submitted(folder)) == 3


def test_a_later_download_of_one_known_folder_updates_that_student(folder):
    bring(folder, {"all/s1/a.ipynb": ANA, "all/s2/a.ipynb": PAU})
    bring(folder, {"all/s1/a.ipynb": (again := notebook("Ana Gil", answer="new"))})
    assert submitted(folder) == {"s1/week1/a.ipynb": again, "s2/week1/a.ipynb": PAU}
    assert (folder.root / "replaced/s1/week1/1/a.ipynb").read_text() == ANA


def test_loose_notebooks_are_sorted_by_the_name_typed(folder):
    words = notebook("ana  GIL", "words")
    entries = {"a.ipynb": ANA, "a (1).ipynb": PAU, "Copy of b": words, "a (2).ipynb": BLANK}
    entries |= {"z.zip": zipped({"a.ipynb": notebook("<b>Eva")}), "notes.txt": ""}
    reading = bring(folder, {f"Classroom/Sums/{name}": text for name, text in entries.items()})
    assert "loose notebooks" in reading.summary
    assert reading.notes == {NOBODYS: ["Classroom/Sums/a (2).ipynb", "Classroom/Sums/notes.txt"]}
    assert sorted(submitted(folder)) == [
        "ana-gil/week1/Copy of b",
        "ana-gil/week1/a.ipynb",
        "beva/week1/z.zip",
        "pau-gil/week1/a (1).ipynb",
    ]
    assert names(folder)["beva"] == "bEva"


@pytest.mark.parametrize(
    ("typed", "exercise", "students", "is_told"),
    [
        ("ÀNA  gil-mas", "words", 1, False),
        ("AnaGilMas", "words", 1, False),
        ("Gil Mas, Ana", "words", 1, False),
        ("Gil Mas, Ana", "sums", 2, True),
        ("Ana Mas Gil", "words", 2, True),
        ("Ana Gil", "words", 2, True),
        ("Anna Gil Mas", "words", 2, True),
        ("Ana Gil", "sums", 2, False),
        ("Pau Gil Mas", "words", 2, False),
    ],
)
def test_a_name_typed_in_two_ways_is_joined_only_where_that_is_sure(
    folder, typed, exercise, students, is_told
):
    entries = {"b.ipynb": notebook("Ana Gil Mas"), "c.ipynb": notebook(typed, exercise)}
    notes = bring(folder, entries).notes
    assert len(folder.students("week1")) == students and len(submitted(folder)) == 2
    assert notes == ({MAYBE_ONE: [f"Ana Gil Mas / {typed}"]} if is_told else {})


@pytest.mark.parametrize("typed", ["AnaGil", "Gil, Ana"])
def test_a_student_known_by_typed_name_keeps_their_id_when_another_spelling_comes_first(
    folder, typed
):
    bring(folder, {"b.ipynb": ANA})
    bring(folder, {"a.ipynb": notebook(typed, "words"), "b.ipynb": ANA})
    assert sorted(submitted(folder)) == ["ana-gil/week1/a.ipynb", "ana-gil/week1/b.ipynb"]
    notes = bring(folder, {"a.ipynb": notebook("Ana Gill")}).notes
    assert notes[MAYBE_ONE] == ["Ana Gill / ana-gil"]


def test_one_students_whole_course_and_a_folder_named_after_the_assignment_are_read(folder):
    bring(folder, {"Ana Gil/lessons/a.ipynb": BLANK, "Ana Gil/week1/a.ipynb": ANA})
    bring(folder, {"week1/a.ipynb": PAU})
    bring(folder, {"week1/eva.zip": zipped({"a.ipynb": BLANK})})
    bring(folder, {"s1/week1/a.ipynb": BLANK, "s2/week1/a.ipynb": BLANK})
    assert folder.students("week1") == ["ana-gil", "eva", "pau-gil", "s1", "s2"]


def test_a_name_that_macos_zipped_keeps_its_accents(folder):
    path = download(folder.root.parent / "mac.zip", {"N--ria/a.ipynb": BLANK, "Pau/a.ipynb": PAU})
    path.write_bytes(path.read_bytes().replace(b"N--ria", "Núria".encode()))
    assert ZipFile(path).namelist()[0] != "Núria/a.ipynb"
    assert uploads_in(path)[0].name == "Núria"


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"a.ipynb": BLANK, "b.ipynb": BLANK}, "no name is typed"),
        ({"a.ipynb": ANA, "b.ipynb": notebook("Ana Gil", answer="1")}, "may be two people's"),
        ({"a.ipynb": ANA, "Pau/a.ipynb": PAU}, "both loose"),
        ({"A/a.ipynb": ANA, "A/b.ipynb": PAU, "B/a.ipynb": EVA}, "A may hold"),
        ({"A/x/a.ipynb": BLANK, "A/y/a.ipynb": BLANK, "B/a.ipynb": BLANK}, "A may hold"),
        ({"all.zip": zipped({"Ana/a.ipynb": ANA, "Pau/a.ipynb": PAU})}, "all.zip may hold"),
        (
            {
                f"{top}/{n}/a.ipynb": notebook(n)
                for top in ("Working", "Sent")
                for n in ("Ana", "Pau")
            },
            "one student or two",
        ),
        ({"all.zip": zipped({"a.ipynb": ANA, "b.ipynb": notebook("Ot", "words")})}, "may hold"),
        ({"lessons/a.ipynb": BLANK, "week1/a.ipynb": BLANK, "start.py": ""}, "as the handout"),
        ({"handout/lessons/a.ipynb": BLANK, "handout/week1/a.ipynb": ANA}, "as the handout"),
        ({"week1/a.ipynb": BLANK, "start.py": ""}, "as the handout"),
        (
            {"lessons/a.ipynb": BLANK, "week1/more.zip": zipped({"a.ipynb": BLANK})},
            "as the handout",
        ),
        ({"gil_11_text.html": ""}, "only typed text"),
    ],
)
def test_an_ambiguous_shape_is_refused_with_nothing_written(folder, entries, cause):
    before = file_times(folder.root)
    with pytest.raises(UserError, match=cause):
        bring(folder, entries)
    assert file_times(folder.root) == before


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.dictionaries(
        st.lists(st.sampled_from(["A", "B", "Ana Gil", "work"]), max_size=3).map(tuple),
        st.lists(st.sampled_from([ANA, PAU, EVA]), min_size=1, max_size=2),
        min_size=1,
        max_size=4,
    )
)
def test_in_any_tree_two_peoples_copies_never_go_to_one_student(tmp_path_factory, tree):
    entries = {
        "/".join([*path, f"{n}.ipynb"]): text
        for path, texts in tree.items()
        for n, text in enumerate(texts)
    }
    try:
        uploads = uploads_in(download(tmp_path_factory.getbasetemp() / "tree.zip", entries))
    except UserError:
        return
    owners = [{entries[info.filename] for info in one.files.values()} for one in uploads]
    assert all(len(owner) == 1 for owner in owners)
    assert sum(len(one.files) for one in uploads) == len(entries)
