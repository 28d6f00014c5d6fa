"""A student's outputs, made safe to open in Formgrader, where a script would act as the teacher."""

import re
from typing import Any

import nh3

from regmetrics.execution.jobs import Output
from regmetrics.safe_html import printable

_BASE64 = re.compile(r"[A-Za-z0-9+/=\n]*")
PICTURES = ("image/png", "image/jpeg")


def safe_outputs(outputs: Any) -> list[Output]:
    return [_safe_output(output) for output in outputs]


def safe_pictures(data: dict[str, Any]) -> dict[str, str]:
    pictures = {kind: "".join(data[kind]) for kind in PICTURES if kind in data}
    return {kind: text for kind, text in pictures.items() if _BASE64.fullmatch(text)}


def error_output(name: str, message: str) -> Output:
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": [message]}


def _safe_output(output: dict[str, Any]) -> Output:
    kind = output["output_type"]
    if kind == "stream":
        name = "stderr" if output["name"] == "stderr" else "stdout"
        return {"output_type": kind, "name": name, "text": printable("".join(output["text"]))}
    if kind == "error":
        return error_output(printable(output["ename"]), printable(output["evalue"]))
    data = safe_pictures(output["data"])
    data["text/plain"] = printable(output["data"].get("text/plain", "")) or " "
    if "text/html" in output["data"]:
        data["text/html"] = nh3.clean(printable(output["data"]["text/html"]))
    if kind == "execute_result":
        return {"output_type": kind, "data": data, "metadata": {}, "execution_count": None}
    return {"output_type": "display_data", "data": data, "metadata": {}}
