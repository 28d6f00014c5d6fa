"""A zip and every kind of tar follow one rule, in a download and in a student's folder."""

import io
import tarfile

import pytest
from support.downloads import bring, notebook, submitted
from support.moodle import download

from regmetrics.submissions.file_reader import FileReader

pytestmark = [
    pytest.mark.quick,
    pytest.mark.parametrize("ending", ["zip", "tar", "tar.gz", "tgz", "tar.bz2", "tar.xz"]),
]

ANA, PAU = notebook("Ana Gil"), notebook("Pau Mas")


def packed(ending, files):
    if ending == "zip":
        return download(io.BytesIO(), files).getvalue()
    whole = io.BytesIO()
    with tarfile.open(fileobj=whole, mode=f"w:{ending[4:] or 'gz' * (ending == 'tgz')}") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return whole.getvalue()


def students(folder):
    return {path.partition("/")[0] for path in submitted(folder)}


def test_an_archive_of_data_is_no_student(folder, ending):
    data = packed(ending, {"houses.csv": "1"})
    bring(folder, {"Ana Gil/a.ipynb": ANA, "Pau Mas/a.ipynb": PAU, f"data.{ending}": data})
    assert students(folder) == {"ana-gil", "pau-mas"}


def test_an_archive_among_loose_notebooks_is_sorted_by_the_name_in_it(folder, ending):
    bring(folder, {"a.ipynb": ANA, f"work.{ending}": packed(ending, {"curso/a.ipynb": PAU})})
    assert students(folder) == {"ana-gil", "pau-mas"}


def test_work_is_unpacked_data_is_kept_and_damage_is_named(tmp_path, ending):
    work = packed(ending, {"../núria/a.ipynb": ANA * 50})
    (tmp_path / f"work.{ending}").write_bytes(work)
    (tmp_path / f"cut.{ending}").write_bytes(work[:100])
    (tmp_path / f"data.{ending}").write_bytes(packed(ending, {"houses.csv": "1"}))
    reader = FileReader([], 1)
    reader.read_folder(tmp_path)
    reader.open_archives()
    expected = [f"cut.{ending}", f"data.{ending}", f"work.{ending}/núria/a.ipynb"]
    assert sorted(map(str, reader.files.content)) == expected
    assert [note.kind for note in reader.files.notes] == ["bad-archive"]
