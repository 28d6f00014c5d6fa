"""Each student's home is a filesystem of its own, in a sparse file, so filling it harms no other.

It stays mounted when the Hub stops, so that a backup of the homes sees the files.
"""

import math
import pwd
import subprocess
from pathlib import Path

from regmetrics.errors import UserError
from regmetrics.hub.host.machine.hub_folder import HubFolder
from regmetrics.hub.host.machine.programs import give, run

MB = 2**20
MOUNT_OPTIONS = "loop,nosuid,nodev,noatime,discard,noinit_itable"


def are_usable(hub: HubFolder) -> bool:
    """Whether this machine can mount a file, which most containers cannot."""
    image = hub.disks / "trial"
    try:
        _make_image(image, hub.stage, 8)
        run("mount", "-o", MOUNT_OPTIONS, image, hub.stage)
        run("umount", hub.stage)
    except (UserError, OSError):
        return False
    finally:
        image.unlink(missing_ok=True)
    return True


def ensure_home(hub: HubFolder, account: pwd.struct_passwd, size_mb: int, has_disks: bool) -> None:
    """Make a student's home ready for their server. They must be running nothing."""
    ensure_mounted(hub, account.pw_name)
    if has_disks:
        _ensure_size(hub, account.pw_name, size_mb)
    ensure_owned(account)


def ensure_owned(account: pwd.struct_passwd) -> None:
    home = Path(account.pw_dir)
    if home.stat().st_uid != account.pw_uid:
        give(home, f"{account.pw_uid}:{account.pw_gid}")
    home.chmod(0o700)


def _ensure_size(hub: HubFolder, username: str, size_mb: int) -> None:
    """Mount the home at this size, or at one that holds its files.

    Files move to a new image before anything is deleted, so an interruption loses none.
    """
    home, image = hub.homes / username, _image(hub, username)
    present_mb = image.stat().st_size // MB if image.exists() else 0
    if size_mb == present_mb:
        return
    needed_mb = math.ceil(used_mb(home) * 1.2) + 10
    if size_mb < min(needed_mb, present_mb):
        return
    draft = image.with_suffix(".draft")
    _make_image(draft, home, max(size_mb, needed_mb))
    if present_mb:
        run("umount", "--lazy", home)
    draft.replace(image)
    run("find", home, "-mindepth", "1", "-delete")
    ensure_mounted(hub, username)
    run("rm", "-df", home / "lost+found")


def ensure_mounted(hub: HubFolder, username: str) -> None:
    home, image = hub.homes / username, _image(hub, username)
    if image.exists() and not home.is_mount():
        home.mkdir(mode=0o700, exist_ok=True)
        run("mount", "-o", MOUNT_OPTIONS, image, home)


def remove_home(hub: HubFolder, username: str) -> None:
    if (hub.homes / username).is_mount():
        run("umount", "--lazy", hub.homes / username)
    run("rm", "-rf", hub.homes / username, _image(hub, username))


def used_mb(home: Path) -> int:
    # du fails on a file that vanishes as it counts, and still prints the total.
    counted = subprocess.run(["du", "--summarize", "--block-size=1M", home], capture_output=True)
    return int(counted.stdout.split()[0])


def _image(hub: HubFolder, username: str) -> Path:
    return hub.disks / f"{username}.ext4"


def _make_image(image: Path, content: Path, size_mb: int) -> None:
    with image.open("wb") as file:
        file.truncate(size_mb * MB)
    owner = content.stat()
    settings = f"root_owner={owner.st_uid}:{owner.st_gid},lazy_itable_init=1,lazy_journal_init=1"
    layout = ["-b", "4096", "-i", "8192", "-m", "0", "-E", settings]
    run("mkfs.ext4", "-q", "-F", *layout, "-d", content, image)
