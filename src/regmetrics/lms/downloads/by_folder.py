"""A folder or a zip for each student, however deep, as ILIAS and Teams give them.

Nothing but the notebooks says which folders are students and which are sections or a student's
own subfolders. Where they leave doubt the download is refused, since a merged folder would give
one student another's mark.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Hashable, Iterable
from itertools import takewhile

from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.lms.downloads.archive import Archive
from regmetrics.lms.downloads.by_typed_name import sort_by_typed_name
from regmetrics.lms.downloads.uploads import OTHER, Download, StudentUpload, key_of
from regmetrics.lms.downloads.work_files import NO_WORK, WorkFile, find_work
from regmetrics.submissions.person_names import (
    are_different_people,
    are_strangers,
    is_named_after,
    slug,
)

Parts = tuple[str, ...]

NO_NOTEBOOK = N_("Left out, as they hold no notebook")
MOST_OWN_COPIES = 3
# Teams keeps every hand-in of a student, as "Version 1", "Version 2" and so on.
_VERSION = re.compile(r"versio?n?([0-9]{1,6})")


def sort_by_folder(
    archive: Archive, known: Collection[str], assignments: Collection[str]
) -> Download:
    if not (work := find_work(archive, archive.entries)):
        raise archive.refusal(NO_WORK)
    superseded = _older_versions(work)
    work = [file for file in work if not _within(file.entry.parts, superseded)]
    top = _shared_folder(work)
    places, loose = _places(work, top)
    known_depths = [n for n, part in enumerate(top, 1) if key_of(OTHER, slug(part)) in known]
    if known_depths and _is_one_persons(work, top[: known_depths[0]]):
        roots = [top[: known_depths[0]]]
    elif _is_one_copy_of_the_course(work, assignments):
        if not (owner := top and _named_folder(work, top[:1])):
            cause = N_(
                "{file} holds one copy of the course, as the handout does, and names no "
                "student; give the download of your students' work."
            )
            raise archive.refusal(cause)
        roots = [owner]
    elif not loose:
        roots = _student_roots(archive, places)
    elif subfolders := [file for file in work if file.entry.parts[:-1] != top]:
        cause = N_(
            "{file} has notebooks both loose ({first}) and in folders ({second}), so it is "
            "unclear whose each is; put them all in a folder for each student."
        )
        raise archive.refusal(cause, first=loose[0].entry.path, second=subfolders[0].entry.path)
    else:
        return sort_by_typed_name(archive, work, known)
    return _share_out(archive, roots, superseded)


def _is_one_copy_of_the_course(work: list[WorkFile], assignments: Collection[str]) -> bool:
    """Whether all the notebooks are in the handout's own folders, side by side."""
    folders = {file.entry.parts[:-1] for file in work}
    if not all(folder and folder[-1] in ("lessons", *assignments) for folder in folders):
        return False
    # Students' zips, or their loose notebooks, may be in a folder named after the assignment.
    if len(folders) == 1 and (any(file.is_archive for file in work) or _typed_names(work)):
        return False
    return len({folder[:-1] for folder in folders}) == 1


def _student_roots(archive: Archive, places: dict[Parts, list[WorkFile]]) -> list[Parts]:
    """Each of these folders and archives is a student's, or is a section with students in it."""
    single = {place: work for place, work in places.items() if _is_one_persons(work, place)}
    # Among students' folders, a notebook with a stranger's name was copied; elsewhere, it may be
    # another student's.
    mixed = {
        place
        for place, work in single.items()
        if are_strangers(_typed_names(work)) and not _named_folder(work, place)
    }
    if 2 * (len(single) - len(mixed)) < len(places):
        single = {place: work for place, work in single.items() if place not in mixed}
    roots = []
    for place, work in places.items():
        if place not in single:
            roots += _student_roots(archive, _students_of_section(archive, work, place))
        elif len(single) < len(places):
            # Beside sections, this may be a section with one student in it.
            roots.append(_named_folder(work, place) or place)
        else:
            roots.append(place)
    return roots


