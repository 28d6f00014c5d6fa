"""How a Hub listens, and how it treats its servers."""

import socket
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

# The name of the class's service on this Hub.
SERVICE = "class"
# For each part to start. The machine may be slow, or a whole class may log in at the same moment.
START_SECONDS = 300


@dataclass(frozen=True)
class Options:
    port: int
    idle_minutes: float
    certificate: Path | None = None
    key: Path | None = None
    url: str | None = None
    has_internet: bool = False

    @property
    def host(self) -> str:
        """Passwords cross the network only encrypted."""
        return "0.0.0.0" if self.certificate else "127.0.0.1"

    @property
    def scheme(self) -> str:
        return "https" if self.certificate else "http"

    @property
    def base_path(self) -> str:
        return urlsplit(self.url or "").path.rstrip("/") + "/"

    @property
    def address(self) -> str:
        """What people type in their browser."""
        host = socket.gethostname() if self.certificate else self.host
        return self.url or f"{self.scheme}://{host}:{self.port}/"
