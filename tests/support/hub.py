"""A real Hub on loopback, with accounts of its own, and its members as clients of its web API."""

import csv
import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import requests
import websocket
from jupyterhub.utils import random_port

REPOSITORY = Path(__file__).resolve().parents[2]
ASSIGNMENT = "regression-metrics"
PATIENCE_SECONDS = 300


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return result


def wait_for_kernel(page):
    # The indicator also says "idle" before there is a kernel.
    page.locator(".jp-Toolbar-kernelName:visible", has_text="Python").wait_for()
    page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]:visible").wait_for()


def run_all(page):
    """Run > Run All Cells, in any language."""
    wait_for_kernel(page)
    page.locator(".lm-MenuBar-item").nth(3).click()
    page.locator(".lm-Menu [data-command='runmenu:run-all']").click()


@contextmanager
def hub_environment():
    """An installation that students can run: HUB_ENV if that is set, or else a temporary one."""
    if given := os.environ.get("HUB_ENV"):
        yield Path(given)
        return
    with tempfile.TemporaryDirectory(prefix="hub-environment-") as scratch:
        Path(scratch).chmod(0o755)
        environment = Path(scratch, "python")
        subprocess.run(["sh", REPOSITORY / "scripts/hub_environment.sh", environment], check=True)
        yield environment


@contextmanager
def sample_hub(environment, scratch, language="en"):
    """A new class, not yet served. Its accounts and processes are gone afterwards."""
    hub = Hub(environment, scratch)
    hub.command("new", hub.root, "--lang", language)
    try:
        yield hub
    finally:
        hub.stop()
        if (hub.root / "hub/accounts.json").exists():
            hub.command("hub", hub.root, "--remove", check=False)
        assert hub.accounts() == [], "the Hub left accounts behind"


class Hub:
    def __init__(self, environment, scratch):
        self.program = environment / "bin/regmetrics"
        self.environment = environment
        self.root = scratch / "class 3B"
        self.roster = scratch / "roster.csv"
        self.output = scratch / "hub-output.txt"
        self.prefix = f"rmt{secrets.token_hex(2)}-"
        self.port = random_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None

    def command(self, *arguments, check=True):
        result = subprocess.run([self.program, *arguments], capture_output=True, encoding="utf-8")
        assert result.returncode == 0 or not check, result.stdout + result.stderr
        return result

    def serving(self, names):
        """The arguments that serve these students."""
        self.roster.write_text("\n".join(names), encoding="utf-8")
        where = ["--port", str(self.port), "--prefix", self.prefix]
        return ["hub", self.root, "--roster", self.roster, *where]

    def start(self, names, *options):
        # Should the tests be killed, the Hub goes with them.
        command = [shutil.which("setpriv"), "--pdeathsig", "TERM", self.program]
        with self.output.open("wb") as output:
            self.process = subprocess.Popen(
                [*command, *self.serving(names), *options], stdout=output, stderr=output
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
        import pwd

        return [account for account in pwd.getpwall() if account.pw_name.startswith(self.prefix)]

    def passwords(self):
        with (self.root / "hub/passwords.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def member(self, name):
        row = next(row for row in self.passwords() if row["name"] == name)
        return Member(self.url, row["username"], row["password"])

    def grades(self):
        with (self.root / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}


class Member:
    def __init__(self, hub_url, username, password):
        self.hub_url, self.username, self.password = hub_url, username, password
        self.url = f"{hub_url}/user/{username}"
        self.session = requests.Session()
        self.session.trust_env = False
        self.kernel = None

    @property
    def home(self):
        return Path(f"~{self.username}").expanduser()

    def processes(self):
        everyone = psutil.process_iter(["username"])
        return [process for process in everyone if process.info["username"] == self.username]

    def is_let_in(self):
        login = f"{self.hub_url}/hub/login"
        self.session.cookies.clear()
        self.session.get(login)
        form = {"username": self.username, "password": self.password}
        form["_xsrf"] = self.session.cookies["_xsrf"]
        return self.session.post(login, form, allow_redirects=False).status_code == 302

    def log_in(self):
        """Log in, start the server, and take the token that JupyterLab itself would use."""
        self.session.headers.pop("Authorization", None)
        assert self.is_let_in()
        self.session.get(f"{self.hub_url}/hub/spawn")

        def token():
            page = self.session.get(f"{self.url}/lab").text
            return "jupyter-config-data" in page and re.search(r'"token": "(\w+)"', page)

        self.session.headers["Authorization"] = f"token {wait_for(token, 'the server')[1]}"
        self.kernel = None
        return self

    def log_in_with(self, browser):
        context = browser.new_context(viewport={"width": 1300, "height": 850})
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        # The Hub needs no network, and the tests use none.
        context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
        page = context.new_page()
        page.goto(self.hub_url)
        page.fill("#username_input", self.username)
        page.fill("#password_input", self.password)
        page.click("#login_submit")
        return page

    def notebook(self, name):
        """An exercise notebook as last saved; Jupyter rewrites the file in place."""

        def whole():
            with suppress(ValueError):
                return json.loads((self.home / ASSIGNMENT / f"{name}.ipynb").read_bytes())

        return wait_for(whole, "a whole notebook")

    def ask(self, method, path, **arguments):
        return self.session.request(method, f"{self.url}/{path}", **arguments)

    def start_kernel(self, folder=""):
        answer = self.ask("POST", "api/kernels", json={"path": folder})
        answer.raise_for_status()
        self.kernel = websocket.create_connection(
            f"{self.url.replace('http', 'ws', 1)}/api/kernels/{answer.json()['id']}/channels",
            header={"Authorization": self.session.headers["Authorization"]},
            http_no_proxy=["127.0.0.1"],
            timeout=PATIENCE_SECONDS,
        )

    def run(self, code):
        """What a cell prints, with the name and message of its error if it has one."""
        if not self.kernel:
            self.start_kernel()
        header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "version": "5.3"}
        request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
        content = {"code": code, "silent": False, "stop_on_error": False}
        self.kernel.send(json.dumps(request | {"content": content}))
        printed = ""
        while True:
            message = json.loads(self.kernel.recv())
            kind, content = message["msg_type"], message["content"]
            if message["parent_header"].get("msg_id") != header["msg_id"]:
                continue
            if kind == "stream":
                printed += content["text"]
            elif kind == "error":
                printed += f"{content['ename']}: {content['evalue']}"
            elif kind == "status" and content["execution_state"] == "idle":
                return printed.strip()

    def shell(self, command):
        return self.run(f"import subprocess; print(subprocess.getoutput({command!r}))")

    def read(self, path):
        return self.ask("GET", f"api/contents/{path}").json()["content"]

    def save(self, path, content):
        is_text = isinstance(content, str)
        kind = {"type": "file", "format": "text"} if is_text else {"type": "notebook"}
        self.ask("PUT", f"api/contents/{path}", json=kind | {"content": content}).raise_for_status()

    def assignment_list(self, action):
        """Press a button of Assignment List: "submit", "fetch" or "fetch_feedback"."""
        which = {"course_id": "regmetrics", "assignment_id": ASSIGNMENT}
        return self.ask("POST", f"assignments/{action}", json=which).json()
