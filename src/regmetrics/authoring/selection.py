"""Choosing a part of the template: some masters, their subject and the lessons that they need."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.classroom.seeds import assignment_seed, with_seed
from regmetrics.course.notebooks import NotebookDict, text_of, to_bytes
from regmetrics.course.release.exam import remove_help
from regmetrics.course.template import LESSONS, MASTERS
from regmetrics.course.translation.in_language import notebook_files, translated, translator
from regmetrics.errors import UserError
from regmetrics.files import read_files, write_files
from regmetrics.kit import cell_code, subject
from regmetrics.kit.language import speaking

_SECTION = re.compile(r'Section\(\s*"([^"]+)",\s*(?:N_\()?"([^"]+)"')


@dataclass(frozen=True)
class Selection:
    """What an assignment takes from the template. `only` names notebooks, with commas between."""

    only: str | None = None
    is_exam: bool = False


WHOLE_COURSE = Selection()


def write_selection(folder: ClassFolder, assignment: str, selection: Selection, seed: str) -> None:
    """Write the assignment's masters and subject, and those of its lessons that the class lacks."""
    language, source = folder.settings.language, folder.source(assignment)
    masters = {
        name: translated(MASTERS / name, language, translator(language))
        for name in _chosen(selection.only, sorted(path.name for path in MASTERS.glob("*.ipynb")))
    }
    files, own_seed = read_files(MASTERS / subject.FOLDER), assignment_seed(seed, assignment)
    settings = files[subject.SETTINGS].decode()
    has_other_tasks = with_seed(settings, own_seed) != settings
    settings = with_seed(settings, own_seed).replace(
        "exam = false", f"exam = {json.dumps(selection.is_exam)}"
    )
    write_files(source / subject.FOLDER, files | {subject.SETTINGS: settings.encode()})
    if has_other_tasks:
        _answer_own_tasks(list(masters.values()), source / subject.FOLDER, own_seed)
    if selection.is_exam:
        with speaking(language):
            for master in masters.values():
                remove_help(master)
    else:
        lessons = notebook_files(LESSONS, language)
        needed = lessons.keys() if selection.only is None else {min(lessons), *_needed(masters)}
        missing = [name for name in needed if not (folder.lessons / name).exists()]
        write_files(folder.lessons, {name: lessons[name] for name in missing})
    write_files(source, {name: to_bytes(master) for name, master in masters.items()})


def sections_to_reread(folder: Path, masters: Sequence[NotebookDict]) -> set[tuple[str, str]]:
    """Each lesson and heading named by the files of checks that these masters use."""
    code = "\n".join(text_of(cell) for master in masters for cell in master["cells"])
    declarations = [f'id="{each}"' for each in cell_code.exercise_ids(code, "check")]
    texts = [path.read_text("utf-8-sig") for path in folder.glob(f"{subject.FOLDER}/checks/*.py")]
    used = [text for text in texts if any(each in text for each in declarations)]
    return {section for text in used for section in _SECTION.findall(text)}


def _answer_own_tasks(masters: list[NotebookDict], folder: Path, seed: str) -> None:
    from regmetrics.course.own_answers import answer_for, sitting_as

    name = cell_code.typed_name("\n".join(map(text_of, masters[0]["cells"])))
    with sitting_as(name, folder):
        for master in masters:
            answer_for(name, master)
            for cell in master["cells"]:
                cell["source"] = with_seed(text_of(cell), seed)


def _chosen(only: str | None, names: list[str]) -> list[str]:
    if only is None:
        return names
    known = {Path(name).stem: name for name in names}
    typed = {each.casefold().removesuffix(".ipynb") for each in only.replace(",", " ").split()}
    if unknown := typed - known.keys() if typed else {only}:
        raise UserError(f"The course has no {min(unknown)!r}; choose among {', '.join(known)}.")
    return [known[each] for each in sorted(typed)]


def _needed(masters: dict[str, NotebookDict]) -> Iterator[str]:
    """The lessons that these masters link to, or that their feedback says to reread."""
    for cell in (cell for master in masters.values() for cell in master["cells"]):
        yield from re.findall(r"\.\./lessons/([^)/]+)\)", text_of(cell))
    for lesson, _heading in sections_to_reread(MASTERS, list(masters.values())):
        yield f"{lesson}.ipynb"