def _is_one_persons(work: list[WorkFile], place: Parts) -> bool:
    copies: dict[Hashable, list[str]] = defaultdict(list)
    for file in work:
        for notebook in file.notebooks:
            copies[notebook.exercise].append(notebook.typed_name)
    if any(are_different_people(names) for names in copies.values()):
        return False
    if _named_folder(work, place):
        return True
    places = _places(work, _shared_folder(work))[0].values()
    spread = Counter(
        exercise
        for inner in places
        for exercise in {notebook.exercise for file in inner for notebook in file.notebooks}
    )
    return (
        max(spread.values(), default=0) <= 1
        and max(map(len, copies.values()), default=0) <= MOST_OWN_COPIES
        and not (len(places) > 1 and are_different_people(_typed_names(work)))
    )


def _students_of_section(
    archive: Archive, work: list[WorkFile], place: Parts
) -> dict[Parts, list[WorkFile]]:
    places, loose = _places(work, _shared_folder(work))
    has_people = are_different_people(_typed_names(work)) or any(
        _named_folder(inner, root) for root, inner in places.items()
    )
    if loose or len(places) < 2 or not has_people or _named_folder(work, place):
        cause = N_(
            "In {file}, {folder} may hold the work of several people; leave one student's "
            "there, or give each student a folder at the top of the zip."
        )
        raise archive.refusal(cause, folder="/".join(place))
    return places


def _share_out(archive: Archive, roots: list[Parts], superseded: set[Parts]) -> Download:
    archives = {entry.parts for entry in archive.entries}
    uploads: dict[Parts, StudentUpload] = {}
    by_number: dict[str, Parts] = {}
    for root in roots:
        name = re.sub(r"(\.tar)?\.\w+$", "", root[-1]) if root in archives else root[-1]
        uploads[root] = StudentUpload(slug(name), name.replace("_", " "), OTHER)
        if (first := by_number.setdefault(slug(name), root)) != root:
            cause = N_(
                "In {file}, {first} and {second} may be one student or two; rename one, or "
                "take it out of the zip."
            )
            raise archive.refusal(cause, first="/".join(first), second="/".join(root))
    above = {root[:depth] for root in roots for depth in range(len(root))}
    left_out: dict[str, None] = {}
    for entry in archive.entries:
        parts = entry.parts
        if entry.is_hidden or _within(parts, superseded):
            continue
        if owner := _within(parts, uploads):
            uploads[owner].add(parts[len(owner) :] or parts[-1:], entry.info)
        else:
            depth = next(n for n in range(len(parts), -1, -1) if parts[:n] in above)
            left_out[parts[min(depth, len(parts) - 1)]] = None
    layout = N_("Read as a folder for each student, for {assignment}. Students found: {count}.")
    return Download(layout, list(uploads.values()), {NO_NOTEBOOK: list(left_out)})


def _older_versions(work: list[WorkFile]) -> set[Parts]:
    versions: dict[Parts, dict[Parts, int]] = defaultdict(dict)
    for file in work:
        parts = file.entry.parts
        for depth, part in enumerate(parts[:-1]):
            if found := _VERSION.fullmatch(name_key(part)):
                versions[parts[:depth]][parts[: depth + 1]] = int(found[1])
    return {
        folder
        for siblings in versions.values()
        for folder in sorted(siblings, key=siblings.__getitem__)[:-1]
    }


def _places(
    work: list[WorkFile], folder: Parts
) -> tuple[dict[Parts, list[WorkFile]], list[WorkFile]]:
    """The work in each subfolder or archive of a folder, and the notebooks loose in it."""
    places, loose = defaultdict(list), []
    for file in work:
        if file.is_archive or len(file.entry.parts) > len(folder) + 1:
            places[file.entry.parts[: len(folder) + 1]].append(file)
        else:
            loose.append(file)
    return places, loose


def _named_folder(work: list[WorkFile], place: Parts) -> Parts | None:
    """The first folder, from `place` down to the work, that bears a name typed in it."""
    path, names = max(place, _shared_folder(work), key=len), _typed_names(work)
    for depth in range(len(place), len(path) + 1):
        if any(is_named_after(path[depth - 1], name) for name in names):
            return path[:depth]
    return None


def _shared_folder(work: Iterable[WorkFile]) -> Parts:
    levels = zip(*(file.entry.parts[:-1] for file in work), strict=False)
    return tuple(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))


def _typed_names(work: list[WorkFile]) -> set[str]:
    return {notebook.typed_name for file in work for notebook in file.notebooks} - {""}


def _within(parts: Parts, folders: Container[Parts]) -> Parts | None:
    return next((parts[:n] for n in range(1, len(parts) + 1) if parts[:n] in folders), None)
