"""What a replay may touch: copies of plain data, and functions that only compute."""

import builtins
from copy import deepcopy
from types import EllipsisType, ModuleType
from typing import Any

import numpy as np
import pandas as pd


class Refused(BaseException):
    """The code does more than compute. Not an Exception, so that no `except` of its own sees it."""


BUILTINS = """
    abs all any bool complex dict divmod enumerate filter float int isinstance len list map max
    min pow range reversed round set slice sorted str sum tuple type zip
"""
# Modules in which every function only computes.
PURE_MODULES = ("math", "cmath", "statistics", "sklearn.metrics._regression", "subject.data")
# These take as long as their numbers are large.
_UNBOUNDED = ("comb", "factorial", "lcm", "perm", "quantiles", "NormalDist")
# The functions and methods of these modules are allowed one by one.
_MIXED_MODULES = ("numpy", "pandas", "builtins", "_functools", "_operator")
_COMPUTING = """
    DataFrame Series abs add agg aggregate all allclose amax amin any append apply arange argmax
    argmin argsort around array array_equal asanyarray asarray assign astype average between clip
    column_stack combine concat concatenate copy corr corrcoef count count_nonzero cov cumsum
    describe diff div divide dot drop drop_duplicates dropna eq equals extend fillna flatten flip
    float16 float32 float64 floordiv fromiter full full_like ge get groupby gt head idxmax idxmin
    index inner insert int8 int16 int32 int64 isclose isin isna isnull item items iterrows
    itertuples keys le lower lt map mask max mean median min mod mode mul multiply nan_to_num
    nanmean nanmedian nanstd nansum nanvar ne nlargest norm notna notnull nsmallest nunique ones
    ones_like percentile pop pow prod ptp quantile ravel reduce rename repeat reset_index reshape
    reverse roll round rsub set_index shape shift size sort sort_index sort_values squeeze std sub
    subtract sum tail tile to_dict to_frame to_list to_numeric to_numpy tolist transform transpose
    truediv trunc uint8 unique upper value_counts values var vdot where zeros zeros_like
"""
_ALLOWED_BUILTINS = [getattr(builtins, name) for name in BUILTINS.split()]
ALLOWED_NAMES = frozenset(_COMPUTING.split())
_PLAIN = int | float | complex | str | range | np.generic | EllipsisType | None
_LARGEST_COPY = 1_000_000


def only_computes(function: Any) -> bool:
    """Whether calling this can change nothing but its own arguments."""
    if isinstance(function, np.ufunc):
        return getattr(np, function.__name__, None) is function
    if any(function is each for each in _ALLOWED_BUILTINS):
        return True
    owner = getattr(function, "__self__", None)
    is_method = owner is not None and not isinstance(owner, ModuleType)
    module = type(owner).__module__ if is_method else getattr(function, "__module__", None)
    if isinstance(function, type) and issubclass(function, Exception):
        return module == "builtins"
    if _is_within(module, PURE_MODULES):
        return getattr(function, "__name__", "") not in _UNBOUNDED
    return _is_within(module, _MIXED_MODULES) and getattr(function, "__name__", "") in ALLOWED_NAMES


def copy_of(value: Any) -> Any:
    """A notebook's value, such that no change to it reaches the notebook."""
    if isinstance(value, ModuleType):
        return value
    if callable(value) and _is_foreign(value):
        # A method would change the object that it belongs to.
        if isinstance(getattr(value, "__self__", None), ModuleType | None):
            return value
    elif _size(value, depth=0) <= _LARGEST_COPY:
        return deepcopy(value)
    raise Refused


def attribute(owner: Any, name: str) -> Any:
    if name.startswith("_"):
        raise Refused
    found = getattr(owner, name)
    return copy_of(found) if isinstance(owner, ModuleType) else found


def _is_foreign(value: Any) -> bool:
    return "__main__" not in (type(value).__module__, getattr(value, "__module__", None))


def _is_within(module: Any, packages: tuple[str, ...]) -> bool:
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def _size(value: Any, depth: int) -> int:
    """How many items there are to copy. Raises Refused for what is not plain data."""
    if depth > 4 or not _is_foreign(value):
        raise Refused
    if isinstance(value, _PLAIN):
        return 1
    if type(value) in (np.ndarray, pd.Series, pd.DataFrame) or isinstance(value, pd.Index):
        return int(value.size)
    if type(value) in (list, tuple, set, dict) and len(value) <= _LARGEST_COPY // 50:
        items = value.items() if isinstance(value, dict) else value
        return sum(_size(item, depth + 1) for item in items)
    raise Refused
