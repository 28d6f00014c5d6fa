"""`regmetrics hub` on loopback, with accounts of its own."""

import csv
import json
import pwd
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyterhub.utils import random_port
from support.commands import run
from support.hub_member import PATIENCE_SECONDS, Member, cell_called, wait_for

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAM = Path(sys.executable).with_name("regmetrics")
ASSIGNMENT = "regression-metrics"
NOTEBOOK = f"{ASSIGNMENT}/01-mae.ipynb"


def command(*arguments, **how):
    return run("regmetrics", *arguments, **how)


def new_class(root, language="en"):
    """A copy, as making a class takes seconds. So classes in one language share their tasks."""
    return shutil.copytree(Path(_first_class(language).name, "class"), root)


@cache
def _first_class(language):
    scratch = TemporaryDirectory()
    command("new", Path(scratch.name, "class"), "--lang", language)
    return scratch


def grades(class_root):
    with (class_root / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def points_of_mae(class_root):
    master = json.loads((class_root / "source" / NOTEBOOK).read_bytes())
    return cell_called(master, "mae-test")["metadata"]["nbgrader"]["points"]


def hand_ins(class_root, username):
    box = class_root / "hub/exchange/regmetrics/students" / username
    return sorted(box.glob("hand-ins/*/*"))


@contextmanager
def sample_hub(scratch, language="en"):
    """A new class, not yet served. Its accounts and processes are gone afterwards."""
    hub = Hub(scratch)
    new_class(hub.root, language)
    with hub.removed_afterwards():
        yield hub


class Hub:
    def __init__(self, scratch):
        self.root = scratch / "class 3B"
        self.roster = scratch / "roster.csv"
        self.output = scratch / "hub-output.txt"
        self.prefix = f"rmt{secrets.token_hex(2)}-"
        self.port = random_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.certificate = True
        self.process = None

    @contextmanager
    def removed_afterwards(self):
        try:
            yield self
        finally:
            self.stop()
            if (self.root / "hub/passwords.csv").exists():
                self.command("hub", self.root, "--remove")
            assert self.accounts() == [], "the Hub left accounts behind"

    command = staticmethod(command)

    def serving(self, lines=None):
        """The arguments that serve the students of this roster, or those of the last time."""
        arguments = ["hub", self.root, "--port", str(self.port), "--prefix", self.prefix]
        if lines:
            self.roster.write_text("\n".join(lines), encoding="utf-8")
            arguments += ["--roster", self.roster]
        return arguments

    def start(self, lines, *options, wrapper=()):
        # Should the tests be killed, the Hub goes with them.
        program = [*wrapper, shutil.which("setpriv"), "--pdeathsig", "TERM", PROGRAM]
        with self.output.open("wb") as output:
            self.process = subprocess.Popen(
                [*program, *self.serving(lines), *options], stdout=output, stderr=output
            )

        def is_running():
            assert self.process.poll() is None, self.said()
            return "The Hub is running" in self.said()

        wait_for(is_running, "the Hub")

    def said(self):
        return self.output.read_text(encoding="utf-8")

    def stop(self, how=signal.SIGTERM):
        if self.process:
            self.process.send_signal(how)
            return self.process.wait(PATIENCE_SECONDS)

    def accounts(self):
        return [account for account in pwd.getpwall() if account.pw_name.startswith(self.prefix)]

    def passwords(self):
        with (self.root / "hub/passwords.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def member(self, name):
        row = next(row for row in self.passwords() if row["name"] == name)
        member = Member(self.url, row["username"], row["password"])
        member.session.verify = self.certificate
        return member
