"""The text of a class's masters, sorted by who may read it. It needs no nbgrader."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.notebooks import load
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
        return all(
            any(
                marker in text and re.search(rb"(?m)^[^\w\n]*" + re.escape(marker), text)
                for marker in map(str.encode, markers)
            )
            for markers in (self.begins, self.ends)
        )


class Regions:
    """Each kind of region, under nbgrader's markers and the class's own."""

    def __init__(self, folder: ClassFolder) -> None:
        def region(step: str, setting: str, usual: str) -> Region:
            begins, ends = (
                (f"{side.upper()} {usual}", own.get(f"{side}_{setting}_delimeter"))
                for own in [folder.config[step]]
                for side in ("begin", "end")
            )
            return Region(tuple(filter(None, begins)), tuple(filter(None, ends)))

        self.solution = region("ClearSolutions", "solution", "SOLUTION")
        self.hidden_tests = region("ClearHiddenTests", "test", "HIDDEN TESTS")
        self.mark_scheme = region("ClearMarkScheme", "mark_scheme", "MARK SCHEME")


@dataclass
class MasterText:
    """Each list has an item a cell. `tests` is their visible part, and `given` all else shown."""

    path: Path
    graded_ids: set[str] = field(default_factory=set)
    hidden: list[str] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)
    given: list[str] = field(default_factory=list)


def master_texts(folder: ClassFolder, assignment: str) -> Iterator[MasterText]:
    regions = Regions(folder)
    for path in sorted(folder.path("source", ".", assignment).glob("[!.]*.ipynb")):
        # Whatever needs a damaged master will name it.
        with suppress(UserError, OSError):
            yield _read(path, regions)


def _read(path: Path, regions: Regions) -> MasterText:
    master = MasterText(path)
    for cell in load(path)["cells"]:
        labels = cell["metadata"].get("nbgrader", {})
        if any(map(labels.get, ("solution", "grade", "task"))):
            master.graded_ids.add(labels.get("grade_id"))
        shown, hidden = regions.hidden_tests.split(cell["source"])
        shown, scheme = regions.mark_scheme.split(shown)
        shown, answer = regions.solution.split(shown)
        if labels.get("solution") and not answer:
            shown, answer = "", shown
        master.hidden += filter(None, [hidden, scheme])
        master.answers.append(answer)
        (master.tests if labels.get("grade") else master.given).append(shown)
    return master
