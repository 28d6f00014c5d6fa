"""Nothing secret leaves a class, under any name, and a teacher's ordinary files still do."""

import gzip
import json
import marshal
import random
import re
import shutil
import tarfile
from base64 import b64decode
from dataclasses import replace
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from unittest.mock import patch
from zipfile import ZipFile

import msgspec
import nbformat
import pytest
from nbconvert import HTMLExporter, PythonExporter
from support import other_course
from support.commands import ASSIGNMENT, run
from support.course import edit_cell, release, replace_in, text_in
from support.handing_in import Notebook, hand_in, stored_class
from support.marks import read_csv
from support.other_course import KERNEL, answer, hidden, labelled

from regmetrics.authoring.selection import Selection, write_selection
from regmetrics.authoring.worked_solutions import write_solutions
from regmetrics.course.handout.contents import handout_files
from regmetrics.course.handout.standalone import write_standalone
from regmetrics.course.release.generation import release_masters
from regmetrics.course.release.gradebook_cells import record_cells
from regmetrics.course.release.repeated_masters import require_distinct_masters
from regmetrics.course.release.writing import every_file
from regmetrics.course.secrecy.gate import Gate
from regmetrics.errors import UserError
from regmetrics.files import differences, read_files, write_files
from regmetrics.grading.assignment import read_assignment
from regmetrics.hub.service.exchange.boxes import Exchange
from regmetrics.hub.service.homes.offer import Offer
from regmetrics.migration.upgrade import open_class
from regmetrics.workflow import run_round
from regmetrics.zip_writer import as_zip

MASTER = f"source/{ASSIGNMENT}/01-mae.ipynb"
EXAMS_CHECK = b"""from regmetrics.kit.exercises import Ask, Numbers
EXERCISES = [Numbers(id="extra", data=lambda: (3, 1), asks=[Ask("x", max, decimals=1)])]
"""


@pytest.fixture(scope="module")
def class_with_exam(made_class, tmp_path_factory):
    folder = open_class(shutil.copytree(made_class, tmp_path_factory.mktemp("gate") / "c"))
    # An exam of the homework's own exercises is the harder one to tell apart from it.
    with patch("regmetrics.authoring.selection.with_questions", return_value={}):
        write_selection(folder, "resit", Selection("01-mae", is_exam=True), "seed")
    write_files(folder.root, {"source/resit/subject/checks/extra.py": EXAMS_CHECK})
    release(folder)
    return folder.root


@pytest.fixture
def folder(class_with_exam, tmp_path):
    copy = open_class(shutil.copytree(class_with_exam, tmp_path / "class"))
    Exchange(copy.root).create()
    return copy


def notebook(*cells):
    return nbformat.writes(nbformat.v4.new_notebook(cells=list(cells), metadata=KERNEL)).encode()


def plain_course(root, files, config=""):
    write_files(root / "source/week", files)
    write_files(root, {"nbgrader_config.py": config.encode()})
    return open_class(root)


def as_tar(content):
    packed, entry = BytesIO(), tarfile.TarInfo("notes")
    entry.size = len(content)
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        tar.addfile(entry, BytesIO(content))
    return packed.getvalue()


def secrets_of(root):
    master = (root / MASTER).read_bytes()
    unmarked = re.sub(rb"### (BEGIN|END) [A-Z ]+", b"", master)
    forms = [master, unmarked, json.dumps(json.loads(unmarked)).encode(), master[:-2000]]
    for content in (master, unmarked):
        read = nbformat.reads(content.decode(), 4)
        for exporter in (PythonExporter(), HTMLExporter(template_name="basic")):
            forms.append(exporter.from_notebook_node(read)[0].encode())
    return [
        *forms,
        master.decode().encode("utf-16"),
        (root / "source/resit/01-mae.ipynb").read_bytes(),
        notebook(answer("old", "earlier = 'answer, with no markers'")),
        re.search(r"(?s)cases=\[.*?\n    \]", text_in(master))[0].encode(),
        (root / "source/resit/subject/checks/mae_metric.py").read_bytes(),
        (root / "source/resit/subject/translations/es.json").read_bytes(),
        EXAMS_CHECK,
        MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(EXAMS_CHECK, "extra.py", "exec")),
    ]


def names_in(files):
    """The names of these files, and of those that standalone notebooks among them carry."""
    packed = re.findall(rb'_unpack_regmetrics\(\\"([^\\]+)', b"".join(files.values()))
    return [*files, *(n for each in packed for n in ZipFile(BytesIO(b64decode(each))).namelist())]


