"""One heap of everybody's notebooks, sorted by the name typed in each."""

from collections.abc import Hashable

from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.lms.archive import Archive, Sorted, System, Upload
from regmetrics.lms.person_names import slug
from regmetrics.lms.work_files import Work, is_hidden

NOBODYS = N_("Left out, as no typed name says whose they are")


def sort_by_typed_name(archive: Archive, work: list[Work]) -> Sorted:
    uploads: dict[str, Upload] = {}
    copies: dict[tuple[str, Hashable], Work] = {}
    for file in work:
        names = {name_key(each.typed_name): each.typed_name for each in file.notebooks}
        names.pop("", None)
        if len(names) != 1:
            continue
        [(key, name)] = names.items()
        for notebook in file.notebooks:
            first = copies.setdefault((key, notebook.exercise), file)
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
        upload = uploads.setdefault(key, Upload(System.OTHER, slug(name), name))
        upload.add(file.entry.parts[-1:], file.entry.info)
    if not uploads:
        raise archive.refusal(
            N_(
                "Nothing in {file} says whose each notebook is: there is no folder for each "
                "student, and no name is typed in them."
            )
        )
    placed = {info for upload in uploads.values() for info in upload.files.values()}
    left = [one.path for one in archive.entries if one.info not in placed and not is_hidden(one)]
    layout = N_(
        "Read as one heap of notebooks, sorted by the name typed in them, for {assignment}. "
        "Students found: {count}."
    )
    return Sorted(layout, list(uploads.values()), {NOBODYS: left} if left else {})
