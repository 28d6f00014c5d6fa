"""`regmetrics mark`, running, and the browser's view of it."""

import os
import re
import subprocess
from contextlib import contextmanager

from support.commands import command


@contextmanager
def mark_server(root, *options):
    """Gives the process, and the address that it prints."""
    no_browser = dict.fromkeys(["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"], "")
    with subprocess.Popen(
        command("regmetrics", "mark", root, *options),
        env=os.environ | no_browser,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as server:
        try:
            addresses = (re.search(r"http://\S+", line) for line in server.stdout)
            yield server, next(filter(None, addresses))[0]
        finally:
            server.terminate()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


SCRIPT = "<script>ran()</script><img src=x onerror='ran()'>"
