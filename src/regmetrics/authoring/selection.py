"""Writing a new assignment: some masters, their subject and the lessons that they need."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from regmetrics.authoring.origins import chosen_masters, files_for
from regmetrics.classroom.folder import ClassFolder
from regmetrics.classroom.seeds import assignment_seed, with_seed
from regmetrics.course.notebooks import NotebookDict, load, notebooks_in, text_of, to_bytes
from regmetrics.course.release.exam import remove_help
from regmetrics.course.template import LESSONS, PARTS, SOURCE, lessons_of
from regmetrics.course.translation.in_language import translated, translator
from regmetrics.files import write_files
from regmetrics.kit import cell_code, subject
from regmetrics.kit.language import speaking

_SECTION = re.compile(r'Section\(\s*"([^"]+)",\s*(?:N_\()?"([^"]+)"')
_SETTINGS = f"{subject.FOLDER}/{subject.SETTINGS}"


@dataclass(frozen=True)
class Selection:
    """What a new assignment takes. `only` names notebooks, with commas between."""

    only: str | None = None
    is_exam: bool = False


WHOLE_COURSE = Selection()


def write_selection(
    folder: ClassFolder, assignment: str, selection: Selection, seed: str
) -> list[Path]:
    """Write the assignment, and those of its lessons that the class lacks. Gives the originals."""
    language, source = folder.settings.language, folder.source(assignment)
    originals = chosen_masters(folder, assignment, selection.only)

    def in_language(path: Path) -> NotebookDict:
        is_stock = path.parent == LESSONS or path.parent.parent == SOURCE
        return translated(path, language, translator(language)) if is_stock else load(path)

    masters, files = {path.name: in_language(path) for path in originals}, files_for(originals)
    before = files.get(_SETTINGS, b"").decode("utf-8-sig")
    settings = with_seed(before, assignment_seed(seed, assignment))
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
    if settings != before:
        from regmetrics.course.own_answers import masters_to_renew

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
