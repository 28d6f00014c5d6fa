"""Each patch does its job. Where it can, a test also shows that nbgrader still needs it."""

import subprocess
import sys

import pytest


def python(code, **options):
    code = f"from regmetrics.nbgrader_compat import *\n{code}"
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)


def test_notebooks_are_validated_without_the_iri_grammar():
    code = "skip_iri_grammar()\nimport nbformat\nnbformat.validate(nbformat.v4.new_notebook())"
    assert python(f"{code}\nprint('lark' in sys.modules)").stdout == "False\n"


@pytest.mark.parametrize("patch", ["call_alembic_in_process()", ""])
def test_a_gradebook_starts_with_nothing_on_the_path(patch, tmp_path):
    code = f"{patch}\nfrom nbgrader.api import Gradebook\nGradebook('sqlite://')"
    done = python(code, env={"PATH": str(tmp_path)})
    assert (done.returncode == 0) == bool(patch), done.stderr


@pytest.mark.parametrize("patch", ["take_literally_in_globs(root)", ""])
def test_notebooks_are_found_under_a_name_with_brackets(patch, tmp_path):
    root = tmp_path / "2nd [AI]"
    root.mkdir()
    (root / "a.ipynb").touch()
    code = f"root = {str(root)!r}\n{patch}\nprint(len(glob.glob(root + os.sep + '*.ipynb')))"
    assert python(code).stdout == f"{int(bool(patch))}\n"


def test_a_wrong_label_is_named_as_before_with_no_check_of_the_schema():
    code = """
import jsonschema, nbformat
from nbgrader.nbgraderformat import MetadataValidator
labels = dict(schema_version=3, grade="yes", solution=False, locked=False)
cell = nbformat.v4.new_code_cell(metadata={"nbgrader": labels})
for _round in range(2):
    try:
        MetadataValidator().validate_cell(cell)
    except jsonschema.ValidationError as error:
        print(error.message)
    trust_the_labels_schema()
    jsonschema.validators.validator_for(MetadataValidator().schema).check_schema = None"""
    assert python(code).stdout == "'yes' is not of type 'boolean'\n" * 2
