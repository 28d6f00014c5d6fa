"""Exercises whose answer is a table split into training rows and test rows.

Rows are known by their values, so no random state, order or index makes a right split wrong.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.diagnosis import missing_answers
from regmetrics.kit.diagnosis.mistakes import Mistake, common_mistake
from regmetrics.kit.exercises.base import Answers, Exercise
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe.plain import MAX_ITEMS, decode, encode
from regmetrics.kit.verdict import Failed, Outcome, Verdict

# What an author's formula may raise on a student's odd tables.
DOES_NOT_FIT = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def slip(mistake_id: str, what_happened: str = "", **fields: object) -> Failed:
    texts = {field: str(value) for field, value in fields.items()}
    return Failed(common_mistake(mistake_id).verdict(what_happened, (), **texts))


def in_code(names: Any) -> str:
    return ", ".join(f"`{name}`" for name in names)


def read_parts(names: Sequence[str]) -> list[Any]:
    """The student's tables, columns or arrays. Raises Failed if a name holds anything else."""
    parts = [missing_answers.read_answer(name).value for name in names]
    for name, part in zip(names, parts, strict=True):
        if not isinstance(part, pd.DataFrame | pd.Series | np.ndarray) or part.ndim > 2:
            raise slip("any.split-not-rows", name=name, most=MAX_ITEMS)
    return parts