def test_no_master_or_exams_check_reaches_any_output_under_any_name(folder, tmp_path):
    dice, root = random.Random(22), folder.root
    wrappings = [bytes, bytes, gzip.compress, as_tar, lambda content: as_zip({"a/b": content})]
    tops = ["lessons", *(f"{a}/{b}" for a in ("source", "release") for b in (ASSIGNMENT, "resit"))]
    inside = ["", "old/", "subject/", "subject/checks copy/", "subject/data/", "__pycache__/", "."]
    endings = [".ipynb.bak", ".orig", ".ipynb~", ".txt", ".html", ".csv", ".zip", ""]
    for number, content in enumerate(secrets_of(root) * 4):
        content = dice.choice(wrappings)(dice.choice(wrappings)(content))
        name = f"{dice.choice(tops)}/{dice.choice(inside)}planted{number}{dice.choice(endings)}"
        write_files(root, {name: content})
    (root / "lessons/planted-link.txt").symlink_to(root / MASTER)
    write_files(root, {f"source/{ASSIGNMENT}/houses.csv": b"rooms,price\n3,120000\n"})
    write_files(root, {f"release/{ASSIGNMENT}/houses.csv": b"rooms,price\n3,120000\n"})

    outputs = [handout_files(folder), handout_files(folder, "resit")]
    outputs += [part.work | part.support for part in Offer.read(folder).parts.values()]
    release(folder)
    outputs.append(every_file(root / "release"))
    for name in (ASSIGNMENT, "resit"):
        write_solutions(folder, tmp_path / name, None, name)
        outputs += [every_file(tmp_path / name), every_file(write_standalone(folder, name))]
        grader = read_assignment(folder, name)
        copies = [path.read_bytes() for path in (grader.files | grader.subject_data).values()]
        assert not [each for each in copies if b"BEGIN HIDDEN" in each]
    given = [name for files in outputs for name in names_in(files)]
    assert not [name for name in given if "planted" in name]
    assert f"{ASSIGNMENT}/houses.csv" in outputs[0]


def test_a_copy_of_the_checks_brings_no_translated_hint_into_an_exam(folder):
    before, subject = handout_files(folder, "resit"), folder.root / "source/resit/subject"
    shutil.copytree(subject / "checks", subject / "checks copy")
    release(folder)
    assert handout_files(folder, "resit") == before


def test_a_clean_class_loses_no_file(folder):
    files = handout_files(folder)
    for place in (f"source/{ASSIGNMENT}", "lessons"):
        top = place.removeprefix("source/")
        names = [name for name in read_files(folder.root / place) if "exam_bank/" not in name]
        assert {f"{top}/{name}" for name in names} <= files.keys()


@pytest.mark.parametrize("place", ["lessons/01-mae.ipynb", "source/START-HERE.md"])
def test_a_master_saved_as_a_page_stops_the_handout(folder, place):
    shutil.copy(folder.root / MASTER, folder.root / place)
    with pytest.raises(UserError, match=f"{place} holds a master"):
        handout_files(folder)


@pytest.mark.parametrize("edit", ["none", "a word", "no notice"])
def test_an_exams_master_among_the_homework_stops_it(folder, edit):
    copy = shutil.copy(folder.root / "source/resit/01-mae.ipynb", folder.root / MASTER)
    if edit != "none":
        replace_in(copy, "Five rows" if edit == "a word" else "This is an exam.", "Good luck")
    with pytest.raises(UserError, match="holds part of an exam"):
        release(folder)


def test_an_exams_handout_and_students_marks_stay_behind(folder, tmp_path):
    graded = stored_class(2, tmp_path / "graded")
    before, exam = handout_files(folder), handout_files(folder, "resit")
    private = ["grades.csv", "report.html", "gradebook.db", "moodle/grades.csv"]
    private += ["moodle/feedback.zip", "feedback/bruno-sample-102/resit/feedback.html"]
    private += ["sample-downloads/round-2.csv"]
    contents = [(graded / name).read_bytes() for name in private]
    contents += [contents[0].replace(b",", b";"), as_zip(exam)]
    contents += [exam["resit/01-mae.ipynb"], exam["resit/subject/versions.json"]]
    for place in (folder.source(ASSIGNMENT), folder.lessons):
        write_files(place, {f"{number}.txt": each for number, each in enumerate(contents)})
        shutil.copytree(graded / "feedback", place / "feedback")
    release(folder)
    assert differences(before, handout_files(folder)) == []
    write_files(folder.lessons, {"more.ipynb": exam["resit/01-mae.ipynb"]})
    with pytest.raises(UserError, match=r"more\.ipynb holds part of an exam"):
        write_standalone(folder)


