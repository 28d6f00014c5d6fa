"""Sentences that the terminal shows in English and the teacher's page in the class's language."""

from typing import Self

from regmetrics.kit.language import _


class Sentence(str):
    """The English text, which remembers how to say itself again. Mark `template` with `N_`."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, /, **values: object) -> Self:
        sentence = super().__new__(cls, template.format(**values) if values else template)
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
