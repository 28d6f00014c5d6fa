"""One heap of everybody's notebooks, sorted by the name typed in each."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from itertools import combinations

from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.lms.downloads.archive import Archive, Sorted, System, Upload, key_of
from regmetrics.lms.downloads.work_files import Work
from regmetrics.submissions.person_names import may_be_one_name, orders, slug, words

NOBODYS = N_("Left out, as no typed name says whose they are")
MAYBE_ONE = N_("Graded as two students, but may be one who typed their name in two ways")


@dataclass
class _Pile:
    """One student's files, each way that they typed their name, and the exercises that they did."""

    names: list[str]
    files: list[Work] = field(default_factory=list)
    exercises: dict[Hashable, Work] = field(default_factory=dict)


def sort_by_typed_name(archive: Archive, work: list[Work], known: Collection[str]) -> Sorted:
    """`known` holds the keys of earlier uploads, which stay however the name is typed now."""
    if not (piles := _join_reordered(_by_name(archive, work))):
        raise archive.refusal(
            N_(
                "Nothing in {file} says whose each notebook is: there is no folder for each "
                "student, and no name is typed in them."
            )
        )
    prefix = key_of(System.OTHER, "")
    numbers = (key.removeprefix(prefix) for key in sorted(known) if key.startswith(prefix))
    earlier, uploads = {name_key(number): number for number in numbers}, []
    for pile in piles:
        had = [earlier.pop(key) for key in map(name_key, pile.names) if key in earlier]
        uploads.append(Upload(System.OTHER, had[0] if had else slug(pile.names[0]), pile.names[0]))
        for file in pile.files:
            uploads[-1].add(file.entry.parts[-1:], file.entry.info)
    placed = {info for upload in uploads for info in upload.files.values()}
    left = [one.path for one in archive.entries if one.info not in placed and not one.is_hidden]
    alike = _alike([*piles, *(_Pile([number]) for number in earlier.values())])
    layout = N_(
        "Read as one heap of notebooks, sorted by the name typed in them, for {assignment}. "
        "Students found: {count}."
    )
    remarks = {NOBODYS: left, MAYBE_ONE: alike}
    return Sorted(layout, uploads, {text: names for text, names in remarks.items() if names})


def _by_name(archive: Archive, work: list[Work]) -> list[_Pile]:
    piles: dict[str, _Pile] = {}
    for file in work:
        names = {name_key(each.typed_name): each.typed_name for each in file.notebooks}
        names.pop("", None)
        if len(names) != 1:
            continue
        [(key, name)] = names.items()
        pile = piles.setdefault(key, _Pile([name]))
        for notebook in file.notebooks:
            first = pile.exercises.setdefault(notebook.exercise, file)
            if first.entry.info.CRC != file.entry.info.CRC:
                raise archive.refusal(
                    N_(
                        "In {file}, {first} and {second} are the same exercise with the same name "
                        "typed, “{name}”, and may be two people's; take one out of the zip, or "
                        "give each student a folder."
                    ),
                    first=first.entry.parts[-1],
                    second=file.entry.parts[-1],
                    name=name,
                )
        pile.files.append(file)
    return list(piles.values())


def _join_reordered(piles: list[_Pile]) -> list[_Pile]:
    """Make one student of “Ana Gil” and “Gil, Ana”, unless both did the same exercise.

    Surnames in another order, as “Ana Gil Mas” and “Ana Mas Gil”, are often two people's.
    """
    joined, by_order = [], dict[str, _Pile]()
    for pile in piles:
        keys = orders(pile.names[0])
        first = next((by_order[key] for key in keys if key in by_order), None)
        if first and first.exercises.keys().isdisjoint(pile.exercises):
            first.names += pile.names
            first.files += pile.files
            first.exercises |= pile.exercises
        else:
            joined.append(pile)
            by_order |= dict.fromkeys(keys, pile)
    return joined


def _alike(piles: list[_Pile]) -> list[str]:
    """Pairs with the same words for a name, or with nearly the same and no exercise in common."""
    named = [(pile, frozenset(words(pile.names[0]))) for pile in piles]
    return [
        f"{one.names[0]} / {other.names[0]}"
        for (one, ours), (other, theirs) in combinations(named, 2)
        if one.files
        and (ours == theirs or one.exercises.keys().isdisjoint(other.exercises))
        and may_be_one_name(ours, theirs)
    ]
