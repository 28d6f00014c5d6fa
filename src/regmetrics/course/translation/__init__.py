"""The course in other languages: gettext catalogues, and notebooks translated through them."""
