"""The download and the worksheet that Moodle would give for the sample class."""

from datetime import datetime, timedelta
from pathlib import Path

from regmetrics.demo.sample_students import ABSENT, SAMPLES
from regmetrics.files import under, write_if_changed
from regmetrics.lms.moodle.worksheet import HEADINGS
from regmetrics.spreadsheets import write_csv
from regmetrics.zip_writer import as_zip

FIRST_NUMBER = 101
COLUMNS = ["identifier", "name", "grade", "maximum", "handed_in", "comment"]


def write_download(path: Path, language: str) -> Path:
    files: dict[str, bytes] = {}
    for number, sample in enumerate(SAMPLES, FIRST_NUMBER):
        files |= under(f"{sample.name}_{number}_assignsubmission_file", sample.files(language))
    write_if_changed(path, as_zip(files, is_dated=True))
    return path


def write_worksheet(path: Path, due: datetime) -> Path:
    times = {
        sample.name: f"{due + timedelta(hours=sample.hours_late):%A, %d %B %Y, %H:%M}"
        for sample in SAMPLES
    }
    times |= dict.fromkeys(ABSENT, "-")
    rows = [
        [f"Participant {number}", name, "", "10.00", time, ""]
        for number, (name, time) in enumerate(times.items(), FIRST_NUMBER)
    ]
    write_csv(path, [[HEADINGS[column][0] for column in COLUMNS], *rows])
    return path
