"""`regmetrics handout --standalone`: notebooks that each carry the kit and their subject."""

import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.handout.contents import handout_files
from regmetrics.course.notebooks import SET_UP_FUNCTION, NotebookDict, to_bytes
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
_TRANSLATION = re.compile(r"/(?:locale|subject/(?:bank/)?translations)/(\w+)")


def write_standalone(folder: ClassFolder, assignment: str | None = None) -> Path:
    """Write the handout's notebooks in standalone/, and remove those of any earlier handout."""
    language, out = folder.settings.language, folder.root / "standalone"
    handout = handout_files(folder, assignment)
    files = {name: handout[name] for name in handout if _is_in(language, name)}
    with speaking(language):
        notebooks = dict(_standalone_notebooks(files))
    with folder.lock():
        others = {name: file for name, file in every_file(out).items() if name not in notebooks}
        lost = [name for name in others if SET_UP_FUNCTION.encode() in others[name]]
        # The rest are the teacher's own files, which are not ours to delete.
        own = {name: others[name] for name in others if name not in lost}
        for name, secret in Gate(folder).refused(own).items():
            raise UserError(f"{out / name} holds {secret}; move it out of {out} first.")
        write_files(out, notebooks)
        for name in lost:
            (out / name).unlink()
        for place in sorted(out.rglob("*"), reverse=True):
            if place.is_dir() and not place.is_symlink() and not any(place.iterdir()):
                place.rmdir()
    return out


def _is_in(language: str, name: str) -> bool:
    found = _TRANSLATION.search(name)
    return not found or found[1] == language


def _standalone_notebooks(files: Files) -> Iterator[tuple[str, bytes]]:
    names = [name for name in files if name.endswith(".ipynb")]
    set_ups = {each: _set_up(files, each) for each in set(map(posixpath.dirname, names))}
    for name in names:
        notebook = json.loads(files[name])
        notebook["cells"].insert(0, set_ups[posixpath.dirname(name)])
        # Cells have had ids since 4.5.
        if notebook["nbformat_minor"] >= 5:
            notebook["cells"][0] = notebook["cells"][0] | {"id": "standalone-set-up"}
        yield name, to_bytes(notebook)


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


def standalone_notebooks(handout: Files, language: str) -> dict[str, tuple[str, bytes]]:
    files = {name: handout[name] for name in handout if _is_in(language, name)}
    return {name: (name, content) for name, content in _standalone_notebooks(files)}
