"""All that a student gets: in the handout, from `learn` and on the Hub."""

from pathlib import Path

from jinja2 import Template
from mistune import create_markdown

from regmetrics.course.jupyter import student_settings
from regmetrics.course.notebooks import LESSONS, notebook_files
from regmetrics.course.template import ASSIGNMENT, COURSE_ROOT, LAB_LOCALES, PACKAGE
from regmetrics.course.translation.compiled import translator
from regmetrics.course.translation.prose import translate_code, translate_markdown
from regmetrics.files import read_files, under

START = PACKAGE / "course" / "start"
START_PAGE = "START-HERE.html"
SETTINGS = ".lab"
_LICENCES = ["LICENSE-COURSE", "LICENSE"]


def student_files(language: str, exercises: Path) -> dict[str, bytes]:
    """Content by relative path. `exercises` is a folder of released notebooks."""
    # A copy beside the notebooks is importable in every editor, with nothing to install.
    kit = under("regmetrics/kit", read_files(PACKAGE / "kit"))
    kit["regmetrics/__init__.py"] = (PACKAGE / "__init__.py").read_bytes()
    return {
        START_PAGE: _start_page(language).encode(),
        "requirements.txt": _requirements(language).encode(),
        "LICENSE.txt": b"\n".join((COURSE_ROOT / name).read_bytes() for name in _LICENCES),
        "start.py": translate_code(_read("start.py"), translator(language)).encode(),
        **under(SETTINGS, student_settings(language)),
        **under("lessons", notebook_files(LESSONS, language) | kit),
        **under(ASSIGNMENT, read_files(exercises) | kit),
    }


def _start_page(language: str) -> str:
    text = translate_markdown(_read("start.md"), translator(language))
    return Template(_read("page.html"), autoescape=True).render(
        language=language,
        title=text.partition("\n")[0].lstrip("# "),
        body=create_markdown(plugins=["table"])(text),
    )


def _requirements(language: str) -> str:
    pack = f"jupyterlab-language-pack-{LAB_LOCALES[language].replace('_', '-')}\n"
    return _read("requirements.txt") + ("" if language == "en" else pack)


def _read(name: str) -> str:
    return (START / name).read_text(encoding="utf-8")
