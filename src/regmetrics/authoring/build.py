"""`regmetrics build`: prove a course, and regenerate what is derived from it."""

from pathlib import Path
from typing import TYPE_CHECKING

from regmetrics.course.class_folder import CONFIG_FILE, ClassFolder
from regmetrics.course.template import ASSIGNMENT
from regmetrics.errors import UserError
from regmetrics.execution import confinement
from regmetrics.files import differences, read_files
from regmetrics.grading.workers import start_workers

if TYPE_CHECKING:
    from regmetrics.grading.assignment import Assignment


def build(root: Path, check: bool = False) -> None:
    """Build the repository or the class folder at `root`. With `check`, change nothing."""
    if (root / "source" / ASSIGNMENT).is_dir() and (root / "src" / "regmetrics").is_dir():
        from regmetrics.authoring.repository import build_repository

        changed = build_repository(root, check)
    elif (root / "source").is_dir() or (root / CONFIG_FILE).is_file():
        changed = build_class(ClassFolder.open(root), check)
    else:
        raise UserError(f"{root} has no source/; run this in a class folder or in the repository.")
    if changed and check:
        raise UserError(f"Out of date: {', '.join(changed)}; run `regmetrics build`.")
    print("\n".join(f"Updated {name}" for name in changed) or "Everything is up to date.")


def build_class(folder: ClassFolder, check: bool = False) -> list[str]:
    """Release every assignment, once all are proved, and name the files that changed."""
    folder.require_assignments()
    with folder.lock():
        assignments = proved_assignments(folder)

        from regmetrics.course.generation import release_files
        from regmetrics.course.release import write_release
        from regmetrics.grading.assignment import record_assignment

        # The gate may refuse any of them, and then none must have changed.
        releases = [release_files(folder, each.name, each.states) for each in assignments]
        changed = []
        for each, files in zip(assignments, releases, strict=True):
            if check:
                stale = differences(read_files(folder.path("release", ".", each.name)), files)
                changed += [f"release/{each.name}/{name}" for name in stale]
                continue
            with folder.gradebook() as gradebook:
                record_assignment(folder, gradebook, each)
            changed += write_release(folder, each.name, files)
    return changed


def proved_assignments(folder: ClassFolder) -> list["Assignment"]:
    """Read every assignment. If the course has judged tests, each must mark as it should."""
    # Only the teacher's own code runs, so a system that cannot confine may build.
    with start_workers(folder, unconfined=confinement.obstacle() is not None) as pool:
        from regmetrics.authoring.prove import lost_sections, prove
        from regmetrics.grading.assignment import is_python, read_assignment

        assignments = [read_assignment(folder, name) for name in folder.assignments()]
        # The masters of another nbgrader course need not pass their own tests.
        if any(master.is_judged for each in assignments for master in each.masters):
            for each in assignments:
                if all(map(is_python, each.masters)):
                    prove(folder, each, pool)
                for remark in lost_sections(folder, each):
                    print(remark)
    return assignments
