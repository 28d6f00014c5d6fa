"""What a student opens first: the start page, and the script that installs and starts Jupyter."""

import json
import re
from pathlib import Path
from urllib.parse import quote

from jinja2 import Template
from mistune import create_markdown

from regmetrics.course.handout.jupyter import SETTINGS, lesson_tabs
from regmetrics.course.navigation import Chapter
from regmetrics.course.notebooks import PRACTICE_NOTEBOOK
from regmetrics.course.template import COURSE_ROOT, LAB_LOCALES, START_TEXT
from regmetrics.course.translation.in_language import translator
from regmetrics.course.translation.prose import translate_code, translate_markdown
from regmetrics.files import under
from regmetrics.kit.language import _

START_PAGE = "START-HERE.html"
_PARTS = Path(__file__).with_name("start")


def start_text(language: str, is_exam: bool = False) -> str:
    """The template's start page, as Markdown with placeholders."""
    text = _read("exam.md") if is_exam else (COURSE_ROOT / START_TEXT).read_text(encoding="utf-8")
    return translate_markdown(text, translator(language))


def start_files(
    text: str,
    pages: list[Chapter],
    language: str,
    has_practice: bool = False,
    is_exam: bool = False,
) -> dict[str, bytes]:
    """The files at the top of a handout of these notebooks. `text` is the start page's."""
    first = str(min(pages, key=lambda page: page.rank).place)
    values = {
        "first": first,
        "contents": _contents(pages, has_practice, is_exam),
        "hand_in": _to_hand_in(pages),
    }
    text = re.sub(r"\{\{ *(first|contents|hand_in) *\}\}", lambda found: values[found[1]], text)
    page = Template(_read("page.html"), autoescape=True).render(
        language=language,
        title=text.partition("\n")[0].lstrip("# "),
        body=create_markdown(plugins=["table"])(text),
    )
    script = translate_code(_read("start.py"), translator(language))
    pack = f"jupyterlab-language-pack-{LAB_LOCALES[language].replace('_', '-')}\n"
    return {
        **under(SETTINGS, lesson_tabs(SETTINGS)),
        START_PAGE: page.encode(),
        "start.py": script.replace('"FIRST_NOTEBOOK"', json.dumps(quote(first))).encode(),
        "requirements.txt": (
            _read("requirements.txt") + ("" if language == "en" else pack)
        ).encode(),
    }


def _contents(pages: list[Chapter], has_practice: bool, is_exam: bool) -> str:
    lessons = _("Lessons to read and run. You do not hand them in.")
    exercises = _("Exercises. **These are what you hand in.**")
    exercises = _("The exam. **This is what you hand in.**") if is_exam else exercises
    rows = {f"`{page.place.parent}`": lessons if page.is_lesson else exercises for page in pages}
    if has_practice:
        rows[f"`lessons/{PRACTICE_NOTEBOOK}`"] = _("More questions to practise with, for no marks.")
    rows["`start.py`"] = _("Opens the course in JupyterLab.")
    rows["`requirements.txt`"] = _("The list of libraries that the course needs.")
    if is_exam:
        rows["`start.py`"] = _("Opens the exam in JupyterLab.")
        rows["`requirements.txt`"] = _("The list of libraries that the exam needs.")
    table = [(_("In the folder"), _("What it is")), ("---", "---"), *rows.items()]
    return "\n".join(f"| {name} | {meaning} |" for name, meaning in table)


def _to_hand_in(pages: list[Chapter]) -> str:
    files: dict[str, list[str]] = {}
    for page in pages:
        if not page.is_lesson:
            files.setdefault(str(page.place.parent), []).append(f"`{page.place.name}`")
    lines = [f"- **`{folder}`**: {', '.join(names)}" for folder, names in files.items()]
    if any(page.is_lesson for page in pages):
        lines += ["", _("The notebooks in `lessons` may have the same names, but earn no marks.")]
    return "\n".join(lines)


def _read(name: str) -> str:
    return (_PARTS / name).read_text(encoding="utf-8")
