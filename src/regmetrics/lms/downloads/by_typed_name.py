"""Everybody's notebooks loose in one folder, sorted by the name typed in each."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from itertools import combinations

from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.lms.downloads.archive import Archive
from regmetrics.lms.downloads.uploads import OTHER, Download, StudentUpload, key_of
from regmetrics.lms.downloads.work_files import WorkFile
from regmetrics.submissions.person_names import may_be_one_name, orders, slug, words

NOBODYS = N_("Left out, as no typed name says whose they are")
MAYBE_ONE = N_("Graded as two students, but may be one who typed their name in two ways")


@dataclass
class _Author:
    """One student's files, each way that they typed their name, and the exercises that they did."""

    names: list[str]
    files: list[WorkFile] = field(default_factory=list)
    exercises: dict[Hashable, WorkFile] = field(default_factory=dict)


def sort_by_typed_name(archive: Archive, work: list[WorkFile], known: Collection[str]) -> Download:
    """`known` holds the keys of earlier uploads, which stay however the name is typed now."""
    if not (authors := _join_reordered(_by_name(archive, work))):
        cause = N_(
            "Nothing in {file} says whose each notebook is: there is no folder for each "
            "student, and no name is typed in them."
        )
        raise archive.refusal(cause)
    prefix = key_of(OTHER, "")
    numbers = (key.removeprefix(prefix) for key in sorted(known) if key.startswith(prefix))
    earlier, uploads = {name_key(number): number for number in numbers}, []
    for author in authors:
        had = [earlier.pop(key) for key in map(name_key, author.names) if key in earlier]
        uploads.append(
            StudentUpload(had[0] if had else slug(author.names[0]), author.names[0], OTHER)
        )
        for file in author.files:
            uploads[-1].add(file.entry.parts[-1:], file.entry.info)
    placed = {info for upload in uploads for info in upload.files.values()}
    placed |= {file.entry.info for file in work if file.is_practice}
    left = [one.path for one in archive.entries if one.info not in placed and not one.is_hidden]
    alike = _alike([*authors, *(_Author([number]) for number in earlier.values())])
    layout = N_(
        "Read as loose notebooks, sorted by the name typed in them, for {assignment}. "
        "Students found: {count}."
    )
    return Download(layout, uploads, {NOBODYS: left, MAYBE_ONE: alike})


def _by_name(archive: Archive, work: list[WorkFile]) -> list[_Author]:
    authors: dict[str, _Author] = {}
    for file in work:
        names = {name_key(each.typed_name): each.typed_name for each in file.notebooks}
        names.pop("", None)
        if len(names) != 1:
            continue
        [(key, name)] = names.items()
        author = authors.setdefault(key, _Author([name]))
        for notebook in file.notebooks:
            first = author.exercises.setdefault(notebook.exercise, file)
            if first.entry.info.CRC != file.entry.info.CRC:
                cause = N_(
                    "In {file}, {first} and {second} are the same exercise with the same name "
                    "typed, “{name}”, and may be two people's; take one out of the zip, or "
                    "give each student a folder."
                )
                raise archive.refusal(
                    cause, first=first.entry.parts[-1], second=file.entry.parts[-1], name=name
                )
        author.files.append(file)
    return list(authors.values())


def _join_reordered(authors: list[_Author]) -> list[_Author]:
    """Make one student of “Ana Gil” and “Gil, Ana”, unless both did the same exercise.

    Surnames in another order, as “Ana Gil Mas” and “Ana Mas Gil”, are often two people's.
    """
    joined, by_order = [], dict[str, _Author]()
    for author in authors:
        keys = orders(author.names[0])
        first = next((by_order[key] for key in keys if key in by_order), None)
        if first and first.exercises.keys().isdisjoint(author.exercises):
            first.names += author.names
            first.files += author.files
            first.exercises |= author.exercises
        else:
            joined.append(author)
            by_order |= dict.fromkeys(keys, author)
    return joined


def _alike(authors: list[_Author]) -> list[str]:
    """Pairs with the same words for a name, or with nearly the same and no exercise in common."""
    named = [(author, frozenset(words(author.names[0]))) for author in authors]
    return [
        f"{one.names[0]} / {other.names[0]}"
        for (one, ours), (other, theirs) in combinations(named, 2)
        if one.files
        and (ours == theirs or one.exercises.keys().isdisjoint(other.exercises))
        and may_be_one_name(ours, theirs)
    ]
