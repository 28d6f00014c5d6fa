"""The members' Linux accounts. They own files and processes, and nobody can log in to them."""

import grp
import pwd
from contextlib import suppress
from pathlib import Path

import psutil

from regmetrics.errors import UserError
from regmetrics.hub.host.machine.hub_folder import HubFolder
from regmetrics.hub.host.machine.programs import locate, run

# Above the ids of people and of `nobody`, and below those lent to containers.
ID_RANGE = ["UID_MIN=70000", "UID_MAX=99999", "GID_MIN=70000", "GID_MAX=99999"]
NO_SUBORDINATE_IDS = ["SUB_UID_COUNT=0", "SUB_GID_COUNT=0"]
NOBODY = 65534


def is_taken(username: str) -> bool:
    for look_up in (pwd.getpwnam, grp.getgrnam):
        with suppress(KeyError):
            return bool(look_up(username))
    return False


def own_account(hub: HubFolder, username: str) -> pwd.struct_passwd | None:
    """The account, if this Hub made it: only those have their home in its folder."""
    with suppress(KeyError):
        account = pwd.getpwnam(username)
        if Path(account.pw_dir) == hub.homes / username:
            return account
    return None


def refuse_foreign(hub: HubFolder, usernames: list[str]) -> None:
    for username in usernames:
        if is_taken(username) and not own_account(hub, username):
            raise UserError(
                f"The class uses the name {username}, and this machine has another account or "
                "group of that name; rename that one, or run the Hub on another machine."
            )


def own_accounts(hub: HubFolder) -> list[pwd.struct_passwd]:
    return [account for account in pwd.getpwall() if own_account(hub, account.pw_name)]


def ensure_account(hub: HubFolder, username: str) -> pwd.struct_passwd:
    """A home that exists, such as one restored from a backup, keeps its files."""
    home = hub.homes / username
    home.mkdir(mode=0o700, exist_ok=True)
    if not own_account(hub, username):
        run(
            "useradd",
            *[f"--key={setting}" for setting in ID_RANGE + NO_SUBORDINATE_IDS],
            *["--user-group", "--no-create-home", "--no-log-init", f"--home-dir={home}"],
            # With no password, no shell and a past expiry date, not even an SSH key lets one in.
            *["--shell", locate("nologin") or "/bin/false", "--expiredate", "1970-01-02"],
            *["--comment", "regmetrics hub", "--", username],
        )
    return pwd.getpwnam(username)


def processes_of(uids: set[int]) -> list[psutil.Process]:
    found = []
    for pid in psutil.pids():
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(pid)
            if process.uids().real in uids:
                found.append(process)
    return found


def end_processes(hub: HubFolder, usernames: list[str]) -> None:
    """End all that these accounts run, including what has detached itself from its server."""
    uids = {account.pw_uid for name in usernames if (account := own_account(hub, name))}
    ended: set[psutil.Process] = set()
    while running := set(processes_of(uids)) - ended:
        # All are frozen first, or each death would make room for a runaway's next fork.
        for end in (psutil.Process.suspend, psutil.Process.kill):
            for process in running:
                with suppress(psutil.NoSuchProcess):
                    end(process)
        ended |= running


def remove_account(hub: HubFolder, username: str) -> None:
    if account := own_account(hub, username):
        # Forced, because an ended process that nobody has waited for counts as logged in.
        run("userdel", "--force", "--", username)
        with suppress(KeyError):
            if grp.getgrnam(username).gr_gid == account.pw_gid:
                run("groupdel", "--", username)