def test_an_exam_made_by_copying_the_homework_holds_none_of_it_back(folder):
    before = handout_files(folder)
    final = shutil.copytree(folder.source(ASSIGNMENT), folder.source("final"))
    replace_in(final / "subject/settings.toml", "exam = false", "exam = true")
    with pytest.raises(UserError, match="holds part of an exam"):
        handout_files(folder)
    for master in final.glob("*.ipynb"):
        replace_in(master, "minutes", "minutes at most")
    assert handout_files(folder) == before


def test_checks_that_only_an_exam_asks_stay_out_of_the_homework(folder):
    (folder.root / f"source/{ASSIGNMENT}/05-project.ipynb").rename(
        folder.root / "source/resit/05-project.ipynb"
    )
    files = read_files(folder.root / "source" / ASSIGNMENT)
    refused = Gate(folder, ASSIGNMENT).refused({n: files[n] for n in files if "/" in n})
    assert [name for name in refused if "exam_bank/" not in name] == ["subject/checks/project.py"]


def test_stock_nbgrader_releases_no_backup(folder):
    clean = every_file(folder.root / "release/resit").keys()
    for name in ("01-mae.ipynb~", ".01-mae.ipynb.swp"):
        shutil.copy(folder.root / MASTER, folder.root / "source/resit" / name)
    run("nbgrader", "generate_assignment", "resit", "--force", cwd=folder.root)
    assert every_file(folder.root / "release/resit").keys() == clean


def test_an_exam_goes_out_only_when_named_and_by_itself(folder, tmp_path):
    def tops(files):
        return {name.partition("/")[0] for name in files} & {"lessons", ASSIGNMENT, "resit"}

    homework = {"lessons", ASSIGNMENT}
    assert tops(handout_files(folder)) == homework
    assert b"resit" not in handout_files(folder)["START-HERE.html"]
    assert tops(handout_files(folder, "resit")) == {"resit"}
    out = write_standalone(folder, "resit")
    [exam] = out.glob("resit/01-mae*.ipynb")
    write_files(out, {"resit/.ipynb_checkpoints/a.ipynb": exam.read_bytes()})
    assert {path.name for path in write_standalone(folder).iterdir()} == homework
    assert {path.name for path in write_standalone(folder, "resit").iterdir()} == {"resit"}
    handed_out = Offer.read(folder).handed_out(Exchange(folder.root))
    assert {part.name for part in handed_out} == {"", *homework}
    write_solutions(folder, tmp_path / "out", None, "resit")
    with pytest.raises(UserError, match="holds the exam resit"):
        write_solutions(folder, tmp_path / "out", None, None)

    shutil.rmtree(folder.root / "source" / ASSIGNMENT)
    assert tops(handout_files(folder)) == {"resit"}
    shutil.copytree(folder.root / "source/resit", folder.root / "source/final")
    with pytest.raises(UserError, match="name one of final, resit"):
        handout_files(folder)


def test_a_hub_that_falls_back_on_its_saved_offer_gives_no_master(folder):
    Offer.read(folder)
    path, master = Exchange(folder.root).root / "offered", (folder.root / MASTER).read_bytes()
    saved = msgspec.msgpack.decode(path.read_bytes())
    clean = set(saved["handout"])
    saved["handout"][f"{ASSIGNMENT}/01-mae.ipynb.bak"] = master
    path.write_bytes(msgspec.msgpack.encode(saved))
    write_files(folder.root, {f"source/{ASSIGNMENT}/01-mae-Copy1.ipynb": master})
    parts = Offer.last_good(folder).parts
    offered = {*parts[ASSIGNMENT].work, *parts[ASSIGNMENT].support}
    assert offered == {name for name in clean if name.startswith(ASSIGNMENT)}


