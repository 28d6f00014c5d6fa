"""Each student's own version of a task, drawn from their name and the subject's seed."""

import random
import re
from base64 import b64decode
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from typing import Any, TypeVar
from zlib import crc32

from regmetrics.kit import display, subject, workspace
from regmetrics.kit.language import _
from regmetrics.kit.names import name_key
from regmetrics.kit.pictures.picture import Picture
from regmetrics.kit.probe.journal import is_kept, running_shell
from regmetrics.kit.verdict import Failed, Outcome, Verdict

Figures = dict[str, Any]
Item = TypeVar("Item")
# Of each question in an exam. So two students share one question in this many.
VERSIONS = 40


class Dice:
    """Draws that are the same on every computer. Python promises that of `random()` alone."""

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed).random

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._random() * len(items))]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=lambda item: self._random())


def own_version(question_id: str, name: str, versions: Sequence[Item]) -> Item:
    """It takes no seed, which a handout would have to hold. Each question is picked by itself."""
    return Dice(f"{question_id} {name_key(name)}").pick(versions)


@dataclass(frozen=True)
class Task:
    """The part of the exercise `id` that differs by student. It holds no answer.

    `text` and `options` are Markdown, with each of the figures that `draw` gives as `{name}`.
    A hidden test knows the options as "a", "b" and so on, in this order. Students get them
    shuffled.
    """

    id: str
    text: str
    draw: Callable[[Dice], Figures] = lambda dice: {}
    options: Sequence[str] = ()

    def for_student(self, name: str) -> "OwnTask":
        settings = subject.settings()
        if settings.get("exam") and not settings.get(subject.TASKS_BY_NAME):
            return self._drawn(own_version(self.id, name, range(VERSIONS)))
        return self._drawn(name_key(name))

    def versions(self) -> list[dict[str, Any]]:
        """All that an exam's handout has of the task."""
        drawn = map(self._drawn, range(VERSIONS))
        return [{"text": repr(own)} for own in drawn]

    def _drawn(self, whose: str | int) -> "OwnTask":
        dice = Dice(f"{subject.settings().get('seed', '')} {self.id} {whose}")
        figures, letters = self.draw(dice), ascii_lowercase[: len(self.options)]
        return OwnTask(self, figures, dict(zip(letters, dice.shuffled(letters), strict=True)))


@dataclass(frozen=True)
class OwnTask:
    """`letters` maps each letter that the student sees to the hidden test's for that option."""

    task: Task
    figures: Figures
    letters: dict[str, str]

    @property
    def question(self) -> str:
        return self._filled(self.task.text)

    def option(self, letter: str) -> str:
        text = self.task.options[ascii_lowercase.index(self.letters[letter])]
        return f"**{letter})** {self._filled(text)}"

    def __repr__(self) -> str:
        options = "\n".join(f"- {self.option(letter)}" for letter in self.letters)
        return f"{self.question}\n\n{options}".strip()

    def _repr_markdown_(self) -> str:
        lines = ["**" + _("Your own task") + "**", "", *repr(self).split("\n")]
        return "\n".join(f"> {line}" for line in lines)

    def _filled(self, text: str) -> str:
        def shown(found: re.Match[str]) -> str:
            figure = self.figures.get(found[1], found[0])
            return _(figure) if isinstance(figure, str) else str(figure).replace("-", "−")

        return re.sub(r"\{(\w+)\}", shown, _(text))


def typed_name() -> str:
    """The name in `student_name`. Raises Failed, saying what to do, if there is none."""
    found = workspace.read("student_name")
    name = found.value if isinstance(found.value, str) and name_key(found.value) else ""
    if name and not (found.is_stale or found.left_over):
        return name
    quote = found.cell_error.quote if found.cell_error else ()
    if subject.has_only_forms():
        message = _(
            "Your own tasks come from your name. Type your full name between the quotes in "
            "`student_name`, at the top of the notebook, and run the cells from there on."
        )
        raise Failed(Verdict(Outcome.NOT_YET, message, detail=quote))
    from regmetrics.kit.diagnosis import missing_answers, mistakes

    stale = missing_answers.missing("student_name", found) if name else None
    raise Failed(stale or mistakes.common_mistake("any.no-name").verdict(detail=quote))


def watch_name(has_answered: bool) -> None:
    """In an exam, warn if the name is no longer the one that had the first answer.

    It is kept in a file, as the last step before handing in restarts the kernel.
    """
    if not (is_kept() and subject.forms() and subject.versions()):
        return
    path = Path(running_shell().starting_dir, f".exam-{crc32(repr(subject.forms()).encode()):x}")
    with suppress(Failed, OSError, UnicodeError):
        name = typed_name()
        if has_answered and not path.exists():
            path.write_bytes(name.encode())
        if name_key(first := path.read_bytes().decode()) != name_key(name):
            message = _(
                "The name has changed: this exam was begun as `{name}`, which has other figures. "
                "If that was you, put that name back and run all the cells, or go over every "
                "answer. You are marked on the questions of the name that you hand in."
            )
            display.message_view("⚠ " + message.format(name=first)).show()


def find_task(exercise_id: str) -> Task | None:
    """The task in the subject's `tasks` for this exercise, if it differs by student."""
    return next((task for task in subject.tasks() if task.id == exercise_id), None)


def own_task(exercise_id: str) -> OwnTask:
    """The task for the name in the notebook. Raises Failed if no name is typed."""
    if (found := find_task(exercise_id)) is None:
        raise LookupError(f"the subject's TASKS has none with the id {exercise_id}")
    return found.for_student(typed_name())


def figures(exercise_id: str, *names: str) -> tuple[Any, ...]:
    """These figures of the student's own task, for an exercise's `data`."""
    drawn = own_task(exercise_id).figures
    return tuple(drawn[name] for name in names)


def task(exercise_id: str) -> None:
    """Show the student their own version of a task, or ask for the name that it comes from."""
    from IPython.display import display as show

    try:
        if versions := subject.versions().get(exercise_id):
            version = own_version(exercise_id, typed_name(), versions)
            options = [f"- **{key})** {text}" for key, text in version.get("options", {}).items()]
            _show_markdown(version["text"])
            if picture := version.get("picture"):
                show(Picture(**picture | {"png": b64decode(picture["png"])}))
            if options:
                _show_markdown("\n".join(options))
        else:
            show(own_task(exercise_id))
    except Failed as failure:
        display.message_view(failure.verdict.message).show()


def _show_markdown(text: str) -> None:
    from IPython.display import display as show

    show({"text/markdown": text, "text/plain": text}, raw=True)
