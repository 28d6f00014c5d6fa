"""The public module for authors, its reference, and the course's own use of it."""

import re
from pathlib import Path

import pytest

from regmetrics.course.template import MASTERS
from regmetrics.kit import author, subject

pytestmark = pytest.mark.quick

PAGE = (Path(__file__).parents[2] / "docs/author-reference.md").read_text(encoding="utf-8")


def test_the_reference_describes_every_public_name():
    offered = {name for name in vars(author) if not name.startswith("_")} | {"_"}
    first_cells = " ".join(re.findall(r"(?m)^\| (.+?) \|", PAGE))
    assert offered - set(re.findall(r"`(\w+)", first_cells)) == set()


def test_the_course_imports_nothing_private():
    code = "\n".join(path.read_text("utf-8") for path in MASTERS.rglob("*.py"))
    assert set(re.findall(r"regmetrics[\w.]*", code)) == {"regmetrics.kit.author"}


def test_the_earlier_manuals_imports_are_the_same_objects():
    from regmetrics.kit.exercises import Ask, Choice, Function, Mistake, Numbers, Section
    from regmetrics.kit.own_tasks import Task, figures

    for each in (Ask, Choice, Function, Mistake, Numbers, Section, Task, figures):
        assert getattr(author, each.__name__) is each


def test_a_notebook_imports_the_subjects_packages_through_the_kit_but_not_its_checks(tmp_path):
    for name in ("first", "second"):
        for part in ("data", "checks"):
            (tmp_path / name / "subject" / part).mkdir(parents=True)
            (tmp_path / name / "subject" / part / "__init__.py").write_text(f"NAME = {name!r}")
        with subject.using(tmp_path / name / "subject"):
            from regmetrics.kit.data import NAME

            from regmetrics.kit import data

            assert data.NAME == NAME == name
            with pytest.raises(ImportError):
                from regmetrics.kit import checks  # noqa: F401
