"""The catalogue of mistakes and the code that names them agree."""

import re
from pathlib import Path

import pytest

from regmetrics import kit
from regmetrics.kit.author import common_mistake
from regmetrics.kit.diagnosis.mistakes import catalogue

pytestmark = pytest.mark.quick


def test_every_mistake_that_is_named_has_words_and_all_words_are_used():
    code = "".join(path.read_text("utf-8") for path in Path(kit.__file__).parent.rglob("*.py"))
    # This one is there for a subject's ERRORS, which knows its own columns.
    assert set(re.findall(r'"(any\.[\w/-]+)"', code)) | {"any.bare-column"} == set(catalogue())


def test_another_wording_counts_as_the_same_mistake():
    usual, other = common_mistake("any.no-return"), common_mistake("any.no-return/not-reached")
    assert usual.id == other.id and usual.advice != other.advice
