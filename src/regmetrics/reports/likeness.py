"""Finding work that is alike, in time that grows with the class and not with its pairs.

Code is never compared: short right code is bound to be alike.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from math import ceil
from typing import TypeVar

from regmetrics.kit import cell_code
from regmetrics.kit.names import name_key
from regmetrics.marks.results import Status, Submission
from regmetrics.submissions.person_names import share_a_word

Author = TypeVar("Author", bound=Hashable)
Phrases = frozenset[tuple[str, ...]]

# A phrase is three words in a row. Texts are alike if the shorter has this share in the longer,
SHARE_ALIKE = 0.6
# and this many, since short answers agree by chance. With fewer, they must be just the same.
FEWEST_SHARED, FEWEST_IF_THE_SAME = 20, 10
# Two students may draw the same table, but hardly the same for two exercises.
FEWEST_NUMBERS_IN_AN_ANSWER, FEWEST_NUMBERS = 4, 9
_NOT_A_PERSON = re.compile(r"(?i)\d|\b(group|grupo?|team|equipo?|participante?)\b")
_word_key = lru_cache(maxsize=2**14)(name_key)


def alike_texts(texts: Mapping[Author, str], quoted: str = "") -> list[list[Author]]:
    """The groups of authors who wrote nearly the same, but for what they took from `quoted`."""
    given = _phrases(quoted)
    phrases = {author: _phrases(text) - given for author, text in texts.items()}
    # Longest first, so a text is compared only with the one that heads each group.
    groups: dict[Author, list[Author]] = {}
    heads_with: dict[tuple[str, ...], list[Author]] = defaultdict(list)
    for author in sorted(phrases, key=lambda each: -len(phrases[each])):
        own = phrases[author]
        if len(own) < FEWEST_IF_THE_SAME:
            break
        needed = min(len(own), max(FEWEST_SHARED, ceil(SHARE_ALIKE * len(own))))
        # A text that shares enough must share one of these, and the rarest lead to few others.
        rarest = sorted(own, key=lambda phrase: (len(heads_with[phrase]), phrase))
        candidates = (head for each in rarest[: len(own) - needed + 1] for head in heads_with[each])
        for head in dict.fromkeys(candidates):
            shared = len(own & phrases[head])
            if shared >= needed and (shared >= FEWEST_SHARED or own == phrases[head]):
                groups[head].append(author)
                break
        else:
            groups[author] = [author]
            for phrase in own:
                heads_with[phrase].append(author)
    return [group for group in groups.values() if len(group) > 1]


def borrowed_numbers(submissions: list[Submission]) -> Iterator[tuple[str, str, int]]:
    """Each student with wrong numbers that are right for another, that other, and how many."""
    typed = {submission.student: list(_typed_answers(submission)) for submission in submissions}
    right_for: dict[Hashable, list[str]] = defaultdict(list)
    for student, answers in typed.items():
        for key, _numbers, is_right in answers:
            if is_right:
                right_for[key].append(student)
    for student, answers in typed.items():
        numbers, exercises = Counter[str](), Counter[str]()
        for key, count, is_right in answers:
            for other in () if is_right else right_for.get(key, ()):
                numbers[other] += count
                exercises[other] += 1
        for other, count in numbers.most_common(1):
            if count >= FEWEST_NUMBERS and exercises[other] > 1:
                yield student, other, exercises[other]


def unrelated_names(submissions: list[Submission]) -> list[tuple[str, str]]:
    """Each student who typed a name with no word of the one that the school gave, and that name."""
    named = [
        one for one in submissions if one.name != one.student and not _NOT_A_PERSON.search(one.name)
    ]
    found = {
        one.student: notebook.typed_name
        for one in named
        for notebook in one.notebooks
        if name_key(notebook.typed_name) and not share_a_word(notebook.typed_name, one.name)
    }
    # When most differ, the school's names are those of groups, or are usernames.
    return [] if len(found) > max(2, len(named) / 2) else list(found.items())


def _phrases(text: str) -> Phrases:
    words = [_word_key(word) for word in re.findall(r"[^\W_]+", text)]
    return frozenset(zip(words, words[1:], words[2:], strict=False))


def _typed_answers(submission: Submission) -> Iterator[tuple[Hashable, int, bool]]:
    """For each answer typed as numbers: what it says, how many they are, and if it is right."""
    for notebook in submission.notebooks:
        for exercise in notebook.exercises:
            code = [answer.text for answer in exercise.answers if answer.is_code]
            values = dict(pair for text in code for pair in _typed_values(text))
            count = sum(map(len, values.values()))
            if count >= FEWEST_NUMBERS_IN_AN_ANSWER and exercise.overruled_score is None:
                key = (notebook.name, exercise.id, frozenset(values.items()))
                yield key, count, exercise.status is Status.RIGHT


# Many answers are alike, and the teacher's page asks about them all at every visit.
@lru_cache(maxsize=2**15)
def _typed_values(source: str) -> tuple[tuple[str, tuple[float, ...]], ...]:
    return tuple(_assigned_numbers(source))


def _assigned_numbers(source: str) -> Iterator[tuple[str, tuple[float, ...]]]:
    tree = None if source.lstrip().startswith("def ") else cell_code.parse(source)
    for statement in tree.body if tree else []:
        match statement:
            case ast.Assign([ast.Name(name)], value):
                try:
                    typed = ast.literal_eval(value)
                    items = typed if isinstance(typed, list | tuple) else [typed]
                    yield name, tuple(round(item + 0.0, 1) for item in items)
                except (ValueError, TypeError, OverflowError, RecursionError):
                    continue