def test_a_plain_course_keeps_its_data_and_helpers_and_its_own_markers_count(tmp_path):
    body = "return sum(values) / len(values)"
    tests = (
        "import secret_cases\nrows = open('open.csv').read()\nassert mean(load('held.csv')) == 7"
    )
    master = notebook(
        nbformat.v4.new_markdown_cell("Practise on `open.csv`."),
        answer("q1", f"def mean(values):\n    # INICI\n    {body}\n    # FINAL"),
        other_course.test("q1-test", 1, f"assert mean([1, 3]) == 2\n{hidden(tests)}"),
        labelled(
            nbformat.v4.new_code_cell,
            f"# INICI\nplot = 1\n# FINAL\n{hidden('assert plot == 1234')}",
            "q2",
            solution=True,
            grade=True,
            points=1,
        ),
    )
    ordinary = {
        "open.csv": b"1,2\n",
        "helpers.py": f"rows = open('open.csv').read()\ndef mean(values):\n    {body}".encode(),
        "README.md": b"Masters mark answers with BEGIN SOLUTION and END SOLUTION.",
        "pictures.zip": as_zip({"a.png": bytes(range(256))}),
        "damaged.gz": b"\x1f\x8b but no more",
        "empty.txt": b"",
    }
    secret = {
        "held.csv": b"6,8\n",
        "held (copy).txt": b"6,8\n",
        "secret_cases.py": b"CASES = [1]",
        "old.py": b"# INICI\nanything = 1\n# FINAL\n",
    }
    config = "c.ClearSolutions.begin_solution_delimeter = 'INICI'\n"
    config += "c.ClearSolutions.end_solution_delimeter = 'FINAL'"
    course = plain_course(tmp_path / "course", {"a.ipynb": master} | ordinary | secret, config)
    write_solutions(course, tmp_path / "out", None, None)
    files = read_files(tmp_path / "out/week")
    assert files.keys() == {"a.ipynb", *ordinary}
    worked = text_in(files["a.ipynb"])
    assert body in worked and not re.search("INICI|assert plot|held", worked)
    assert {"held.csv", "secret_cases.py"} <= read_assignment(course, "week").files.keys()


def test_a_repeated_master_stops_each_command_before_any_change(folder, tmp_path):
    name = "06-again.ipynb"
    copy = shutil.copy(folder.root / MASTER, (folder.root / MASTER).with_name(name))
    edit_cell(copy, "mae", lambda source: source.replace("misses", "gaps"))
    download = tmp_path / "download.zip"
    download.write_bytes(as_zip({"ana/01-mae.ipynb": copy.read_bytes()}))
    with folder.lock():
        before = every_file(folder.root)
    for command in (
        lambda: handout_files(folder),
        lambda: write_standalone(folder),
        lambda: write_solutions(folder, tmp_path / "out", None, None),
        lambda: release(folder),
        lambda: run_round(folder, download=download, jobs=1),
    ):
        with pytest.raises(UserError, match="repeat each other") as refusal:
            command()
        assert name in str(refusal.value) and "01-mae.ipynb" in str(refusal.value)
    assert every_file(folder.root) == before


@pytest.mark.filterwarnings("ignore:Object of type")  # nbgrader's add_submission gives it.
def test_a_class_that_counted_a_copy_has_its_maximum_back_once_that_is_deleted(classroom):
    folder = open_class(classroom)
    hand_in(classroom, "ana", Notebook("01-mae"))
    masters = release_masters(folder, ASSIGNMENT)
    # As an earlier version recorded it, with a row of marks for the copy.
    with folder.gradebook() as gradebook:
        record_cells(gradebook, ASSIGNMENT, [*masters, replace(masters[0], name="01-mae-Copy1")])
        gradebook.add_student("ana")
        assert gradebook.add_submission(ASSIGNMENT, "ana").max_score == 116
    copy = shutil.copy(classroom / MASTER, (classroom / MASTER).with_name("01-mae-Copy1.ipynb"))
    with pytest.raises(UserError, match="repeat each other"):
        handout_files(folder)
    copy.unlink()
    run("regmetrics", "grade", classroom)
    [row] = read_csv(classroom / "grades.csv")
    assert (row["total"], row["maximum"]) == ("16", "100")
    with folder.gradebook() as gradebook:
        assert gradebook.find_submission(ASSIGNMENT, "ana").max_score == 100


def test_different_notebooks_may_reuse_their_ids(tmp_path):
    header = nbformat.v4.new_markdown_cell("\n".join(f"Rule {n} of the course." for n in range(30)))

    def problem(formula, value):
        code = f"def f(x):\n    ### BEGIN SOLUTION\n    return {formula}\n    ### END SOLUTION"
        check = other_course.test("q1-test", 1, f"assert f(3) == {value}")
        return notebook(header, answer("q1", code), check)

    files = {"p1.ipynb": problem("x + 1", 4), "p2.ipynb": problem("x + x", 6)}
    require_distinct_masters(plain_course(tmp_path, files), "week")
    with pytest.raises(UserError, match="repeat each other"):
        require_distinct_masters(
            plain_course(tmp_path, {"p1-Copy1.ipynb": problem("1 + x", 4)}), "week"
        )
