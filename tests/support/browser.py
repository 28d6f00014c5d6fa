"""A real Chromium, and a real Jupyter server for it to visit."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

PATIENCE_MS = 120_000
OFFLINE_LAB = [
    *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


@contextmanager
def chromium():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking", "--disable-component-update"],
        )


@contextmanager
def jupyter_server(command, scratch, cwd=None):
    """Run a command that serves Jupyter, on a free port. Gives its address and its token."""
    env = {f"JUPYTER_{name}_DIR": str(scratch / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    env |= {"JUPYTER_PORT": "0", "DISPLAY": "", "WAYLAND_DISPLAY": "", "BROWSER": ""}
    with subprocess.Popen(
        command, cwd=cwd, env=os.environ | env, stdin=subprocess.DEVNULL
    ) as server:
        try:
            while not any(scratch.glob("RUNTIME/jpserver-*-open.html")):
                assert server.poll() is None, "Jupyter did not start"
                time.sleep(0.1)
            info = json.loads(next(scratch.glob("RUNTIME/jpserver-*.json")).read_bytes())
            yield info["url"], info["token"]
        finally:
            server.terminate()
