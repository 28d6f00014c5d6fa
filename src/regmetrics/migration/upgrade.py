"""Bringing a class folder up to the current format.

In format 1 the checks and lessons were in the package. Such a class gets those of its own
edition, which the package carries as data. In format 2 a subject imported the kit's own modules.
Each step is whole and safe to repeat, so an interrupted migration is finished by the next command.
"""

import hashlib
import os
import re
import shutil
from copy import deepcopy
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from traitlets.config import Config

from regmetrics.classroom.folder import ClassFolder
from regmetrics.classroom.stamp import FORMAT, stored_format, write_stamp
from regmetrics.course.notebooks import labels_of, load, to_bytes
from regmetrics.course.placeholders import POINTS, placeholder_values
from regmetrics.course.template import ASSIGNMENT, MASTERS
from regmetrics.errors import UserError
from regmetrics.files import Files, read_files, write_files, write_if_changed
from regmetrics.kit import subject
from regmetrics.kit.language import speaking
from regmetrics.migration.subject_imports import with_public_imports

_IMPORTS_THE_KIT = re.compile(rb"from regmetrics import kit|regmetrics\.kit")
_IMPORTS_THE_CHECKS = re.compile(rb"regmetrics\.kit\.(checks|tasks)\b")
_UNLABELLED_SCORES = b"lambda y, models: [formula(y, predicted) for predicted in models]"
_LABELLED_SCORES = b"lambda y, models: pd.Series([formula(y, p) for p in models], data.BIKE_MODELS)"


def open_class(root: Path, config: Config | None = None) -> ClassFolder:
    """The class, in today's format. A plugin gives the `config` that nbgrader has read."""
    folder = ClassFolder.read(root) if config is None else ClassFolder(root, deepcopy(config))
    found, names = stored_format(folder.state), folder.assignments()
    lacking = [name for name in names if _lacks_a_subject(folder.source(name))]
    if found == FORMAT and not lacking:
        return folder
    with folder.lock():
        was_as_built = _is_release_as_built(folder)
        for name in lacking:
            _add_subject(folder, name)
        if found < FORMAT:
            for name in filter(folder.subject, names):
                _update_assignment(folder, name, is_format_1=found == 1)
            write_stamp(folder.state)
        if was_as_built:
            from regmetrics.course.release.generation import release_files, release_masters
            from regmetrics.course.release.writing import write_release

            masters = release_masters(folder, ASSIGNMENT)
            write_release(folder, ASSIGNMENT, release_files(folder, ASSIGNMENT, masters))
        (folder.state / "released").unlink(missing_ok=True)
    return folder


def first_edition(part: str) -> dict[str, bytes]:
    """The files of format 1's "subject", "LANGUAGE/lessons" or "LANGUAGE/release"."""
    with ZipFile(Path(__file__).with_name("first-edition.zip")) as archive:
        names = [name for name in archive.namelist() if name.startswith(f"{part}/")]
        return {name.removeprefix(f"{part}/"): archive.read(name) for name in names}


def _lacks_a_subject(source: Path) -> bool:
    masters = () if (source / subject.FOLDER).exists() else source.glob("*.ipynb")
    return any(_IMPORTS_THE_KIT.search(master.read_bytes()) for master in masters)


def _add_subject(folder: ClassFolder, assignment: str) -> None:
    """Copy that of another assignment, or else that of the edition which the masters are from."""
    source = folder.source(assignment)
    if sibling := next(filter(None, map(folder.subject, folder.assignments())), None):
        files = read_files(sibling)
    elif any(POINTS.encode() in master.read_bytes() for master in source.glob("*.ipynb")):
        files = read_files(MASTERS / subject.FOLDER)
    else:
        files = public_subject(first_edition(subject.FOLDER))
        lessons = first_edition(f"{folder.settings.language}/lessons")
        missing = {name: lessons[name] for name in lessons if not (folder.lessons / name).exists()}
        write_files(folder.lessons, missing)
    release = folder.release(assignment)
    # The source comes last: its subject is the sign that all this is done.
    if release.is_dir():
        given = {name: files[name] for name in files if not name.startswith(subject.EXAM_BANK)}
        _write_folder(release / subject.FOLDER, given)
    _write_folder(source / subject.FOLDER, files)


