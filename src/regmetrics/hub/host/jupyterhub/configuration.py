"""The configuration of stock JupyterHub, its proxy and the class's service."""

import json
import secrets
import sys
from pathlib import Path
from typing import Any

from jupyterhub.utils import random_port

from regmetrics.hub.host.jupyterhub.authenticator import COOKIE_KEY
from regmetrics.hub.host.machine.hub_folder import HubFolder
from regmetrics.hub.host.machine.programs import PROXY, SEARCH_PATH, dying_with_parent, locate
from regmetrics.hub.host.options import SERVICE, START_SECONDS, Options
from regmetrics.hub.host.people.register import Register

CULLER_SCOPES = ["list:users", "read:users:activity", "read:servers", "delete:servers"]
GROUPS = [f"{SERVICE}-teachers", f"{SERVICE}-students"]


def configure(hub: HubFolder, options: Options, class_root: Path) -> dict[str, str]:
    """Write the configuration in the Hub's private folder. Returns JupyterHub's environment."""
    url, token = f"http://127.0.0.1:{random_port()}{options.base_path}", secrets.token_hex(32)
    hub.api.write_text(json.dumps({"url": url, "token": token}), encoding="utf-8")
    idle_seconds = max(1, round(options.idle_minutes * 60))
    culler = [sys.executable, "-m", "jupyterhub_idle_culler", f"--timeout={idle_seconds}"]
    guard = Path(__file__).with_name("own_server_only.mjs")
    students = [member.username for member in Register.load(class_root).students]
    # After a crash, JupyterHub would end whichever process has the old proxy's id by now.
    (proxy_id := hub.private / "jupyterhub-proxy.pid").unlink(missing_ok=True)
    config = {
        "JupyterHub": {
            "bind_url": f"{options.scheme}://{options.host}:{options.port}{options.base_path}",
            "hub_bind_url": url,
            # It holds only sessions and routes, which a restart ends.
            "db_url": "sqlite:///:memory:",
            "ssl_cert": str(options.certificate.resolve()) if options.certificate else "",
            "ssl_key": str(options.key.resolve()) if options.key else "",
            "default_url": f"{options.base_path}services/{SERVICE}/open",
            "authenticator_class": f"{__package__}.authenticator.RegisterAuthenticator",
            "spawner_class": f"{__package__}.spawner.ClassSpawner",
            "proxy_class": f"{__package__}.proxy.PatientProxy",
            "concurrent_spawn_limit": 0,
            "services": [
                _service(hub, options, class_root),
                {"name": "culler", "command": [*culler, f"--cull-every={min(idle_seconds, 60)}"]},
                {"name": "command", "api_token": token},
            ],
            "load_roles": [
                _role("members", [f"access:services!service={SERVICE}"], groups=GROUPS),
                # The service's account owns the passwords, so `tokens` gives it nothing new.
                _role("class", [f"read:groups!group={GROUPS[1]}", "tokens"], services=[SERVICE]),
                _role("culler", CULLER_SCOPES, services=["culler"]),
                _role("command", ["proxy", "admin:users", "servers"], services=["command"]),
            ],
        },
        "ConfigurableHTTPProxy": {
            "command": dying_with_parent(locate("node"), guard, locate(PROXY)),
            "log_level": "warn",
            "pid_file": str(proxy_id),
            "api_url": f"http://127.0.0.1:{random_port()}",
        },
        # "All" are those whom the authenticator finds in the register.
        # Naming the students makes the Hub know them before they log in, to collect their exams.
        "Authenticator": {"allow_all": True, "manage_groups": True, "allowed_users": students},
        "RegisterAuthenticator": {"class_root": str(class_root)},
        "Spawner": {
            "start_timeout": START_SECONDS,
            "http_timeout": START_SECONDS,
            "poll_interval": 2,
            "env_keep": [],
        },
        "ClassSpawner": {"hub_id": hub.hub_id},
    }
    (hub.private / "jupyterhub_config.json").write_text(json.dumps(config), encoding="utf-8")
    for_the_guard = {COOKIE_KEY: secrets.token_hex(32), "REGMETRICS_BASE_PATH": options.base_path}
    return {"PATH": SEARCH_PATH, "LANG": "C.UTF-8"} | for_the_guard


def _service(hub: HubFolder, options: Options, class_root: Path) -> dict[str, Any]:
    """As on any other Hub. The service takes on the rights of the class folder's owner."""
    return {
        "name": SERVICE,
        "url": f"http://127.0.0.1:{random_port()}",
        "command": [
            *[sys.executable, "-P", "-m", "regmetrics", "service", str(class_root), "--folder="],
            f"--proxy={options.scheme}://127.0.0.1:{options.port}",
            f"--homes={hub.homes}",
        ],
        "cwd": "/",
        "timeout": START_SECONDS,
        "oauth_no_confirm": True,
        "oauth_client_allowed_scopes": ["access:servers!user", "read:servers!user"],
    }


def _role(name: str, scopes: list[str], **holders: list[str]) -> dict[str, Any]:
    return {"name": name, "scopes": scopes, **holders}
