"""What a student and the teacher see of the machine."""

import json
import os
import sys
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import unquote, urlsplit

from regmetrics.course.template import ASSIGNMENT, COURSE_ROOT, PACKAGE
from regmetrics.hub.host.machine.namespaces import PrivateRoot
from regmetrics.hub.host.machine.programs import run

SYSTEM = ["/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64"]
PROGRAMS = [Path(folder) for folder in (*SYSTEM, sys.prefix, sys.base_prefix)]
KERNEL = ["/dev", "/proc", "/sys"]


def teachers_root(class_root: Path) -> PrivateRoot:
    root = _programs(tmp_mb=4096)
    root.show(PACKAGE, COURSE_ROOT, class_root)
    return root


def students_root(hidden: list[str]) -> PrivateRoot:
    """The system and Python, without this package. `hidden` comes from `copies_of_the_course`."""
    root = _programs(tmp_mb=256)
    root.hidden.update(map(Path, hidden))
    return root


def copies_of_the_course(class_root: Path) -> list[str]:
    """Classes, checkouts, installations and archives, in case they lie among the programs."""
    trees = {path.resolve() for path in PROGRAMS if path.exists()}
    outermost = [tree for tree in trees if trees.isdisjoint(tree.parents)]
    patterns = ["-name", "regmetrics*", "-o", "-name", ASSIGNMENT]
    listing = run("find", *outermost, "-ignore_readdir_race", "(", *patterns, ")", "-print0")
    copies = {PACKAGE, COURSE_ROOT, class_root, *_installed_from()}
    for path in (Path(os.fsdecode(name)) for name in listing.split(b"\0") if name):
        if path.name == ASSIGNMENT and path.parent.name in ("source", "solutions"):
            copies.add(path.parent.parent)
        elif path.name != ASSIGNMENT and path.resolve() not in trees:
            copies.add(path)
    return [str(path.resolve()) for path in copies if path.suffix not in (".dist-info", ".pth")]


def _programs(tmp_mb: int) -> PrivateRoot:
    root = PrivateRoot(scratch_mb={Path("/tmp"): tmp_mb, Path("/dev/shm"): 64})
    root.show(*PROGRAMS, *map(Path, [*KERNEL, sys.executable, "/etc/resolv.conf"]))
    return root


def _installed_from() -> list[Path]:
    """The folder, repository or wheel that pip or uv recorded as the package's origin."""
    record = json.loads(distribution("regmetrics").read_text("direct_url.json") or "{}")
    origin = urlsplit(record.get("url", ""))
    return [Path(unquote(origin.path))] if origin.scheme == "file" else []