def _write_folder(place: Path, files: Files) -> None:
    if not place.exists():
        draft = place.with_name(f".{place.name}-draft")
        shutil.rmtree(draft, ignore_errors=True)
        write_files(draft, files)
        draft.rename(place)


def _update_assignment(folder: ClassFolder, assignment: str, is_format_1: bool) -> None:
    source, release = folder.source(assignment), folder.release(assignment)
    for place in (source / subject.FOLDER, release / subject.FOLDER):
        write_files(place, public_subject(read_files(place)))
    settings = folder.subject_settings(assignment)
    if settings.get("exam") and subject.TASKS_BY_NAME not in settings:
        path = source / subject.FOLDER / subject.SETTINGS
        _rewrite(path, path.read_bytes().rstrip() + f"\n{subject.TASKS_BY_NAME} = true\n".encode())
    for master in source.glob("*.ipynb"):
        if is_format_1:
            with speaking(folder.settings.language):
                _update_master(master)
        _rewrite(master, _IMPORTS_THE_CHECKS.sub(rb"subject.\1", master.read_bytes()))


def public_subject(files: Files) -> dict[str, bytes]:
    """A subject's files, with the imports and the labels of today."""
    parts = {PurePosixPath(name.partition("/")[0]).stem for name in files}
    code = [name for name in files if name.endswith(".py")]
    updated = {n: with_public_imports(files[n], PurePosixPath(n), parts) for n in code}
    return {**files, **{name: _with_labelled_scores(updated[name]) for name in code}}


def _with_labelled_scores(code: bytes) -> bytes:
    """The project's lists did not say which model each score is of, so labels went unchecked."""
    if _UNLABELLED_SCORES not in code or b"table[list(data.BIKE_MODELS)]" not in code:
        return code
    numpy = rb"(?m)^import numpy as np(\r?\n)"
    code, imports = re.subn(numpy, rb"\g<0>import pandas as pd\1", code)
    return code.replace(_UNLABELLED_SCORES, _LABELLED_SCORES) if imports else code


def _rewrite(master: Path, content: bytes) -> None:
    """A master newer than its release would look as if the teacher had edited it."""
    status = master.stat()
    write_if_changed(master, content)
    os.utime(master, ns=(status.st_atime_ns, status.st_mtime_ns))


def _update_master(master: Path) -> None:
    """Put placeholders for the points that the text gives, and tag the table for marking by."""
    try:
        notebook = load(master)
    except UserError:
        return  # Whatever needs this master will name it.
    cells, before = notebook["cells"], to_bytes(notebook)
    for place, cell in enumerate(cells):
        if cell.get("id") == "project-ex-scores":
            cell["metadata"]["tags"] = ["own-figures"]
        if POINTS in cell["source"] or "{{ total }}" in cell["source"]:
            continue
        if cell["cell_type"] != "markdown" or not labels_of(cell).get("locked"):
            continue
        values = placeholder_values(cells, place)
        for name in ("points",) if place else ("total", "automatic", "by_teacher"):
            opening = r"\*\*" if place else r"(?<= )"
            typed = rf"({opening}){re.escape(values[name])}(?=[.,:* ])"
            if place or name == "total" or values["by_teacher"] != "0":
                cell["source"] = re.sub(typed, rf"\1{{{{ {name} }}}}", cell["source"], count=1)
    if (after := to_bytes(notebook)) != before:
        _rewrite(master, after)


def _is_release_as_built(folder: ClassFolder) -> bool:
    """Whether format 1's stamp says that the teacher has touched neither source/ nor release/."""
    if not (stamp := folder.state / "released").is_file():
        return False
    files = [read_files(folder.source(ASSIGNMENT)), read_files(folder.release(ASSIGNMENT))]
    return stamp.read_bytes() == hashlib.sha256(repr(files).encode()).digest()
