"""Putting the files that a notebook needs into a folder."""

import errno
import shutil
from pathlib import Path


def place_files(files: dict[str, Path | bytes], folder: Path) -> None:
    for name, content in files.items():
        target = folder / name
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copy(content, target)
            else:
                target.write_bytes(content)
        except (OSError, UnicodeError) as error:
            # An archive can hold names that no folder can. A full disk must not cost marks.
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                raise
