"""The Hub's own pages, from templates/."""

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from regmetrics.kit.language import catalogue


def render(template: str, language: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("regmetrics.hub"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        extensions=["jinja2.ext.i18n"],
    )
    environment.install_gettext_translations(catalogue(language))  # type: ignore[attr-defined]
    return environment.get_template(template).render(language=language, **values)
