"""The Jupyter settings and environment of students and of the teacher."""

import json
from typing import Any

from regmetrics.course.handout.jupyter import lesson_tabs, student_settings
from regmetrics.files import replace_files
from regmetrics.hub.host.machine.hub_folder import HubFolder
from regmetrics.hub.host.machine.programs import PYTHON_BIN, SYSTEM_PATH
from regmetrics.hub.host.people.register import MemberRole
from regmetrics.kit.language import _, current_language

Settings = dict[str, Any]

OVERRIDES = "labconfig/default_setting_overrides.json"
KERNELS = f"{__package__}.forked_kernels"
AUTOSAVE_SECONDS = 30
IDLE_KERNEL_SECONDS = 1800
# Hand in takes the notebook in use. Side by side, pressing another's button does not change that.
BUTTON_ONLY_WHERE_IN_USE = b"""
.lm-DockPanel:has(> .lm-TabBar ~ .lm-TabBar) .jp-NotebookPanel:not(:focus-within)
[data-jp-item-name="hand-in"] { visibility: hidden }
"""
# The libraries read these as they are imported, so the launcher has them too.
LIBRARY_ENVIRONMENT = {
    "PATH": f"{PYTHON_BIN}:{SYSTEM_PATH}",
    "LANG": "C.UTF-8",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    # A thread for each core, in each kernel, would use up a student's processes.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


def server_environment(hub: HubFolder, role: MemberRole) -> dict[str, str]:
    return LIBRARY_ENVIRONMENT | {
        "SHELL": "/bin/bash",
        "JUPYTER_CONFIG_PATH": str(hub.settings / role),
        # Each server has a /tmp of its own, so it starts even when the home is full.
        "JUPYTER_RUNTIME_DIR": "/tmp/jupyter",
        "IPYTHONDIR": "/tmp/ipython",
    }


def write_settings(hub: HubFolder, class_page: str) -> None:
    for role in MemberRole:
        files = {
            name: json.loads(text) for name, text in student_settings(current_language()).items()
        }
        files[OVERRIDES] |= _interface(class_page, role)
        # The debugger opens a port with no password, and the other offers to install things.
        unused = ["@jupyterlab/debugger-extension", "@jupyterlab/extensionmanager-extension"]
        files["labconfig/page_config.json"]["disabledExtensions"] |= dict.fromkeys(unused, True)
        server = files["jupyter_server_config.json"]
        server["ServerApp"]["jpserver_extensions"]["jupyter_lsp"] = False
        if role is MemberRole.TEACHER:
            server["ServerApp"]["kernel_manager_class"] = f"{KERNELS}.TeachersKernels"
        server |= {
            # Anyone on the machine could listen to a kernel's TCP port, and so read its cells.
            "KernelManager": {"transport": "ipc"},
            "MappingKernelManager": {
                "cull_idle_timeout": IDLE_KERNEL_SECONDS,
                "kernel_manager_class": f"{KERNELS}.ForkingKernelManager",
            },
            # The bin is in the home, so it would free no room.
            "FileContentsManager": {"delete_to_trash": False, "always_delete_dir": True},
        }
        contents = {name: json.dumps(content, indent=1).encode() for name, content in files.items()}
        contents |= lesson_tabs(str(hub.settings / role))
        contents["custom.css"] += BUTTON_ONLY_WHERE_IN_USE
        replace_files(hub.settings / role, contents)


def _interface(class_page: str, role: MemberRole) -> Settings:
    """A menu for the class page and, for a student, a button that saves and hands in."""
    open_page = {"url": class_page, "text": _("Class page"), "newBrowserTab": True}
    hand_in = open_page | {"url": f"{class_page}hand-in"}
    menu = {"id": "regmetrics-class", "label": _("Class"), "rank": 900}
    button = {
        "name": "hand-in",
        "label": _("Hand in"),
        "caption": _("Save all your notebooks, and hand in the assignment that this one is in"),
        "rank": 900,
        "command": "apputils:run-all-enabled",
        "args": {"commands": ["docmanager:save-all", "help:open"], "args": hand_in},
    }
    return {
        "@jupyterlab/docmanager-extension:plugin": {
            "autosaveInterval": AUTOSAVE_SECONDS,
            "defaultViewers": {"markdown": "Markdown Preview"},
        },
        "@jupyterlab/mainmenu-extension:plugin": {
            "menus": [menu | {"items": [{"command": "help:open", "args": open_page}]}]
        },
        "@jupyterlab/notebook-extension:panel": {
            "toolbar": [button] if role is MemberRole.STUDENT else []
        },
    }
