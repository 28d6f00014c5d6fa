"""What a student finds in their home at first."""

from pathlib import Path

from regmetrics.course.student_files import student_files
from regmetrics.course.template import ASSIGNMENT
from regmetrics.kit.language import _

GUIDE = "START-HERE.md"


def starting_files(language: str, exercises: Path) -> dict[str, bytes]:
    """The handout's two folders, without their copies of the kit, which the Hub has installed."""
    files = {
        name: content
        for name, content in student_files(language, exercises).items()
        if Path(name).parts[0] in ("lessons", ASSIGNMENT) and "regmetrics" not in Path(name).parts
    }
    return files | {GUIDE: _guide().encode()}


def _guide() -> str:
    paragraphs = [
        "# " + _("Working on the class server"),
        _(
            "Read the lessons in `lessons`, in order, and do the exercises in "
            "`regression-metrics`. Your work stays here when you log out."
        ),
        "## " + _("Handing in"),
        _(
            "Save each notebook with Ctrl+S. Open the **Nbgrader** menu, choose **Assignment "
            "List** and press **Submit**. The time of your hand-in appears under **Submitted "
            "assignments**. You can submit again, and the last hand-in is the one that counts."
        ),
        "## " + _("Getting your feedback"),
        _(
            "When your teacher has returned it, press **Fetch Feedback** in the same list, then "
            "**view feedback**. The pages appear in the file browser, on the left."
        ),
        "## " + _("If a kernel dies or does not start"),
        _(
            "Each open notebook takes some of your memory. In the **Kernel** menu, shut down all "
            "kernels, then run again the notebook that you are working on."
        ),
    ]
    return "\n\n".join(paragraphs) + "\n"
