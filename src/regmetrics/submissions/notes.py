"""What the grader tells teacher and student about a repair, a guess or a loss."""

from dataclasses import dataclass
from enum import Enum

from regmetrics.execution.problems import Problem
from regmetrics.kit.language import N_, _
from regmetrics.safe_html import printable

# Such a line is skipped and the cell goes on, so by itself it needs nobody's attention.
_SKIPPED_LINES = (Problem.NO_FILE, Problem.INPUT, Problem.INSTALL)


class Noted(Enum):
    """Repairs, which the feedback and the report only mention. Records store each one's name."""

    RENAMED = N_("This notebook was found in the file {file}.")
    WORKED_COPY = N_("Of several copies, {file} was graded: it is the one with answers.")
    UNLABELLED = N_("Some cells had lost their labels and were recognised by their content.")
    RESTORED = N_("Cells of the task that were deleted or edited have been put back.")
    SEVERAL_CELLS = N_(
        "The answer to “{title}” is in several cells. They ran in order, and the last one counts."
    )
    REJOINED = N_("The answer to “{title}” was split between cells, and was joined again.")
    ELSEWHERE = N_("The answer to “{title}” was found outside its own cell.")
    CELL_TYPE = N_("The answer to “{title}” was in a cell of the wrong type, and was still read.")
    SECOND_RUN = N_("Some cells worked only when the notebook was run a second time.")
    SHADOWING = N_("The file {file} has the name of a Python library and was left out.")
    OUTPUT = N_("The output of a cell under “{title}” was cut at the limit of {output_kb} kB.")


class Flagged(Enum):
    """What may have made a mark unfair, and so needs the teacher's attention."""

    MISSING = N_("This notebook was not handed in.")
    EMPTY = N_("The file {file} is empty.")
    TRUNCATED = N_("The file {file} is cut short or damaged, and cannot be opened.")
    HTML = N_("The file {file} is a web page, not a notebook.")
    NOT_NOTEBOOK = N_("The file {file} is a script or other text, not a notebook.")
    TOO_LONG = N_("The notebook {file} is over the limit of 2,000 cells or 2 MB of text.")
    UNKNOWN = N_("The notebook {file} is not one of this assignment's, and was not graded.")
    OTHER_CLASS = N_(
        "This notebook was made for another class or assignment, whose tasks differ. It was "
        "marked against this one's tasks, so right work on the others can show as wrong."
    )
    GUESSED = N_("The file {file} has none of the task's cells. Its answers were still graded.")
    SEVERAL_COPIES = N_(
        "There are several copies with different answers: {files}. {file} was graded."
    )
    CHANGED_LATER = N_("A later cell changes the answer to “{title}”. The first one was graded.")
    BAD_ARCHIVE = N_("The archive {file} cannot be opened. Only plain zip and tar files can.")
    TOO_DEEP = N_("The archive {file} is inside {count} others, the limit, and was not opened.")
    UNREADABLE = N_("The file {file} is a link or cannot be read, and was left out.")
    TOO_LARGE = N_("The submission is over {megabytes} MB or {count} files, and was not graded.")
    TIMESTAMP = N_("The time of handing in cannot be read, so lateness is unknown.")
    OTHER_FILES = N_("These files were handed in too, and cannot be graded: {files}.")
    LESSON = N_("The file {file} is the lesson, not the exercises of the same name.")
    NO_NAME = N_("No name is typed in this notebook, so its own table of numbers is unknown.")
    BAD_CREDIT = N_("The test of “{title}” gave more points than it is worth, so it scores 0.")
    SAID_RIGHT = N_(
        "The saved notebook says that “{title}” is right, but it lost marks when the notebook was "
        "run from top to bottom."
    )
    MARK_CHANGED = N_(
        "The automatic mark for “{title}” went from {before} to {after}, though the work is the "
        "same."
    )
    MODEL_FAILS = N_("The teacher's own answer does not get full marks for “{title}” either.")
    UNUSED_STEP = N_(
        "This course's nbgrader step {step} cannot be used here, so the marks may differ from "
        "nbgrader's."
    )
    MACHINE = N_(
        "The grading computer may have cost this notebook marks. It will be graded again next time."
    )
    FAILURE = N_("The grader could not finish this work: {cause}.")


@dataclass(frozen=True)
class Note:
    """As a record stores it: `text` is in the class's language, and `kind` may be a retired one."""

    kind: str
    text: str
    needs_attention: bool = False

    def is_among(self, kinds: tuple[Enum, ...]) -> bool:
        return self.kind in map(_stored_name, kinds)


def note(kind: Noted | Flagged | Problem, **details: object) -> Note:
    # A file's name may hold bytes that are not text.
    text = printable(_(kind.value).format(**details))
    return Note(_stored_name(kind), text, not (isinstance(kind, Noted) or kind in _SKIPPED_LINES))


def _stored_name(kind: Enum) -> str:
    return kind.name.lower().replace("_", "-")
