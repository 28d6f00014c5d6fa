"""What `regmetrics build` regenerates in the repository: catalogues, release/ and solutions/."""

from pathlib import Path

from regmetrics.authoring.saved_outputs import with_outputs
from regmetrics.course.navigation import linked_lessons, pages_in
from regmetrics.course.release.generation import MasterStates, released_notebooks
from regmetrics.course.release.solutions import solution_files
from regmetrics.course.template import LANGUAGES, PARTS
from regmetrics.course.translation.catalogues import outdated_files
from regmetrics.files import differences, read_files, replace_files, write_files


def update_catalogues(root: Path, check: bool) -> list[str]:
    """Name the catalogues that are out of date and, unless `check`, write them."""
    catalogues = outdated_files(root, LANGUAGES[1:])
    write_files(root, {} if check else catalogues)
    return list(catalogues)


def build_repository(root: Path, parts: dict[str, list[MasterStates]], check: bool) -> list[str]:
    """Name the notebooks that are out of date and, unless `check`, write them."""
    folders = {"notebooks": with_outputs(_linked_lessons(root), read_files(root / "notebooks"))}
    # These notebooks find their subject in the package, so it is not copied beside them.
    for part, masters in parts.items():
        solutions = f"solutions/{part}"
        folders[f"release/{part}"] = released_notebooks(masters)
        folders[solutions] = with_outputs(solution_files(masters), read_files(root / solutions))
    changed = []
    for name, files in folders.items():
        folder = root / name
        names = differences(read_files(folder), files) if check else replace_files(folder, files)
        changed += [f"{name}/{each}" for each in names]
    return changed


def _linked_lessons(root: Path) -> dict[str, bytes]:
    pages = pages_in(root / "notebooks", "notebooks", is_lesson=True)
    for part in PARTS:
        pages += pages_in(root / "source" / part, f"release/{part}", is_lesson=False)
    return linked_lessons(root / "notebooks", pages)
