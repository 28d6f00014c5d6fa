"""Someone who uses a Hub: through its web pages and API as a browser does, or in a real browser."""

import json
import re
import ssl
import time
import uuid
from pathlib import Path
from urllib.parse import quote, urljoin

import psutil
import requests
import websocket
from bs4 import BeautifulSoup

PATIENCE_SECONDS = 180
RIGHT_MAE = "(y_true - y_pred).abs().mean()"


def wait_for(condition, what, seconds=PATIENCE_SECONDS, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause)
    return result


def text_of(response):
    page = BeautifulSoup(response.text, "html.parser")
    for unseen in page.select("script, style"):
        unseen.decompose()
    return " ".join(page.get_text().split())


def cell_called(notebook, grade_id):
    cells = notebook["cells"]
    return next(c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == grade_id)


class Member:
    """`folder` is where the course is in their server, and `service` the name of the class."""

    def __init__(self, hub_url, username, password, service="class", folder=""):
        self.hub_url, self.username, self.password = hub_url, username, password
        self.url = f"{hub_url}/user/{quote(username, safe='@')}"
        self.class_url = f"{hub_url}/services/{service}/"
        self.folder = f"{folder}/" if folder else ""
        self.session = requests.Session()
        self.session.trust_env = False
        self.token = self.kernel = None

    @property
    def home(self):
        return Path(f"~{self.username}").expanduser()

    def processes(self):
        """Read their `info`: asking a process itself raises if it has ended meanwhile."""
        facts = ["username", "status", "name", "cmdline", "cpu_times"]
        everyone = psutil.process_iter(facts, ad_value=())
        return [
            process
            for process in everyone
            if process.info["username"] == self.username and process.info["status"] != "zombie"
        ]

    def is_let_in(self):
        login = f"{self.hub_url}/hub/login"
        self.session.cookies.clear()
        self.session.get(login)
        form = {"username": self.username, "password": self.password}
        form["_xsrf"] = self.session.cookies["_xsrf"]
        return self.session.post(login, form, allow_redirects=False).status_code == 302

    def visit(self, url):
        """Follow a link, and wait as the Hub's own page does while a server starts."""
        page = self.session.get(urljoin(self.class_url, url))
        while "/spawn-pending/" in page.url:
            assert page.ok, text_of(page)
            progress = f"{self.hub_url}/hub/api/users/{quote(self.username)}/server/progress"
            xsrf = self.session.cookies.get("_xsrf", path=_path_of(f"{self.hub_url}/hub/"))
            assert '"failed": true' not in self.session.get(progress, params={"_xsrf": xsrf}).text
            page = self.session.get(page.url)
        return page

    def log_in(self):
        """Log in, open the course, and take the token that JupyterLab itself would use."""
        assert self.is_let_in()
        return self.enter_lab("open?part=lessons")

    def enter_lab(self, url):
        page = self.visit(url)
        assert "jupyter-config-data" in page.text, f"{page.url}: {text_of(page)}"
        self.token, self.kernel = re.search(r'"token": "(\w+)"', page.text)[1], None
        return self

    def press(self, action, page=None, **fields):
        """Send the form of `page` that leads to `action`, with these fields changed."""
        page = self.visit("") if page is None else page
        form = BeautifulSoup(page.text, "html.parser").select_one(f"form[action$='/{action}']")
        assert form, text_of(page)
        given = [(field["name"], field.get("value", "")) for field in form.select("input[name]")]
        data = [pair for pair in given if pair[0] not in fields] + list(fields.items())
        return self.session.post(urljoin(page.url, form["action"]), data)

    def hand_in(self, **fields):
        """Hand in, whatever is asked first."""
        page = self.press("hand-in", **fields)
        page = self.press("hand-in", page) if 'name="accepted"' in page.text else page
        assert "received=" in page.url, text_of(page)
        return page

    def log_in_with(self, browser, at=None, **settings):
        context = browser.new_context(viewport={"width": 1300, "height": 850}, **settings)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        page = context.new_page()
        page.goto(at or self.class_url)
        page.fill("#username_input", self.username)
        page.fill("#password_input", self.password)
        page.click("#login_submit")
        return page

    def ask(self, method, path, **arguments):
        headers = {"Authorization": f"token {self.token}"}
        return self.session.request(method, f"{self.url}/{path}", headers=headers, **arguments)

    def connect(self, path):
        trusted = self.session.verify
        return websocket.create_connection(
            f"{self.url.replace('http', 'ws', 1)}/{path}",
            header={"Authorization": f"token {self.token}"},
            http_no_proxy=["*"],
            sslopt={"context": ssl.create_default_context(cafile=trusted)}
            if trusted is not True
            else None,
            timeout=PATIENCE_SECONDS,
        )

    def open_notebook(self, path):
        """Start its kernel and connect to it, as JupyterLab does."""
        session = {"path": self.folder + path, "type": "notebook", "kernel": {"name": "python3"}}
        answer = self.ask("POST", "api/sessions", json=session)
        answer.raise_for_status()
        self.kernel_id = answer.json()["kernel"]["id"]
        self.kernel = self.connect(f"api/kernels/{self.kernel_id}/channels")

    def run(self, code):
        """What a cell prints, with the name and message of its error if it has one."""
        if not self.kernel:
            self.open_notebook("scratch.ipynb")
        header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "version": "5.3"}
        request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
        content = {"code": code, "silent": False, "stop_on_error": False}
        self.kernel.send(json.dumps(request | {"content": content}))
        printed = ""
        while True:
            message = json.loads(self.kernel.recv())
            kind, content = message["msg_type"], message["content"]
            assert content.get("execution_state") != "restarting", "the kernel died"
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
        answer = self.ask("GET", f"api/contents/{self.folder}{path}")
        return answer.json()["content"] if answer.ok else None

    def save(self, path, content):
        kind = (
            {"type": "file", "format": "text"} if isinstance(content, str) else {"type": "notebook"}
        )
        address = f"api/contents/{self.folder}{path}"
        self.ask("PUT", address, json=kind | {"content": content}).raise_for_status()

    def delete(self, path):
        self.ask("DELETE", f"api/contents/{self.folder}{path}").raise_for_status()

    def rename(self, old, new):
        address, body = f"api/contents/{self.folder}{old}", {"path": self.folder + new}
        self.ask("PATCH", address, json=body).raise_for_status()

    def answer_mae(self, path, body=RIGHT_MAE):
        notebook = self.read(path)
        cell_called(notebook, "mae")["source"] = f"def mae(y_true, y_pred):\n    return {body}"
        self.save(path, notebook)


def _path_of(url):
    return "/" + url.split("/", 3)[3]
