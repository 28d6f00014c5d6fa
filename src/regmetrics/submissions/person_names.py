"""Comparing the names that a school's system, a folder and a student give to one person."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import pairwise

from regmetrics.kit.names import name_key

ANONYMOUS = {"participant", "participante"}
# How alike the words that differ must be: “Ana” and “Anna” are, “Ana” and “Juan” are not.
SLIP_OF_THE_KEYS = 0.6


def words(name: str) -> list[str]:
    """Without case, accents or punctuation."""
    return list(filter(None, map(name_key, re.split(r"[\s_,.-]", name))))


def slug(name: str) -> str:
    """What stands for a student where the system gives no id."""
    return "-".join(words(name))


def orders(name: str) -> list[str]:
    """The name's key, and its keys with the last words put first, as surnames often are."""
    parts = words(name)
    return ["".join(parts[cut:] + parts[:cut]) for cut in range(len(parts))]


def may_be_one_name(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    """Whether these words differ only by some left out, or by a slip of the keys."""
    if ours.isdisjoint(theirs):
        return False
    one, other = (" ".join(sorted(rest)) for rest in (ours - theirs, theirs - ours))
    return not (one and other) or SequenceMatcher(None, one, other).ratio() > SLIP_OF_THE_KEYS


def share_a_word(name: str, other: str) -> bool:
    """Canvas runs a name's words together, so a word may be anywhere in the `other` name."""
    ours, whole = words(name), name_key(other)
    if whole in orders(name) or set(ours) & set(words(other)):
        return True
    return any(len(word) > 2 and word in whole for word in ours)


def is_anonymous(name: str) -> bool:
    return all(word in ANONYMOUS or word.isdigit() for word in words(name))


def is_named_after(folder: str, name: str) -> bool:
    """A folder may add a login or a number to the name, or lack a second surname."""
    ours, theirs = set(words(folder)), set(words(name))
    return len(ours & theirs) >= max(1, min(2, len(ours), len(theirs)))


def are_different_people(names: Iterable[str]) -> bool:
    """Whether these are more than shorter and longer forms of one name."""
    forms = sorted({name_key(name): set(words(name)) for name in names}.values(), key=len)
    return not all(shorter <= longer for shorter, longer in pairwise(forms))


def are_strangers(names: Iterable[str]) -> bool:
    """Whether no word is in all of these names, as one would be after a slip of the keys."""
    forms = list({name_key(name): set(words(name)) for name in names}.values())
    return len(forms) > 1 and not set.intersection(*forms)
