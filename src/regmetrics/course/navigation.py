"""The order of a course's lessons and exercises, and the links that lead through it."""

import html
import os
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

from regmetrics.course.notebooks import (
    NotebookDict,
    headings,
    load,
    notebooks_in,
    text_of,
    to_bytes,
)
from regmetrics.kit.language import _

NEXT_TAG = "next"
# A stand-in for the student's folder, deep enough for places that begin with "..".
_ANYWHERE = PurePosixPath("/course/folder")
_LINK = re.compile(r"(?<!!)\[((?:\\.|[^\]\\\n])*)\]\(([^):#\n]+\.ipynb)(?:#[^)]*)?\)")
_NAMED_LINK = re.compile(r'<span data-link="([^"<]*)">[^<]*</span>')


@dataclass(frozen=True)
class Chapter:
    """A lesson or a notebook of exercises. `place` is its path in a student's folder."""

    place: PurePosixPath
    title: str
    is_lesson: bool

    @property
    def rank(self) -> tuple[list[int], bool, str]:
        """By the number that starts the file's name; a lesson comes before its exercises."""
        number = re.findall(r"^\d+", self.place.name)
        return list(map(int, number)), not self.is_lesson, self.place.name


def pages_in(folder: Path, place: str, is_lesson: bool) -> list[Chapter]:
    """The notebooks of a folder that students will have at `place`."""
    return [
        Chapter(PurePosixPath(place, path.name), _title(load(path)) or path.stem, is_lesson)
        for path in notebooks_in(folder)
    ]


def follow_outline(notebook: NotebookDict, place: PurePosixPath, pages: list[Chapter]) -> None:
    """Rewrite the cells tagged `next`, and turn links to notebooks not among `pages` into text."""
    places = {os.path.normpath(page.place) for page in pages}

    def kept(link: re.Match[str]) -> str:
        return link[0] if os.path.normpath(place.parent / unquote(link[2])) in places else link[1]

    for cell in notebook["cells"]:
        if NEXT_TAG in cell["metadata"].get("tags", []):
            cell["source"] = _next(place, pages)
        elif cell["cell_type"] == "markdown":
            cell["source"] = _LINK.sub(kept, text_of(cell))


def without_links(text: str) -> str:
    """Markdown with each link to a notebook as plain text."""
    return _LINK.sub(r"\1", text)


def links_as_names(text: str, folder: str, names: Mapping[str, str]) -> str:
    """Markdown of a notebook in `folder`, for where no link to a notebook works, as in Colab.

    `[the lesson](../lessons/a.ipynb)` then reads "the lesson (`a-lesson.ipynb`)", with the name
    that `names` has for that place. The link stays out of sight, for `with_links_back`.
    """

    def named(link: re.Match[str]) -> str:
        name = names.get(posixpath.normpath(posixpath.join(folder, unquote(link[2]))))
        shown = (f"{link[1]} (`{name}`)" if name else link[1]).replace("<", "&lt;")
        return f'<span data-link="{html.escape(link[0])}">{shown}</span>'

    return _LINK.sub(named, text)


def with_links_back(text: str) -> str:
    """The text as it was released, so that the grader takes no named link for a student's edit."""
    return _NAMED_LINK.sub(lambda found: html.unescape(found[1]), text)


def linked_lessons(folder: Path, pages: list[Chapter]) -> dict[str, bytes]:
    """The lessons of a folder by file name, with their links following `pages`."""
    lessons = {}
    for page in pages:
        if page.is_lesson:
            notebook = load(folder / page.place.name)
            follow_outline(notebook, page.place, pages)
            lessons[page.place.name] = to_bytes(notebook)
    return lessons


def _next(place: PurePosixPath, pages: list[Chapter]) -> str:
    """What to do after this notebook, as far as the next lesson."""
    ordered = sorted(pages, key=lambda page: page.rank)
    here = next(page for page in ordered if page.place == place)
    exercises, lesson = [], ""
    for page in ordered[ordered.index(here) + 1 :]:
        target = quote(
            Path(os.path.relpath(_ANYWHERE / page.place, _ANYWHERE / place.parent)).as_posix()
        )
        link = "[" + re.sub(r"([\[\]])", r"\\\1", page.title) + f"]({target})"
        if page.is_lesson:
            lesson = link
            break
        if here.is_lesson or page.place.parent == place.parent:
            exercises.append(link)
    if exercises and lesson:
        text = _("**Next:** do {exercises}, then read the lesson {lesson}.")
    elif exercises or lesson:
        text = (
            _("**Next:** read the lesson {lesson}.") if lesson else _("**Next:** do {exercises}.")
        )
    else:
        text = _("This is the last notebook. Remember to hand in your exercises.")
    is_last = here == [page for page in ordered if page.place.parent == place.parent][-1]
    if is_last and lesson and not here.is_lesson:
        text = _("Remember to hand in your exercises.") + f" {text}"
    return text.format(exercises=", ".join(exercises), lesson=lesson)


def _title(notebook: NotebookDict) -> str:
    prose = (text_of(cell) for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    return next((heading for text in prose for heading in headings(text)), "")
