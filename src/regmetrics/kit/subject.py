"""Finding and loading a subject: the folder of checks, data and plots beside some notebooks.

It is a plain package, `subject`. Its files import each other relatively, and all else that they
need from `regmetrics.kit.author`.
"""

import json
import pickle
import pkgutil
import sys
import tomllib
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import Any, cast

FOLDER = "subject"
SETTINGS = "settings.toml"
FORMS = "forms.json"
KEYS = "keys.json"
OBJECTIVES, BANK, EXAM_BANK = "objectives", "bank", "exam_bank"
# An exam's questions as students see them, and the teacher's record of how they were drawn.
VERSIONS, PAPER = "versions.json", f"{EXAM_BANK}/paper.json"
# The setting of an exam from format 2, whose handout draws its tasks.
TASKS_BY_NAME = "tasks_by_name"
# The parts that a student's code cannot read while it is graded.
WITHHELD = ("checks", "tasks", BANK, EXAM_BANK, SETTINGS)

_KIT = "regmetrics.kit"
_PACKAGE = Path(__file__).resolve().parents[1]
_folders: tuple[Path, ...] = ()


def nearest() -> list[Path]:
    """The subject beside the notebook; for a lesson, those of its course; else the package's."""
    is_in_a_notebook = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    # A handout has a copy of the package beside the notebooks, whatever the working folder is.
    homes = [Path.cwd()] if is_in_a_notebook else []
    places = []
    for home in [*homes, _PACKAGE.parent]:
        places.append((home, FOLDER))
        if home.name == "lessons":
            places += [(home.parent, f"*/{FOLDER}"), (home.parent, f"source/*/{FOLDER}")]
    for template in (_PACKAGE / "course" / "content", _PACKAGE.parent.parent):
        places.append((template, f"source/*/{FOLDER}"))
    found = (sorted(home.glob(pattern), key=_place_in_course) for home, pattern in places)
    return next(filter(None, found), [])


def _place_in_course(folder: Path) -> tuple[str, Path]:
    return min((path.name for path in folder.parent.glob("*.ipynb")), default="~"), folder


def use(*folders: Path) -> None:
    """Make these the subject, and forget the one before. Of two files alike, the first counts."""
    global _folders
    if folders != _folders:
        forget()
        _packed_table.cache_clear()
        _folders = folders
        invalidate_caches()


def forget() -> None:
    """Drop the subject's modules and all that they hold. They load again when next used."""
    # None can have been imported before this module, and there may be thousands that were.
    for name in list(takewhile(__name__.__ne__, reversed(sys.modules))) if _folders else ():
        if name.partition(".")[0] == FOLDER:
            del sys.modules[name]
        elif getattr(sys.modules[name], "__name__", "").startswith(f"{FOLDER}."):
            del sys.modules[name]
            vars(sys.modules[_KIT]).pop(name.rpartition(".")[2], None)
    for remembered in (module, files_of, tasks, declared, translations, _json, settings):
        remembered.cache_clear()


class Importer:
    """Lets Python import the subject from any working folder, and its `data` as `kit.data`."""

    def find_spec(self, name: str, path: Any, _target: object = None) -> ModuleSpec | None:
        if name == FOLDER and _folders:
            package = ModuleSpec(name, None, is_package=True)
            package.submodule_search_locations = list(map(str, _folders))
            return package
        parent, _, part = name.rpartition(".")
        if parent != _KIT or part in WITHHELD or PathFinder.find_spec(name, path):
            return None
        return (
            ModuleSpec(name, cast(Any, self))
            if _folders and find_spec(f"{FOLDER}.{part}")
            else None
        )

    def create_module(self, _spec: ModuleSpec) -> None:
        """Python makes an empty module, which the next step replaces."""

    def exec_module(self, offered: ModuleType) -> None:
        sys.modules[offered.__name__] = import_module(offered.__name__.replace(_KIT, FOLDER))


@contextmanager
def using(folder: Path) -> Iterator[None]:
    """Make this the subject for a while, from the folder that its notebooks are in."""
    before, wrote_bytecode = _folders, sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    use()
    use(folder)
    try:
        with chdir(folder.parent):
            yield
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        use(*before)


def read_table(path: Path) -> Any:
    """A CSV file of the subject as a DataFrame. Each is a fresh copy, and the file is read once."""
    return pickle.loads(_packed_table(path))


