"""What a class can set in its nbgrader_config.py, as `c.RegMetrics.<name>`."""

from traitlets import Bool, Float, Integer, Unicode
from traitlets.config import Configurable


class RegMetrics(Configurable):
    language = Unicode("en", help="The language of the handout, feedback and report.").tag(
        config=True
    )
    unconfined = Bool(False, help="Run students' code with the teacher's rights.").tag(config=True)
    cell_seconds = Float(
        None,
        allow_none=True,
        min=0.1,
        help="Processor time for one cell or call. Unset: the subject's, or else Execute.timeout.",
    ).tag(config=True)
    notebook_seconds = Float(
        300, min=1, help="Time that one notebook may spend working or waiting."
    ).tag(config=True)
    memory_mb = Integer(1024, min=64, help="Memory that one notebook may add.").tag(config=True)
    processes = Integer(16, min=1, help="Processes of one notebook at a time.").tag(config=True)
    output_kb = Integer(1024, min=1, help="Output kept from one cell.").tag(config=True)
    file_mb = Integer(64, min=1, help="Size of a file that a notebook writes.").tag(config=True)
    disk_mb = Integer(256, min=1, help="Disk space that one notebook may add.").tag(config=True)
    submission_mb = Integer(200, min=1, help="Size of a submission, unpacked.").tag(config=True)
    show_hidden_messages = Bool(
        False, help="Let feedback give the message of a hidden test that failed."
    ).tag(config=True)
    late_percent_per_day = Float(
        0, min=0, max=100, help="Taken off the marks earned, for each day of lateness begun."
    ).tag(config=True)
    scale = Float(
        None, allow_none=True, min=1, help="Adds the total on this scale to grades.csv, as `mark`."
    ).tag(config=True)
