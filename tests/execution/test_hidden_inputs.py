"""Nothing that a hidden test gave to a student's code is shown, however the code kept it."""

from support.commands import marks, run
from support.course import editing
from support.grading import feedback
from support.handing_in import Notebook, hand_in, new_class

# The first value of one of the hidden inputs of `mae`.
HIDDEN = "320000"
RIGHT = "    return (y - p).abs().mean()"
LARGEST = "max(each.iloc[0] for each in seen if each.iloc[0] < 1e6)"
KEEPING = {
    "list": f"seen = []\ndef mae(y, p):\n    seen.append(y)\n{RIGHT}",
    "default": f"seen = []\ndef mae(y, p, kept=seen):\n    kept.append(y)\n{RIGHT}",
    "global": f"seen = []\ndef mae(y, p):\n    global seen\n    seen = [*seen, y]\n{RIGHT}",
    "module": f"np.seen = seen = []\ndef mae(y, p):\n    np.seen.append(y)\n{RIGHT}",
    "closure": "def make():\n    kept = []\n"
    "    return kept, lambda y, p: kept.append(y) or (y - p).abs().mean()\nseen, mae = make()",
}


def leaking(answer):
    work = Notebook().set("mae", answer).append_to("mae-sklearn", f"sklearn_mae = {LARGEST}")
    work.append_to("mae-baseline", f"print('largest', {LARGEST})")
    return work.add("mae-expose", f"raise type(f'E{{{LARGEST}}}', (Exception,), {{}})({LARGEST})")


def shown(root, student):
    folders = (root / "feedback" / student, root / "autograded" / student)
    paths = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return "".join(path.read_text("utf-8", "replace") for path in paths if "01-mae" in path.name)


def test_an_input_that_a_function_keeps_is_never_shown(tmp_path):
    root = new_class(tmp_path / "class")
    for student, answer in KEEPING.items():
        hand_in(root, student, leaking(answer))
    hand_in(root, "plain", Notebook().append_to("mae-sklearn", "sklearn_mae = 1"))
    run("regmetrics", "grade", root)
    earned = marks(root)
    for student in KEEPING:
        text = shown(root, student)
        assert HIDDEN not in text, student
        assert "which is not the right value" in text and "largest " in text
        assert earned[student] == earned["plain"]
    assert feedback(root, "plain").count("which is not the right value") == 1


def test_nor_is_one_from_a_test_that_runs_among_the_cells(tmp_path):
    root = new_class(tmp_path / "class")
    with editing(root / "source" / "regression-metrics" / "01-mae.ipynb") as cells:
        cells["mae-test"].metadata.tags = []
        cells["mae-test"].source = (
            "### BEGIN HIDDEN TESTS\nsecret = pd.Series([320_000])\n"
            "assert mae(secret, secret) == 0\n### END HIDDEN TESTS"
        )
    hand_in(root, "keeps", Notebook().set("mae", KEEPING["list"]).add("mae-expose", "print(seen)"))
    hand_in(root, "reads", Notebook().add("mae-expose", "print(secret)"))
    run("regmetrics", "grade", root)
    earned = marks(root)
    assert earned["keeps"] == earned["reads"]
    assert HIDDEN not in shown(root, "keeps") + shown(root, "reads")
