"""A stock JupyterHub that knows of a class only through the block in docs/service.md."""

import json
import re
import secrets
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import requests
from jupyterhub.utils import random_port
from support.hub import PROGRAM, REPOSITORY
from support.hub_member import Member, wait_for

SCHOOLS_OWN = """
c.JupyterHub.bind_url = "http://127.0.0.1:{port}"
c.JupyterHub.hub_port = {hub_port}
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{proxy_port}"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allow_all = True
c.JupyterHub.load_groups = {groups}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r} + "/{{username}}"
c.Spawner.cmd = [{python!r}, "-m", "jupyterhub.singleuser", "--allow-root"]
c.Spawner.args = {offline}
c.Spawner.http_timeout = c.Spawner.start_timeout = 180
c.JupyterHub.service_check_interval = 0
"""
OFFLINE = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
OFFLINE += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]


def documented_block(name, class_root, hub_port):
    """With this machine's paths and ports in place of the manual's."""
    manual = (REPOSITORY / "docs/service.md").read_text(encoding="utf-8")
    block = re.search(r"(?s)```python\n(.*?)```", manual)[1]
    for old, new in [
        ('"metrics", "/srv/metrics", 10101', f"{name!r}, {str(class_root)!r}, {random_port()}"),
        ('"/opt/regmetrics/bin/regmetrics"', repr(str(PROGRAM))),
        ('"service", folder', f'"service", folder, "--proxy=http://127.0.0.1:{hub_port}"'),
    ]:
        assert old in block
        block = block.replace(old, new)
    return block


class StockHub:
    def __init__(self, scratch):
        self.scratch, self.port, self.password = scratch, random_port(), secrets.token_hex()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None

    def member(self, username, service):
        return Member(self.url, username, self.password, service, folder=service)

    def service_process(self, class_root):
        def running():
            for child in psutil.Process(self.process.pid).children():
                with suppress(psutil.Error):
                    if str(class_root) in child.cmdline():
                        return child

        return wait_for(running, "the service")

    def wait_for_service(self, name):
        def answers():
            assert self.process.poll() is None, (self.scratch / "hub.log").read_text("utf-8")
            with suppress(requests.ConnectionError), requests.Session() as session:
                session.trust_env = False
                page = session.get(f"{self.url}/services/{name}/", allow_redirects=False)
                return "oauth2/authorize" in page.headers.get("Location", "")

        wait_for(answers, "the service")


@contextmanager
def stock_hub(scratch, classes, groups, more_config="", python=sys.executable):
    """`classes` holds each class's folder by its name, and `groups` each group's usernames."""
    hub = StockHub(scratch)
    config = SCHOOLS_OWN.format(
        port=hub.port,
        hub_port=random_port(),
        proxy_port=random_port(),
        password=hub.password,
        groups=json.dumps({name: {"users": users} for name, users in groups.items()}),
        homes=str(scratch / "homes"),
        python=str(python),
        offline=OFFLINE,
    )
    config += "".join(documented_block(name, root, hub.port) for name, root in classes.items())
    (scratch / "jupyterhub_config.py").write_text(config + more_config, encoding="utf-8")
    command = [shutil.which("setpriv"), "--pdeathsig", "TERM", python, "-m", "jupyterhub"]
    with (
        (scratch / "hub.log").open("wb") as log,
        subprocess.Popen(command, cwd=scratch, stdout=log, stderr=log) as hub.process,
    ):
        try:
            for name in classes:
                hub.wait_for_service(name)
            yield hub
        finally:
            hub.process.terminate()
