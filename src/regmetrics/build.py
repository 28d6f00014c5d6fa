"""`regmetrics build`: regenerate what is derived, in the repository or in a class folder."""

from pathlib import Path

from regmetrics.course.class_folder import ClassFolder
from regmetrics.course.release import stale_release, update_release
from regmetrics.course.template import ASSIGNMENT, LANGUAGES
from regmetrics.errors import UserError
from regmetrics.files import differences, read_files, replace_files, write_files


def build(root: Path, check: bool = False) -> None:
    if (root / "source" / ASSIGNMENT).is_dir() and (root / "src" / "regmetrics").is_dir():
        changed = _build_catalogues(root, check) + _build_notebooks(root, check)
    else:
        folder = _class_folder(root)
        changed = stale_release(folder) if check else update_release(folder)
    if changed and check:
        raise UserError(f"Out of date: {', '.join(changed)}; run `regmetrics build`.")
    print("\n".join(f"Updated {name}" for name in changed) or "Everything is up to date.")


def _class_folder(root: Path) -> ClassFolder:
    if not (root / "source").is_dir() and not (root / "nbgrader_config.py").is_file():
        raise UserError(f"{root} has no source/; run this in a class folder or in the repository.")
    folder = ClassFolder.open(root)
    if not folder.assignments():
        raise UserError(f"{root} has no masters in source/.")
    return folder


def _build_catalogues(root: Path, check: bool) -> list[str]:
    from regmetrics.course.translation.catalogues import outdated_files

    files = outdated_files(root, LANGUAGES[1:])
    if not check:
        write_files(root, files)
    return list(files)


def _build_notebooks(root: Path, check: bool) -> list[str]:
    from regmetrics.course.generation import release
    from regmetrics.course.saved_outputs import with_outputs
    from regmetrics.course.solutions import with_answers

    masters = read_files(root / "source" / ASSIGNMENT)
    released = release(masters, "en")
    solutions, lessons = f"solutions/{ASSIGNMENT}", read_files(root / "notebooks")
    folders = {
        f"release/{ASSIGNMENT}": released,
        solutions: with_outputs(with_answers(released, masters), read_files(root / solutions)),
        "notebooks": with_outputs(lessons, lessons),
    }
    changed = []
    for name, files in folders.items():
        folder = root / name
        names = differences(read_files(folder), files) if check else replace_files(folder, files)
        changed += [f"{name}/{each}" for each in names]
    return changed
