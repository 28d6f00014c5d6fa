"""Log in with the password on the slip. It is the Hub's alone: the Linux accounts have none."""

from hmac import compare_digest
from pathlib import Path
from typing import Any

from jupyterhub.auth import Authenticator
from traitlets import Unicode

from regmetrics.hub.people.register import Register


class RegisterAuthenticator(Authenticator):
    class_root = Unicode(help="The class folder.").tag(config=True)

    async def authenticate(self, handler: Any, data: dict[str, str]) -> str | None:
        # Read at each login, so that latecomers and new passwords need no restart.
        register = Register.load(Path(self.class_root))
        member = register.find(data.get("username", "").strip().lower())
        typed = data.get("password", "").strip().lower()
        if member and member.password and compare_digest(typed.encode(), member.password.encode()):
            return member.username
        return None
