"""`regmetrics mark`, running, and the browser's view of it."""

import re
import time
from contextlib import contextmanager

from support.forked_command import started


@contextmanager
def mark_server(root, *options):
    """Gives the process, and the address that it prints."""
    no_browser = dict.fromkeys(["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"], "")
    arguments = list(map(str, ["mark", root, *options]))
    with started("regmetrics", arguments, env=no_browser) as (server, (printed, errors)):
        printed.touch()
        while not (found := re.search(r"(http://\S+)\n", printed.read_text())):
            assert server.is_alive(), errors.read_text()
            time.sleep(0.02)
        yield server, found[1]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


SCRIPT = "<script>ran()</script><img src=x onerror='ran()'>"
