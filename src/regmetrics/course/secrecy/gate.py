"""The gate for all that leaves a class for students. It goes by what a file holds, not its name.

    files = Gate(folder, "week2").let_through(files, origin)

A secret is known by its markers, which finds old versions too, or by its lines, which finds it
with the markers gone. It guards against slips: it reads no picture, PDF or locked archive.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path, PurePosixPath

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.secrecy.master_text import MasterText, Regions, master_texts
from regmetrics.course.secrecy.plain_text import lines_of, plain_text, squeezed, unpacked
from regmetrics.errors import UserError
from regmetrics.files import Files
from regmetrics.kit import subject

Lines = set[bytes]

# What a file may hold. Each ends the sentence "It holds ...".
MASTER = "a master"
HIDDEN_TEST = "a hidden test or a mark scheme"
SOLUTION = "a solution"
HIDDEN_INPUT = "data that only hidden tests name"
CHECKS = "a copy of the subject's checks"
EXAM = "part of an exam"

# Shorter lines, comments and imports turn up anywhere.
_SHORTEST_LINE = 8
_COMMONPLACE = re.compile(r"(?m)^[ \t]*(#|import |from \S+ import ).*")
# The files of a subject that hold its right values, mistakes and hints.
_CHECK_FILE = re.compile(rf"{subject.FOLDER}/(checks/[\w/]+\.py|translations/\w+\.json)")
_DECLARES_EXERCISES = re.compile(rb"(?m)^EXERCISES\b")
_COMPILED_PYTHON = re.compile(rb"(?s)..\r\n[\0-\3]\0\0\0")
_ANSWER_CELL = re.compile(rb'"solution": ?true')


class Gate:
    """For what goes out as part of `assignment`, or else of none, as the lessons do."""

    def __init__(self, folder: ClassFolder, assignment: str | None = None) -> None:
        self._folder, self._assignment, self._regions = folder, assignment, Regions(folder)
        self._masters = {name: list(master_texts(folder, name)) for name in folder.assignments()}
        self._exams = folder.exams()

    def let_through(self, files: Files, origin: Path) -> dict[str, bytes]:
        """The files that students may have; the teacher is told of the rest, as being in `origin`.

        A notebook at the top cannot be left out, since others link to it: it raises UserError.
        """
        refused = self.refused(files)
        for name, secret in refused.items():
            if name.endswith(".ipynb") and "/" not in name:
                raise UserError(f"{origin / name} holds {secret}, so students cannot be given it.")
        for name, secret in refused.items():
            print(f"Left out {origin / name}: it holds {secret}.")
        return {name: files[name] for name in files if name not in refused}

    def refused(self, files: Files) -> dict[str, str]:
        """What each file holds that students may not have. Names start in the assignment's folder.

        A name matters only for what the assignment is meant to give: its notebooks, which in the
        solutions have their answers, and, unless it is an exam, its checks.
        """
        masters = {each.path.name: each for each in self._masters.get(self._assignment or "", [])}
        gives_checks = self._assignment not in (None, *self._exams)
        found = {}
        for name, content in files.items():
            if name in masters:
                secret = self._marked_or_hidden(plain_text(content))
                secret = secret or (EXAM if self._is_from_an_exam(masters[name]) else None)
            elif gives_checks and _CHECK_FILE.fullmatch(name):
                secret = self._marked_or_hidden(content) or self._only_for_exams(name, files)
            elif self._is_hidden_input(name, content):
                secret = HIDDEN_INPUT
            else:
                secret = self.secret_in(content)
            if secret:
                found[name] = secret
        return found

    def secret_in(self, content: bytes) -> str | None:
        """What a file holds that no student may have, whatever it is called."""
        return next(filter(None, map(self._secret_in_one, unpacked(content))), None)

    def has_hidden_test(self, page: bytes) -> bool:
        """For a page that may rightly show answers, as feedback does."""
        return self._marked_or_hidden(plain_text(page)) == HIDDEN_TEST

    def is_quoted_in(self, sentence: str) -> bool:
        """Whether a sentence quotes an assertion or a row of inputs from a hidden test."""
        text = squeezed(sentence.encode(errors="replace"))
        return any(line in text for line in self._quotable)

    def _secret_in_one(self, content: bytes) -> str | None:
        text = plain_text(content)
        lines = lines_of(text)
        # Releasing a master gives its cells checksums.
        if b'"grade_id"' in text and _ANSWER_CELL.search(text) and b'"checksum"' not in text:
            return MASTER
        for answers, tests, given in self._parts_of_masters:
            # Answers alone are no copy: a lesson, or next week's helper module, may repeat them.
            if _has_most(lines, answers) and (_has_most(lines, tests) or _has_most(lines, given)):
                return MASTER
        if secret := self._marked_or_hidden(text, lines):
            return secret
        is_unread_check = _COMPILED_PYTHON.match(content) or _DECLARES_EXERCISES.search(text)
        if is_unread_check and b"regmetrics.kit" in text:
            return CHECKS
        if any(_has_most(lines, each) for each in self._checks):
            return CHECKS
        return EXAM if any(_has_most(lines, each) for each in self._exam_questions) else None

    def _marked_or_hidden(self, text: bytes, lines: Lines | None = None) -> str | None:
        if self._regions.hidden_tests.is_in(text) or self._regions.mark_scheme.is_in(text):
            return HIDDEN_TEST
        lines = lines or lines_of(text)
        for test in self._hidden_tests:
            # The lines that only set a test up may be in any helper module.
            assertions = {line for line in test if line.startswith(b"assert")}
            if _has_most(lines, assertions or test):
                return HIDDEN_TEST
        return SOLUTION if self._regions.solution.is_in(text) else None

    def _is_from_an_exam(self, master: MasterText) -> bool:
        """An exam may rightly be much like the homework, so only the very same cells count."""
        exams = [] if self._assignment in self._exams else self._exams
        others = (each for name in exams for each in self._masters[name])
        return any((each.given, each.answers) == (master.given, master.answers) for each in others)

    def _only_for_exams(self, name: str, files: Files) -> str | None:
        """Every subject starts with all the checks, even those that only an exam goes on to ask."""
        ids = re.findall(r'\bid=("[^"]+")', files[name].decode(errors="replace"))
        asking = {
            assignment
            for assignment, masters in self._masters.items()
            if any(each in test for master in masters for test in master.tests for each in ids)
        }
        if not asking or not asking <= set(self._exams):
            return None
        stem = re.escape(PurePosixPath(name).stem.encode())
        imported = re.compile(rb"(?m)^\s*(from|import) .*\b%b\b" % stem)
        others = (files[other] for other in files if other != name and other.endswith(".py"))
        return None if any(map(imported.search, others)) else EXAM

    def _is_hidden_input(self, name: str, content: bytes) -> bool:
        return content in self._hidden_inputs and not self._is_named_openly(name)

    def _is_named_openly(self, name: str) -> bool:
        """A task may name only a file's folder, or leave its ending out."""
        parts = PurePosixPath(name.casefold()).with_suffix("").parts
        return any(re.search(rf"\b{re.escape(part)}\b", self._open_text) for part in parts)

    @cached_property
    def _all_masters(self) -> list[MasterText]:
        return [master for masters in self._masters.values() for master in masters]

    @cached_property
    def _shown(self) -> Lines:
        return _telling(cell for each in self._all_masters for cell in each.given + each.tests)

    @cached_property
    def _hidden_tests(self) -> list[Lines]:
        known = self._shown | _telling(cell for each in self._all_masters for cell in each.answers)
        return [_telling([cell]) - known for each in self._all_masters for cell in each.hidden]

    @cached_property
    def _quotable(self) -> Lines:
        lines = set[bytes]().union(*self._hidden_tests)
        return {line for line in lines if line.startswith((b"assert", b"([", b"[["))}

    @cached_property
    def _parts_of_masters(self) -> list[tuple[Lines, Lines, Lines]]:
        return [
            (_telling(each.answers) - self._shown, _telling(each.tests), _telling(each.given))
            for each in self._all_masters
        ]

    @cached_property
    def _exam_questions(self) -> list[Lines]:
        """Of each master of the other exams, the lines that students have from nowhere else."""
        closed = [name for name in self._exams if name != self._assignment]
        others = [each for name in self._masters.keys() - closed for each in self._masters[name]]
        known = _telling(cell for each in others for cell in each.given + each.tests)
        own = [_telling(each.given) - known for name in closed for each in self._masters[name]]
        return [lines for lines in own if len(lines) > 3]

    @cached_property
    def _checks(self) -> list[Lines]:
        contents = {
            path.read_bytes()
            for source in map(self._source, self._masters)
            for path in source.glob(f"{subject.FOLDER}/**/*.*")
            if _CHECK_FILE.fullmatch(path.relative_to(source).as_posix()) and path.is_file()
        }
        return [_telling([content.decode(errors="replace")]) for content in contents]

    @cached_property
    def _hidden_inputs(self) -> set[bytes]:
        """The files that hidden tests open or import."""
        found = set()
        for assignment, masters in self._masters.items():
            source = self._source(assignment)
            tests = "\n".join(cell for master in masters for cell in master.hidden)
            names = re.findall(r"""["'](?:\./)?([\w /-]+\.[\w.]{1,9})["']""", tests)
            names += [f"{each}.py" for each in re.findall(r"(?m)^\s*(?:from|import) (\w+)", tests)]
            paths = [source / name for name in names if len(name) < 100 and name[0] != "/"]
            found |= {path.read_bytes() for path in paths if path.is_file()}
        return found - {b""}

    @cached_property
    def _open_text(self) -> str:
        """All that may send a student to a file: tasks, answers, tests and helper modules."""
        texts = [
            cell for each in self._all_masters for cell in each.given + each.tests + each.answers
        ]
        modules = [path for name in self._masters for path in self._source(name).glob("*.py")]
        contents = {path.read_bytes() for path in modules if path.is_file()} - self._hidden_inputs
        texts += [each.decode(errors="replace") for each in contents if not self.secret_in(each)]
        return "\n".join(texts).casefold()

    def _source(self, assignment: str) -> Path:
        return self._folder.path("source", ".", assignment)


def _telling(cells: Iterable[str]) -> Lines:
    """The lines by which a copy of these cells can be told."""
    lines = lines_of(_COMMONPLACE.sub("", "\n".join(cells)).encode(errors="replace"))
    return {line for line in lines if len(line) >= _SHORTEST_LINE}


def _has_most(lines: Lines, secret: Lines) -> bool:
    return 2 * len(secret & lines) > len(secret)
