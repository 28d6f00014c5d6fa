"""Which of one student's notebooks may take turns in one process.

Starting a process costs more than running a notebook in it. A notebook shares one only if its
code cannot leave anything behind but its own variables, which are then cleared. This guards
against accidents and not attacks: two students never share a process.
"""

import ast
import builtins
import math
import warnings
from functools import lru_cache

from regmetrics.execution.jobs import Job, Role
from regmetrics.kit.probe import harmless

_LIBRARIES: tuple[str, ...] = (
    "numpy",
    "pandas",
    "matplotlib.pyplot",
    "regmetrics.kit",
    "regmetrics.kit.data",
)
_LIBRARIES += harmless.PURE_MODULES
_READING = "T at columns dtype dtypes iat iloc info loc ndim read_csv linalg linspace square str"
# Every figure is closed at the end of its cell.
_DRAWING = """
    axhline axvline bar barh boxplot figure grid hist legend line plot scatter set_title set_xlabel
    set_ylabel show subplots tight_layout title xlabel xlim ylabel ylim
"""
_MEMBERS = {
    *harmless.ALLOWED_NAMES,
    *f"{_READING} {_DRAWING} absolute agg power join split strip".split(),
    *(name for name in dir(math) if not name.startswith("_")),
}
_METRICS = ("_error", "_score")
_OTHER_BUILTINS = {name for name in dir(builtins) if not name.endswith("Error")} - {
    *harmless.BUILTINS.split(),
    *("Exception", "display", "print", "repr"),
}


def groups(jobs: dict[int, Job]) -> list[dict[int, Job]]:
    """One student's jobs, parted into those that run in the same process."""
    shared: list[dict[int, Job]] = []
    alone: list[dict[int, Job]] = []
    for ticket, job in jobs.items():
        run_there = (step.source for step in job.steps if step.role is not Role.JUDGED_TEST)
        if not all(map(leaves_nothing_behind, run_there)):
            alone.append({ticket: job})
        elif shared and _surroundings(jobs[min(shared[-1])]) == _surroundings(job):
            shared[-1][ticket] = job
        else:
            shared.append({ticket: job})
    return shared + alone


@lru_cache(maxsize=1024)
def leaves_nothing_behind(source: str) -> bool:
    """Whether the cell only computes, prints and draws. What is unknown counts as more."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return all(map(_is_harmless, ast.walk(ast.parse(source))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _surroundings(job: Job) -> object:
    return job.files, job.limits, job.language, job.subject, job.teachers_files


def _is_harmless(node: ast.AST) -> bool:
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
