"""JupyterLab on the user's own machine, and the browser that shows it."""

import json
import os
import sys
import webbrowser
from collections.abc import Sequence
from pathlib import Path

from regmetrics.course.template import LAB_LOCALES
from regmetrics.kit.language import _

# The folder of a student's copy that holds `student_settings`.
SETTINGS = ".lab"

# nbgrader brings Jupyter Notebook with it, and a second interface loses its maths fonts.
_UNUSED_PANELS = ["@jupyter/nbgrader", "@jupyter-notebook/lab-extension"]
_UNUSED_SERVERS = [
    "notebook",
    "nbgrader.server_extensions.assignment_list",
    "nbgrader.server_extensions.course_list",
    "nbgrader.server_extensions.formgrader",
    "nbgrader.server_extensions.validate_assignment",
]


def has_browser() -> bool:
    """Not over SSH or in CI, where Python would start a text browser in the terminal."""
    has_screen = any(os.environ.get(name) for name in ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"])
    return has_screen or sys.platform in ("win32", "darwin")


def open_in_browser(page: Path) -> bool:
    """Show a file where there is a browser, and say whether it was shown."""
    return has_browser() and webbrowser.open(page.resolve().as_uri())


def run_lab(root: Path, url: str, options: Sequence[str] = (), config: Path | None = None) -> None:
    """Serve `root` on loopback until interrupted, starting at `url`, such as "/formgrader".

    `options` are those of `jupyter lab`, and `config` is one more folder of Jupyter settings.
    """
    if config:
        searched = [str(config.resolve()), os.environ.get("JUPYTER_CONFIG_PATH", "")]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, searched))
    os.chdir(root)

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--LabApp.default_url={url}",
            f"--LabApp.open_browser={has_browser()}",
            "--ServerApp.allow_root=True",
            *options,
        ]
    )


def student_settings(language: str) -> dict[str, bytes]:
    """A folder of Jupyter settings: menus in the language, no news and no teacher's tools."""
    settings = {
        "labconfig/default_setting_overrides.json": {
            "@jupyterlab/translation-extension:plugin": {"locale": LAB_LOCALES[language]},
            "@jupyterlab/apputils-extension:notification": {
                "fetchNews": "false",
                "checkForUpdates": False,
            },
        },
        "labconfig/page_config.json": {"disabledExtensions": dict.fromkeys(_UNUSED_PANELS, True)},
        "jupyter_lab_config.json": {"LabApp": {"extension_manager": "readonly"}},
        "jupyter_server_config.json": {
            "ServerApp": {"jpserver_extensions": dict.fromkeys(_UNUSED_SERVERS, False)}
        },
    }
    return {name: json.dumps(content, indent=1).encode() for name, content in settings.items()}


def lesson_tabs(folder: str) -> dict[str, bytes]:
    """Settings, to go in `folder`, that mark a lesson's tab: its exercises have the same name."""
    word = json.dumps(_("Lesson") + ": ", ensure_ascii=False)
    style = f'.lm-TabBar-tab[title*="lessons/"] .lm-TabBar-tabLabel::before {{ content: {word} }}'
    settings = {
        "LabApp": {"custom_css": True},
        "ServerApp": {"tornado_settings": {"static_custom_path": [folder]}},
    }
    return {"custom.css": style.encode(), "jupyter_config.json": json.dumps(settings).encode()}
