"""`regmetrics new --from`: another class's course, with new tasks and nothing of its students."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from regmetrics.authoring.build import build_class
from regmetrics.authoring.change_language import change_language
from regmetrics.authoring.new_class import move_in, require_unused
from regmetrics.classroom.folder import CONFIG_FILE, ClassFolder
from regmetrics.classroom.seeds import assignment_seed, class_seed, with_seed
from regmetrics.classroom.stamp import stored_format
from regmetrics.course.handout.contents import relink_lessons
from regmetrics.course.template import require_language
from regmetrics.errors import UserError
from regmetrics.files import read_files, write_files
from regmetrics.kit import subject
from regmetrics.migration.upgrade import open_class

TO_TRANSLATE = "to-translate.txt"
# With these, the new class would use the old one's folder or gradebook.
_OF_ONE_CLASS = re.compile(r"(?m)^c\.CourseDirectory\.(root|db_url)\s*=.*\n?")


def copy_course(
    directory: Path, original: Path, language: str | None = None, seed: str | None = None
) -> ClassFolder:
    """Make the class aside and move it in whole. The original is only read."""
    require_unused(directory)
    old = ClassFolder.read(original)
    old.require_assignments()
    stored_format(old.state)  # Refuses a newer one.
    if directory.resolve().is_relative_to(old.root):
        raise UserError(f"{directory} is inside {original}; name a folder outside it.")
    with TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        try:
            _copy(old, root)
            _renew(open_class(root), language, seed)
        except UserError as error:
            # The fault is in what was copied, so that is where to mend it.
            raise UserError(str(error).replace(str(root), str(old.root))) from error
        move_in(root, directory)
    return open_class(directory)


def _copy(old: ClassFolder, root: Path) -> None:
    """Only what is known to be the course, so that no file about a student comes along."""
    config = "".join(path.read_text("utf-8-sig") for path in old.root.glob(CONFIG_FILE))
    write_files(root, {CONFIG_FILE: _OF_ONE_CLASS.sub("", config).encode()})
    named = [name for name in old.config.IncludeHeaderFooter.values() if name]
    plugins = [path for path in old.root.glob("*.py") if path.stem in re.findall(r"\w+", config)]
    source = old.config.CourseDirectory.get("source_directory", "source")
    others = [source, "autotests.yml", ".regmetrics/format", *named, *plugins]
    for path in [old.lessons, *map(old.source, old.assignments()), *map(old.root.joinpath, others)]:
        if not path.resolve().is_relative_to(old.root):
            raise UserError(f"{path} is outside {old.root}; move it inside, to be copied with it.")
        place = root / path.resolve().relative_to(old.root)
        if path.is_dir():
            write_files(place, read_files(path))
        elif path.is_file() and not place.exists():
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, place)
    new = ClassFolder.read(root)
    if new.db_url == old.db_url or not new.source(".").is_relative_to(root):
        raise UserError(
            f"{old.root / CONFIG_FILE} names its own gradebook or folders in full, so two classes "
            "would share them; give them relative to the class's folder."
        )


def _renew(folder: ClassFolder, language: str | None, seed: str | None) -> None:
    for name in folder.assignments():
        if (path := folder.source(name) / subject.FOLDER / subject.SETTINGS).is_file():
            own_seed = assignment_seed(class_seed(folder, seed), name)
            text = re.sub(rf"(?m)^{subject.TASKS_BY_NAME} *=.*\n?", "", path.read_text("utf-8-sig"))
            path.write_text(with_seed(text, own_seed), "utf-8")
    if language not in (None, folder.settings.language):
        require_language(language)
        if left := change_language(folder, language):
            write_files(folder.root, {TO_TRANSLATE: "".join(f"{each}\n" for each in left).encode()})
        folder = open_class(folder.root)
    relink_lessons(folder)
    build_class(folder)
    (folder.root / folder.config.CourseDirectory.get("submitted_directory", "submitted")).mkdir()
