from zipfile import ZipFile

from support.commands import run

from regmetrics.course.template import COURSE_ROOT
from regmetrics.files import read_files


def test_a_wheel_carries_the_course(tmp_path, made_class):
    run("hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=COURSE_ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    with ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
    assert (tmp_path / "installed/regmetrics/course/content/translations/ca/notebooks.mo").is_file()

    installed = {"PYTHONPATH": str(tmp_path / "installed")}
    run("regmetrics", "new", "class", "--seed", "practice", cwd=tmp_path, env=installed)
    run("regmetrics", "handout", "class", cwd=tmp_path, env=installed)
    assert read_files(tmp_path / "class" / "release") == read_files(made_class / "release")
    with ZipFile(tmp_path / "class" / "handout.zip") as archive:
        names = archive.namelist()
    assert {"lessons/00-start.ipynb", "regression-metrics/subject/checks/mae.py"} <= set(names)
    assert (tmp_path / "installed/regmetrics/migration/first-edition.zip").is_file()
    assert "lessons/regmetrics/kit/locale/ca/LC_MESSAGES/messages.mo" in names
