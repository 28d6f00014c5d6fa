"""Sentences that the terminal shows in English and the teacher's page in the class's language."""

from typing import Self

from regmetrics.kit.language import _


class Sentence(str):
    """The English text, which remembers how to say itself again. Mark `template` with `N_`.

    `in_terminal` follows it there alone, to name an option that the page does not have.
    """

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, /, in_terminal: str = "", **values: object) -> Self:
        text = template.format(**values) if values else template
        sentence = super().__new__(cls, f"{text} {in_terminal}" if in_terminal else text)
        sentence.template, sentence.values = template, values
        return sentence


def translated(text: str | Exception) -> str:
    """A sentence, a marked text or an error that holds one, in the current language."""
    if isinstance(text, Exception):
        said = text.args[0] if len(text.args) == 1 else None
        text = said if isinstance(said, Sentence) else str(text)
    if isinstance(text, Sentence) and text.values:
        return _(text.template).format(**text.values)
    return _(text) if text else ""
