"""The gate for all that leaves a class for students. It goes by what a file holds, not its name.

    files = Gate(folder, "week2").let_through(files, origin)

A secret is known by its markers, which finds old versions too, or by its lines, which finds it
with the markers gone. It guards against slips: it reads no picture, PDF or locked archive.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath

from regmetrics.classroom.folder import SECRET, TIMESTAMP, ClassFolder
from regmetrics.classroom.seeds import seed_mark
from regmetrics.course.secrecy.master_text import MasterText, Regions, master_texts
from regmetrics.course.secrecy.plain_text import lines_of, plain_text, squeezed, unpacked
from regmetrics.course.template import PARTS, SOURCE
from regmetrics.errors import UserError
from regmetrics.files import Files
from regmetrics.kit import subject

# What a file may hold. Each ends the sentence "It holds ...", and the first that fits is named.
SECRETS = MASTER, HIDDEN_TEST, SOLUTION, EXAM_QUESTIONS, CHECKS, EXAM, MARKS = (
    "a master",
    "a hidden test or a mark scheme",
    "a solution",
    "questions that are kept for exams",
    "a copy of the subject's checks",
    "part of an exam",
    "students' marks or feedback",
)
HIDDEN_INPUT = "data that only hidden tests name"
EXAM_BANK = f"{subject.FOLDER}/{subject.EXAM_BANK}/"

# Shorter lines, comments and imports turn up anywhere.
_SHORTEST_LINE = 8
_SHORTEST_SENTENCE = 40
_COMMONPLACE = re.compile(r"(?m)^[ \t]*(#|import |from \S+ import ).*")
# The files of a subject that hold its right values, mistakes and hints.
_CHECK_FILE = re.compile(
    rf"{subject.FOLDER}/((checks|bank)/[\w/]+\.py|(bank/)?translations/\w+\.json)"
)
_DECLARES_EXERCISES = re.compile(rb"(?m)^EXERCISES\b")
_DECLARES_EXAM_QUESTIONS = re.compile(rb"(?m)^EXAM_QUESTIONS\b")
_COMPILED_PYTHON = re.compile(rb"(?s)..\r\n[\0-\3]\0\0\0")
_ANSWER_CELL = re.compile(rb'"solution": ?true')
# Our feedback pages and report; our tables of marks, with any separator; nbgrader's gradebook; and
# Moodle's and Canvas's sheets, whoever wrote them.
_MARKS = re.compile(
    rb'<meta name="generator" content="regmetrics"'
    rb"|student\W+name\W+assignment\W+(total\W+maximum\W+waiting|handed_in)"
    rb"|CREATE TABLE submitted_assignment"
    rb"|Identifi(er|cador)\W.*\s+\W?Participante? ?\d"
    rb"|ID\W+SIS User ID\W+SIS Login ID"
)


class Gate:
    """For what goes out as part of `assignment`, or else of none, as the lessons do."""

    def __init__(self, folder: ClassFolder, assignment: str | None = None) -> None:
        self._folder, self._assignment, self._regions = folder, assignment, Regions(folder)
        self._sources = {name: folder.source(name) for name in folder.assignments()}
        self._masters = [each for name in self._sources for each in master_texts(folder, name)]
        self._exams = set(folder.exams())
        self._other_exams = self._exams - {assignment}

    def let_through(self, files: Files, origin: Path) -> dict[str, bytes]:
        """The files that students may have; the teacher is told of the rest, as being in `origin`.

        A notebook at the top cannot be left out, since others link to it: it raises UserError.
        """
        refused = self.refused(files)
        for name, secret in refused.items():
            if name.endswith(".ipynb") and "/" not in name:
                raise UserError(f"{origin / name} holds {secret}, so students cannot be given it.")
        for name, secret in refused.items():
            # The course's own hidden rows are no slip of the teacher's.
            if secret != HIDDEN_INPUT or not any((SOURCE / part / name).exists() for part in PARTS):
                print(f"Left out {origin / name}: it holds {secret}.")
        return {name: files[name] for name in files if name not in refused}

    def refused(self, files: Files) -> dict[str, str]:
        """What each file holds that students may not have. Names start in the assignment's folder.

        A name matters only for what the assignment is meant to give: its notebooks, which in the
        solutions have their answers, and, unless it is an exam, its checks.
        """
        own = {m.path.name: m for m in self._masters if m.assignment == self._assignment}
        gives_checks = self._assignment not in (None, *self._exams)
        found = {}
        for name, content in files.items():
            held = set(self._secrets_in(content))
            if name.startswith(EXAM_BANK):
                held.add(EXAM_QUESTIONS)
            elif name in own:
                held -= {MASTER, CHECKS}
                held |= {EXAM} if gives_checks and self._is_an_exams(own[name]) else set()
            elif gives_checks and _CHECK_FILE.fullmatch(name):
                held -= {MASTER, CHECKS, EXAM}
                held |= {EXAM} if self._only_exams_use(name, files) else set()
            elif content in self._hidden_inputs and not self._is_named_openly(name):
                found[name] = HIDDEN_INPUT
            if held:
                found.setdefault(name, min(held, key=SECRETS.index))
        # Beside a feedback page, these two say whose it is and let anybody fetch it.
        for page in [PurePosixPath(name) for name in found if found[name] == MARKS]:
            receipts = (page.with_name(name).as_posix() for name in (SECRET, TIMESTAMP))
            found |= {name: MARKS for name in receipts if name in files}
        return found

    def has_hidden_test(self, page: bytes) -> bool:
        """For a page that may rightly show answers, as feedback does."""
        return HIDDEN_TEST in self._secrets_in(page)

    def is_quoted_in(self, sentence: str) -> bool:
        """Whether a sentence quotes an assertion or a row of inputs from a hidden test."""
        text = squeezed(sentence.encode(errors="replace"))
        found = (line for test in self._hidden_tests for line in test if line in text)
        return any(line.startswith((b"assert", b"([", b"[[")) for line in found)

    def _secrets_in(self, content: bytes) -> Iterator[str]:
        for member in unpacked(content):
            text = plain_text(member)
            # Releasing a master gives its cells checksums.
            if b'"grade_id"' in text and _ANSWER_CELL.search(text) and b'"checksum"' not in text:
                yield MASTER
            if self._regions.hidden_tests.is_in(text) or self._regions.mark_scheme.is_in(text):
                yield HIDDEN_TEST
            if self._regions.solution.is_in(text):
                yield SOLUTION
            is_check = _COMPILED_PYTHON.match(member) or _DECLARES_EXERCISES.search(text)
            if is_check and b"regmetrics.kit" in text:
                yield CHECKS
            if _DECLARES_EXAM_QUESTIONS.search(text):
                yield EXAM_QUESTIONS
            if any(sign in text for sign in self._exam_signs):
                yield EXAM
            if _MARKS.search(text):
                yield MARKS
            lines = lines_of(text)
            for secret, *parts in self._fingerprints:
                if all(2 * len(part & lines) > len(part) for part in parts):
                    yield secret

    @cached_property
    def _fingerprints(self) -> list[tuple[str, *tuple[set[bytes], ...]]]:
        """Each secret with some sets of lines. A file that has most of every set holds it."""
        found: list[tuple[str, *tuple[set[bytes], ...]]] = []
        shown = _telling(each.shown for each in self._masters)
        known = _telling(m.shown for m in self._masters if m.assignment not in self._other_exams)
        for master in self._masters:
            # Answers alone are no copy: a lesson, or next week's helper module, may repeat them.
            answers, given = _telling([master.answers]) - shown, _telling([master.given])
            found += [(MASTER, answers, given), (MASTER, answers, _telling([master.tests]))]
            if len(questions := given - known) > 3:
                found.append((EXAM, questions))
        for test in self._hidden_tests:
            # The lines that only set a test up may be in any helper module.
            found.append((HIDDEN_TEST, {each for each in test if each[:6] == b"assert"} or test))
        for source in self._sources.values():
            for path in filter(Path.is_file, source.glob(f"{subject.FOLDER}/**/*.*")):
                name = path.relative_to(source).as_posix()
                is_kept = name.startswith(EXAM_BANK) and path.suffix in (".py", ".json")
                if is_kept or _CHECK_FILE.fullmatch(name):
                    lines = _telling([path.read_text("utf-8", "replace")])
                    found.append((EXAM_QUESTIONS if is_kept else CHECKS, lines))
        for name in self._other_exams:
            asked = _questions_asked(self._sources[name])
            own = _questions_asked(self._sources[self._assignment]) if self._assignment else []
            seen = known.union(*own)
            found += [(EXAM, lines - seen) for lines in asked]
        # Each school's system has a folder for the grades that it is sent.
        for path in self._folder.root.glob("*/grades.csv"):
            if path.parent != self._folder.lessons:
                found.append((MARKS, _telling([path.read_text("utf-8-sig", "replace")])))
        return found

    @cached_property
    def _exam_signs(self) -> list[bytes]:
        """Each other exam's seed and its mark, which alone tell it from the homework it repeats."""
        seeds = {name: self._folder.subject_settings(name).get("seed") for name in self._sources}
        open_seeds = [None, *(seeds[name] for name in seeds.keys() - self._other_exams)]
        secret = [str(seed) for seed in seeds.values() if seed not in open_seeds]
        return [sign.encode() for seed in secret for sign in (f'"{seed}"', seed_mark(seed))]

    @cached_property
    def _hidden_tests(self) -> list[set[bytes]]:
        known = _telling(text for each in self._masters for text in (each.shown, each.answers))
        return [_telling([cell]) - known for each in self._masters for cell in each.hidden]

    def _is_an_exams(self, master: MasterText) -> bool:
        """A teacher's own exam has no mark, and may rightly be much like the homework."""
        exams = (each for each in self._masters if each.assignment in self._exams)
        return any((each.given, each.answers) == (master.given, master.answers) for each in exams)

    def _only_exams_use(self, name: str, files: Files) -> bool:
        """Every subject starts with all the checks, even those that only an exam goes on to ask."""
        ids = re.findall(r'\bid=("[^"]+")', files[name].decode(errors="replace"))
        asking = {m.assignment for m in self._masters if any(each in m.tests for each in ids)}
        stem = re.escape(PurePosixPath(name).stem.encode())
        imported = re.compile(rb"(?m)^\s*(from|import) .*\b%b\b" % stem)
        others = (files[other] for other in files if other != name and other.endswith(".py"))
        return bool(asking) and asking <= self._exams and not any(map(imported.search, others))

    @cached_property
    def _hidden_inputs(self) -> set[bytes]:
        """The content of the files that hidden tests open or import."""
        found = set()
        for master in self._masters:
            tests = "\n".join(master.hidden)
            names = re.findall(r"""["'](?:\./)?([\w /-]+\.[\w.]{1,9})["']""", tests)
            names += [f"{each}.py" for each in re.findall(r"(?m)^\s*(?:from|import) (\w+)", tests)]
            paths = [master.path.parent / n for n in names if len(n) < 100 and n[0] != "/"]
            found |= {path.read_bytes() for path in paths if path.is_file()}
        return found - {b""}

    def _is_named_openly(self, name: str) -> bool:
        """By a task, an answer, a visible test or a helper module, if only by folder or stem."""
        texts = [f"{each.shown}\n{each.answers}" for each in self._masters]
        for path in (path for source in self._sources.values() for path in source.glob("*.py")):
            code = path.read_bytes() if path.is_file() else b""
            if code not in self._hidden_inputs and not any(self._secrets_in(code)):
                texts.append(code.decode(errors="replace"))
        parts = "|".join(map(re.escape, PurePosixPath(name.casefold()).with_suffix("").parts))
        return bool(re.search(rf"\b({parts})\b", "\n".join(texts).casefold()))


def _questions_asked(source: Path) -> list[set[bytes]]:
    """The lines of each version of a paper's questions, less those that several questions have."""
    path = source / subject.FOLDER / subject.VERSIONS
    questions = json.loads(path.read_bytes())["questions"] if path.is_file() else {}
    drawn = [[_telling([each["text"]]) for each in versions] for versions in questions.values()]
    uses = Counter(line for versions in drawn for line in set[bytes]().union(*versions))
    return [
        {line for line in lines if uses[line] == 1 and len(line) >= _SHORTEST_SENTENCE}
        for versions in drawn
        for lines in versions
    ]


def _telling(texts: Iterable[str]) -> set[bytes]:
    """The lines by which a copy of these texts can be told."""
    lines = lines_of(_COMMONPLACE.sub("", "\n".join(texts)).encode(errors="replace"))
    return {line for line in lines if len(line) >= _SHORTEST_LINE}
