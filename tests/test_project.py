"""The program's start, and the manual's links, paths and commands."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from regmetrics.cli import app

pytestmark = pytest.mark.quick

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "src/regmetrics"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "regmetrics", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imported
    assert not re.findall(
        r"\b(pandas|numpy|sklearn|nbgrader|nbformat|IPython|traitlets)\b", imported
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r'(?:\]\(|src=")([^)"#:]+)[)"#]', prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_path_in_the_tour_exists():
    tour = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    paths = set(re.findall(r"`([a-z][\w/-]*(?:/|\.py|\.toml|\.zip))`", tour))
    in_a_class = {"submitted/", "subject/checks/", "nbgrader_config.py", "work.zip"}
    in_a_class |= {"bank/", "exam_bank/"}
    found = {path for path in paths if (PACKAGE / path).exists() or (ROOT / path).exists()}
    assert paths - found == in_a_class


def test_every_command_shown_is_one_that_the_program_takes():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES).replace("\\\n", " ")
    shown = re.findall(r"(?m)^(?:sudo |ExecStart=)?(?:\S*[/\\])?regmetrics ([a-z].*)$", text)
    commands = typer.main.get_command(app).commands
    assert {line.split()[0] for line in shown} >= {"new", "grade", "learn", "hub"}
    for line in shown:
        name, *arguments = shlex.split(line, comments=True)
        commands[name].make_context(name, arguments)


def test_every_door_opens_a_class_through_the_migration():
    unmigrated = re.compile(r"(?<!class )\bClassFolder(\.read)?\(")
    found = {
        path.name for path in PACKAGE.rglob("*.py") if unmigrated.search(path.read_text("utf-8"))
    }
    # The migration itself; the repository; two that a class's own configuration runs; and the one
    # that migrates a copy, to leave the original untouched.
    assert found == {"upgrade.py", "build.py", "any_path.py", "preprocessors.py", "next_class.py"}
