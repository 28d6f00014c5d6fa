"""Stock JupyterHub with its proxy and the class's service, and the launcher, as child processes."""

import json
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from jupyterhub.utils import random_port

from regmetrics.hub.host.jupyterhub.authenticator import COOKIE_KEY, SERVICE
from regmetrics.hub.host.machine.hub_folder import HubFolder
from regmetrics.hub.host.machine.programs import locate, search_path
from regmetrics.hub.host.options import Options
from regmetrics.hub.host.preflight import PROXY
from regmetrics.hub.host.servers.lab_settings import LIBRARY_ENVIRONMENT

STOP_SECONDS = 30
CULLER_SCOPES = ["list:users", "read:users:activity", "read:servers", "delete:servers"]
GROUPS = [f"{SERVICE}-teachers", f"{SERVICE}-students"]
Process = subprocess.Popen[bytes]


@contextmanager
def launcher_process(hub: HubFolder) -> Iterator[Process]:
    hub.launcher_socket.unlink(missing_ok=True)
    environment = LIBRARY_ENVIRONMENT | {"HOME": str(hub.private)}
    with _running(
        hub, ["regmetrics.hub.host.servers.launcher", hub.hub_id], environment
    ) as process:
        yield process


@contextmanager
def hub_process(hub: HubFolder, options: Options, spawner: dict[str, Any]) -> Iterator[Process]:
    """`spawner` is the configuration of `ClassSpawner`."""
    api = {"url": f"http://127.0.0.1:{random_port()}{options.base_path}"}
    api["token"] = secrets.token_hex(32)
    hub.api.write_text(json.dumps(api), encoding="utf-8")
    config = hub.private / "jupyterhub_config.json"
    config.write_text(json.dumps(_config(hub, options, spawner, api)), encoding="utf-8")
    # It holds only sessions and routes, which a restart ends.
    (hub.private / "jupyterhub.sqlite").unlink(missing_ok=True)
    environment = {"PATH": search_path(), "LANG": "C.UTF-8", COOKIE_KEY: secrets.token_hex(32)}
    environment["REGMETRICS_BASE_PATH"] = options.base_path
    with _running(hub, ["jupyterhub", f"--config={config}"], environment) as process:
        yield process


@contextmanager
def _running(hub: HubFolder, module: list[str], environment: dict[str, str]) -> Iterator[Process]:
    with (hub.private / "hub.log").open("ab") as log:
        process = subprocess.Popen(
            # Not with -P, which would keep a forked kernel from importing what is beside it.
            _dies_with_parent(sys.executable, "-m", *module),
            cwd=hub.private,
            env=environment,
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


def _dies_with_parent(*command: object) -> list[str]:
    return [str(word) for word in (locate("setpriv"), "--pdeathsig", "TERM", *command)]


def _config(
    hub: HubFolder, options: Options, spawner: dict[str, Any], api: dict[str, str]
) -> dict[str, dict[str, Any]]:
    idle_seconds = max(1, round(options.idle_minutes * 60))
    culler = [sys.executable, "-m", "jupyterhub_idle_culler", f"--timeout={idle_seconds}"]
    guard = Path(__file__).with_name("own_server_only.mjs")
    return {
        "JupyterHub": {
            "bind_url": f"{options.scheme}://{options.host}:{options.port}{options.base_path}",
            "hub_bind_url": api["url"],
            "ssl_cert": str(options.certificate.resolve()) if options.certificate else "",
            "ssl_key": str(options.key.resolve()) if options.key else "",
            "default_url": f"{options.base_path}services/{SERVICE}/open",
            "authenticator_class": f"{__package__}.authenticator.RegisterAuthenticator",
            "spawner_class": f"{__package__}.spawner.ClassSpawner",
            "concurrent_spawn_limit": 0,
            "services": [
                _service(hub, options, spawner["class_root"]),
                {"name": "culler", "command": [*culler, f"--cull-every={min(idle_seconds, 60)}"]},
                {"name": "command", "api_token": api["token"]},
            ],
            "load_roles": [
                _role("members", [f"access:services!service={SERVICE}"], groups=GROUPS),
                _role("class-list", [f"read:groups!group={GROUPS[1]}"], services=[SERVICE]),
                _role("culler", CULLER_SCOPES, services=["culler"]),
                _role("command", ["proxy", "admin:users", "servers"], services=["command"]),
            ],
        },
        "ConfigurableHTTPProxy": {
            "command": _dies_with_parent(locate("node"), guard, locate(PROXY)),
            "log_level": "warn",
            "api_url": f"http://127.0.0.1:{random_port()}",
        },
        # "All" are those whom the authenticator finds in the register.
        "Authenticator": {"allow_all": True, "manage_groups": True},
        "RegisterAuthenticator": {"class_root": spawner["class_root"]},
        # A whole class logs in at the same moment.
        "Spawner": {"start_timeout": 300, "http_timeout": 300, "poll_interval": 2, "env_keep": []},
        "ClassSpawner": spawner,
    }


def _service(hub: HubFolder, options: Options, class_root: str) -> dict[str, Any]:
    """As on any other Hub. The service takes on the rights of the class folder's owner."""
    return {
        "name": SERVICE,
        "url": f"http://127.0.0.1:{random_port()}",
        "command": [
            *[sys.executable, "-P", "-m", "regmetrics", "service", class_root, "--folder="],
            f"--proxy={options.scheme}://127.0.0.1:{options.port}",
            f"--homes={hub.homes}",
        ],
        "cwd": "/",
        "oauth_no_confirm": True,
        "oauth_client_allowed_scopes": ["access:servers!user", "read:servers!user"],
    }


def _role(name: str, scopes: list[str], **holders: list[str]) -> dict[str, Any]:
    return {"name": name, "scopes": scopes, **holders}
