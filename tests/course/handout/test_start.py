"""start.py installs from the school's own index, and has pip finish what uv cannot."""

import json
import os
import shutil
import subprocess
import sys
from zipfile import ZipFile

from regmetrics.course.template import PACKAGE

# It notes what it was told, and fails after it has left a broken library behind.
FAILING_UV = """
import json, os, pathlib, sys
pathlib.Path("told.json").write_text(json.dumps(dict(os.environ)))
pathlib.Path(__file__).with_name("broken.py").touch()
sys.exit(1)
"""


def publish(index, name, code):
    (index / name).mkdir(parents=True)
    wheel, about = f"{name}-1-py3-none-any.whl", f"{name}-1.dist-info"
    with ZipFile(index / name / wheel, "w") as archive:
        archive.writestr(f"{name}.py", code)
        archive.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
        archive.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{about}/RECORD", "")
    (index / name / "index.html").write_text(f'<a href="{wheel}">{wheel}</a>')


def test_uv_is_told_of_the_index_and_pip_starts_afresh_if_it_fails(tmp_path):
    index, home = tmp_path / "index", tmp_path / "El curs"
    publish(index, "uv", FAILING_UV)
    publish(index, "jupyterlab", "print('The course is open')")
    home.mkdir()
    shutil.copy(PACKAGE / "course/handout/start/start.py", home)
    (home / "requirements.txt").write_text("jupyterlab\n")
    settings = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    settings |= {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": index.as_uri()}
    said = subprocess.check_output(
        [sys.executable, home / "start.py"], env=settings, stdin=subprocess.DEVNULL, text=True
    )
    assert "The course is open" in said
    assert json.loads((home / "told.json").read_text())["UV_DEFAULT_INDEX"] == index.as_uri()
    assert not list(home.rglob("broken.py"))
