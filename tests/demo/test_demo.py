import re
import shutil
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from support.accessibility import barriers
from support.browser import chromium
from support.commands import run
from support.marks import file_times, read_csv

from regmetrics.course.handout.contents import handout_files
from regmetrics.course.handout.start_page import START_PAGE
from regmetrics.course.template import COURSE_ROOT
from regmetrics.demo import moodle_files
from regmetrics.demo import run as demo_module
from regmetrics.demo.sample_students import SAMPLES
from regmetrics.demo.sample_work import sample_notebooks
from regmetrics.execution import confinement
from regmetrics.kit.language import catalogue, use_language
from regmetrics.migration.upgrade import open_class


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The class folder and what the command printed, with no DIR given."""
    scratch = tmp_path_factory.mktemp("demo")
    no_screen = dict.fromkeys(["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"], "")
    done = run("regmetrics", "demo", cwd=COURSE_ROOT, env=no_screen | {"TMPDIR": str(scratch)})
    [root] = scratch.glob("regmetrics-demo-*")
    return root, done.stdout


def by_name(root):
    return {row["name"].split()[0]: row for row in read_csv(root / "grades.csv")}


def test_it_shows_each_students_mark_and_feedback(demo):
    root, printed = demo
    rows = by_name(root)
    assert rows["Alba"]["total"] == rows["Carme"]["total"] == rows["Alba"]["maximum"]
    assert (rows["Farid"]["04-r2"], rows["Elena"]["minutes_late"]) == ("0", "540")
    assert rows.pop("Jordi")["attention"] == "absent"
    for row in rows.values():
        assert re.search(rf"{row['name']} +{row['total']} / ", printed)
    pages = re.findall(r"feedback/\S+\.html", printed)
    assert len(pages) == len(SAMPLES) and all((root / page).is_file() for page in pages)


def test_moodle_gets_the_marks_that_are_complete(demo):
    root, _printed = demo
    rows = by_name(root)
    for filled in read_csv(root / "moodle/grades.csv"):
        row = rows.get(filled["Full name"].split()[0])
        if row and row["waiting"] == "0":
            share = float(row["total"]) / float(row["maximum"])
            assert float(filled["Grade"]) == pytest.approx(10 * share, abs=0.005)
        else:
            assert filled["Grade"] == ""
    with ZipFile(root / "moodle/feedback.zip") as archive:
        assert len(archive.namelist()) == len(SAMPLES)


def test_the_report_ranks_the_mistakes_that_the_samples_make(demo):
    root, _printed = demo
    report = BeautifulSoup((root / "report.html").read_bytes(), "html.parser")
    commonest = [link.text for link in report.select(".mistakes li")[0].select("a")]
    assert commonest == [sample.name for sample in SAMPLES if "rmse.halved" in sample.mistakes]


def test_the_pages_fit_a_phone_suit_everybody_and_fetch_nothing(demo, tmp_path):
    root, _printed = demo
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 320, "height": 640})
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto((root / "report.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert barriers(page) == []
        page.locator(".students").get_by_text("Bruno Sample").click()
        page.wait_for_url("**/feedback.html")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert page.locator("math").is_visible()
        assert barriers(page) == []

        (tmp_path / START_PAGE).write_bytes(handout_files(open_class(root))[START_PAGE])
        page.goto((tmp_path / START_PAGE).as_uri())
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert barriers(page) == []
        assert len(requested) == 3


def test_a_run_with_nothing_new_rewrites_no_output(demo):
    root, _printed = demo
    before, downloads = file_times(root), root / "sample-downloads"
    options = [
        "--moodle",
        downloads / "submissions.zip",
        "--worksheet",
        downloads / "worksheet.csv",
    ]
    run("regmetrics", "grade", root, *options)
    changed = [path for path, time in file_times(root).items() if before.get(path) != time]
    assert not [path for path in changed if not path.is_relative_to(root / ".regmetrics")]


def test_the_copy_is_pointed_out_and_nobody_honest_is(demo):
    signs = {
        name: {"alike", "others-numbers", "other-name"}
        & set(re.findall(r"[\w-]+", row["attention"]))
        for name, row in by_name(demo[0]).items()
    }
    found = {name: words for name, words in signs.items() if words}
    assert found == {"Alba": {"alike"}, "Kira": {"alike", "others-numbers"}}


def test_a_notebook_in_no_students_folder_is_pointed_out(demo, tmp_path):
    root = shutil.copytree(demo[0], tmp_path / "class")
    (root / "submitted" / "stray.ipynb").touch()
    assert re.search(
        r"Not graded, .*\(1\): .*stray\.ipynb", run("regmetrics", "grade", root).stdout
    )


def test_it_runs_in_another_language_where_nothing_can_confine(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(confinement, "obstacle", lambda: "it is not Linux")
    monkeypatch.setattr(demo_module, "open_in_browser", lambda page: False)
    for module in (demo_module, moodle_files):
        monkeypatch.setattr(module, "SAMPLES", SAMPLES[:1])
    try:
        demo_module.run_demo(tmp_path / "class", "ca")
    finally:
        use_language("en")
    printed = capsys.readouterr().out
    assert "unconfined, because it is not Linux" in printed and "Nothing handed in" in printed
    alba = by_name(tmp_path / "class")["Alba"]
    assert alba["total"] == alba["maximum"]
    report = (tmp_path / "class/report.html").read_text(encoding="utf-8")
    assert '<html lang="ca">' in report and catalogue("ca").gettext("Class report") in report


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "mine.txt").touch()
    done = run("regmetrics", "demo", tmp_path, check=False)
    assert done.returncode == 1 and "already in use" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_a_sample_cannot_answer_a_cell_that_does_not_exist():
    with pytest.raises(KeyError, match="mea"):
        sample_notebooks("Alba Sample", answers={"mea": "1"})
