"""The seeds that students' tasks are drawn from.

A class has a secret one. Each assignment's is made from it, so a handout tells nothing of the next.
"""

import hashlib
import re
import secrets

from regmetrics.classroom.folder import ClassFolder
from regmetrics.files import write_if_changed

# That of the template, and so of `regmetrics learn`.
PRACTICE_SEED = "practice"


def class_seed(folder: ClassFolder, seed: str | None = None) -> str:
    """The class's seed. A class that has none yet is given `seed`, or a random one."""
    path = folder.state / "seed"
    if not path.is_file():
        write_if_changed(path, (seed or secrets.token_hex(16)).encode(errors="replace"))
    return path.read_text(encoding="utf-8")


def assignment_seed(seed: str, assignment: str) -> str:
    return hashlib.sha256(f"{seed}\n{assignment}".encode(errors="replace")).hexdigest()[:24]


def with_seed(text: str, seed: str) -> str:
    """A subject's settings, or a master's cell, with this assignment's seed or its mark."""
    text = re.sub(r"(?m)^seed *=.*$", f'seed = "{seed}"', text)
    return re.sub(r"(?m)^# tasks: \w+$", seed_mark(seed), text)


def seed_mark(seed: str) -> str:
    """The line by which a notebook says which assignment's tasks it has."""
    is_ours = re.fullmatch("[0-9a-f]{24}", seed)  # A teacher may type any text.
    return f"# tasks: {(seed if is_ours else assignment_seed(seed, ''))[:8]}"
