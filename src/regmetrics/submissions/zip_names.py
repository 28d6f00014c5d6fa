"""The names in a zip archive, as paths that stay inside a folder on any system."""

import re
from contextlib import suppress
from zipfile import ZipInfo

_SAYS_UTF8 = 0x800


def entry_parts(entry: ZipInfo) -> list[str]:
    """The folders and the file name of an entry, with no "..", drive or forbidden character."""
    name = entry.filename
    if not entry.flag_bits & _SAYS_UTF8:
        # macOS writes UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    # Old Windows tools write backslashes.
    parts = (re.sub(r'[\x00-\x1f<>:"|?*]', "_", part) for part in re.split(r"[/\\]", name))
    return [part.rstrip(". ") for part in parts if part.strip(". ")]
