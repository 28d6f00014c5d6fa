"""A finished picture with its alt text, and the look that all pictures share."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from html import escape
from io import BytesIO
from typing import TYPE_CHECKING, Any, ParamSpec

# Every check imports this file, so matplotlib waits until a picture is drawn.
if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# From Okabe and Ito's palette for colour-blind readers. Shapes and dashes differ as well.
BLACK, BLUE, RED, SKY, GREY = "#000000", "#0072B2", "#D55E00", "#56B4E9", "#666666"

WIDTH_INCHES = 7.6
SCREEN_DPI = 96
DRAWN_DPI = 144  # Sharp on a projector or a dense screen.

STYLE = {
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlepad": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.columnspacing": 1.4,
    "legend.handletextpad": 0.5,
}

Arguments = ParamSpec("Arguments")


@dataclass(frozen=True, repr=False)
class Picture:
    """Shows itself when it is the last line of a cell."""

    png: bytes
    alt: str
    width: int
    height: int

    def __repr__(self) -> str:
        return self.alt

    def html(self) -> str:
        return (
            f'<img src="data:image/png;base64,{b64encode(self.png).decode("ascii")}" '
            f'alt="{escape(self.alt)}" width="{self.width}" height="{self.height}" '
            'style="max-width:100%;height:auto">'
        )

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, str]:
        # JupyterLab drops the alt text of an image/png output, so HTML carries it. The PNG
        # serves viewers and exporters that show no HTML.
        return {"text/html": self.html(), "image/png": b64encode(self.png).decode("ascii")}


def picture(draw: Callable[Arguments, tuple[Figure, str]]) -> Callable[Arguments, Picture]:
    """Turn a function that returns a figure and its alt text into one that returns a Picture."""

    @wraps(draw)
    def render(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Picture:
        import matplotlib.style
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from PIL import Image  # Installed with matplotlib.

        # Start from the defaults: an editor's dark theme would give white text on white.
        with matplotlib.style.context(["default", STYLE]):
            figure, alt = draw(*args, **kwargs)
            canvas = FigureCanvasAgg(figure)
            canvas.draw()
        pixels = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
        png = BytesIO()
        # A palette makes the file about a third of the size.
        pixels.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(png, "png")
        width, height = (round(inches * SCREEN_DPI) for inches in figure.get_size_inches())
        return Picture(png.getvalue(), alt, width, height)

    return render


def panels(*widths: float, height: float = 3.5, **options: Any) -> tuple[Figure, list[Axes]]:
    """Axes side by side, with room for a legend below.

    The margins are fixed: an automatic layout draws twice and makes an explorer's axes jump.
    """
    from matplotlib.figure import Figure

    figure = Figure(figsize=(WIDTH_INCHES, height), dpi=DRAWN_DPI)
    margins = {"left": 0.1, "right": 0.98, "top": 1 - 0.4 / height, "bottom": 0.85 / height}
    grid = margins | {"wspace": 0.1 if options.get("sharey") else 0.3}
    axes = figure.subplots(
        1, len(widths), width_ratios=widths, squeeze=False, gridspec_kw=grid, **options
    )
    return figure, list(axes[0])


def add_legend(figure: Figure) -> None:
    """One legend under all the panels, with each label once."""
    handles = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(
        handles.values(), handles, loc="lower center", ncols=len(handles), borderaxespad=0.1
    )


def number(value: float, decimals: int = 2) -> str:
    """A number with a true minus sign and no trailing zeros."""
    return f"{round(value, decimals) + 0.0:.10g}".replace("-", "−")


def listed(values: Any) -> str:
    return ", ".join(number(value) for value in values)
