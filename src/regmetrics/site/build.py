"""`regmetrics site`: a class's site, or the repository's, written as a folder and as a zip."""

import posixpath
import re
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from regmetrics.course.template import LANGUAGES, PARTS, is_repository
from regmetrics.errors import UserError
from regmetrics.files import Files, read_files, under, write_files, write_if_changed
from regmetrics.migration.upgrade import open_class
from regmetrics.zip_writer import as_zip

# Names the files that are ours, so that none of a teacher's is ever replaced or deleted.
_LIST = ".generated"
_EXTRA = ("sphinx", "myst_parser", "pydata_sphinx_theme", "sphinx_revealjs")


def write_site(root: Path) -> Path:
    if not all(map(find_spec, _EXTRA)):
        install = 'pip install -c constraints.txt ".[site]"'
        raise UserError(
            f"The site needs more libraries. In your clone of regmetrics, run: {install}"
        )
    from regmetrics.site.course_site import course_site

    out = root.resolve() / "site"
    if is_repository(root):
        _write(out, _repository_site(root))
    else:
        folder = open_class(root)
        with folder.lock():
            _write(out, course_site(folder, {}))
    return out


def _write(out: Path, files: Files) -> None:
    listing = out / _LIST
    ours = set(listing.read_text("utf-8").splitlines()) if listing.is_file() else set()
    there = read_files(out).keys()
    for name in sorted(there & files.keys() - ours):
        raise UserError(f"{out / name} was not written by this command; move it out of {out}.")
    # The list grows first and shrinks last, so it is right after an interruption too.
    write_if_changed(listing, "\n".join(sorted(ours | files.keys())).encode())
    write_files(out, files)
    for name in there & ours - files.keys():
        (out / name).unlink()
    write_if_changed(listing, "\n".join(sorted(files)).encode())
    write_if_changed(out.with_suffix(".zip"), as_zip(files, is_dated=True))


def _repository_site(root: Path) -> dict[str, bytes]:
    """The whole course in English at the top, a folder for each other language, and the manual."""
    from babel import Locale

    from regmetrics.authoring.add import add_assignment
    from regmetrics.authoring.new_class import create_class
    from regmetrics.authoring.selection import WHOLE_COURSE
    from regmetrics.site.course_site import course_site

    homes = {language: "" if language == "en" else f"{language}/" for language in LANGUAGES}
    names = {each: str(Locale(each).get_language_name()).capitalize() for each in LANGUAGES}
    menu = {(names | {"ca": "Valencià"})[each]: f"{homes[each]}index.html" for each in LANGUAGES}
    menu["Manual"] = "manual/index.html"
    files = under("manual", _manual(root, {text: f"../{to}" for text, to in menu.items()}))
    for language, home in homes.items():
        with TemporaryDirectory() as scratch:
            folder = create_class(Path(scratch, "class"), language)
            for part in PARTS[1:]:
                add_assignment(folder, part, WHOLE_COURSE)
            links = {text: ("../" if home else "") + to for text, to in menu.items()}
            files |= {home + name: file for name, file in course_site(folder, links).items()}
    return files


def _manual(root: Path, links: dict[str, str]) -> dict[str, bytes]:
    """The README, docs/ and what they link to. The README's table of pages gives the menu."""
    from regmetrics.site.generator import contents, generated

    sources = under("docs", read_files(root / "docs"))
    sources["README.md"] = (root / "README.md").read_bytes()
    for page in [name for name in sources if name.endswith(".md")]:
        for target in re.findall(r"\]\(([^)#:]+)", sources[page].decode()):
            if (root / (name := posixpath.normpath(f"{page}/../{target}"))).is_file():
                sources.setdefault(name, (root / name).read_bytes())
        sources[page] = sources[page].replace(b"../README.md", b"../index.md")
    readme = sources.pop("README.md").decode()
    unlisted = dict.fromkeys(name for name in sources if name.endswith(".md"))
    menu = b""
    for reader, rows in re.findall(r"(?m)^\| \*\*(\w+)\*\* (.*(?:\n\| \|.*)*)", readme):
        pages = [name for name in re.findall(r"\]\(([^)#]+\.md)", rows) if name in unlisted]
        menu += contents(pages, reader)
        unlisted = {name: None for name in unlisted if name not in pages}
    readme = readme.replace("[the lessons](notebooks/)", '<a href="../index.html">the lessons</a>')
    sources["index.md"] = readme.encode() + menu + contents(unlisted, "More")
    return generated("regmetrics", sources, links)
