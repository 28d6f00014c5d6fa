"""What `regmetrics build` regenerates in the repository: catalogues, release/ and solutions/."""

from pathlib import Path

from traitlets.config import Config

from regmetrics.authoring.prove import proved_assignments
from regmetrics.authoring.saved_outputs import with_outputs
from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.navigation import linked_lessons, pages_in
from regmetrics.course.notebooks import to_bytes
from regmetrics.course.release.solutions import solution_files
from regmetrics.course.steps import RELEASE_STEPS
from regmetrics.course.template import ASSIGNMENT, LANGUAGES
from regmetrics.course.translation.catalogues import outdated_files
from regmetrics.files import differences, read_files, replace_files, write_files


def build_repository(root: Path, check: bool) -> list[str]:
    """Name the files that are out of date and, unless `check`, write them."""
    catalogues = outdated_files(root, LANGUAGES[1:])
    if not check:
        write_files(root, catalogues)
    config = Config({"GenerateAssignment": {"preprocessors": RELEASE_STEPS}})
    [assignment] = proved_assignments(ClassFolder(root, config))
    solutions = f"solutions/{ASSIGNMENT}"
    # These notebooks find their subject in the package, so it is not copied beside them.
    folders = {
        f"release/{ASSIGNMENT}": {
            f"{m.name}.ipynb": to_bytes(m.released) for m in assignment.states
        },
        solutions: with_outputs(solution_files(assignment.states), read_files(root / solutions)),
        "notebooks": with_outputs(_linked_lessons(root), read_files(root / "notebooks")),
    }
    changed = list(catalogues)
    for name, files in folders.items():
        folder = root / name
        names = differences(read_files(folder), files) if check else replace_files(folder, files)
        changed += [f"{name}/{each}" for each in names]
    return changed


def _linked_lessons(root: Path) -> dict[str, bytes]:
    lessons = pages_in(root / "notebooks", "notebooks", is_lesson=True)
    exercises = pages_in(root / "source" / ASSIGNMENT, f"release/{ASSIGNMENT}", is_lesson=False)
    return linked_lessons(root / "notebooks", lessons + exercises)
