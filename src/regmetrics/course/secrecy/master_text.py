"""The text of a class's masters, sorted by who may read it. It needs no nbgrader."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.notebooks import is_graded, labels_of, load, notebooks_in
from regmetrics.errors import UserError


@dataclass(frozen=True)
class Region:
    """A kind of region that nbgrader takes out of a master, by the markers around it."""

    begins: tuple[str, ...]
    ends: tuple[str, ...]

    def split(self, source: str) -> tuple[str, str]:
        """A cell's text outside these regions, and inside them. The markers are in neither."""
        outside, inside, is_inside = list[str](), list[str](), False
        for line in source.split("\n"):
            if not is_inside and any(marker in line for marker in self.begins):
                is_inside = True
            elif is_inside and any(marker in line for marker in self.ends):
                is_inside = False
            else:
                (inside if is_inside else outside).append(line)
        return "\n".join(outside), "\n".join(inside)

    def is_in(self, text: bytes) -> bool:
        """Whether both markers open a line. A sentence that mentions them is no region."""
        for markers in (self.begins, self.ends):
            found = [re.escape(each) for each in map(str.encode, markers) if each in text]
            if not any(re.search(rb"(?m)^[^\w\n]*" + marker, text) for marker in found):
                return False
        return True


class Regions:
    """Each kind of region, under nbgrader's markers and the class's own."""

    def __init__(self, folder: ClassFolder) -> None:
        def region(step: str, setting: str, usual: str) -> Region:
            own = folder.config[step]
            begin = own.get(f"begin_{setting}_delimeter") or f"BEGIN {usual}"
            end = own.get(f"end_{setting}_delimeter") or f"END {usual}"
            return Region((f"BEGIN {usual}", begin), (f"END {usual}", end))

        self.solution = region("ClearSolutions", "solution", "SOLUTION")
        self.hidden_tests = region("ClearHiddenTests", "test", "HIDDEN TESTS")
        self.mark_scheme = region("ClearMarkScheme", "mark_scheme", "MARK SCHEME")


@dataclass
class MasterText:
    """`hidden` has an item a region. `tests` is their visible part, and `given` all else shown."""

    assignment: str
    path: Path
    graded_ids: set[str] = field(default_factory=set)
    hidden: list[str] = field(default_factory=list)
    answers: str = ""
    tests: str = ""
    given: str = ""

    @property
    def shown(self) -> str:
        return self.given + self.tests


def master_texts(folder: ClassFolder, assignment: str) -> Iterator[MasterText]:
    regions = Regions(folder)
    for path in notebooks_in(folder.source(assignment)):
        # Whatever needs a damaged master will name it.
        with suppress(UserError, OSError):
            yield _filled(MasterText(assignment, path), regions)


def _filled(master: MasterText, regions: Regions) -> MasterText:
    for cell in load(master.path)["cells"]:
        labels = labels_of(cell)
        if is_graded(cell):
            master.graded_ids.add(labels.get("grade_id", ""))
        shown, hidden = regions.hidden_tests.split(cell["source"])
        shown, scheme = regions.mark_scheme.split(shown)
        shown, answer = regions.solution.split(shown)
        if labels.get("solution") and not answer:
            shown, answer = "", shown
        master.hidden += filter(None, [hidden, scheme])
        master.answers += f"{answer}\n"
        if labels.get("grade"):
            master.tests += f"{shown}\n"
        else:
            master.given += f"{shown}\n"
    return master
