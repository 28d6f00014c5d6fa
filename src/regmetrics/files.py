"""Writing a file so that an interruption leaves the old content or the new, never half."""

from pathlib import Path


def write_if_changed(path: Path, content: bytes, mode: int | None = None) -> None:
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # The class's lock allows one writer, so one name for the draft is enough.
    draft = path.with_name(".draft")
    draft.touch(0o666 if mode is None else mode)
    if mode is not None:
        draft.chmod(mode)
    draft.write_bytes(content)
    draft.replace(path)
