"""The bank of questions: one half to practise with, and one that is kept for exams.

Nothing of a subject's bank is imported until one of these functions is called.
"""

from regmetrics.kit import subject
from regmetrics.kit.bank.question import BankQuestion, Objective


def objectives() -> list[Objective]:
    """Those that the files of objectives/ declare, in the order of their notebooks."""
    files = subject.files_of(subject.OBJECTIVES).values()
    found = [each for file in files for each in vars(file).values() if isinstance(each, Objective)]
    return sorted(dict.fromkeys(found), key=lambda objective: objective.notebook)


def practice_questions() -> list[BankQuestion]:
    return _listed(subject.BANK, "QUESTIONS")


def exam_questions() -> list[BankQuestion]:
    """Only a teacher's own copy of the subject has any."""
    return _listed(subject.EXAM_BANK, "EXAM_QUESTIONS")


def _listed(part: str, name: str) -> list[BankQuestion]:
    return [each for file in subject.files_of(part).values() for each in getattr(file, name, ())]
