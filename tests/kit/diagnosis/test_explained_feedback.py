"""Explanations reach the feedback and the report through the real command, and cost no mark."""

from support.commands import marks, run
from support.handing_in import Notebook, hand_in, new_class

SPREAD = (
    "def r2(y, p):\n    top = ((y - p) ** 2).sum()\n"
    "    return 1 - top / ((p - y.mean()) ** 2).sum()"
)
# The ten inputs of the check end, and the next call never would.
ENDLESS_LATER = "calls = []\n" + SPREAD.replace(
    "    top", "    calls.append(1)\n    while len(calls) == 11: pass\n    top", 1
)


def test_the_step_is_in_the_feedback_and_the_report(tmp_path):
    root = new_class(tmp_path / "class")
    answers = {"ana": SPREAD, "bru": SPREAD.replace("r2", "R2"), "cai": ENDLESS_LATER}
    for student, answer in answers.items():
        work = Notebook("04-r2").set("r2", answer)
        # Without the call of their own function, the eleventh call is the one that traces it.
        hand_in(
            root, student, work.set("r2-sklearn", work["r2-sklearn"]["source"].split("pandas_")[0])
        )
    run("regmetrics", "grade", root)
    pages = {path.parts[-3]: path.read_text("utf-8") for path in root.rglob("feedback.html")}
    assert "p - y.mean()</code> is where it goes astray" in pages["ana"]
    assert "capitals count too" in pages["bru"]
    assert "too long" not in pages["cai"]
    earned = marks(root)
    assert earned["ana"] == earned["bru"] == earned["cai"]
    assert sum(score or 0 for score in earned["ana"].values()) > 0
    report = next(root.rglob("report.html")).read_text("utf-8")
    assert "A slip at this step: the distances from the mean" in report
