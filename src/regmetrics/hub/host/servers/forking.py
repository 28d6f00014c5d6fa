"""Starting a program by forking a process that has already imported it, which takes no time."""

import asyncio
import json
import os
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import psutil

Request = dict[str, Any]


def listen(address: Path) -> socket.socket:
    address.unlink(missing_ok=True)
    return socket.create_server(str(address), family=socket.AF_UNIX, backlog=socket.SOMAXCONN)


def serve_forks(
    listener: socket.socket, prepare: Callable[[Request], Callable[[], object]]
) -> NoReturn:
    """For each request, a child calls `prepare`, reports its id or the error, and runs the result.

    The child leaves as any Python program does, so this is called outside every `try` and `with`.
    """
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        connection, _address = listener.accept()
        # Fork before reading: a child inherits its parent's memory, and a request holds a token.
        if os.fork() == 0:
            break
        connection.close()
    listener.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    with connection, connection.makefile("rb") as stream:
        try:
            run = prepare(json.loads(stream.readline()))
        except Exception:
            connection.sendall(json.dumps({"error": traceback.format_exc()}).encode() + b"\n")
            os._exit(1)
        connection.sendall(json.dumps({"pid": os.getpid()}).encode() + b"\n")
    run()
    sys.exit(0)


async def ask_for_fork(address: Path, request: Request) -> psutil.Process:
    reader, writer = await asyncio.open_unix_connection(address)
    try:
        writer.write(json.dumps(request).encode() + b"\n")
        answer = json.loads(await reader.readline())
    finally:
        writer.close()
    if "error" in answer:
        raise RuntimeError(answer["error"])
    return psutil.Process(answer["pid"])


def replace_environment(variables: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(variables)
