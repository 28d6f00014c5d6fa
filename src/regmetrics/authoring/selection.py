"""Writing a new assignment: some masters, their subject and the lessons that they need."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from regmetrics.authoring.origins import chosen_masters, files_for, with_questions
from regmetrics.classroom.folder import ClassFolder
from regmetrics.classroom.seeds import assignment_seed, with_seed
from regmetrics.course.notebooks import NotebookDict, load, notebooks_in, text_of, to_bytes
from regmetrics.course.own_answers import masters_to_renew
from regmetrics.course.paper import NOTEBOOK
from regmetrics.course.paper.setting import question_list
from regmetrics.course.paper.versions import paper_to_renew
from regmetrics.course.release.exam import remove_help
from regmetrics.course.template import LESSONS, PARTS, SOURCE, lessons_of
from regmetrics.course.translation.in_language import translated, translator
from regmetrics.errors import UserError
from regmetrics.files import Files, write_files
from regmetrics.kit import cell_code, subject
from regmetrics.kit.language import speaking

_SECTION = re.compile(r'Section\(\s*"([^"]+)",\s*(?:N_\()?"([^"]+)"')
_SETTINGS = f"{subject.FOLDER}/{subject.SETTINGS}"
# The one cell of the challenge that is about its table.
_TABLE_STORY = "challenge-ex-story"


@dataclass(frozen=True)
class Selection:
    """What a new assignment takes. `only` names notebooks, with commas between."""

    only: str | None = None
    is_exam: bool = False
    minutes: int | None = None
    # The files that put a teacher's table in place of the challenge's.
    own_table: Files | None = None

    def __post_init__(self) -> None:
        if self.minutes is not None and not self.is_exam:
            raise UserError("--minutes is the length of an exam; give it with --exam.")


WHOLE_COURSE = Selection()
EXAM_MINUTES = 45


def write_selection(
    folder: ClassFolder, assignment: str, selection: Selection, seed: str
) -> list[Path]:
    """Write the assignment, and those of its lessons that the class lacks. Gives the originals."""
    language, source = folder.settings.language, folder.source(assignment)
    originals = chosen_masters(folder, assignment, selection.only)

    def in_language(path: Path) -> NotebookDict:
        is_stock = path.parent == LESSONS or path.parent.parent == SOURCE
        return translated(path, language, translator(language)) if is_stock else load(path)

    in_bank = with_questions(originals) if selection.is_exam else {}
    taken = [path for path in originals if path not in in_bank]
    originals = [in_bank.get(path, path) for path in originals]
    masters, files = {path.name: in_language(path) for path in taken}, files_for(originals)
    if in_bank:
        if NOTEBOOK in masters:
            raise UserError(f"The paper will be called {NOTEBOOK}; rename your notebook.")
        needed = files_for(taken)
        files = {n: files[n] for n in files if n in needed or n.startswith(f"{subject.FOLDER}/")}
    if selection.own_table:
        files |= selection.own_table
        for master in masters.values():
            master["cells"] = [cell for cell in master["cells"] if cell.get("id") != _TABLE_STORY]
    before = files.get(_SETTINGS, b"").decode("utf-8-sig")
    lacks_seed = in_bank and not re.search(r"(?m)^seed *=", before)
    settings = f"seed =\n{before}" if lacks_seed else before
    settings = with_seed(settings, assignment_seed(seed, assignment))
    if before or selection.is_exam:
        rest = re.sub(r"(?m)^exam = .*\n?", "", settings).rstrip()
        files[_SETTINGS] = f"{rest}\nexam = {json.dumps(selection.is_exam)}\n".encode()
    if selection.is_exam:
        with speaking(language):
            for master in masters.values():
                remove_help(master)
    else:
        missing = [name for name in _lessons(originals) if not (folder.lessons / name).exists()]
        write_files(
            folder.lessons, {name: to_bytes(in_language(LESSONS / name)) for name in missing}
        )
    write_files(source, files | {name: to_bytes(master) for name, master in masters.items()})
    if in_bank:
        notebooks = [path.stem for path in in_bank.values()]
        minutes = EXAM_MINUTES if selection.minutes is None else selection.minutes
        write_files(source, question_list(folder, assignment, notebooks, minutes))
        write_files(source, paper_to_renew(source, language))
    if settings != before or selection.is_exam:
        write_files(source, masters_to_renew(source))
    return originals


def sections_to_reread(folder: Path, masters: Sequence[NotebookDict]) -> set[tuple[str, str]]:
    """Each lesson and heading named by the files of checks that these masters use."""
    code = "\n".join(text_of(cell) for master in masters for cell in master["cells"])
    declarations = [f'id="{each}"' for each in cell_code.exercise_ids(code, "check")]
    texts = [path.read_text("utf-8-sig") for path in folder.glob(f"{subject.FOLDER}/checks/*.py")]
    used = [text for text in texts if any(each in text for each in declarations)]
    return {section for text in used for section in _SECTION.findall(text)}


def _lessons(masters: list[Path]) -> Iterator[str]:
    """For the package's masters: their part's first lesson, and those that they send students to.

    A lesson needs its own part's subject, so none comes from a part that was not chosen.
    """
    for part in PARTS:
        paths, lessons = (
            [path for path in masters if path.parent == SOURCE / part],
            lessons_of(part),
        )
        chosen = list(map(load, paths))
        text = "\n".join(text_of(cell) for master in chosen for cell in master["cells"])
        named = {*re.findall(r"/notebooks/([^)/]+)\)", text), *lessons[:1]}
        named |= {f"{name}.ipynb" for name, _heading in sections_to_reread(SOURCE / part, chosen)}
        is_whole = paths == notebooks_in(SOURCE / part)
        yield from (name for name in lessons if paths and (is_whole or name in named))