@dataclass(frozen=True, kw_only=True, eq=False)
class Split(Exercise):
    """Each row of `data` must be in the training set or the test set, beside its own target.

    A mistake's formula takes the table and gives the four parts. Its `when` takes the student's
    four parts, and makes a split wrong that would otherwise be right.
    """

    data: Callable[[], pd.DataFrame]
    # This and `test_size` may be functions, which read the student's own task.
    features: Sequence[str] | Callable[[], Sequence[str]]
    target: str
    # A share of the rows, or a number of them. With None, any size will do.
    test_size: float | Callable[[], float] | None = None
    # A column, such as a date: no test row may come before a training row.
    order_by: str = ""
    names: tuple[str, str, str, str] = ("X_train", "X_test", "y_train", "y_test")
    mistakes: Sequence[Mistake] = ()
    praise: str = N_("Every row is in one set only, and its features go with its own target.")

    @property
    def columns(self) -> list[str]:
        """The names of the features."""
        return list(self.features() if callable(self.features) else self.features)

    def diagnose(self) -> Verdict:
        table = self.data()
        sent, parts = self._as_sent(table), read_parts(self.names)
        try:
            self._require_right(self.tables(parts), table, sent)
        except Failed as failure:
            return self._listed(parts, table) or failure.verdict
        return self._listed(parts, None) or Verdict(Outcome.RIGHT, _(self.praise))

    def wrong_answers(self) -> Iterator[tuple[Mistake, Answers]]:
        for mistake in self.mistakes:
            parts = mistake.formula(self.data()) if mistake.formula else ()
            yield mistake, dict(zip(self.names, parts, strict=False))

    def sample(self) -> list[Any]:
        """The four parts of one right split."""
        table = self.data()
        if self.order_by:
            table = table.sort_values(self.order_by, kind="stable")
        else:
            table = table.sample(frac=1, random_state=0)
        cut = len(table) - round(self._test_rows(len(table)) or len(table) / 4)
        features, target = table[self.columns], table[self.target]
        return [features.iloc[:cut], features.iloc[cut:], target.iloc[:cut], target.iloc[cut:]]

    def tables(self, parts: list[Any]) -> list[Any]:
        """Two DataFrames and two Series. Raises Failed unless they are features and targets."""
        x_train, x_test, y_train, y_test = frames = [pd.DataFrame(part) for part in parts]
        forms = [(part.ndim, list(frame)) for part, frame in zip(parts, frames, strict=True)]
        is_crossed = len(x_train) == len(y_test) != len(x_test) == len(y_train)
        if is_crossed or forms[0] == forms[2] != forms[1] == forms[3]:
            raise slip("any.split-unpacked", names=in_code(self.names))
        if all(list(x) == [self.target] for x in frames[:2]) or (
            max(x_train.shape[1], x_test.shape[1]) == 1 < min(y_train.shape[1], y_test.shape[1])
        ):
            raise slip("any.split-unpacked/target-first", names=in_code(self.names))
        for name, part, frame in zip(self.names, parts, frames, strict=True):
            if frame.empty:
                raise slip("any.split-size/empty", name=name)
            if name in self.names[:2] and part.ndim == 1:
                raise slip("any.split-columns/not-a-table", name=name)
            if name in self.names[2:] and frame.shape[1] != 1:
                raise slip("any.split-target", name=name, target=self.target)
        for x, y in ((0, 2), (1, 3)):
            if len(frames[x]) != len(frames[y]):
                raise slip("any.split-apart/lengths", features=self.names[x], target=self.names[y])
        if list(x_train) == list(x_test) == list(range(len(self.columns))):
            x_train.columns = x_test.columns = self._names_of(pd.concat([x_train, x_test]))
        return [x_train, x_test, y_train.iloc[:, 0], y_test.iloc[:, 0]]

    def require_fair_test(self, parts: list[Any], table: pd.DataFrame) -> None:
        """An error means nothing on another target, or on rows that are in the training set too."""
        known = set(_rows(table[[self.target]]))
        for name, target in zip(self.names[2:], parts[2:], strict=True):
            if not known.issuperset(_rows(target.to_frame())):
                raise slip("any.split-target", name=name, target=self.target)
        has_spare_rows = len(parts[0]) + len(parts[1]) > len(table)
        if has_spare_rows and set(_rows(parts[0])) & set(_rows(parts[1])):
            raise slip("any.split-overlap", train=self.names[0], test=self.names[1])

    def _names_of(self, array: pd.DataFrame) -> list[str]:
        """An array's columns have no names, so each is known by its values, or else its place."""
        table = self.data()
        known = {_values(table[[name]]): name for name in self.columns}
        names = [known.get(_values(array[[column]]), "") for column in array]
        return names if set(names) == set(self.columns) else self.columns

    def _require_right(self, parts: list[Any], table: pd.DataFrame, sent: pd.DataFrame) -> None:
        features = self.columns
        for name, part in zip(self.names[:2], parts, strict=False):
            if self.target in part:
                raise slip("any.target-in-features", name=name, target=self.target)
            if set(part) != set(features):
                raise slip("any.split-columns", name=name, columns=in_code(features))
        x_train, x_test = (_rows(part[features]) for part in parts[:2])
        y_train, y_test = (_rows(part.to_frame()) for part in parts[2:])
        x_all, y_all = _rows(sent[features]), _rows(sent[[self.target]])
        self._require_each_row_once(Counter(x_train), Counter(x_test), Counter(x_all))
        self.require_fair_test(parts, sent)
        rows = list(zip(x_all, y_all, strict=True))
        for x, y, names in (
            (x_train, y_train, self.names[::2]),
            (x_test, y_test, self.names[1::2]),
        ):
            if Counter(zip(x, y, strict=True)) - Counter(rows):
                raise slip("any.split-apart", features=names[0], target=names[1])
        self._require_size(len(x_train), len(x_test))
        if self.order_by:
            # Rows of the same moment as the first test row may fall on either side.
            times = table[self.order_by]
            first = times.sort_values().iloc[len(x_train)]
            later, allowed = (
                Counter(rows[at] for at in np.flatnonzero(mask))
                for mask in (times > first, times >= first)
            )
            if not later <= Counter(zip(x_test, y_test, strict=True)) <= allowed:
                raise slip("any.split-order", column=self.order_by)

    def _require_each_row_once(
        self, train: Counter[int], test: Counter[int], table: Counter[int]
    ) -> None:
        for name, rows in zip(self.names, (train, test), strict=False):
            if not rows.keys() <= table.keys():
                raise slip("any.split-other-rows", name=name)
        both = {"train": self.names[0], "test": self.names[1]}
        if spare := train + test - table:
            is_shared = any(row in train and row in test for row in spare)
            raise slip("any.split-overlap" if is_shared else "any.split-overlap/repeats", **both)
        if train + test != table:
            raise slip("any.split-incomplete", given=(train + test).total(), count=table.total())

    def _require_size(self, train: int, test: int) -> None:
        wanted = self._test_rows(train + test)
        # A share is seldom a whole number of rows, and may be rounded either way.
        if wanted and round(abs(test - wanted), 6) >= 1:
            is_swapped = abs(train - wanted) < 1
            counts = {"given": test, "count": int(np.ceil(round(wanted, 6))), "name": self.names[1]}
            raise slip("any.split-swapped" if is_swapped else "any.split-size", "", **counts)

    def _test_rows(self, rows: int) -> float:
        size = self.test_size() if callable(self.test_size) else self.test_size or 0
        return size * rows if size < 1 else size

    def _as_sent(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table as a student's copy would arrive. Raises Failed, for `build`, if none could."""
        columns = [*self.columns, self.target]
        if absent := [each for each in [*columns, self.order_by] if each and each not in table]:
            message = f"{self.place}: the table of {self.id} has no column {absent[0]}"
            raise Failed(Verdict(Outcome.NOT_YET, message))
        # A shuffled table brings its index, and a value or a letter each take one place.
        sent = decode(encode(table[columns].set_axis(np.arange(len(table)))))
        if not isinstance(sent, pd.DataFrame):
            message = f"{self.place}: the table of {self.id} has over {MAX_ITEMS} values or letters"
            raise Failed(Verdict(Outcome.NOT_YET, message))
        return sent

    def _listed(self, parts: list[Any], table: pd.DataFrame | None) -> Verdict | None:
        """The author's mistake that fits. Formulas need the table, and are for a wrong split."""
        for mistake in self.mistakes:
            with suppress(*DOES_NOT_FIT):
                if mistake.when and mistake.when(*parts):
                    return mistake.verdict()
                for formula in () if mistake.when or table is None else mistake.formulas:
                    if list(map(_values, parts)) == list(map(_values, formula(table))):
                        return mistake.verdict()
        return None


def _values(part: Any) -> tuple[int, ...]:
    """The same for any two tables with the same rows, in any order."""
    return tuple(sorted(_rows(pd.DataFrame(part))))


def _rows(table: pd.DataFrame) -> list[int]:
    """A hash of each row's values, whatever the types of its columns."""

    # Single precision, as a student may have stored the numbers so.
    columns = [
        column.astype("float32") if column.dtype.kind in "biuf" else column.map(str)
        for _name, column in table.infer_objects().items()
    ]
    return list(pd.util.hash_pandas_object(pd.concat(columns, axis=1), index=False).tolist())
