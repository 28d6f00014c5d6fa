"""The compiled catalogue of the notebooks. It holds a model answer, so it is not in the kit."""

import gettext
from functools import cache

from regmetrics.course.template import COURSE_ROOT
from regmetrics.course.translation.prose import Translate


@cache
def translator(language: str) -> Translate:
    """English, and any text that has no translation yet, comes back as it is."""
    path = COURSE_ROOT / "translations" / language / "notebooks.mo"
    if not path.is_file():
        return gettext.NullTranslations().gettext
    with path.open("rb") as file:
        return gettext.GNUTranslations(file).gettext
