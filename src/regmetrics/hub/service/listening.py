"""Open the service's port before anything slow is imported.

JupyterHub 5 exits if the port of a service that it has started stays shut for 10 s. Once the port
is open, its request waits there for an answer, as do those of students during a restart.
"""

import os
import socket
from urllib.parse import urlsplit

from tornado.netutil import bind_sockets

from regmetrics.errors import UserError

BACKLOG = 2048


def open_port() -> list[socket.socket]:
    for variable in ("JUPYTERHUB_SERVICE_URL", "JUPYTERHUB_API_TOKEN", "JUPYTERHUB_CLIENT_ID"):
        if not os.environ.get(variable):
            raise UserError(f"The service was given no {variable}: see docs/service.md.")
    address = urlsplit(os.environ["JUPYTERHUB_SERVICE_URL"])
    return bind_sockets(address.port or 80, address.hostname, backlog=BACKLOG)
