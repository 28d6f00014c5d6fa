"""What `regmetrics hub` asks of the JupyterHub that it runs."""

import json
import time
from contextlib import suppress
from http import HTTPStatus

import requests

from regmetrics.errors import UserError
from regmetrics.hub.host.machine.hub_folder import HubFolder
from regmetrics.hub.host.options import SERVICE

PATIENCE_SECONDS = 60


def is_ready(hub: HubFolder) -> bool:
    """Whether servers can be started, and the proxy has its route to the class's service."""
    with suppress(requests.RequestException):
        routes = _call(hub, "GET", "proxy").json().values()
        return hub.launcher_socket.exists() and any(
            route["data"].get("service") == SERVICE for route in routes
        )
    return False


def sign_out(hub: HubFolder, username: str) -> None:
    """Stop a member's server and end their sessions. Their next login starts afresh."""
    if not hub.is_running():
        return
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(requests.RequestException):
            user = _call(hub, "GET", f"users/{username}")
            if user.status_code == HTTPStatus.NOT_FOUND:
                return
            # The Hub does not stop a server that is still starting.
            if not user.json().get("pending") and _call(hub, "DELETE", f"users/{username}").ok:
                return
        time.sleep(0.2)
    raise UserError(f"The change is made, but {username} may still be logged in; restart the Hub.")


def stop_server(hub: HubFolder, username: str) -> None:
    with suppress(requests.RequestException):
        _call(hub, "DELETE", f"users/{username}/server")


def _call(hub: HubFolder, method: str, path: str) -> requests.Response:
    api = json.loads(hub.api.read_text(encoding="utf-8"))
    with requests.Session() as session:
        session.trust_env = False  # The school's web proxy must not be sent the token.
        session.headers["Authorization"] = f"token {api['token']}"
        return session.request(method, f"{api['url']}hub/api/{path}", timeout=PATIENCE_SECONDS)
