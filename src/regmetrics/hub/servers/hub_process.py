"""JupyterHub and its proxy, as a child process."""

import json
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import requests
from jupyterhub.utils import random_port

from regmetrics.errors import UserError
from regmetrics.hub.machine.preflight import PROXY
from regmetrics.hub.machine.site import Site
from regmetrics.hub.machine.tools import locate, search_path
from regmetrics.hub.options import Options
from regmetrics.kit.language import current_language

STOP_SECONDS = 30
CULLER_SCOPES = ["list:users", "read:users:activity", "read:servers", "delete:servers"]


@contextmanager
def hub_process(
    class_root: Path, site: Site, options: Options, hidden: list[Path]
) -> Iterator[subprocess.Popen[bytes]]:
    api = {"url": f"http://127.0.0.1:{random_port()}{options.base_path}"}
    api["token"] = secrets.token_hex(32)
    site.api.write_text(json.dumps(api), encoding="utf-8")
    config = site.private / "jupyterhub_config.json"
    config.write_text(json.dumps(_config(class_root, options, hidden, api)), encoding="utf-8")
    # It holds only sessions and process ids, and after a crash the ids would be someone else's.
    (site.private / "jupyterhub.sqlite").unlink(missing_ok=True)
    with (site.private / "hub.log").open("ab") as log:
        process = subprocess.Popen(
            _dies_with_parent(sys.executable, "-I", "-m", "jupyterhub", f"--config={config}"),
            cwd=site.private,
            env={"PATH": search_path(), "LANG": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_SECONDS)
        process.kill()
        process.wait()


def is_ready(site: Site) -> bool:
    """Whether the proxy has its route to the Hub."""
    try:
        return bool(_call(site, "GET", "proxy").json())
    except requests.RequestException:
        return False


def sign_out(site: Site, username: str) -> None:
    """Stop a member's server and end their sessions. Their next login starts afresh."""
    try:
        _call(site, "DELETE", f"users/{username}")
    except requests.RequestException as error:
        if error.response is None or error.response.status_code != requests.codes.not_found:
            raise UserError(
                f"The password is changed, but {username} may still be logged in; restart the Hub."
            ) from error


def _call(site: Site, method: str, path: str) -> requests.Response:
    api = json.loads(site.api.read_text(encoding="utf-8"))
    with requests.Session() as session:
        session.trust_env = False  # The school's web proxy must not be sent the token.
        session.headers["Authorization"] = f"token {api['token']}"
        response = session.request(method, f"{api['url']}hub/api/{path}", timeout=STOP_SECONDS)
    response.raise_for_status()
    return response


def _dies_with_parent(*command: str) -> list[str]:
    return [str(locate("setpriv")), "--pdeathsig", "TERM", *command]


def _config(
    class_root: Path, options: Options, hidden: list[Path], api: dict[str, str]
) -> dict[str, dict[str, Any]]:
    idle_seconds = max(1, round(options.idle_minutes * 60))
    culler = [sys.executable, "-m", "jupyterhub_idle_culler", f"--timeout={idle_seconds}"]
    return {
        "JupyterHub": {
            "bind_url": f"{options.scheme}://{options.host}:{options.port}{options.base_path}",
            "hub_bind_url": api["url"],
            "ssl_cert": str(options.certificate.resolve()) if options.certificate else "",
            "ssl_key": str(options.key.resolve()) if options.key else "",
            "authenticator_class": "regmetrics.hub.servers.authenticator.RegisterAuthenticator",
            "spawner_class": "regmetrics.hub.servers.spawner.ClassSpawner",
            "services": [
                {"name": "culler", "command": [*culler, f"--cull-every={min(idle_seconds, 60)}"]},
                {"name": "regmetrics", "api_token": api["token"]},
            ],
            "load_roles": [
                {"name": "culler", "scopes": CULLER_SCOPES, "services": ["culler"]},
                {"name": "command", "scopes": ["proxy", "admin:users"], "services": ["regmetrics"]},
            ],
        },
        "ConfigurableHTTPProxy": {
            "command": _dies_with_parent(str(locate(PROXY))),
            "log_level": "warn",
            "api_url": f"http://127.0.0.1:{random_port()}",
        },
        # "All" are those whom the authenticator finds in the register.
        "Authenticator": {"allow_all": True},
        "RegisterAuthenticator": {"class_root": str(class_root)},
        "ClassSpawner": {
            "class_root": str(class_root),
            "hidden": [str(path) for path in hidden],
            "memory_mb": options.memory_mb,
            "processes": options.processes,
            "disk_mb": options.disk_mb,
            "language": current_language(),
            "poll_interval": 10,
            "cmd": [sys.executable, "-P", "-m", "jupyterhub.singleuser"],
            "env_keep": [],
            # A whole class logs in at the same moment.
            "start_timeout": 600,
            "http_timeout": 600,
            "interrupt_timeout": 5,
            "term_timeout": 2,
        },
    }
