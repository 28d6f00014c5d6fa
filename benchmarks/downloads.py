"""Importing a download of each shape, as a ratio to only unzipping it."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from sample_class import submission

from regmetrics.authoring.new_class import create_class
from regmetrics.lms.importing.apply import import_files

SHAPES = {
    "Moodle": "Sample {number}_{number}_assignsubmission_file/{file}",
    "Canvas": "sample_{number}_9{number}_{file}",
    "folders": "Sheet/Hand-ins/s{number}/{file}",
    "loose": "Copy {number} of {file}",
}


def main() -> None:
    work = {number: submission(number, seed=1) for number in range(1, 301)}
    for students in (30, 300):
        for shape, pattern in SHAPES.items():
            with TemporaryDirectory() as scratch:
                folder, download = create_class(Path(scratch, "class")), Path(scratch, "all.zip")
                with ZipFile(download, "w", ZIP_DEFLATED) as archive:
                    for number in range(1, students + 1):
                        for file, content in work[number].items():
                            archive.writestr(pattern.format(number=number, file=file), content)
                started = time.perf_counter()
                with ZipFile(download) as archive:
                    archive.extractall(Path(scratch, "unzipped"))
                unzipped = time.perf_counter()
                with folder.lock():
                    import_files(folder, download)
                seconds = time.perf_counter() - unzipped
                assert len(folder.students(folder.assignments()[0])) == students
            label = f"{shape}, {students} students"
            print(f"{label:46}{seconds:8.2f} s  {seconds / (unzipped - started):.1f}x unzipping")


if __name__ == "__main__":
    main()
