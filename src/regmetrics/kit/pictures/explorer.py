"""A slider that redraws a picture, or the picture alone where widgets do not run.

A widget dies with its kernel, and a viewer then shows an error and none of that output's other
forms. So an explorer has two outputs, the widget and a still picture, and each hides the other.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from typing import Any

from regmetrics.kit.language import _
from regmetrics.kit.pictures.picture import Picture

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

# This comes with the widget, so it holds only while that is on show. JupyterLab has all its
# notebooks in one page, and there the other cells keep their stills.
_HIDE_STILL = (
    '<style class="explorer-live">.explorer-still{display:none}'
    ".jp-OutputArea:not(:has(.explorer-live)) .explorer-still{display:block}</style>"
)
# JupyterLab labels other outputs with their type, but not a widget.
_HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(+ * .explorer-still)"
    ":not(:has(.explorer-live,[data-mime-type])){display:none}</style>"
)


@dataclass(frozen=True, repr=False)
class Explorer:
    """Shows itself when it is the last line of a cell."""

    draw: Callable[[int], Picture]
    label: str
    positions: range
    start: int

    def __repr__(self) -> str:
        return self.label

    @property
    def position(self) -> int:
        """The nearest place to `start` that the slider has."""
        return min(self.positions, key=lambda position: abs(position - self.start))

    def widget(self, first: Picture) -> Any:
        import ipywidgets

        slider = ipywidgets.IntSlider(
            self.position,
            min=self.positions[0],
            max=self.positions[-1],
            step=self.positions.step,
            description=self.label,
            style={"description_width": "initial"},
            layout={"width": "100%", "max_width": f"{first.width}px", "margin": "0"},
        )
        view = ipywidgets.HTML(first.html())
        slider.observe(lambda change: setattr(view, "value", self.draw(change.new).html()), "value")
        note = _("If the picture does not follow the slider, run this cell again.")
        below = ipywidgets.HTML(f"<em>{escape(note)}</em>{_HIDE_STILL}")
        # Running a cell scrolls to the next one, which on a small screen hides the output's top.
        return ipywidgets.VBox([view, slider, below])

    def _ipython_display_(self) -> None:
        from IPython.display import display

        first = self.draw(self.position)
        with suppress(ModuleNotFoundError):  # Without ipywidgets the picture stands alone.
            view = {"version_major": 2, "version_minor": 0, "model_id": self.widget(first).model_id}
            display({WIDGET_VIEW: view}, raw=True)
        note = _(
            "Run this cell to get a slider. If none appears, change the number between the "
            "brackets and run the cell again."
        )
        still = f'<div class="explorer-still">{first.html()}<p><em>{escape(note)}</em></p></div>'
        forms = {"text/html": still + _HIDE_DEAD_WIDGET, "text/plain": self.label}
        display(first._repr_mimebundle_() | forms, raw=True)
