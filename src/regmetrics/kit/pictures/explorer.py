"""A slider that redraws a picture, or the picture alone where widgets do not run."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from typing import Any

from regmetrics.kit.language import _
from regmetrics.kit.pictures.picture import Picture

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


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
        # Running a cell scrolls to the next one, which on a small screen hides the output's top.
        return ipywidgets.VBox([view, slider, ipywidgets.HTML(f"<em>{escape(note)}</em>")])

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, Any]:
        # One output in several forms: each viewer shows the richest that it can.
        first = self.draw(self.position)
        note = _(
            "Run this cell to get a slider. If none appears, change the number between the "
            "brackets and run the cell again."
        )
        bundle: dict[str, Any] = first._repr_mimebundle_()
        bundle["text/html"] += f"<p><em>{escape(note)}</em></p>"
        with suppress(ModuleNotFoundError):  # Without ipywidgets the picture stands alone.
            model_id = self.widget(first).model_id
            bundle[WIDGET_VIEW] = {"version_major": 2, "version_minor": 0, "model_id": model_id}
        return bundle
