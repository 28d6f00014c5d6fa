"""The zip that a school's system gives, read within limits."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import ZipFile, ZipInfo

from regmetrics.errors import UserError
from regmetrics.kit.language import N_
from regmetrics.lms.downloads.uploads import StudentUpload
from regmetrics.sentences import Sentence
from regmetrics.submissions.archives import UNREADABLE, files_in, megabytes, open_entry

MAX_MB = 2000
MAX_FILES = 50_000


class Archive:
    """Close it after use. `submission_mb` is the most that one student may hand in."""

    def __init__(self, path: Path, submission_mb: int) -> None:
        self.path, self.submission_mb = path, submission_mb
        if path.is_dir():
            raise UserError(f"{path} is a folder; give the zip, as it was downloaded.")
        if not path.is_file():
            raise UserError(f"There is no file {path}.")
        try:
            self._zipped = ZipFile(path)
        except UNREADABLE as error:
            raise self.refusal(N_("{file} is not a zip file, or was cut short.")) from error
        if len(self._zipped.filelist) > MAX_FILES or megabytes(self._zipped.filelist) > MAX_MB:
            self.close()
            raise self.past_the_limit()
        self.entries = files_in(self._zipped)

    def close(self) -> None:
        self._zipped.close()

    @contextmanager
    def open(self, info: ZipInfo) -> Iterator[IO[bytes]]:
        try:
            with open_entry(self._zipped, info) as packed:
                yield packed
        except UNREADABLE as error:
            cause = N_("{file} is damaged or has a password; download it again.")
            raise self.refusal(cause) from error

    def unpack(self, upload: StudentUpload, directory: Path) -> None:
        for name, info in upload.files.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            with self.open(info) as packed, (directory / name).open("wb") as file:
                shutil.copyfileobj(packed, file)

    def refusal(self, template: str, in_terminal: str = "", **values: object) -> UserError:
        return UserError(Sentence(template, in_terminal, file=self.path.name, **values))

    def past_the_limit(self) -> UserError:
        cause = N_(
            "{file} is past the limit of {megabytes} MB unpacked and {count} files; "
            "download the submissions in parts."
        )
        return self.refusal(cause, megabytes=MAX_MB, count=MAX_FILES)
