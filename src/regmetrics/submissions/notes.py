"""What the grader tells teacher and student about a repair, a guess or a loss."""

from dataclasses import dataclass, field

from regmetrics.kit.language import N_, _
from regmetrics.safe_html import printable

_REPAIRS = {
    "renamed": N_("This notebook was found in the file {file}."),
    "worked-copy": N_("Of several copies, {file} was graded: it is the one with answers."),
    "unlabelled": N_("Some cells had lost their labels and were recognised by their content."),
    "restored": N_("Cells of the task that were deleted or edited have been put back."),
    "several-cells": N_(
        "The answer to “{title}” is in several cells. They ran in order, and the last one counts."
    ),
    "rejoined": N_("The answer to “{title}” was split between cells, and was joined again."),
    "elsewhere": N_("The answer to “{title}” was found outside its own cell."),
    "cell-type": N_("The answer to “{title}” was in a cell of the wrong type, and was still read."),
    "second-run": N_("Some cells worked only when the notebook was run a second time."),
    "shadowing": N_("The file {file} has the name of a Python library and was left out."),
    "output": N_("The output of a cell under “{title}” was cut at the limit of {output_kb} kB."),
    "input": N_("A cell under “{title}” asks for typed input, and nobody types while grading."),
    "no-file": N_("Code under “{title}” needs a file or folder that the grader does not have."),
    "install": N_("A command that installs packages was skipped."),
}
_FOR_THE_TEACHERS_EYE = {
    "missing": N_("This notebook was not handed in."),
    "empty": N_("The file {file} is empty."),
    "truncated": N_("The file {file} is cut short or damaged, and cannot be opened."),
    "html": N_("The file {file} is a web page, not a notebook."),
    "not-notebook": N_("The file {file} is a script or other text, not a notebook."),
    "too-long": N_("The notebook {file} is over the limit of 2,000 cells or 2 MB of text."),
    "unknown": N_("The notebook {file} is not one of this assignment's, and was not graded."),
    "other-class": N_(
        "This notebook was made for another class or assignment, whose tasks differ. It was "
        "marked against this one's tasks, so right work on the others can show as wrong."
    ),
    "guessed": N_("The file {file} has none of the task's cells. Its answers were still graded."),
    "several-copies": N_(
        "There are several copies with different answers: {files}. {file} was graded."
    ),
    "changed-later": N_("A later cell changes the answer to “{title}”. The first one was graded."),
    "bad-archive": N_("The archive {file} cannot be opened. Only plain zip and tar files can."),
    "too-deep": N_("The archive {file} is inside {count} others, the limit, and was not opened."),
    "unreadable": N_("The file {file} is a link or cannot be read, and was left out."),
    "too-large": N_("The submission is over {megabytes} MB or {count} files, and was not graded."),
    "timestamp": N_("The time of handing in cannot be read, so lateness is unknown."),
    "time": N_("Code under “{title}” was stopped at the limit of {cell_seconds} s."),
    "waiting-time": N_(
        "Code under “{title}” was stopped at the limit of {waiting_seconds} s of waiting."
    ),
    "notebook-time": N_("The notebook was stopped at the limit of {notebook_seconds} s."),
    "memory": N_("Code under “{title}” was stopped at the limit of {memory_mb} MB of memory."),
    "disk": N_("Code under “{title}” was stopped at the limit of {disk_mb} MB of disk."),
    "file-size": N_("Code under “{title}” wrote a file over the limit of {file_mb} MB."),
    "open-files": N_("Code under “{title}” passed the limit of {open_files} open files."),
    "value-size": N_(
        "A value under “{title}” is over the limit of 200,000 items or 12 levels, and cannot be "
        "tested."
    ),
    "processes": N_(
        "Code under “{title}” passed the limit of {processes} processes or {threads} threads."
    ),
    "crash": N_("Code under “{title}” made Python crash."),
    "blocked": N_("Code under “{title}” tried something that is not allowed while grading."),
    "library": N_("Code under “{title}” imports a library that the grader does not have."),
    "other-files": N_("These files were handed in too, and cannot be graded: {files}."),
    "lesson": N_("The file {file} is the lesson, not the exercises of the same name."),
    "no-name": N_("No name is typed in this notebook, so its own table of numbers is unknown."),
    "bad-credit": N_("The test of “{title}” gave more points than it is worth, so it scores 0."),
    "said-right": N_(
        "The saved notebook says that “{title}” is right, but it lost marks when the notebook was "
        "run from top to bottom."
    ),
    "mark-changed": N_(
        "The automatic mark for “{title}” went from {before} to {after}, though the work is the "
        "same."
    ),
    "model-fails": N_("The teacher's own answer does not get full marks for “{title}” either."),
    "unused-step": N_(
        "This course's nbgrader step {step} cannot be used here, so the marks may differ from "
        "nbgrader's."
    ),
    "machine": N_(
        "The grading computer may have cost this notebook marks. It will be graded again next time."
    ),
    "failure": N_("The grader could not finish this work: {cause}."),
}


@dataclass(frozen=True)
class Note:
    """Something repaired, guessed or lost. `text` is in the class's language."""

    kind: str
    text: str
    needs_attention: bool = False


@dataclass(frozen=True)
class Remark:
    """A note before it is put into the class's language. A flagged repair needs attention."""

    kind: str
    details: dict[str, str] = field(default_factory=dict)
    is_flagged: bool = False

    def note(self) -> Note:
        text = _(_REPAIRS.get(self.kind) or _FOR_THE_TEACHERS_EYE[self.kind])
        needs_attention = self.is_flagged or self.kind in _FOR_THE_TEACHERS_EYE
        return Note(self.kind, text.format(**self.details), needs_attention)


def remark(kind: str, **details: object) -> Remark:
    # A file's name may hold bytes that are not text.
    return Remark(kind, {key: printable(str(value)) for key, value in details.items()})


def as_notes(remarks: list[Remark]) -> list[Note]:
    return list(dict.fromkeys(each.note() for each in remarks))
