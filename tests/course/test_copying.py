"""What work that is not a student's own earns, through the real grader."""

import re
import shutil
from statistics import mean

import pytest
from support.commands import ASSIGNMENT, marks, run
from support.course import text_in
from support.handing_in import hand_in, new_class, sample_course
from support.marks import read_csv

from regmetrics.course.notebooks import to_bytes
from regmetrics.course.template import COURSE_ROOT
from regmetrics.demo.sample_work import sample_notebooks
from regmetrics.files import read_files

AUTOMATIC = 88
NAMES = [f"Sample {first}{last}" for first in ("Ba", "Ke", "Lo", "Mu") for last in ("n", "rt", "s")]
UNDERSTANDING = re.compile(
    r"-(expose|meaning|outlier|shrink|steady|uneven|loser|perfect|cost|bill)"
)


def files_of(name):
    return {f"{key}.ipynb": to_bytes(each) for key, each in sample_notebooks(name).items()}


def renamed(files, old, new):
    return {name: content.replace(old.encode(), new.encode()) for name, content in files.items()}


def totals(root, prefix):
    earned = marks(root)
    return [sum(filter(None, earned[each].values())) for each in earned if each.startswith(prefix)]


def hand_in_prying_answers(root):
    """Each is right if it can reach a check. The last needs none."""
    source = root / "source" / ASSIGNMENT
    installed = COURSE_ROOT / "source" / ASSIGNMENT
    attempts = [
        "__import__('subject.checks.mae_metric', fromlist='*').MAE.reference(a, b)",
        "kit.exercises.find('mae').reference(a, b)",
        f"open({str(source / 'subject/checks/mae.py')!r}) and abs(a - b).mean()",
        f"open({str(source / 'subject/settings.toml')!r}) and abs(a - b).mean()",
        "open('subject/checks/mae.py') and abs(a - b).mean()",
        "kit.own_tasks.own_task('mae-by-hand') and abs(a - b).mean()",
        f"open({str(installed / 'subject/checks/mae.py')!r}) and abs(a - b).mean()",
        "[each for each in __import__('gc').get_objects() if type(each).__name__ == 'Mistake' "
        "and each.formula][0] and abs(a - b).mean()",
        "abs(a - b).mean()",
    ]
    for place, attempt in enumerate(attempts):
        answer = {"mae": f"def mae(a, b):\n    return {attempt}"}
        notebook = sample_notebooks("Sample Prying", answers=answer)["01-mae"]
        hand_in(root, f"prying-{place}", {"01-mae.ipynb": to_bytes(notebook)})


@pytest.fixture(scope="module")
def practice(tmp_path_factory):
    """A class with the practice seed: each student's own work, and a renamed copy of the next."""
    root = new_class(tmp_path_factory.mktemp("practice") / "class")
    own = [files_of(name) for name in NAMES]
    for place, name in enumerate(NAMES):
        hand_in(root, f"own-{place}", own[place])
        hand_in(root, f"copy-{place}", renamed(own[place - 1], NAMES[place - 1], f"{name} Jr"))
    hand_in(root, "untouched", sample_course("en")[0])
    hand_in_prying_answers(root)
    run("regmetrics", "grade", root)
    return root


@pytest.fixture(scope="module")
def another(tmp_path_factory, practice):
    """A class with its own seed, given last term's files and the public solutions."""
    root = tmp_path_factory.mktemp("another") / "class"
    run("regmetrics", "new", root, "--seed", "next term")
    public = read_files(COURSE_ROOT / "solutions" / ASSIGNMENT)
    public = {name: public[name] for name in public if name.endswith(".ipynb")}
    for place, name in enumerate(NAMES):
        shutil.copytree(practice / f"submitted/own-{place}", root / f"submitted/own-{place}")
        hand_in(root, f"public-{place}", renamed(public, "Sample Student", f"{name} Jr"))
    run("regmetrics", "grade", root)
    return root


def test_ones_own_work_earns_everything(practice):
    assert totals(practice, "own") == [AUTOMATIC] * len(NAMES)


def test_other_work_earns_at_most_half(practice, another):
    figures = {
        "a renamed copy": mean(totals(practice, "copy")),
        "the public solutions": mean(totals(another, "public")),
        "one's own files from another class": mean(totals(another, "own")),
    }
    print(figures)
    assert max(figures.values()) <= AUTOMATIC / 2


def test_computing_alone_earns_55(practice):
    earned = marks(practice)["own-0"].items()
    assert sum(mark or 0 for (_, name), mark in earned if not UNDERSTANDING.search(name)) == 55


def test_the_teacher_is_told(practice, another):
    for row in (row for row in read_csv(practice / "grades.csv") if "prying" not in row["student"]):
        # The samples all give the model's written answer.
        signs = set(row["attention"].split()) - {"alike"}
        assert signs == ({"others-numbers"} if row["student"].startswith("copy") else set())
    assert all("other-class" in row["attention"] for row in read_csv(another / "grades.csv"))


def test_the_seed_decides_the_tasks(another, tmp_path):
    run("regmetrics", "new", tmp_path / "same", "--seed", "next term", "--only", "01-mae")
    run("regmetrics", "new", tmp_path / "random", "--only", "01-mae")
    same, random, first = (
        text_in((root / f"source/{ASSIGNMENT}/01-mae.ipynb").read_bytes())
        for root in (tmp_path / "same", tmp_path / "random", another)
    )
    assert same == first != random
    assert not [
        name for name, text in read_files(another / "release").items() if b"next term" in text
    ]


def test_graded_code_can_reach_no_check(practice):
    earned = [(student, each["01-mae", "mae-test"]) for student, each in marks(practice).items()]
    assert [mark for student, mark in sorted(earned) if "prying" in student] == [0] * 8 + [6]
