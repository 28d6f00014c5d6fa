"""The Jupyter settings of students and of the teacher, one folder for each role."""

import json
from pathlib import Path
from typing import Any

from regmetrics.course.jupyter import student_settings
from regmetrics.files import replace_files
from regmetrics.hub.exchange.store import COURSE_ID, STUDENTS_ROOT, Store
from regmetrics.hub.machine.site import Site

Settings = dict[str, Any]

NBGRADER_TOOLS = ["assignment-list", "validate-assignment", "formgrader"]
NBGRADER_TOOLS += ["course-list", "create-assignment"]
OVERRIDES = "labconfig/default_setting_overrides.json"
DESK = "regmetrics.hub.servers.desk"
AUTOSAVE_SECONDS = 30
IDLE_KERNEL_SECONDS = 1800


def write_settings(site: Site, class_root: Path, language: str) -> None:
    for role, files in [("student", _student(site, language)), ("teacher", _teacher(class_root))]:
        files[OVERRIDES] = json.loads(student_settings(language)[OVERRIDES]) | {
            "@jupyterlab/docmanager-extension:plugin": {
                "autosaveInterval": AUTOSAVE_SECONDS,
                "defaultViewers": {"markdown": "Markdown Preview"},
            }
        }
        contents = {name: json.dumps(content, indent=1).encode() for name, content in files.items()}
        replace_files(site.settings / role, contents)


def _student(site: Site, language: str) -> Settings:
    exchange = "regmetrics.hub.exchange.student"
    return _server(tools=["assignment-list", "validate-assignment"]) | {
        "nbgrader_config.json": {
            "CourseDirectory": {"course_id": COURSE_ID},
            "Exchange": {"root": str(STUDENTS_ROOT)},
            "StudentExchange": {"address": str(site.socket), "language": language},
            "ExchangeFactory": {
                "fetch_assignment": f"{exchange}.FetchAssignment",
                "fetch_feedback": f"{exchange}.FetchFeedback",
                "list": f"{exchange}.List",
                "submit": f"{exchange}.Submit",
            },
            "KernelManager": {"transport": "ipc", "ip": "/tmp/validate"},
        }
    }


def _teacher(class_root: Path) -> Settings:
    # No Validate: it would run a student's notebook with the teacher's rights.
    files = _server(tools=["formgrader", "create-assignment"])
    server = files["jupyter_server_config.json"]["ServerApp"]
    server["jpserver_extensions"] |= dict.fromkeys([DESK], True)
    server["kernel_manager_class"] = "regmetrics.hub.servers.kernels.TeachersKernels"
    files["nbgrader_config.json"] = {
        "Exchange": {"root": str(Store.of_class(class_root).root)},
        "ExchangeFactory": {
            "collect": "regmetrics.hub.exchange.teacher.Collect",
            "release_feedback": "regmetrics.hub.exchange.teacher.ReleaseFeedback",
        },
        "KernelManager": {"transport": "ipc", "ip": "/tmp/nbgrader"},
    }
    return files


def _server(tools: list[str]) -> Settings:
    """JupyterLab alone, with these of nbgrader's tools."""
    extensions = {
        f"nbgrader.server_extensions.{tool.replace('-', '_')}": tool in tools
        for tool in NBGRADER_TOOLS
        if tool != "create-assignment"
    }
    # Formgrader has a tab of its own, since the Hub forbids frames.
    in_lab = set(tools) - {"formgrader"}
    disabled = [f"@jupyter/nbgrader:{tool}" for tool in NBGRADER_TOOLS if tool not in in_lab]
    # The first would offer Notebook's interface, and the second opens a port with no password.
    disabled += ["@jupyter-notebook/lab-extension", "@jupyterlab/debugger-extension"]
    disabled += ["@jupyterlab/extensionmanager-extension"]
    return {
        "labconfig/page_config.json": {"disabledExtensions": dict.fromkeys(disabled, True)},
        "jupyter_server_config.json": {
            "ServerApp": {
                "jpserver_extensions": extensions | {"notebook": False, "jupyter_lsp": False}
            },
            "LabApp": {"extension_manager": "readonly"},
            # Anyone on the machine can listen to a kernel's TCP port, and so read its cells.
            "KernelManager": {"transport": "ipc"},
            "MappingKernelManager": {"cull_idle_timeout": IDLE_KERNEL_SECONDS},
        },
    }
