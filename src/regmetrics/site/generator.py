"""Sphinx, which gives the pages their navigation, search and themes."""

import json
import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from regmetrics.errors import UserError
from regmetrics.files import Files, read_files, write_files
from regmetrics.kit.language import _, current_language
from regmetrics.kit.names import without_accents
from regmetrics.site.blocks import Block, BlockKind

_HERE = Path(__file__).parent


def generated(title: str, sources: Files, links: dict[str, str]) -> dict[str, bytes]:
    """The site of these Markdown files. `links` are for every page's menu: text, then address."""
    settings = {
        "project": escape(title),
        "html_title": escape(title),
        "language": current_language(),
        "extensions": ["myst_parser"],
        "myst_heading_anchors": 4,
        "myst_enable_extensions": ["html_image"],
        "smartquotes": False,
        "highlight_language": "none",
        "suppress_warnings": ["misc.highlighting_failure"],
        "html_theme": "pydata_sphinx_theme",
        "html_theme_options": {
            "navbar_center": [],
            "navbar_persistent": ["search-button"],
            "navbar_end": ["theme-switcher"],
            "article_header_start": [],
            "secondary_sidebar_items": ["page-toc"],
            "footer_start": [],
            "footer_end": [],
            "search_bar_text": _("Search"),
        },
        "html_context": {"links": links, "default_mode": "auto", "contents": _("Contents")},
        "html_sidebars": {"**": ["menu.html"]},
        "templates_path": [str(_HERE / "theme")],
        "html_static_path": [str(_HERE / "static")],
        "html_css_files": ["lesson.css", "page.css"],
        "html_js_files": [(name, {"defer": "defer"}) for name in ("lesson.js", "search.js")],
        "html_copy_source": False,
        "html_use_index": False,
        # An excerpt is fetched from its page, which a browser forbids in a folder.
        "html_show_search_summary": False,
    }
    with TemporaryDirectory() as scratch:
        source, out = Path(scratch, "source"), Path(scratch, "out")
        config = "".join(f"{name} = {value!r}\n" for name, value in settings.items())
        write_files(source, {**sources, "conf.py": config.encode()})
        # In a process of its own, as Sphinx keeps its language for as long as it is loaded.
        command = [sys.executable, "-m", "sphinx", "--quiet", "--no-color", str(source), str(out)]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", cwd=scratch)
        if run.returncode:
            raise UserError(f"Sphinx could not make the site: {run.stderr.strip()}")
        print(run.stderr.replace(f"{source}/", ""), end="", file=sys.stderr)
        return {name: file for name, file in read_files(out).items() if not name.endswith(".map")}


def page_source(title: str, parts: Sequence[Block | str]) -> bytes:
    """A page for Sphinx. Only its headings are Markdown, so no text can be taken for a command."""
    # Search also finds a word that is typed without its accents.
    text = " ".join([title, *(part.text for part in parts if isinstance(part, Block))])
    words = {
        without_accents(word).lower() for word in re.findall(r"\w+", text) if not word.isascii()
    }
    about = {"myst": {"html_meta": {"keywords": ", ".join(sorted(words)) or "lesson"}}}
    lines = [f"---\n{json.dumps(about, ensure_ascii=False)}\n---", f"# {_literal(title)}"]
    for part in parts:
        if isinstance(part, str) or part.kind is not BlockKind.HEADING:
            markup = part if isinstance(part, str) else part.html
            lines.append("```{raw} html\n\n" + str(markup).replace("`", "&#96;") + "\n```")
        elif part.element.name != "h1" or part.text != title:
            depth = 3 if part.element.name > "h2" and any(x[:2] == "##" for x in lines) else 2
            lines.append(f"{'#' * depth} {_literal(part.text)}")
    return "\n\n".join(lines).encode()


def contents(pages: Iterable[str], caption: str = "") -> bytes:
    """Puts these pages in the menu, in this order."""
    options = ":hidden:\n" + (f":caption: {caption}\n" if caption else "")
    return ("\n\n```{toctree}\n" + options + "\n" + "\n".join(pages) + "\n```\n").encode()


def _literal(text: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
