from hypothesis import given, settings
from hypothesis import strategies as st
from support.downloads import go_round, marked
from support.marks import empty_class
from support.moodle import Site

from regmetrics.kit.language import use_language

ACTS = st.tuples(
    st.sampled_from(["hand in", "grade", "comment", "mark", "round"]), st.integers(1, 2)
)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(ACTS, min_size=4, max_size=9))
def test_after_any_history_moodle_has_the_teachers_grade_or_else_ours(tmp_path_factory, acts):
    use_language("en")
    folder, site = empty_class(tmp_path_factory.mktemp("site") / "class"), Site("Ana", "Pau")
    scores, by_hand, comments = {1: 6, 2: 6}, {}, {}
    start = [("hand in", 1), ("hand in", 2), ("round", 1)]
    for step, (act, who) in enumerate([*start, *acts, ("round", 1)]):
        if act == "hand in":
            site.hand_in(who, f"work {step}")
            by_hand.pop(who, None)
        elif act == "grade":
            site.edit(who, grade=by_hand.setdefault(who, f"1.{step:02}"))
        elif act == "comment":
            comments[who] = f"Note {step}"
            site.edit(who, comment=comments[who])
        elif act == "mark":
            scores[who] = step % 6
        else:
            go_round(folder, site, {str(one): marked(score) for one, score in scores.items()})
    for number, student in site.students.items():
        ours = f"{scores[number] + 2}.00"
        # A comment moves Moodle's time of grading too, so a grade may then pass for a new one.
        assert student.grade == by_hand.get(number, ours) or (
            number in comments and number not in by_hand and student.grade.startswith("1.")
        )
        assert comments.get(number, "") in student.comment
