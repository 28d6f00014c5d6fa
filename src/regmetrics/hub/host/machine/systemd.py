"""What the Hub asks of systemd and tells it, on a machine that has it."""

import os
import socket
from pathlib import Path

from regmetrics.hub.host.machine.programs import run

MANAGER = "org.freedesktop.systemd1 /org/freedesktop/systemd1 org.freedesktop.systemd1.Manager"
INFINITY = 2**64 - 1


def is_in_charge() -> bool:
    return Path("/run/systemd/system").is_dir()


def ensure_delegated(unit: str) -> None:
    """See that this process is alone in a unit whose control groups systemd leaves to it.

    That is `unit`, where it is now, if that runs it with `Delegate=yes`. Started in any other way,
    such as from a shell, it moves to a scope of its own, which lasts as long as its processes.
    """
    pid = os.getpid()
    facts = run("systemctl", "show", "--property=Delegate,MainPID", "--", unit).decode().split()
    if set(facts) == {"Delegate=yes", f"MainPID={pid}"}:
        return
    scope = f"regmetrics-hub-{pid}.scope"
    # `systemd-run --scope` makes this same call, but only for a program that it starts itself.
    settings = f"3 PIDs au 1 {pid} Delegate b true TasksMax t {INFINITY}"
    call = f"{MANAGER} StartTransientUnit ssa(sv)a(sa(sv)) {scope} fail {settings} 0"
    run("busctl", "call", *call.split())
    # The call only queues the move, and this waits for it.
    run("systemctl", "start", scope)


def report_ready() -> None:
    """With `Type=notify`, `systemctl start` waits for this."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
            manager.sendto(b"READY=1", f"\0{address[1:]}" if address[0] == "@" else address)
