"""Fixtures for tests that grade many times: a small class to copy, and workers that start once."""

import shutil
from contextlib import nullcontext

import pytest
from bs4 import BeautifulSoup
from support.commands import ASSIGNMENT
from support.marks import read_csv

from regmetrics import workflow
from regmetrics.authoring.new_class import create_class
from regmetrics.authoring.selection import Selection
from regmetrics.grading.workers import start_workers
from regmetrics.migration.upgrade import open_class


def class_of(root, notebooks, language="en"):
    """A class with only these `notebooks`, whose names have commas between."""
    return create_class(root, language, "2027-03-15 12:00", Selection(notebooks)).root


@pytest.fixture(scope="module")
def pool(template):
    with start_workers(open_class(template), jobs=1) as pool:
        yield pool


@pytest.fixture
def root(template, tmp_path):
    """A copy of the class that the folder's conftest.py makes as `template`."""
    return shutil.copytree(template, tmp_path / "class")


@pytest.fixture
def grade(pool, monkeypatch):
    """A whole round of `regmetrics grade`, in this process."""
    monkeypatch.setattr(workflow, "start_workers", lambda *options: nullcontext(pool))
    return lambda root: workflow.run_round(open_class(root))


def row(root, student="ana"):
    return next(row for row in read_csv(root / "grades.csv") if row["student"] == student)


def total(root, student="ana"):
    return float(row(root, student)["total"])


def feedback(root, student="ana"):
    page = (root / "feedback" / student / ASSIGNMENT / "feedback.html").read_bytes()
    return BeautifulSoup(page, "html.parser").main.get_text()
