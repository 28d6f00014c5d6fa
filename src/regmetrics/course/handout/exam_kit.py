"""The kit that goes with an exam: it cannot deal a question, replay code or word a mistake."""

import json
import re
from io import BytesIO

from babel.messages.mofile import read_mo, write_mo

from regmetrics.files import Files
from regmetrics.kit.diagnosis.mistakes import catalogue
from regmetrics.kit.exercises.form_only import SLIPS_OF_TYPING

_KIT = "regmetrics/kit"
_LEFT_OUT = re.compile(
    rf"{_KIT}/(bank/|locale/|diagnosis/(pointing|rules/(?!tables|cells))"
    r"|tracing/(allowlist|budget|observations|replay|rereadings))"
)
# What imports those parts is replaced. The check of a table's form imports the two rules that stay.
_STAND_INS = {
    f"{_KIT}/diagnosis/rules/__init__.py": b'"""An exam diagnoses nothing."""\n',
    f"{_KIT}/tracing/recording.py": b"def trace(*request):\n    return {}\n",
}


def exam_kit(kit: Files, language: str) -> dict[str, bytes]:
    """Only a slip in typing an answer keeps its words, and only in the class's language."""
    entries, said, unsaid = [], set[str](), set[str]()
    for name, texts in catalogue().items():
        is_said = name.partition("/")[0] in SLIPS_OF_TYPING
        (said if is_said else unsaid).update(texts.values())
        lines = [f"{key} = {json.dumps(texts[key] if is_said else '')}" for key in texts]
        entries.append("\n".join([f'["{name}"]', *lines, ""]))
    files = {name: kit[name] for name in kit if not _LEFT_OUT.match(name)} | _STAND_INS
    files[f"{_KIT}/diagnosis/mistakes.toml"] = "".join(entries).encode()
    if (path := f"{_KIT}/locale/{language}/LC_MESSAGES/messages.mo") in kit:
        messages, written = read_mo(BytesIO(kit[path])), BytesIO()
        for text in unsaid - said:
            messages.delete(text)
        write_mo(written, messages)
        files[path] = written.getvalue()
    return files
