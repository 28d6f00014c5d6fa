"""Refusing an assignment with two copies of a master, whose points would count twice."""

import re
from itertools import combinations
from typing import Any

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.secrecy.master_text import MasterText, master_texts
from regmetrics.course.secrecy.plain_text import lines_of
from regmetrics.errors import UserError
from regmetrics.kit.language import N_
from regmetrics.sentences import Sentence

# As Jupyter, a file manager or a browser names a copy: "-Copy1", " - copia", " (2)".
_NAMED_AS_A_COPY = re.compile(r"(?i)(?<![a-z])(copy|c[oò]pia)(?![a-z])|\(\d+\)")


def require_distinct_masters(folder: ClassFolder, *assignments: str) -> None:
    for assignment in assignments:
        for one, other in combinations(master_texts(folder, assignment), 2):
            if _repeat_each_other(one, other):
                cause = N_(
                    "{one} and {other} in {folder} repeat each other, so their points would count "
                    "twice; move the copy out of that folder, or give its cells ids of their own."
                )
                names = {"one": one.path.name, "other": other.path.name}
                raise UserError(Sentence(cause, folder=one.path.parent, **names))


def _repeat_each_other(one: MasterText, other: MasterText) -> bool:
    """Ids alone prove nothing: many courses have a "q1" in every notebook."""
    if _shared(one.graded_ids, other.graded_ids) <= 0.5:
        return False
    is_named_so = any(_NAMED_AS_A_COPY.search(each.path.stem) for each in (one, other))
    graded = [_lines(each.answers, each.tests, *each.hidden) for each in (one, other)]
    given = [_lines(each.given) for each in (one, other)]
    whole = _shared(graded[0] | given[0], graded[1] | given[1])
    return min(whole, _shared(*graded) if all(graded) else 1) >= (0.4 if is_named_so else 0.8)


def _lines(*texts: str) -> set[bytes]:
    return lines_of("\n".join(texts).encode(errors="replace"))


def _shared(one: set[Any], other: set[Any]) -> float:
    """The share of the smaller set that the other has too."""
    return len(one & other) / max(1, min(len(one), len(other)))
