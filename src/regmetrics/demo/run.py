"""`regmetrics demo`: the teacher's whole round trip, on a sample class."""

import sys
from datetime import date, datetime, time, timedelta
from pathlib import Path
from tempfile import mkdtemp

from regmetrics.authoring.new_class import create_class
from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.handout.jupyter import has_browser, open_in_browser
from regmetrics.course.template import ASSIGNMENT, require_language
from regmetrics.demo.moodle_files import write_download, write_worksheet
from regmetrics.demo.sample_students import SAMPLES, WRITTEN
from regmetrics.execution import confinement
from regmetrics.kit.language import _, use_language
from regmetrics.lms.import_log import ImportLog
from regmetrics.workflow import grade_and_report


def run_demo(directory: Path | None, language: str) -> None:
    require_language(language)
    use_language(language)
    due = datetime.combine(date.today() - timedelta(days=2), time(23, 59))
    folder = create_class(directory or _fresh_folder(), language, due.isoformat(" "))
    print(f"Made a class of sample students in {folder.root}", flush=True)
    if obstacle := confinement.obstacle():
        print(f"The samples run unconfined, because {obstacle}.")
    downloads = folder.root / "sample-downloads"
    report = grade_and_report(
        folder,
        download=write_download(downloads / "submissions.zip", language),
        worksheet=write_worksheet(downloads / "worksheet.csv", due),
        unconfined=obstacle is not None,
        after_grading=_mark_as_a_teacher,
    )
    print("\nEach sample student's feedback, in the class folder:")
    students = _students(folder)
    for sample in SAMPLES:
        page = Path("feedback", students[sample.name], ASSIGNMENT, "feedback.html")
        print(f"  {page}  {sample.story}")
    if not open_in_browser(report):
        print(f"\nOpen this in a browser: {report.as_uri()}")


def _fresh_folder() -> Path:
    # Ubuntu's browsers are snaps, which cannot open a file in /tmp.
    parent = Path.home() if sys.platform == "linux" and has_browser() else None
    return Path(mkdtemp(prefix="regmetrics-demo-", dir=parent))


def _students(folder: ClassFolder) -> dict[str, str]:
    return {upload.name: upload.student for upload in ImportLog(folder).uploads.values()}


def _mark_as_a_teacher(folder: ClassFolder) -> None:
    """What `regmetrics mark` would record. Some answers are left for the visitor to mark."""
    students = _students(folder)
    with folder.gradebook() as gradebook:
        for sample in SAMPLES:
            if sample.mark is not None:
                cell = (WRITTEN, "05-project", ASSIGNMENT, students[sample.name])
                grade = gradebook.find_grade(*cell)
                grade.manual_score, grade.needs_manual_grade = sample.mark, False
                gradebook.find_comment(*cell).manual_comment = sample.comment and _(sample.comment)
        gradebook.db.commit()
