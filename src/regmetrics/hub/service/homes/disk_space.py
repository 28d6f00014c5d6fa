"""How much room is left in a home, where the Hub is on this machine."""

import os
from pathlib import Path


def is_full(home: Path) -> bool:
    """Whether a home that is a filesystem of its own has next to no room left."""
    if not home.is_mount():
        return False
    room = os.statvfs(home)
    return room.f_bavail * room.f_frsize < 2**20 or room.f_favail < 10
