from support.commands import gradebook, run
from support.handing_in import sample_course

from regmetrics.authoring.new_class import create_class
from regmetrics.course.template import ASSIGNMENT, LANGUAGES
from regmetrics.files import write_files


def test_work_in_any_language_gets_the_same_marks_in_a_class_of_another(tmp_path):
    root = create_class(tmp_path / "class", "ca").root
    for language in LANGUAGES:
        untouched, solved = sample_course(language)
        write_files(root / "submitted" / f"untouched-{language}" / ASSIGNMENT, untouched)
        write_files(root / "submitted" / f"solved-{language}" / ASSIGNMENT, solved)
    run("regmetrics", "grade", root, "--unconfined")

    with gradebook(root) as book:
        outcomes = {
            each.student_id: (each.score, each.needs_manual_grade)
            for each in book.find_assignment(ASSIGNMENT).submissions
        }
        automatic = book.find_assignment(ASSIGNMENT).max_code_score
    for language in LANGUAGES:
        # A stub in another language is no written answer for the teacher to mark.
        assert outcomes[f"untouched-{language}"] == (0, False)
        assert outcomes[f"solved-{language}"] == (automatic, True)
