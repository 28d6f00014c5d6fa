"""One submission on its way from submitted/ to the gradebook."""

import hashlib
import re
import shutil
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from nbgrader.utils import parse_utc

from regmetrics.classroom.folder import SECRET, TIMESTAMP, ClassFolder
from regmetrics.grading.assignment import Assignment
from regmetrics.grading.autograded import autograded_notebook
from regmetrics.grading.bookkeeping import Key, Ledger
from regmetrics.grading.intake.files import MOST_FILES, FileReader, TooLarge
from regmetrics.grading.intake.finding import Found, find_notebooks
from regmetrics.grading.limits import limits_for, rules_digest
from regmetrics.grading.notes import Remark, as_notes, remark
from regmetrics.grading.placing import place_files
from regmetrics.grading.plan import Job, NotebookRun
from regmetrics.grading.rebuilding import Rebuilt, rebuild
from regmetrics.grading.records import Record, read_record, write_record
from regmetrics.grading.scoring import score_notebook, score_nothing

_TIMESTAMP = PurePosixPath(TIMESTAMP)
_RECEIPTS = (_TIMESTAMP, PurePosixPath(SECRET))
# The year first, or the month in letters: 03/11/2027 could be either of two days.
_WHOLE_DATE = re.compile(r"^\d{4}\W?\d\d?\W?\d|[A-Za-z]{3}.*\b\d{4}\b.*\d:")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif")


class Work:
    def __init__(self, folder: ClassFolder, assignment: Assignment, student: str) -> None:
        self._folder, self.assignment, self.student = folder, assignment, student
        self._output = folder.path("autograded", student, assignment.name)
        self._reader = FileReader(folder.coursedir.ignore, folder.settings.submission_mb)
        self._files = self._reader.files
        self._rebuilt: dict[str, Rebuilt] = {}
        self.runs: dict[str, NotebookRun] = {}
        try:
            self._reader.read_folder(folder.submission(student, assignment.name))
        except (TooLarge, OSError, RecursionError) as error:
            self._refuse(error)
        self._files_digest = self._reader.digest()
        inputs = [self._files_digest, assignment.digest, rules_digest(folder)]
        self._digest = hashlib.sha256(" ".join(inputs).encode()).hexdigest()
        self._previous = read_record(folder, assignment.name, student)

    @property
    def is_graded(self) -> bool:
        return bool(self._previous and self._previous.digest == self._digest) and all(
            (self._output / f"{name}.ipynb").exists() for name in self._graded_before()
        )

    def jobs(self) -> dict[str, Job]:
        """A job for each notebook that was found, by its master's name."""
        masters = self.assignment.masters
        try:
            self._reader.open_archives()
            self._found = find_notebooks(self._files, masters)
            self._rebuilt = {n: rebuild(f.match) for n, f in self._found.items() if f.match}
        except Exception as error:
            # Whatever is wrong with one submission, the rest of the class is graded.
            self._refuse(error)
            self._found, self._rebuilt = {master.name: Found() for master in masters}, {}
        return {
            master.name: Job(
                self._rebuilt[master.name].steps(),
                self._files_for(master.name),
                limits_for(self._folder, master.is_judged),
                self._folder.settings.language,
            )
            for master in masters
            if master.name in self._rebuilt
        }

    @property
    def has_run(self) -> bool:
        return self.runs.keys() == self._rebuilt.keys()

    def save(self, ledger: Ledger) -> None:
        """The digest is written last, so work that is interrupted anywhere is done again."""
        handed_in_at = self._handed_in_at()
        record = Record("", {}, as_notes(self._files.remarks), self._files_digest)
        notebooks = {}
        for master in self.assignment.masters:
            name, remarks = master.name, self._found[master.name].remarks
            if name in self._rebuilt:
                rebuilt, run = self._rebuilt[name], self.runs[name]
                record.notebooks[name] = score_notebook(master, rebuilt, run, remarks)
                notebooks[f"{name}.ipynb"] = autograded_notebook(master, rebuilt, run)
            else:
                record.notebooks[name] = score_nothing(master, remarks)
        changed = self._compare_with_previous(record)

        def keep_earlier_marks() -> None:
            # They are about to leave the gradebook. The old answers stay until they have.
            if self._previous and changed:
                for name, cell in changed:
                    old = self._previous.notebooks[name].exercises[cell]
                    new = record.notebooks[name].exercises[cell]
                    old.earlier_mark = new.earlier_mark or old.earlier_mark
                self._write(replace(self._previous, digest=""))

        ledger.save(self.student, handed_in_at, record, changed, keep_earlier_marks)
        self._write_autograded(notebooks)
        self._write(replace(record, digest=self._digest))

    def _graded_before(self) -> list[str]:
        assert self._previous
        return [name for name, kept in self._previous.notebooks.items() if kept.was_run]

    def _refuse(self, error: Exception) -> None:
        megabytes = self._folder.settings.submission_mb
        cause: Remark = remark("failure", cause=f"{type(error).__name__}, {error}")
        if isinstance(error, TooLarge):
            cause = remark("too-large", megabytes=megabytes, count=MOST_FILES)
        receipts = {name: self._files.content.get(name) for name in _RECEIPTS}
        self._files.content = {name: content for name, content in receipts.items() if content}
        self._files.remarks.append(cause)

    def _files_for(self, notebook: str) -> dict[str, Path | bytes]:
        own = self._found[notebook].files
        kept = {name: own[name] for name in self.assignment.editable if name in own}
        # Placed first, the teacher's files cannot be blocked by a folder of the same name.
        return {**self.assignment.files, **own, **self.assignment.files, **kept}

    def _handed_in_at(self) -> datetime | None:
        if _TIMESTAMP not in self._files.content:
            return None
        text = self._files.content[_TIMESTAMP].decode("utf-8-sig", "replace").strip()
        if _WHOLE_DATE.search(text):
            with suppress(ValueError, OverflowError, TypeError):
                moment: datetime = parse_utc(text)
                return moment
        self._files.remarks.append(remark("timestamp"))
        # nbgrader's own commands stop at a timestamp that they cannot read.
        del self._files.content[_TIMESTAMP]
        return None

    def _compare_with_previous(self, record: Record) -> dict[Key, str]:
        """The old text of each answer that is new. Every exercise keeps its earlier mark."""
        changed: dict[Key, str] = {}
        if self._previous is None:
            return changed
        # The same files can read differently against a mended master, but say the same.
        is_new_work = self._previous.files_digest != record.files_digest
        for name in record.notebooks.keys() & self._previous.notebooks.keys():
            before, now = self._previous.notebooks[name].exercises, record.notebooks[name].exercises
            for cell in now.keys() & before.keys():
                now[cell].earlier_mark = before[cell].earlier_mark
                if is_new_work and before[cell].text != now[cell].text:
                    changed[name, cell] = before[cell].text
        return changed

    def _write_autograded(self, notebooks: dict[str, bytes]) -> None:
        shutil.rmtree(self._output, ignore_errors=True)
        self._output.mkdir(parents=True, exist_ok=True)
        files: dict[str, Path | bytes] = {
            str(name): self._files.content[name]
            for name in _RECEIPTS
            if name in self._files.content
        }
        for notebook in self._rebuilt:
            beside = self._files_for(notebook).items()
            files |= {name: file for name, file in beside if name.lower().endswith(_PICTURES)}
        place_files({**files, **notebooks}, self._output)

    def _write(self, record: Record) -> None:
        write_record(self._folder, self.assignment.name, self.student, record)
