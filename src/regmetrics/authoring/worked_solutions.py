"""`regmetrics solutions`: a class's notebooks, worked for one student's own tasks."""

from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.own_answers import answer_for, sitting_as
from regmetrics.course.release.generation import release_files, release_masters
from regmetrics.course.release.solutions import solution_files
from regmetrics.course.secrecy.gate import Gate
from regmetrics.errors import UserError
from regmetrics.files import under, write_files
from regmetrics.kit.names import name_key


def write_solutions(
    folder: ClassFolder, out: Path, name: str | None, only: str | None
) -> list[str]:
    """Write assignments in folders of their names, and name them. `name` is a student's.

    An exam among other assignments may be still to come, so it is written only when asked for.
    """
    if name is not None and not name_key(name):
        raise UserError("--name takes the student's full name, as they type it in their notebooks.")
    assignments = folder.assignments_to_give(only)
    given_out = [folder.path(step, ".", assignments[0]).parent for step in ("source", "release")]
    if any(map(out.resolve().is_relative_to, [*given_out, folder.lessons])):
        raise UserError(f"Students would be given what is in {out}; name another folder.")
    for exam in folder.exams():
        if exam not in assignments and (out / exam).exists():
            raise UserError(f"{out} holds the exam {exam}; name another folder.")
    files: dict[str, bytes] = {}
    for assignment in assignments:
        masters = release_masters(folder, assignment)
        if name:
            with sitting_as(name, folder.subject(assignment)):
                for master in masters:
                    answer_for(name, master.solved)
        source = folder.source(assignment)
        worked = Gate(folder, assignment).let_through(solution_files(masters), source)
        files |= under(assignment, release_files(folder, assignment, masters) | worked)
    for path, content in files.items():
        if (out / path).exists() and (out / path).read_bytes() != content:
            raise UserError(f"{out / path} is already there and differs; name another folder.")
    write_files(out, files)
    return assignments
