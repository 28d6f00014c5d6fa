"""What the class remembers of one assignment in the school's system, by upload and by row."""

import msgspec

from regmetrics.lms.downloads.uploads import StudentUpload


class GradeHistory(msgspec.Struct):
    """What tells a grade of ours from the teacher's own, in one row of the sheet."""

    offered: list[float] = []
    is_in_a_file: bool = False
    """The row has been written for upload since the sheet was given."""
    seen_work: str | None = None
    """The fingerprint of the work that the sheet's grade was given to, "" if to none."""
    is_taken_back: bool = False
    """The row has no grade because the teacher removed it."""
    deducted_from: float | None = None
    """The grade of ours from which Canvas's late policy made the sheet's."""


class AssignmentLog(msgspec.Struct):
    uploads: dict[str, StudentUpload] = {}
    grades: dict[str, GradeHistory] = {}

    def history(self, key: str) -> GradeHistory:
        return self.grades.setdefault(key, GradeHistory())
