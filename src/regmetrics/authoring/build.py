"""`regmetrics build`: prove a course, and regenerate what is derived from it."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from traitlets.config import Config

from regmetrics.classroom.folder import CONFIG_FILE, ClassFolder
from regmetrics.course.release.writing import write_release
from regmetrics.course.steps import RELEASE_STEPS
from regmetrics.course.template import is_repository
from regmetrics.errors import UserError
from regmetrics.execution import confinement
from regmetrics.files import differences, read_files, write_files
from regmetrics.grading.workers import start_workers
from regmetrics.migration.upgrade import open_class

if TYPE_CHECKING:
    from regmetrics.grading.assignment import Assignment


def build(root: Path, check: bool = False) -> None:
    """Build the repository or the class folder at `root`. With `check`, change nothing."""
    if is_repository(root):
        from regmetrics.authoring.repository import build_repository, update_catalogues

        changed = update_catalogues(root, check)
        config = Config({"GenerateAssignment": {"preprocessors": RELEASE_STEPS}})
        parts = _proved(ClassFolder(root, config))
        changed += build_repository(root, {part.name: part.states for part in parts}, check)
    elif (root / "source").is_dir() or (root / CONFIG_FILE).is_file():
        changed = build_class(open_class(root), check)
    else:
        raise UserError(f"{root} has no source/; run this in a class folder or in the repository.")
    if changed and check:
        raise UserError(f"Out of date: {', '.join(changed)}; run `regmetrics build`.")
    print("\n".join(f"Updated {name}" for name in changed) or "Everything is up to date.")


def build_class(folder: ClassFolder, check: bool = False, sound: Collection[str] = ()) -> list[str]:
    """Release every assignment, once all are proved, and name the files that changed.

    Those known to be `sound` are not proved again, nor are their model answers worked out again.
    """
    folder.require_assignments()
    with folder.lock():
        changed = _renew_model_answers(folder, check, sound)
        if changed and check:
            return changed
        assignments = _proved(folder, sound)

        from regmetrics.course.release.generation import release_files
        from regmetrics.grading.assignment import record_assignment
        from regmetrics.reports.exam_key import write_key

        # The gate may refuse any of them, and then none must have changed.
        releases = [release_files(folder, each.name, each.states) for each in assignments]
        for each, files in zip(assignments, releases, strict=True):
            if check:
                names = differences(read_files(folder.release(each.name)), files)
            else:
                with folder.gradebook() as gradebook:
                    record_assignment(folder, gradebook, each)
                names = write_release(folder, each.name, files)
                write_key(folder, each.name)
            changed += [f"release/{each.name}/{name}" for name in names]
    return changed


def _renew_model_answers(folder: ClassFolder, check: bool, sound: Collection[str]) -> list[str]:
    """The masters themselves change, as stock nbgrader reads them as they are."""
    from regmetrics.course.own_answers import masters_to_renew
    from regmetrics.course.paper.versions import paper_to_renew

    changed = []
    for name in folder.assignments():
        folder.subject_settings(name)  # Refuses a file that cannot be read.
        source = folder.source(name)
        renewed = paper_to_renew(source, folder.settings.language)
        is_current = name in sound and not renewed
        if not (is_current or (check and renewed)):
            write_files(source, renewed)
            renewed |= masters_to_renew(source)
        write_files(source, {} if check else renewed)
        changed += [f"source/{name}/{each}" for each in renewed]
    return changed


def _proved(folder: ClassFolder, sound: Collection[str] = ()) -> list["Assignment"]:
    if set(names := folder.assignments()) <= set(sound):
        from regmetrics.grading.assignment import read_assignment

        return [read_assignment(folder, name) for name in names]
    # Only the teacher's own code runs, so a system that cannot confine may build.
    with start_workers(folder, unconfined=confinement.obstacle() is not None) as pool:
        # nbgrader loads while the workers warm up.
        from regmetrics.authoring.prove import proved_assignments

        return proved_assignments(folder, pool, sound)
