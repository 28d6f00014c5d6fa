"""A translator's command, for one language: python -m regmetrics.course.translation ca"""

import sys

import typer

from regmetrics.course.template import COURSE_ROOT, LANGUAGES
from regmetrics.course.translation.catalogues import outdated_files
from regmetrics.course.translation.review import (
    can_check_spelling,
    faulty_translations,
    mismatched_sections,
    unknown_words,
)
from regmetrics.errors import UserError
from regmetrics.files import write_files


def review(language: str) -> None:
    """Update and compile the catalogues of a language, and list what is left to do."""
    if not (COURSE_ROOT / "src").is_dir():
        raise UserError("Translating needs a checkout, installed with `pip install -e .`.")
    if language not in LANGUAGES[1:]:
        raise UserError(f"Choose one of {', '.join(LANGUAGES[1:])}, not {language!r}.")
    write_files(COURSE_ROOT, outdated_files(COURSE_ROOT, [language]))
    to_do = faulty_translations(COURSE_ROOT, language)
    to_do += mismatched_sections(COURSE_ROOT, language)
    if can_check_spelling(language):
        to_do += [f"unknown word: {word}" for word in unknown_words(COURSE_ROOT, language)]
    else:
        print("Spelling is not checked: hunspell or its dictionary is not installed.")
    print("\n".join(to_do) or f"The {language} translation is complete.")
    raise typer.Exit(1 if to_do else 0)


if __name__ == "__main__":
    try:
        typer.run(review)
    except UserError as error:
        sys.exit(str(error))
