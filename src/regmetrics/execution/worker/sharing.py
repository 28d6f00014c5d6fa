"""Which of one student's notebooks may take turns in one process.

Starting a process costs more than running a notebook in it. A notebook shares one only if its
code cannot leave anything behind but its own variables, which are then cleared. This guards
against accidents and not attacks: two students never share a process.
"""

import ast
import builtins
import math
import warnings
from dataclasses import replace
from functools import lru_cache

from regmetrics.execution.jobs import Jobs

_LIBRARIES = (
    *("math", "cmath", "statistics", "numpy", "pandas", "matplotlib.pyplot", "sklearn.metrics"),
    *("regmetrics.kit", "regmetrics.kit.data"),
)
_BUILTINS = """
    abs all any bool complex dict divmod enumerate filter float format int isinstance len list map
    max min pow range reversed round set slice sorted str sum tuple type zip
"""
_COMPUTING = """
    DataFrame Series abs add aggregate all allclose amax amin any append apply arange argmax argmin
    argsort around array array_equal asanyarray asarray assign astype average between clip
    column_stack combine concat concatenate copy corr corrcoef count count_nonzero cov cumsum
    describe diff div divide dot drop drop_duplicates dropna einsum eq equals expanding extend
    fillna flatten flip float16 float32 float64 floordiv format fromiter full full_like ge get
    groupby gt head idxmax idxmin index inner insert int8 int16 int32 int64 isclose isin isna isnull
    item items iterrows itertuples keys le lower lt map mask max mean median merge min mod mode mul
    multiply nan_to_num nanmean nanmedian nanstd nansum nanvar ne nlargest norm notna notnull
    nsmallest nunique ones ones_like outer percentile pop pow prod ptp quantile query ravel reduce
    rename repeat reshape reset_index reverse roll rolling round rsub set_index shape shift size
    sort sort_index sort_values squeeze std sub subtract sum tail tile to_dict to_frame to_list
    to_numeric to_numpy tolist transform transpose truediv trunc uint8 unique upper value_counts
    values var vdot where zeros zeros_like
"""
_READING = "T at columns dtype dtypes iat iloc info loc ndim read_csv linalg linspace square str"
# Every figure is closed at the end of its cell.
_DRAWING = """
    axhline axvline bar barh boxplot figure gca gcf grid hist legend line plot scatter set_title
    set_xlabel set_ylabel show subplots tight_layout title xlabel xlim ylabel ylim
"""
_MEMBERS = {
    *_COMPUTING.split(),
    *f"{_READING} {_DRAWING} absolute agg power join split strip".split(),
    *(name for name in dir(math) if not name.startswith("_")),
}
_METRICS = ("_error", "_score")
_OTHER_BUILTINS = {name for name in dir(builtins) if not name.endswith("Error")} - {
    *_BUILTINS.split(),
    *("Exception", "display", "print", "repr"),
}


def groups(jobs: Jobs) -> list[Jobs]:
    """One student's jobs, parted into those that run in the same process."""
    shared: list[Jobs] = []
    alone: list[Jobs] = []
    for name, job in jobs.items():
        if not all(map(leaves_nothing_behind, job.code_in_process)):
            alone.append({name: job})
        elif shared and replace(jobs[min(shared[-1])], steps=job.steps) == job:
            shared[-1][name] = job
        else:
            shared.append({name: job})
    return shared + alone


@lru_cache(maxsize=1024)
def leaves_nothing_behind(source: str) -> bool:
    """Whether the cell only computes, prints and draws. What is unknown counts as more."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return all(map(_changes_only_variables, ast.walk(ast.parse(source))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _changes_only_variables(node: ast.AST) -> bool:
    match node:
        case ast.Import(aliases):
            return all(each.name in _LIBRARIES for each in aliases)
        case ast.ImportFrom(module, aliases):
            return all(
                f"{module}.{each.name}" in _LIBRARIES
                or (module in _LIBRARIES and _is_member(each.name))
                for each in aliases
            )
        case ast.Attribute(owner, name, context):
            return isinstance(context, ast.Load) and (_is_member(name) or _is_of_the_kit(owner))
        case ast.Name(name):
            return name not in _OTHER_BUILTINS and not name.startswith(("__", "get_ipython"))
    return True


def _is_member(name: str) -> bool:
    return name in _MEMBERS or name.endswith(_METRICS)


def _is_of_the_kit(node: ast.expr) -> bool:
    """The subject is loaded anew for each notebook, so nothing that it holds is left behind."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(node, ast.Name) and node.id == "kit"
