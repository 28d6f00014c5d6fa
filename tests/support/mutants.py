"""Right functions written in many ways, each with one seeded fault whose place is known."""

import ast
import random
import re
from dataclasses import dataclass

from support.exercises import Sitting, function

from regmetrics.kit.verdict import Outcome

# The mean of a function of each error, `{0}` for a column and `{1}` for one row, kept in `m`.
MEANS = [
    "e = y - p\nrows = {0}\nm = rows.mean()",
    "e = p - y\nm = np.mean({0})",
    "n = len(y)\ne = y - p\ntotal = ({0}).sum()\nm = total / n",
    "e = np.array(y) - np.array(p)\nm = (1 / len(e)) * np.sum({0})",
    "total = 0\nfor i in range(len(y)):\n    e = y.iloc[i] - p.iloc[i]\n"
    "    total += {1}\nm = total / len(y)",
    "rows = []\nfor a, b in zip(y, p):\n    e = a - b\n    rows.append({1})\n"
    "m = sum(rows) / len(rows)",
    "errors = [a - b for a, b in zip(y, p)]\nm = sum({1} for e in errors) / len(y)",
    "t = pd.DataFrame(dict(a=y, b=p))\nt['e'] = t['a'] - t['b']\ne = t['e']\nm = ({0}).mean()",
    "def size(e):\n    return {1}\nm = (y - p).apply(size).mean()",
    "i, total = 0, 0\nwhile i < len(y):\n    e = y.iloc[i] - p.iloc[i]\n"
    "    total = total + {1}\n    i += 1\nm = total / len(y)",
]
SPREADS = [
    "centre = y.mean()\nbottom = ((y - centre) ** 2).mean()\nreturn 1 - m / bottom",
    "bottom = np.sum(np.square(y - np.mean(y)))\nreturn 1 - m * len(y) / bottom",
    "bottom = y.var(ddof=0)\nreturn (bottom - m) / bottom",
    "centre = sum(y) / len(y)\nbottom = 0\nfor value in y:\n    bottom += (value - centre) ** 2\n"
    "share = m / (bottom / len(y))\nreturn 1 - share",
]
ROOTS = ["return m ** 0.5", "return np.sqrt(m)", "root = pow(m, 1 / 2)\nreturn root"]
_SQUARED = [mean.format("e ** 2", "e * e") for mean in MEANS]
RIGHT = {
    "mae": [
        *(mean.format("np.abs(e)", "abs(e)") + "\nreturn m" for mean in MEANS),
        "return (y - p).abs().mean()",
        "return y.sub(p).abs().sum() / y.size",
        "e = y - p\nreturn np.where(e < 0, -e, e).mean()",
        "total = 0\nfor e in y - p:\n    if e < 0:\n        e = -e\n    total += e\n"
        "return total / len(y)",
    ],
    "mse": [
        *(mean + "\nreturn m" for mean in _SQUARED),
        "return ((y - p) ** 2).mean()",
        "e = y - p\nreturn np.dot(e, e) / len(e)",
        "return sum((a - b) ** 2 / len(y) for a, b in zip(y, p))",
    ],
    "rmse": [
        *(f"{mean}\n{ROOTS[place % 3]}" for place, mean in enumerate(_SQUARED)),
        "return np.sqrt(np.mean(np.power(y - p, 2)))",
        "return np.linalg.norm(y - p) / np.sqrt(len(y))",
    ],
    "r2": [
        *(f"{mean}\n{SPREADS[place % 4]}" for place, mean in enumerate(_SQUARED)),
        "return 1 - ((y - p) ** 2).sum() / ((y - y.mean()) ** 2).sum()",
        "top = ((y - p) ** 2).sum()\nbottom = ((y - y.mean()) ** 2).sum()\nreturn 1 - top / bottom",
        "def ss(a, b):\n    return ((a - b) ** 2).sum()\nreturn 1 - ss(y, p) / ss(y, y.mean())",
        "top = sum((y - p) ** 2)\nreturn 1 - top / ((y ** 2).sum() - y.sum() ** 2 / len(y))",
    ],
}
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv)
_CALLS = ("mean", "sum", "median", "max", "std")
_OTHER = {"y": "p", "p": "y", "a": "b", "b": "a"}
_POINTERS = (
    r"(`[^`]+`) is where it goes astray",
    r"in the call (`[^`]+`, at `[^`]+`)",
    r"Start by looking at (.*?`)\.(?: |$)",
    r"The loop (`[^`]+`) (?:does not|goes through)",
    r"(`[^`]+`) gives [^`]*, and a step is missing",
)


@dataclass(frozen=True)
class Mutant:
    name: str
    source: str
    # The changed expression, and the line that holds it.
    fault: str
    line: str


def _changes(node):
    text = ast.unparse(node)
    match node:
        case ast.BinOp(left, op, right):
            yield from (ast.BinOp(left, new(), right) for new in _OPERATORS if new is not type(op))
            yield from (ast.BinOp(right, op, left), left)
            yield from (
                ast.parse(f"{call}({text})").body[0].value for call in ("round", "np.log1p")
            )
        case ast.Constant(int(number) | float(number)):
            yield ast.Constant(number + 1)
        case ast.Call(ast.Name("len")):
            yield from (ast.parse(f"{text} {change}").body[0].value for change in ("- 1", "+ 1"))
        case ast.Call(ast.Name("range"), [stop]):
            yield ast.Call(node.func, [ast.Constant(1), stop], [])
        case ast.Call(ast.Attribute(owner, name), arguments, []) if name in _CALLS:
            others = (new for new in _CALLS if new != name)
            yield from (ast.Call(ast.Attribute(owner, new), arguments, []) for new in others)
        case ast.Call(_, [argument]):
            yield argument
        case ast.Name(name, ast.Load()) if name in _OTHER:
            yield ast.Name(_OTHER[name])
        case ast.AugAssign(target, _, value) if target.id != "i":
            yield from (
                ast.Assign([target], value, lineno=0),
                ast.AugAssign(target, ast.Sub(), value),
            )


def mutants(seed, count=None):
    found = {}
    for name, bodies in RIGHT.items():
        for body in bodies:
            tree = ast.parse(function(name, body))
            before = ast.unparse(tree).split("\n")
            for place, node in enumerate(ast.walk(tree)):
                for number, _change in enumerate(_changes(node)):
                    copy = ast.parse(function(name, body))
                    target = list(ast.walk(copy))[place]
                    change = list(_changes(target))[number]
                    target.__class__, target.__dict__ = type(change), vars(change)
                    source = ast.unparse(copy)
                    lines = [a for a, b in zip(source.split("\n"), before, strict=True) if a != b]
                    if lines:
                        found[source] = Mutant(name, source, ast.unparse(change), lines[0].strip())
    return random.Random(seed).sample(list(found.values()), count or len(found))


def judge(mutant):
    """What the check makes of the mutant: "equivalent", "true", "false" or "neither"."""
    verdict = Sitting(mutant.name, mutant.source).visible()
    if verdict.outcome is Outcome.RIGHT:
        return "equivalent", verdict

    def holds_fault(quotes):
        codes = re.findall(r"`([^`]+)`", quotes)
        return any(mutant.fault in code and code in mutant.line for code in codes)

    for pattern in _POINTERS:
        if pointer := re.search(pattern, verdict.message):
            return "true" if holds_fault(pointer[1]) else "false", verdict
    if stop := re.search(r"Python stops at (`[^`]+`)", verdict.message):
        # An error may surface below the fault. Saying where is true, but does not locate it.
        return "true" if holds_fault(stop[1]) else "neither", verdict
    return "true" if verdict.mistake else "neither", verdict
