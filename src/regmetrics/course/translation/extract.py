"""Collect the English texts of a checkout into one template for each catalogue."""

import tomllib
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir

from regmetrics.course.notebooks import notebooks_in
from regmetrics.course.prompts import prompts_in
from regmetrics.course.template import PARTS, START_TEXT, TEACHING_PLANS
from regmetrics.course.translation.in_language import stubs, translated
from regmetrics.course.translation.prose import Translate, translate_code, translate_markdown

_TEMPLATES = "jinja2.ext:babel_extract"
_METHODS = [("**.py", "python"), ("**.html", _TEMPLATES), ("**.j2", _TEMPLATES)]
_JINJA_OPTIONS = {"trimmed": "true", "silent": "false"}


def templates(root: Path) -> dict[str, Catalog]:
    return {
        "messages": _with_mistakes(root, _messages(root, "src")),
        "notebooks": _notebooks(root),
        "subject": _messages(root, *(f"source/{part}/subject" for part in PARTS)),
    }


def _messages(root: Path, *folders: str) -> Catalog:
    """The texts that the code and templates under some folders mark for translation."""
    template = Catalog()
    options = {pattern: _JINJA_OPTIONS for pattern, method in _METHODS if method == _TEMPLATES}
    for folder in folders:
        found = extract_from_dir(root / folder, _METHODS, options, comment_tags=["Translators:"])
        for file, _line, message, comments, _context in found:
            place = f"{folder}/{Path(file).as_posix()}"
            template.add(message, locations=[(place, 0)], auto_comments=comments)
    return template


def _with_mistakes(root: Path, template: Catalog) -> Catalog:
    """Add the names and the advice in the kit's catalogue of mistakes."""
    for path in root.glob("src/**/mistakes.toml"):
        for mistake in tomllib.loads(path.read_text(encoding="utf-8")).values():
            for text in mistake.values():
                template.add(text, locations=[(path.relative_to(root).as_posix(), 0)])
    return template


def _notebooks(root: Path) -> Catalog:
    """The start page, lessons and masters, in the order in which a student reads them."""
    template = Catalog()

    def recorder(path: Path) -> Translate:
        def record(text: str) -> str:
            template.add(text, locations=[(path.relative_to(root).as_posix(), 0)])
            return text

        return record

    course = root / "src" / "regmetrics" / "course"
    page, script = root / START_TEXT, course / "handout" / "start" / "start.py"
    stubs(recorder(course / "translation" / "in_language.py"))
    translate_markdown(page.read_text(encoding="utf-8"), recorder(page))
    exam = script.with_name("exam.md")
    translate_markdown(exam.read_text(encoding="utf-8"), recorder(exam))
    translate_code(script.read_text(encoding="utf-8"), recorder(script))
    for path in (root / "src" / "regmetrics" / "demo").glob("*.md"):
        translate_markdown(path.read_text(encoding="utf-8"), recorder(path))
    for folder in (root / "notebooks", *(root / "source" / part for part in PARTS)):
        for path in notebooks_in(folder):
            translated(path, "en", recorder(path))
    for plan in sorted(root.glob(TEACHING_PLANS)):
        prompts_in(plan, recorder(plan))
    return template
