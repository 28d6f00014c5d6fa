"""Proving an assignment before it is released: its model answers, its blanks and its mistakes."""

import json
from collections.abc import Collection

from regmetrics.authoring.failed_answer import failed_answer
from regmetrics.authoring.selection import sections_to_reread
from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.notebooks import headings, load
from regmetrics.course.paper import QUESTION_LIST
from regmetrics.course.release.exam import is_exam
from regmetrics.course.template import PARTS, SOURCE
from regmetrics.errors import UserError
from regmetrics.execution.jobs import Job, JobStep, Role
from regmetrics.execution.pool import Pool
from regmetrics.grading.assignment import Assignment, is_all_python, read_assignment
from regmetrics.grading.rules import limits_for
from regmetrics.grading.self_check import grade_blanks, grade_model_answers
from regmetrics.kit import cell_code, subject


def proved_assignments(
    folder: ClassFolder, pool: Pool, sound: Collection[str] = ()
) -> list[Assignment]:
    """Read every assignment. If the course has judged tests, each must mark as it should."""
    assignments = [read_assignment(folder, name) for name in folder.assignments()]
    # The masters of another nbgrader course need not pass their own tests.
    if any(master.is_judged for each in assignments for master in each.masters):
        for each in assignments:
            if each.name not in sound and is_all_python(folder, each.name):
                _prove(folder, each, pool)
            _note_lost_sections(folder, each)
    return assignments


def _prove(folder: ClassFolder, assignment: Assignment, pool: Pool) -> None:
    """Raise UserError, naming the exercise, unless the assignment marks as it should."""
    if assignment.subject:
        _require_readable_files(assignment)
    source, ours = (
        folder.source(assignment.name),
        {m.name for m in assignment.masters if m.is_judged},
    )
    for result in grade_model_answers(folder, assignment, pool):
        if result.score < result.test.points:
            fault = failed_answer(source / f"{result.notebook}.ipynb", assignment, result)
            _point_out(fault, refuses=result.notebook in ours)
    for result in grade_blanks(folder, assignment, pool):
        if result.score > 0:
            fault = (
                f"{source / result.notebook}.ipynb: a blank answer earns {result.score:g} of "
                f"{result.test.points:g} points in {result.test.grade_id}. Unless you mean that, "
                "make the test ask for the answer, or give it 0 points."
            )
            _point_out(fault, refuses=result.test.is_judged)
    if assignment.subject:
        _prove_checks(folder, assignment, pool)


def _note_lost_sections(folder: ClassFolder, assignment: Assignment) -> None:
    """Name each section that feedback says to reread and the lessons do not have."""
    if not (assignment.subject and folder.lessons.is_dir()) or is_exam(assignment.subject):
        return
    path = assignment.subject / "translations" / f"{folder.settings.language}.json"
    texts = json.loads(path.read_bytes()) if path.is_file() else {}
    masters = [each.solved for each in assignment.states]
    for lesson, heading in sorted(sections_to_reread(assignment.subject.parent, masters)):
        path = folder.lessons / f"{lesson}.ipynb"
        cells = load(path)["cells"] if path.is_file() else []
        if texts.get(heading, heading) not in headings("\n".join(cell["source"] for cell in cells)):
            print(f"Note: the checks send students to “{heading}”, which is not in {path}.")


def _point_out(fault: str, refuses: bool) -> None:
    """An ordinary nbgrader notebook joins as it is, and marks as it would under nbgrader."""
    if refuses:
        raise UserError(fault)
    print(f"Note: {fault}")


def _require_readable_files(assignment: Assignment) -> None:
    """The grader skips the cells that only draw, so it would not meet a slip in their code."""
    assert assignment.subject
    for path in sorted(assignment.subject.rglob("*")):
        try:
            if path.suffix == ".py":
                compile(path.read_bytes(), path, "exec")
            elif path.parent.name == "translations" and path.suffix == ".json":
                json.loads(path.read_bytes())
        except (SyntaxError, json.JSONDecodeError) as error:
            raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from error


def _changed_code(folder: ClassFolder, assignment: Assignment) -> list[str]:
    """The subject's files that are not as the package has them, proved by its own build."""
    assert assignment.subject
    is_repository = (folder.root / "src" / "regmetrics").is_dir()
    stock = [] if is_repository else [SOURCE / part / subject.FOLDER for part in PARTS]
    changed = []
    for path in assignment.subject.rglob("*.py"):
        originals = (place / path.relative_to(assignment.subject) for place in stock)
        if not any(each.is_file() and each.read_bytes() == path.read_bytes() for each in originals):
            changed.append(path.relative_to(assignment.subject).as_posix())
    return [name for name in changed if f"{subject.FOLDER}/{name}" != QUESTION_LIST]


def _prove_checks(folder: ClassFolder, assignment: Assignment, pool: Pool) -> None:
    """Run the kit's proof where a teacher's checks always run: in a worker, as a judged test."""
    lines = ["from regmetrics.kit import exercises", "from regmetrics.kit.exercises import proof"]
    for slot in (slot for master in assignment.masters for slot in master.slots if slot.is_code):
        named = cell_code.exercise_ids(slot.cell.source, "check", "hint")
        keyed = cell_code.exercise_ids(slot.cell.source, "grade_choice", "grade_model")
        lines += [f"exercises.find({each!r})" for each in named]
        if slot.is_judged:
            lines += [f"proof.require_key({each!r})" for each in named if each not in keyed]
    name = max((master.model_name for master in assignment.masters), default="")
    if changed := _changed_code(folder, assignment):
        lines.append(f"proof.prove_mistakes({name or 'Sample Student'!r})")
        lines += ["from regmetrics.kit.bank.proof import prove_bank", f"prove_bank({changed!r})"]
    steps = [JobStep(0, Role.JUDGED_TEST, "\n".join(lines))]
    job = Job(steps, {}, limits_for(folder), "en", assignment.subject, assignment.files)
    [(_nobody, runs)] = pool.run([(None, {"proof": job})])
    if (run := runs["proof"].cells[0]).error:
        raise UserError(f"{run.verdict.message if run.verdict else run.cause}.")
