"""A summary on one page: shown in a lesson, and saved as a file to print."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from regmetrics.kit.language import _, current_language

_PRINT_STYLE = (
    "@page{size:A4 landscape;margin:14mm}body{font:11pt/1.35 sans-serif}"
    "table{border-collapse:collapse;width:100%}th,td{border:1px solid #888;padding:.4em .6em}"
)


@dataclass(frozen=True, repr=False)
class SummarySheet:
    """A table of `rows` under `columns`, a note and a numbered list. All are plain text."""

    title: str
    file: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[str]]
    note: str
    steps: Sequence[str]

    def __repr__(self) -> str:
        return self.title

    def _repr_html_(self) -> str:
        head = _cells("th", ["", *self.columns])
        table = "".join(
            f"<tr>{_cells('th', [name])}{_cells('td', row)}</tr>" for name, row in self.rows.items()
        )
        items = "".join(f"<li>{escape(step)}</li>" for step in self.steps)
        return (
            f"<table><thead><tr>{head}</tr></thead><tbody>{table}</tbody></table>"
            f"<p>{escape(self.note)}</p><ol>{items}</ol>"
        )

    def save(self) -> None:
        """Write the sheet beside the notebook, as a page that a browser can print."""
        page = (
            f'<!doctype html><html lang="{escape(current_language())}"><meta charset="utf-8">'
            f"<title>{escape(self.title)}</title><style>{_PRINT_STYLE}</style>"
            f"<h1>{escape(self.title)}</h1>{self._repr_html_()}</html>"
        )
        Path(self.file).write_text(page, encoding="utf-8")
        print(_("Saved as {file}. Open it in a web browser and print it.").format(file=self.file))


def _cells(tag: str, texts: Sequence[str]) -> str:
    # A function's name may break too, or the table outgrows a small screen.
    breakable = (escape(text).replace("_", "_<wbr>") for text in texts)
    style = 'style="text-align:left;vertical-align:top"'
    return "".join(f"<{tag} {style}>{text}</{tag}>" for text in breakable)
