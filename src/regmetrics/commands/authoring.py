"""The commands that make a course and hand it out."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from regmetrics.commands import ClassDir, Language, as_its_owner

if TYPE_CHECKING:
    from regmetrics.classroom.folder import ClassFolder

app = typer.Typer()

Due = Annotated[
    str | None, typer.Option(metavar="DATE", help="Local time, such as '2027-03-15 23:59'.")
]
Only = Annotated[
    str | None,
    typer.Option(metavar="NOTEBOOKS", help="Part of the course, such as 01-mae,03-rmse."),
]
OneAssignment = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only this one. Default: all but exams.")
]
Exam = Annotated[bool, typer.Option("--exam", help="Set an exam from the bank of questions.")]
Minutes = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="The exam's length, at most. Default: 45.")
]


@app.command()
def demo(
    directory: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="A new folder.")] = None,
    lang: Language = "en",
) -> None:
    """Make a sample class, grade it and show the results."""
    from regmetrics.demo.run import run_demo

    run_demo(directory, lang)


@app.command()
def learn(
    directory: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="Your folder.")] = None,
    lang: Language = "en",
) -> None:
    """Open your own copy of the lessons and exercises in JupyterLab."""
    from regmetrics.learn import learn

    learn(directory, lang)


@app.command()
def new(
    directory: ClassDir,
    lang: Annotated[
        str | None, typer.Option(metavar="en|ca|es", help="Default: en, or that of --from.")
    ] = None,
    due: Due = None,
    only: Only = None,
    seed: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Draw the tasks from this. `learn` uses 'practice'."),
    ] = None,
    exam: Exam = False,
    minutes: Minutes = None,
    original: Annotated[
        Path | None,
        typer.Option("--from", metavar="CLASS", help="Take this class's course, as it is edited."),
    ] = None,
) -> None:
    """Make a class folder, released and ready to take submissions."""
    from regmetrics.authoring.new_class import create_class
    from regmetrics.authoring.next_class import TO_TRANSLATE, copy_course
    from regmetrics.authoring.selection import Selection
    from regmetrics.errors import UserError

    if original is None:
        folder = create_class(directory, lang or "en", due, Selection(only, exam, minutes), seed)
        for name in folder.exams():
            _describe_exam(folder, name, minutes)
    elif due or only or exam or minutes:
        raise UserError("--from takes the whole course; leave out --due, --only and --exam.")
    else:
        folder = copy_course(directory, as_its_owner(original), lang, seed)
        typer.echo(f"Taken from {original}, with no due dates: {', '.join(folder.assignments())}.")
        for name in filter(folder.subject, folder.assignments()):
            if "seed" not in folder.subject_settings(name):
                typer.echo(f"{name} has no seed, so its tasks still follow from the name alone.")
    if (listing := folder.root / TO_TRANSLATE).is_file():
        left = listing.read_text(encoding="utf-8").splitlines()
        typer.echo(f"Texts with no translation: {len(left)}. They are listed in {listing}")
        typer.echo("\n".join(f"  {line}" for line in left[:10]))
    typer.echo(f'The class is ready in {folder.root}. Next: regmetrics handout "{directory}"')


@app.command()
def add(
    directory: ClassDir,
    name: Annotated[str, typer.Argument(help="Such as week2, or model-evaluation for part two.")],
    only: Only = None,
    due: Due = None,
    exam: Exam = False,
    minutes: Minutes = None,
    data: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Set the challenge on your own table.")
    ] = None,
    target: Annotated[str, typer.Option(metavar="COLUMN", help="Its column to predict.")] = "",
    unit: Annotated[str, typer.Option(metavar="TEXT", help="The target's unit, such as kWh.")] = "",
) -> None:
    """Add another assignment to a class, with the lessons that it needs."""
    from regmetrics.authoring.add import add_assignment
    from regmetrics.authoring.selection import Selection
    from regmetrics.errors import UserError
    from regmetrics.migration.upgrade import open_class

    selection, said = Selection(only, exam, minutes), list[str]()
    if data or target or unit:
        from regmetrics.authoring.own_data.challenge import challenge_files, weak_features

        if not (data and target) or only or exam:
            raise UserError("Give --data and --target together, and without --only or --exam.")
        files, said = challenge_files(data, target, unit)
        selection = Selection("10-challenge", own_table=files)
    folder = open_class(directory)
    for original in add_assignment(folder, name, selection, due):
        is_own = original.is_relative_to(folder.root)
        origin = f"your {original.parent.name}" if is_own else "the course as installed"
        typer.echo(f"{original.stem}: from {origin}")
    if data:
        typer.echo("\n".join(said + weak_features(folder.source(name))))
    if exam:
        _describe_exam(folder, name, minutes)
    typer.echo(f'{name} is ready. Next: regmetrics handout "{directory}" --assignment "{name}"')


@app.command()
def handout(
    directory: ClassDir,
    assignment: OneAssignment = None,
    standalone: Annotated[
        bool, typer.Option("--standalone", help="Notebooks that each work alone, as in Colab.")
    ] = False,
) -> None:
    """Write DIR/handout.zip: lessons, exercises and kit, with no answers."""
    from regmetrics.course.handout.contents import write_handout
    from regmetrics.course.handout.standalone import write_standalone
    from regmetrics.migration.upgrade import open_class

    folder, write = open_class(directory), write_standalone if standalone else write_handout
    typer.echo(f"Give your students {write(folder, assignment)}")
    for exam in [] if assignment else folder.exams():
        if exam not in folder.assignments_to_give():
            typer.echo(f'The exam {exam} is not in it. It goes out with --assignment "{exam}".')


@app.command()
def site(directory: ClassDir) -> None:
    """Write the lessons as a web site with slides, in DIR/site and DIR/site.zip."""
    from regmetrics.site.build import write_site

    out = write_site(directory)
    typer.echo(f"Open {out / 'index.html'}\nThe slides are in {out / 'slides' / 'index.html'}")
    typer.echo(f"To put both in Moodle, upload {out}.zip")


@app.command()
def solutions(
    directory: ClassDir,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The folder to write them in.")],
    name: Annotated[
        str | None, typer.Option(metavar="'FULL NAME'", help="For this student's own tasks.")
    ] = None,
    assignment: OneAssignment = None,
) -> None:
    """Write the worked notebooks, with no hidden tests."""
    from regmetrics.authoring.worked_solutions import write_solutions
    from regmetrics.migration.upgrade import open_class

    written = write_solutions(open_class(directory), out, name, assignment)
    typer.echo(f"The worked notebooks of {', '.join(written)} are in {out.resolve()}")


@app.command()
def build(
    directory: Annotated[Path, typer.Argument(metavar="[DIR]", help="Default: here.")] = Path(),
    check: Annotated[bool, typer.Option("--check", help="Only fail if they have drifted.")] = False,
) -> None:
    """Prove a class's course, and regenerate release/ from source/."""
    from regmetrics.authoring.build import build

    build(as_its_owner(directory.resolve()), check=check)


def _describe_exam(folder: "ClassFolder", name: str, minutes: int | None) -> None:
    from regmetrics.course.paper.setting import about_exam
    from regmetrics.reports.exam_key import key_page

    typer.echo("\n".join(about_exam(folder, name, minutes)))
    if key_page(folder, name).is_file():
        typer.echo(f"Read the paper and its key first, in {key_page(folder, name)}")
