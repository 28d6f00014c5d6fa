"""Two detours in nbgrader's dependencies that every command can do without."""

import sys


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
