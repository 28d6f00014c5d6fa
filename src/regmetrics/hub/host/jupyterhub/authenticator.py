"""Log in with the password on the slip. It is the Hub's alone: the Linux accounts have none."""

import hmac
import os
from pathlib import Path
from typing import Any

from jupyterhub.auth import Authenticator
from jupyterhub.utils import get_browser_protocol
from traitlets import Unicode

from regmetrics.hub.host.options import SERVICE
from regmetrics.hub.host.people.register import Register

# The proxy lets a browser reach only the server that this cookie is for: see own_server_only.mjs.
COOKIE = "regmetrics-server"
COOKIE_KEY = "REGMETRICS_COOKIE_KEY"
# Longer than the Hub's own login lasts.
COOKIE_DAYS = 31


class RegisterAuthenticator(Authenticator):
    class_root = Unicode(help="The class folder.").tag(config=True)

    async def authenticate(self, handler: Any, data: dict[str, str]) -> dict[str, Any] | None:
        # Read at each login, so that latecomers and new passwords need no restart.
        register = Register.load(Path(self.class_root))
        member = register.find(data.get("username", "").strip().lower())
        typed = data.get("password", "").strip().lower().encode()
        if not (
            member and member.password and hmac.compare_digest(typed, member.password.encode())
        ):
            return None
        is_https = get_browser_protocol(handler.request) == "https"
        handler.set_cookie(
            # A browser takes a cookie so named only over HTTPS, so no other port can plant one.
            f"__Secure-{COOKIE}" if is_https else COOKIE,
            hmac.new(
                os.environ[COOKIE_KEY].encode(), member.username.encode(), "sha256"
            ).hexdigest(),
            path=f"{handler.base_url}user/",
            expires_days=COOKIE_DAYS,
            httponly=True,
            secure=is_https,
            samesite="Lax",
        )
        return {"name": member.username, "groups": [f"{SERVICE}-{member.role}s"]}
