"""Parts of a start that need no Hub. tests/systemd has the whole of it, on a slow machine."""

import os
import socket
import subprocess
import sys

from jupyterhub.utils import random_port
from support.hub import PROGRAM
from support.hub_member import wait_for


def test_the_services_port_is_open_while_its_class_is_still_being_read(tmp_path):
    reading, port = tmp_path / "reading", random_port()
    (tmp_path / "source").mkdir()
    (tmp_path / "nbgrader_config.py").write_text(
        f"import time; open({str(reading)!r}, 'w'); time.sleep(300)", encoding="utf-8"
    )
    names = ["SERVICE_NAME", "API_TOKEN", "CLIENT_ID"]
    given = {f"JUPYTERHUB_{name}": "any" for name in names}
    given["JUPYTERHUB_SERVICE_URL"] = f"http://127.0.0.1:{port}"
    with subprocess.Popen([PROGRAM, "service", tmp_path], env=os.environ | given) as service:
        try:
            wait_for(lambda: reading.exists() or service.poll(), "the class to be read")
            socket.create_connection(("127.0.0.1", port)).close()
        finally:
            service.kill()


def test_a_process_that_uncovers_a_folder_sees_what_is_mounted_later(root, tmp_path):
    """As the service must, when a full home is made larger. systemd shares all mounts."""
    code = f"""
import os, subprocess
from regmetrics.hub.host.machine.namespaces import uncover
mount = "read line; mount -t tmpfs none {tmp_path}"
machine = subprocess.Popen(mount, shell=True, stdin=subprocess.PIPE)
uncover({{}})
machine.communicate(b"now")
assert os.path.ismount({str(tmp_path)!r})
"""
    # The first keeps the test's mount from the real machine.
    shared = ["unshare", "--mount", "unshare", "--mount", "--propagation=shared"]
    subprocess.run([*shared, sys.executable, "-c", code], check=True)
