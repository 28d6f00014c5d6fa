"""A private root folder for one server, holding only what is listed for it.

It is built in a mount namespace of the server's own, so the machine's files stay as they are.
"""

import ctypes
import fcntl
import os
import socket
import struct
from dataclasses import dataclass, field
from pathlib import Path

CLONE_NEWNS, CLONE_NEWIPC, CLONE_NEWNET = 0x20000, 0x8000000, 0x40000000
SIOCSIFFLAGS, IFF_UP = 0x8914, 0x1
MS_NOSUID, MS_NODEV, MS_BIND, MS_REC = 0x2, 0x4, 0x1000, 0x4000
MS_PRIVATE, MS_SLAVE = 0x40000, 0x80000
PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_NO_NEW_PRIVS = 1, 4, 38

_libc = ctypes.CDLL(None, use_errno=True)


@dataclass
class PrivateRoot:
    """Paths are absolute. Where they nest, the deepest decides; on a tie, hiding does."""

    shown: set[Path] = field(default_factory=set)
    hidden: set[Path] = field(default_factory=set)
    scratch_mb: dict[Path, int] = field(default_factory=dict)
    links: dict[Path, Path] = field(default_factory=dict)

    def show(self, *paths: Path) -> None:
        """Show each path where it is on the machine, with the links that lead to it."""
        for path in filter(Path.exists, paths):
            self.shown.add(path.resolve())
            for step in filter(Path.is_symlink, [path, *path.parents]):
                self.links[step.parent.resolve() / step.name] = step.resolve()

    def enter(self, stage: Path) -> None:
        """Make this the calling process's root. `stage` is any empty folder. Needs root."""
        _check("unshare", _libc.unshare(CLONE_NEWNS | CLONE_NEWIPC))
        _mount("none", Path("/"), flags=MS_REC | MS_PRIVATE)
        _mount_empty(stage)
        os.umask(0o022)
        for path in sorted({*self.shown, *self.hidden, *self.scratch_mb}):
            place = stage / path.relative_to("/")
            if path in self.hidden:
                _hide(place)
            elif path in self.shown:
                _bind(path, place)
            else:
                place.mkdir(parents=True, exist_ok=True)
                _mount_empty(place, f"mode=1777,size={self.scratch_mb[path]}m,nr_inodes=50k")
        for path, target in self.links.items():
            place = stage / path.relative_to("/")
            if not os.path.lexists(place):
                place.parent.mkdir(parents=True, exist_ok=True)
                place.symlink_to(target)
        os.chroot(stage)
        os.chdir("/")


def uncover(closed: dict[Path, list[Path]]) -> None:
    """For this process, replace each closed folder by one that holds only the paths listed."""
    _check("unshare", _libc.unshare(CLONE_NEWNS))
    # The machine's later mounts still arrive, such as that of a home which has been made larger.
    _mount("none", Path("/"), flags=MS_REC | MS_SLAVE)
    umask = os.umask(0o022)
    for folder, paths in closed.items():
        held = {path: os.open(path, os.O_PATH) for path in sorted(paths)}
        _mount_empty(folder)
        for path, descriptor in held.items():
            _bind(Path(f"/proc/self/fd/{descriptor}"), path)
            os.close(descriptor)
    os.umask(umask)


def leave_the_network() -> None:
    """Give this process a network of its own, which has a loopback and nothing else."""
    _check("unshare", _libc.unshare(CLONE_NEWNET))
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


def set_process_flag(option: int, value: int) -> None:
    arguments = [ctypes.c_ulong(argument) for argument in (value, 0, 0, 0)]
    _check("prctl", _libc.prctl(option, *arguments))


def _bind(source: Path, place: Path) -> None:
    if not place.exists():
        place.parent.mkdir(parents=True, exist_ok=True)
        place.mkdir() if source.is_dir() else place.touch()
    _mount(source, place, flags=MS_BIND | MS_REC)


def _hide(place: Path) -> None:
    if place.is_dir():
        _mount_empty(place)
    elif place.exists():
        _mount(os.devnull, place, flags=MS_BIND)


def _mount_empty(place: Path, options: str = "mode=755,size=1m") -> None:
    _mount("tmpfs", place, "tmpfs", MS_NOSUID | MS_NODEV, options)


def _mount(
    source: Path | str, place: Path, kind: str = "", flags: int = 0, options: str = ""
) -> None:
    names = map(os.fsencode, (source, place, kind))
    _check(f"mount {place}", _libc.mount(*names, ctypes.c_ulong(flags), options.encode()))


def _check(call: str, result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), f"{call}: {os.strerror(ctypes.get_errno())}")
