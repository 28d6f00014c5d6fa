"""The kit that goes with an exam: it shows questions and confirms an answer's form."""

import ast
from collections.abc import Iterator
from io import BytesIO

from babel.messages.mofile import read_mo, write_mo

from regmetrics.course.translation.faults import forms
from regmetrics.errors import UserError
from regmetrics.files import Files
from regmetrics.kit import author

_KIT = "regmetrics.kit"
# What makes a question, judges an answer or explains a mistake. No other part needs these in
# order to load.
_LEFT_OUT = tuple(
    f"{_KIT}.{part}."
    for part in ("bank", "diagnosis", "exercises", "hidden_tests", "tracing", "locale")
)


def exam_kit(kit: Files, exam: Files, language: str) -> dict[str, bytes]:
    """Its catalogue has only the texts of the code that stays. `exam` has the exam's own files."""
    _require_no_checks(exam)
    files = {name: kit[name] for name in kit if not name.replace("/", ".").startswith(_LEFT_OUT)}
    if (path := f"regmetrics/kit/locale/{language}/LC_MESSAGES/messages.mo") in kit:
        texts = {node.value for _name, node in _nodes(files) if isinstance(node, ast.Constant)}
        messages, written = read_mo(BytesIO(kit[path])), BytesIO()
        for text in {forms(each.id)[0] for each in messages} - texts:
            messages.delete(text)
        write_mo(written, messages)
        files[path] = written.getvalue()
    return files


def _require_no_checks(exam: Files) -> None:
    """Or the file would stop with an ImportError in the exam room."""
    for name, node in _nodes({name: exam[name] for name in exam if "/subject/" in name}):
        if isinstance(node, ast.ImportFrom) and node.module == author.__name__:
            for each in node.names:
                home = getattr(getattr(author, each.name, None), "__module__", "")
                if f"{home}.".startswith(_LEFT_OUT):
                    raise UserError(
                        f"source/{name} imports {each.name}, which is for checks and is not in an "
                        "exam's handout; move what needs it to the subject's checks/."
                    )


def _nodes(files: Files) -> Iterator[tuple[str, ast.AST]]:
    for name in files:
        if name.endswith(".py"):
            yield from ((name, node) for node in ast.walk(ast.parse(files[name])))