@cache
def _packed_table(path: Path) -> bytes:
    """Kept as bytes, which no notebook can change. A DataFrame's `copy` shares its labels."""
    import pandas as pd

    # Copying joins the columns of each type, which are then quicker to unpack.
    return pickle.dumps(pd.read_csv(path, encoding="utf-8").copy())


@cache
def module(part: str) -> ModuleType | None:
    """A module or package at the top of the subject, such as "given" or "tasks", if it has one."""
    name = f"{FOLDER}.{part}"
    return import_module(name) if _folders and find_spec(name) else None


def check_files() -> dict[str, ModuleType]:
    """Each file of checks/, imported, by its name."""
    return files_of("checks")


@cache
def files_of(part: str) -> dict[str, ModuleType]:
    """Each file in this folder of the subject, imported, by its name."""
    modules = {}
    for folder in _folders:
        # There a file of checks finds the data files that lie beside the notebooks.
        with chdir(folder.parent):
            for file in pkgutil.iter_modules([str(folder / part)]):
                modules[file.name] = import_module(f"{FOLDER}.{part}.{file.name}")
    if part in (BANK, EXAM_BANK):
        translations.cache_clear()
    return modules


@cache
def tasks() -> list[Any]:
    """The items of TASKS in every file of tasks/."""
    if (package := module("tasks")) is None:
        return []
    package.__path__ = [str(folder / "tasks") for folder in _folders]
    names = [file.name for file in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")]
    files = [package, *map(import_module, names)]
    return [task for file in files for task in getattr(file, "TASKS", ())]


@cache
def declared(name: str) -> list[Any]:
    """The items of every list of this name in the checks, such as EXERCISES."""
    return [item for file in check_files().values() for item in getattr(file, name, ())]


@cache
def translations(language: str) -> dict[str, str]:
    """The subject's texts in this language, by their English.

    Each half of the bank has its own, which count once it is loaded.
    """
    texts: dict[str, str] = {}
    parts = [part for part in (EXAM_BANK, BANK) if f"{FOLDER}.{part}" in sys.modules]
    for folder in (folder / part for part in (*parts, "") for folder in reversed(_folders)):
        if (path := folder / "translations" / f"{language}.json").is_file():
            texts |= json.loads(path.read_bytes())
    return texts


def forms() -> dict[str, Any]:
    """What an exam's handout has in place of checks: the form of each answer, by its id."""
    return _json(FORMS)


def has_only_forms() -> bool:
    """Whether this is an exam's handout, whose kit has no exercises and no diagnosis."""
    # Stock nbgrader puts the teacher's checks beside the files that were handed in.
    return any((each / FORMS).is_file() for each in _folders[:1]) and not check_files()


def versions() -> dict[str, list[dict[str, Any]]]:
    """What it has in place of tasks: the `text`, `options` and `picture` of each version, by id."""
    return _json(VERSIONS).get("questions", {})


def paper() -> dict[str, Any]:
    return _json(PAPER)


@cache
def _json(name: str) -> dict[str, Any]:
    paths = [folder / name for folder in _folders[:1]]
    return next((json.loads(path.read_bytes()) for path in paths if path.is_file()), {})


def keys() -> dict[str, Any]:
    """In a copy made by `learn`, the arguments of each choice's hidden test, by its id."""
    paths = [folder / KEYS for folder in _folders[:1] if (folder / KEYS).is_file()]
    # They are filed under that copy's seed, so they mark nothing in a teacher's handout.
    return next(
        (json.loads(path.read_bytes()).get(settings().get("seed"), {}) for path in paths), {}
    )


@cache
def settings() -> dict[str, Any]:
    return settings_of(_folders[0]) if _folders else {}


def settings_of(folder: Path) -> dict[str, Any]:
    path = folder / SETTINGS
    return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.is_file() else {}


def fault(error: BaseException) -> str:
    """The error with its file and line, if it arose in the subject's own code."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    cause = str(error)
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
        cause = error.msg
    for file, line in reversed(places):
        if any(Path(file).is_relative_to(folder) for folder in _folders):
            first_line = cause.strip().partition("\n")[0].rstrip(".")
            return f"{file}, line {line}: {type(error).__name__}: {first_line}"
    return ""
