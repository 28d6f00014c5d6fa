"""Ways round some faults of nbgrader and its dependencies that no setting reaches."""

import glob
import os
import sys
from functools import cache
from types import SimpleNamespace
from typing import Any


def skip_iri_grammar() -> None:
    """jsonschema imports this optional parser, which compiles a large grammar that we never use."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def call_alembic_in_process() -> None:
    """To start a gradebook nbgrader runs `alembic`, which is on PATH only in an activated venv."""
    from nbgrader import api, dbutil

    def schema_version() -> str | None:
        from alembic.script import ScriptDirectory

        return ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()

    api.get_alembic_version = schema_version


@cache
def take_literally_in_globs(root: str) -> None:
    """nbgrader globs whole paths unescaped. Under a folder such as "2nd [AI]" it would find no
    notebook, and would copy the files that it means to leave out, masters among them."""
    if glob.escape(root) == root:
        return
    search = glob.glob

    def search_under_root(pathname: Any, **options: Any) -> list[Any]:
        if isinstance(pathname, str) and pathname.startswith(root + os.sep):
            pathname = glob.escape(root) + pathname.removeprefix(root)
        return search(pathname, **options)

    glob.glob = search_under_root


def trust_the_labels_schema() -> None:
    """For every cell that nbgrader checks, jsonschema first checks nbgrader's own schema."""
    from jsonschema import exceptions, validators
    from nbgrader.nbgraderformat import common

    def validate(labels: Any, schema: Any) -> None:
        errors = validators.validator_for(schema)(schema).iter_errors(labels)
        if error := exceptions.best_match(errors):
            raise error

    common.jsonschema = SimpleNamespace(validate=validate)
