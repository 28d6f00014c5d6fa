"""Students' HTML and outputs, made safe to show: no script, no style, nothing fetched.

Our pages and Formgrader's, where a script would act as the teacher, both rely on this.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import nh3

TEXT_TAGS = {
    *("p", "br", "hr", "div", "span", "blockquote", "pre", "code", "kbd", "a", "img"),
    *("b", "strong", "i", "em", "u", "s", "del", "sub", "sup", "small", "mark"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "details", "summary"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"),
}
MATH_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "menclose"),
}
ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
    "math": {"display"},
    "mi": {"mathvariant"},
    "mo": {"stretchy", "fence", "form"},
    "mfrac": {"linethickness"},
    "mover": {"accent"},
    "mrow": {"data-wraps"},
    "mspace": {"width"},
}

PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif")
EMBEDDED_PICTURE = re.compile(r"data:image/(?:png|jpeg|gif);base64,[A-Za-z0-9+/=]*")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\n]*")
_PICTURE_WITHOUT_ALT = re.compile(r"<img(?=[\s/>])(?![^<>]*\balt\s*=)", re.IGNORECASE)


def printable(text: str) -> str:
    """The text without lone surrogates, which a notebook can hold and UTF-8 cannot."""
    return text.encode("utf-8", "replace").decode()


def clean_html(markup: str, pictures: Mapping[str, str] | None = None, alt: str = "") -> str:
    """`pictures` has the data URL to show for each address that may be shown.

    `alt` is what a screen reader says of a picture that has no words of its own.
    """

    def local_only(_tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            value = (pictures or {}).get(value, value)
            return value if EMBEDDED_PICTURE.fullmatch(value) else None
        if attribute == "href":
            return value if value.startswith(("http://", "https://")) else None
        return alt if attribute == "alt" and not value.strip() else value

    return nh3.clean(
        _PICTURE_WITHOUT_ALT.sub('<img alt=""', printable(markup)),
        tags=TEXT_TAGS | MATH_TAGS,
        attributes=ATTRIBUTES,
        attribute_filter=local_only,
        # A wide table scrolls, which by keyboard needs the focus.
        set_tag_attribute_values={"table": {"tabindex": "0"}},
        url_schemes={"http", "https", "data", "attachment"},
    )


def safe_pictures(bundle: Any) -> dict[str, str]:
    """The plain pictures of an output or attachment, in base64 by type."""
    try:
        pictures = {kind: "".join(bundle[kind]) for kind in PICTURE_TYPES if kind in bundle}
    except TypeError:
        return {}
    return {kind: text for kind, text in pictures.items() if _BASE64.fullmatch(text)}


def picture_url(bundle: Any) -> str:
    """The data URL of the picture in an output or attachment; empty if it has none."""
    urls = [f"data:{kind};base64,{text}" for kind, text in safe_pictures(bundle).items()]
    return urls[0].replace("\n", "") if urls else ""


def safe_outputs(outputs: Any) -> list[dict[str, Any]]:
    return [_safe_output(output) for output in outputs]


def error_output(name: str, message: str, lines: Iterable[str] = ()) -> dict[str, Any]:
    """`lines` are the line of the cell that failed, then any of the student's that it led to."""
    traceback = [*map(printable, lines), message]
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": traceback}


def _safe_output(output: dict[str, Any]) -> dict[str, Any]:
    kind = output["output_type"]
    if kind == "stream":
        name = "stderr" if output["name"] == "stderr" else "stdout"
        return {"output_type": kind, "name": name, "text": printable("".join(output["text"]))}
    if kind == "error":
        # A kernel's own traceback has another shape, with colours and whole cells in it.
        *lines, last = output.get("traceback") or [None]
        name, message = printable(output["ename"]), printable(output["evalue"])
        if last != output["evalue"]:
            return error_output(name, f"{name}: {message}")
        return error_output(name, message, lines)
    data = safe_pictures(output["data"])
    data["text/plain"] = printable("".join(output["data"].get("text/plain", ""))) or " "
    html = "".join(output["data"].get("text/html", ""))
    # Without its styles, scikit-learn's diagram of a model is a jumble. Its text reads well.
    if html and "sk-top-container" not in html:
        data["text/html"] = clean_html(html)
    if kind == "execute_result":
        return {"output_type": kind, "data": data, "metadata": {}, "execution_count": None}
    return {"output_type": "display_data", "data": data, "metadata": {}}
