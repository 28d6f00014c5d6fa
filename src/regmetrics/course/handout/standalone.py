"""`regmetrics handout --standalone`: notebooks that each carry the kit and their subject."""

import json
import posixpath
import re
from base64 import b64encode
from collections import Counter
from copy import deepcopy
from pathlib import Path
from urllib.parse import quote, unquote

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course import paper
from regmetrics.course.handout.contents import handout_files
from regmetrics.course.navigation import links_as_names
from regmetrics.course.notebooks import (
    PRACTICE_NOTEBOOK,
    SET_UP_FUNCTION,
    NotebookDict,
    standalone_name,
    text_of,
    to_bytes,
)
from regmetrics.course.release.writing import every_file
from regmetrics.course.secrecy.gate import Gate
from regmetrics.errors import UserError
from regmetrics.files import Files, write_files
from regmetrics.kit import subject
from regmetrics.kit.language import _, speaking
from regmetrics.zip_writer import as_zip

# Of a notebook's packed files. Beyond it an editor is slow to open the notebook.
LARGEST_MB = 5

# Colab reads "@title" as the name of a folded cell. Jupyter shows that first line too.
_SET_UP = """\
# @title {title}
def {function}(packed):
    import base64, io, os, sys, tempfile, zipfile

    if sys.version_info < (3, 11):
        raise RuntimeError({too_old!r})
    files = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))
    if "regmetrics" not in sys.modules:
        home = tempfile.mkdtemp(prefix="regmetrics-")
        files.extractall(home)
        sys.path.insert(0, os.path.join(home, {folder!r}))
    for name in {data!r}:
        if not os.path.exists(name):
            os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
            with open(name, "wb") as file:
                file.write(files.read({folder!r} + "/" + name))


{function}("{packed}")"""
_WRITTEN_AS = "regmetrics_written_as"
_TRANSLATION = re.compile(r"/(?:locale|subject/(?:bank/)?translations)/(\w+)")


def standalone_notebooks(handout: Files, language: str) -> dict[str, tuple[str, bytes]]:
    """By each notebook's place in the handout: a file name that no other has, and its content."""
    files = {name: handout[name] for name in handout if _is_in(language, name)}
    names = _file_names([name for name in files if name.endswith(".ipynb")])
    with speaking(language):
        set_ups = {each: _set_up(files, each) for each in set(map(posixpath.dirname, names))}
    notebooks = {}
    for place, name in names.items():
        notebook, folder = json.loads(files[place]), posixpath.dirname(place)
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                cell["source"] = links_as_names(text_of(cell), folder, names)
        set_up = deepcopy(set_ups[folder])
        set_up["metadata"][_WRITTEN_AS] = quote(f"{folder}/{name}")
        # Cells have had ids since 4.5.
        if notebook["nbformat_minor"] >= 5:
            set_up["id"] = "standalone-set-up"
        notebook["cells"].insert(0, set_up)
        notebooks[place] = name, to_bytes(notebook)
    return notebooks


def write_standalone(folder: ClassFolder, assignment: str | None = None) -> Path:
    """Write the handout's notebooks in standalone/, and remove those of any earlier handout."""
    out = folder.root / "standalone"
    alone = standalone_notebooks(handout_files(folder, assignment), folder.settings.language)
    notebooks = {
        posixpath.join(posixpath.dirname(place), name): content
        for place, (name, content) in alone.items()
    }
    with folder.lock():
        others = {name: file for name, file in every_file(out).items() if name not in notebooks}
        origins = {name: _written_as(name, others[name]) for name in others}
        lost = [name for name in others if origins[name] == name]
        # The rest are the teacher's own files, which are not ours to delete.
        own = {name: others[name] for name in others if name not in lost}
        # A copy of an exam must not go out with the homework.
        copies = {
            name: f"a copy of {origin}, which is not in this handout"
            for name in own
            if (origin := origins[name]) and origin not in notebooks
        }
        for name, secret in (copies | Gate(folder).refused(own)).items():
            raise UserError(f"{out / name} holds {secret}; move it out of {out} first.")
        write_files(out, notebooks)
        for name in lost:
            (out / name).unlink()
        for place in sorted(out.rglob("*"), reverse=True):
            if place.is_dir() and not place.is_symlink() and not any(place.iterdir()):
                place.rmdir()
    return out


def _written_as(name: str, content: bytes) -> str | None:
    """Where in standalone/ this was written, if we wrote it. A teacher's copy has another name."""
    found = re.search(rf'"{_WRITTEN_AS}": ?"([^"]+)"'.encode(), content)
    if found and ".ipynb_checkpoints/" not in name:
        return unquote(found[1].decode(errors="replace"))
    # Jupyter's checkpoints go with their notebooks, and those of 0.2.0 do not say their names.
    return name if name.endswith(".ipynb") and SET_UP_FUNCTION.encode() in content else None


def _is_in(language: str, name: str) -> bool:
    found = _TRANSLATION.search(name)
    return not found or found[1] == language


def _file_names(places: list[str]) -> dict[str, str]:
    """The practice notebook and an exam's paper keep their names, which texts refer to."""
    names = {}
    for place in places:
        name, is_lesson = posixpath.basename(place), place.startswith("lessons/")
        is_kept = name == (PRACTICE_NOTEBOOK if is_lesson else paper.NOTEBOOK)
        names[place] = name if is_kept else standalone_name(name, is_lesson)
    # Two assignments may have a notebook of the same name.
    uses = Counter(names.values())
    return {
        place: name if uses[name] == 1 else f"{posixpath.dirname(place).replace('/', '-')}-{name}"
        for place, name in names.items()
    }


def _set_up(files: Files, folder: str) -> NotebookDict:
    """The folded cell that unpacks what the notebooks of this folder of the handout need."""
    own = [name for name in files if name.startswith(f"{folder}/") and not name.endswith(".ipynb")]
    subjects = [name for name in files if name.split("/")[1:2] == [subject.FOLDER]]
    needed = own + subjects if folder == "lessons" else own
    packed = as_zip({name: files[name] for name in needed}, level=9)
    if len(packed) > LARGEST_MB * 2**20:
        largest = max(own, key=lambda name: len(files[name]))
        raise UserError(
            f"A standalone notebook can carry {LARGEST_MB} MB, and the files of {folder} take "
            f"more; the largest is {largest}."
        )
    beside = [name.removeprefix(f"{folder}/") for name in own]
    source = _SET_UP.format(
        title=_("Set-up: run this cell first. There is no need to open it."),
        too_old=_("This notebook needs Python 3.11 or later."),
        function=SET_UP_FUNCTION,
        folder=folder,
        data=[name for name in beside if name.split("/")[0] not in ("regmetrics", subject.FOLDER)],
        packed=b64encode(packed).decode(),
    )
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {"cellView": "form", "jupyter": {"source_hidden": True}, "editable": False},
        "outputs": [],
        "source": source,
    }
