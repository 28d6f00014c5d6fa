"""Verdicts, hints and summaries as HTML and as plain text.

Text keeps the theme's colour on a translucent tint, which reads in light and dark themes. A word
and a symbol say what the colour says.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

from regmetrics.kit import subject
from regmetrics.kit.language import _
from regmetrics.kit.part_marks import points
from regmetrics.kit.verdict import Outcome, Verdict

_GREY, _ORANGE, _GREEN, _BLUE = "128,128,128", "230,159,0", "0,158,115", "86,150,233"
_LOOKS = {
    Outcome.RIGHT: ("✓", _GREEN),
    Outcome.NOT_YET: ("✗", _ORANGE),
    Outcome.NOT_ATTEMPTED: ("○", _GREY),
}
_CODE = "background:rgba(128,128,128,0.18);color:inherit;padding:1px 4px;border-radius:3px"


@dataclass(frozen=True)
class NotebookView:
    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html

    def show(self) -> None:
        from IPython.display import display

        display(self)


def verdict_view(verdict: Verdict, exercise_id: str = "") -> NotebookView:
    symbol, word, colour = _look(verdict, exercise_id)
    lines = [f"{word}. {verdict.message}"]
    html = f"<strong{_label(exercise_id, verdict)}>{symbol} {escape(word)}.</strong> "
    html += _markup(verdict.message)
    if verdict.detail:
        lines += [f"    {line}" for line in verdict.detail]
        style = f"{_CODE};margin:8px 0 0;padding:6px 8px;white-space:pre-wrap"
        html += f'<pre style="{style}">' + escape("\n".join(verdict.detail)) + "</pre>"
    if verdict.outcome is Outcome.NOT_YET and verdict.reread:
        lines.append(_("To reread: {section}.").format(section=verdict.reread))
        html += f'<div style="margin-top:8px">{escape(lines[-1])}</div>'
    return NotebookView("\n".join(lines), _box(html, colour))


def hints_view(exercise_id: str, hints: Sequence[str]) -> NotebookView:
    """Each hint is folded inside the one before, so Run All gives nothing away."""
    html = ""
    for step in range(len(hints), 0, -1):
        summary = f'<summary style="cursor:pointer">{escape(_hint_title(step, hints))}</summary>'
        body = f'<div style="margin:4px 0 6px">{_markup(hints[step - 1])}</div>'
        html = f"<details>{summary}{body}{html}</details>"
    call = f'kit.hint("{exercise_id}", 1)'
    return NotebookView(_("For a hint, run `{call}`.").format(call=call), _box(html, _GREY))


def hint_view(step: int, hints: Sequence[str]) -> NotebookView:
    return message_view(f"{_hint_title(step, hints)}: {hints[step - 1]}")


def message_view(message: str) -> NotebookView:
    return NotebookView(message, _box(_markup(message), _BLUE))


def table_view(caption: str, columns: dict[str, list[str]]) -> NotebookView:
    rows = [list(columns), *map(list, zip(*columns.values(), strict=True))]
    width = max(len(cell) for row in rows for cell in row)
    lines = ["  ".join(cell.rjust(width) for cell in row) for row in rows]
    head = "".join(f"<th>{escape(name)}</th>" for name in rows[0])
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>" for row in rows[1:]
    )
    html = (
        f"<div><strong>{escape(caption)}</strong></div>"
        f'<table style="margin:6px 0"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    )
    return NotebookView("\n".join([caption, *lines]), html)


def progress_view(
    titles: Mapping[str, str],
    verdicts: Mapping[str, Verdict],
    unchecked: Sequence[str],
    is_clean: bool,
) -> NotebookView:
    """Only a clean run shows what the grader will find, so only that says "Done"."""
    done = sum(verdict.outcome is Outcome.RIGHT for verdict in verdicts.values())
    heading = _("Done: {done} of {total}")
    if not is_clean:
        heading = _("So far: {done} of {total}. To confirm it, restart and run all the cells.")
    if subject.settings().get("exam"):
        heading = _(
            "Answers recorded: {done} of {total}. This does not say whether they are right."
        )
    heading = heading.format(done=done, total=len(verdicts))
    reminder = _(
        "Before you hand in, restart and run all the cells: ▶▶ in JupyterLab, or the Runtime menu "
        "in Colab. Read this summary again, and save with Ctrl+S. Marks come from running the "
        "saved notebook from top to bottom."
    )
    lines, rows = [heading], ""
    for name, verdict in verdicts.items():
        title, label = titles[name], _label(name, verdict)
        symbol, word, _colour = _look(verdict, name)
        cause = f" ({verdict.mistake_name})" if verdict.mistake_name else ""
        lines.append(f"- {title}: {word}{cause}")
        rows += f"<div{label}>{symbol} {escape(title)}: <b>{escape(word)}</b>{escape(cause)}</div>"
    for title in unchecked:
        word = _("Not checked here: make sure that you have answered it")
        lines.append(f"- {title}: {word}")
        rows += f"<div>? {escape(title)}: <b>{escape(word)}</b></div>"
    html = (
        f'<strong>{escape(heading)}</strong><div style="margin:6px 0">{rows}</div>'
        f"<div>{escape(reminder)}</div>"
    )
    is_done = is_clean and done == len(verdicts) and not unchecked
    colour = _GREEN if is_done and not subject.settings().get("exam") else _BLUE
    return NotebookView("\n".join([*lines, reminder]), _box(html, colour))


def _look(verdict: Verdict, exercise_id: str) -> tuple[str, str, str]:
    if verdict.share:
        return "◐", f"{verdict.word}, {_part(verdict.share, exercise_id)}", _ORANGE
    symbol, colour = ("●", _BLUE) if verdict.provisional else _LOOKS[verdict.outcome]
    return symbol, verdict.word, colour


def _part(share: float, exercise_id: str) -> str:
    if not (worth := points.of_exercise(exercise_id)):
        return _("{percent}% of the points").format(percent=round(100 * share))
    return _("{earned} of {worth} points").format(
        earned=f"{points.earned(share, worth):g}", worth=f"{worth:g}"
    )


def _label(exercise_id: str, verdict: Verdict) -> str:
    """An attribute by which the grader knows, in any language, what a saved output called right."""
    is_right = verdict.outcome is Outcome.RIGHT and not verdict.provisional
    return f' data-right="{escape(exercise_id)}"' if is_right and exercise_id else ""


def _hint_title(step: int, hints: Sequence[str]) -> str:
    return _("Hint {step} of {total}").format(step=step, total=len(hints))


def _markup(message: str) -> str:
    return re.sub(r"`([^`]+)`", rf'<code style="{_CODE}">\1</code>', escape(message))


def _box(html: str, colour: str) -> str:
    style = (
        f"border-left:4px solid rgb({colour});background:rgba({colour},0.12);"
        "padding:8px 12px;max-width:52em;line-height:1.5"
    )
    # These classes keep MathJax away from dollar signs in a student's text.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{html}</div>'
