"""When two typed names are the same name."""

import unicodedata


def name_key(name: str) -> str:
    """The letters and digits of a name, without case, accents, spacing or punctuation."""
    decomposed = unicodedata.normalize("NFKD", name).casefold()
    # Modifier letters are left out because keyboards offer them as apostrophes.
    return "".join(c for c in decomposed if c.isalnum() and unicodedata.category(c) != "Lm")


def without_accents(text: str) -> str:
    """For an address or a username. What has no form in ASCII is left out."""
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
