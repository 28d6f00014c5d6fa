"""Exercises whose answer is a plot. It is judged by its data and its words, not by its looks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from regmetrics.kit import workspace
from regmetrics.kit.diagnosis import missing_answers
from regmetrics.kit.diagnosis.evidence import Cause
from regmetrics.kit.diagnosis.mistakes import Formula, Mistake
from regmetrics.kit.diagnosis.rules.tables import not_right
from regmetrics.kit.diagnosis.trials import Case
from regmetrics.kit.exercises.base import Answers, Exercise, arguments_in
from regmetrics.kit.exercises.labelled import drawn_data
from regmetrics.kit.language import N_, _
from regmetrics.kit.names import name_key
from regmetrics.kit.probe.drawings import MOST_POINTS, Drawing
from regmetrics.kit.verdict import Failed, Outcome, Verdict

_KINDS = {
    "scatter": N_("a scatter plot"),
    "line": N_("a line plot"),
    "bar": N_("a bar chart"),
    "hist": N_("a histogram"),
}
Words = bool | str | tuple[str, ...]
"""True for any text, or a word that the text must hold, or several of which it must hold one."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Plot(Exercise):
    """The variable named `id` must hold a plot of what `reference` gives.

    That is a pair of x and y, or a Series with x as its index; for a histogram, the values.
    """

    kind: Literal["scatter", "line", "bar", "hist"]
    reference: Formula
    # Gives the arguments of the formulas.
    data: Callable[[], tuple[Any, ...]] = tuple
    mistakes: Sequence[Mistake] = ()
    title: Words = False
    xlabel: Words = False
    ylabel: Words = False
    # Whether the task asks for an order of the bars, or for a number of bins.
    ordered: bool = False
    bins: int | None = None
    praise: str = N_("Your plot draws the right data.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.kind not in _KINDS:
            raise ValueError(f"the kind of a plot is one of {', '.join(_KINDS)}")

    def diagnose(self) -> Verdict:
        drawing = read_plot(self.id)
        case = Case(arguments_in(self.data()), self.reference, ordered=self.ordered)
        right = self._as_series(case.expected)
        with np.errstate(all="ignore"):
            if not len(drawn := self._drawn(drawing, right)):
                cause: Cause | None = Cause("any.other-plot", fields={"kind": _(_KINDS[self.kind])})
            elif cause := self._difference(drawn, right, drawing, case):
                for mistake in self.mistakes:
                    results = (
                        self._as_series(each(*arguments_in(self.data())))
                        for each in mistake.formulas
                    )
                    if not all(self._difference(drawn, each, drawing, case) for each in results):
                        return Cause(mistake).verdict(self.id, not_right(self.id))
        if cause:
            return cause.verdict(self.id, not_right(self.id))
        if cause := self._missing_words(drawing):
            # The line that would have added them may be there, and have failed.
            stopped = missing_answers.stopped_cell(self.id, workspace.read(self.id))
            return stopped or cause.verdict(self.id, _("Your plot draws the right data."))
        return Verdict(Outcome.RIGHT, _(self.praise))

    def wrong_answers(self) -> Iterator[tuple[Mistake, Answers]]:
        from matplotlib.figure import Figure

        for mistake in self.mistakes:
            axes = Figure().subplots()
            if mistake.formula:
                wrong = self._as_series(mistake.formula(*arguments_in(self.data())))
                if self.kind == "scatter":
                    axes.scatter(wrong.index, wrong)
                else:
                    options = {"bins": self.bins or 10} if self.kind == "hist" else {}
                    wrong.plot(kind=self.kind, ax=axes, **options)
            # Words that pass, so that only the data can be at fault.
            axes.set(title=str(self.title), xlabel=str(self.xlabel), ylabel=str(self.ylabel))
            yield mistake, {self.id: axes}

    def _as_series(self, data: Any) -> pd.Series:
        if isinstance(data, tuple) and len(data) == 2 and self.kind != "hist":
            data = pd.Series(np.asarray(data[1]), pd.Index(data[0]))
        if isinstance(data, dict) or (np.ndim(data) == 1 and 0 < len(data) <= MOST_POINTS):
            return pd.Series(data).astype(float)
        fault = f"must give one series of 1 to {MOST_POINTS} points, as a Series or a pair (x, y)"
        raise Failed(Verdict(Outcome.NOT_YET, f"{self.place}: the reference of {self.id} {fault}"))

    def _drawn(self, drawing: Drawing, right: pd.Series) -> np.ndarray:
        """The points of the kind that is asked for. Others, such as a trend line, may be added."""
        if self.kind != "line":
            return np.asarray(drawing.dots if self.kind == "scatter" else drawing.bars)
        lines = [line for line in drawing.lines if len(line)]
        # A diagonal or a level line is a guide, unless the task's own line is like that.
        is_like_a_guide = len(right) <= 2 or right.nunique() == 1
        curves = [line for line in lines if len(line) > 2 and np.ptp(line[:, 1])]
        return np.concatenate([np.empty((0, 2)), *(lines if is_like_a_guide else curves or lines)])

    def _difference(
        self, drawn: np.ndarray, right: pd.Series, drawing: Drawing, case: Case
    ) -> Cause | None:
        if self.kind == "hist":
            return drawn_data.of_histogram(drawn, right, self.bins)
        if self.kind == "bar" or drawn_data.has_names(right):
            return drawn_data.of_names(drawn, right, drawing, case)
        cause = drawn_data.of_points(drawn, right, drawing)
        if cause or self.kind != "line" or not right.index.is_monotonic_increasing:
            return cause
        steps = (np.diff(line[:, 0]) for line in drawing.lines)
        turns_back = any((each < 0).any() and (each > 0).any() for each in steps)
        return Cause("any.zigzag") if turns_back else None

    def _missing_words(self, drawing: Drawing) -> Cause | None:
        axes = [_("a label on the x axis"), _("a label on the y axis")]
        across, up = reversed(axes) if drawing.is_lying else axes
        for words, text, part in (
            (self.xlabel, drawing.xlabel, across),
            (self.ylabel, drawing.ylabel, up),
            (self.title, drawing.title, _("a title")),
        ):
            if words and not text.strip():
                return Cause("any.no-plot-label", fields={"part": part})
            if not isinstance(words, bool):
                options = [words] if isinstance(words, str) else list(words)
                # A library's own labels are in English, whatever the student's language is.
                if not any(name_key(w) in name_key(text) for w in [*options, *map(_, options)]):
                    return Cause(
                        "any.other-plot-label", fields={"part": part, "word": _(options[0])}
                    )
        return None


def read_plot(name: str) -> Drawing:
    """What the variable's plot draws. Raises Failed unless it holds one plot, with data in it."""
    found, drawings = workspace.read_drawings(name)
    if verdict := missing_answers.missing(name, found):
        raise Failed(verdict)
    if len(drawings) != 1:
        mistake = "any.several-plots" if drawings else "any.not-a-plot"
    elif (drawing := drawings[0]).is_too_large:
        mistake = "any.plot-too-large"
    elif drawing.is_empty:
        mistake = "any.empty-plot"
    else:
        return drawing
    raise Failed(missing_answers.stopped_cell(name, found) or Cause(mistake).verdict(name))
