"""Wrong functions that are on no exercise's list of mistakes."""

RES, TOT = "((y - p) ** 2).sum()", "((y - y.mean()) ** 2).sum()"
LOOP = "t = 0\nfor i in range({}):\n    {}\nreturn t{}"
ADD = "t += abs(y[i] - p[i])"
# The cause of each of these is told without declared steps.
CAUSES = [
    ("mae", LOOP.format("len(y)", ADD.replace("+", ""), " / len(y)"), "any.only-last-row"),
    ("mae", LOOP.format("len(y)", ADD + "\n    t /= len(y)", ""), "any.divides-in-loop"),
    ("mae", LOOP.format("1, len(y)", ADD, " / len(y)"), "any.first-row-left-out"),
    ("mae", LOOP.format("len(y) - 1", ADD, " / len(y)"), "any.last-row-left-out"),
    ("mae", "return sum(abs(a - b) for a in y for b in p) / len(y)", "any.all-pairs"),
    ("mae", "return abs(y.iloc[len(y)] - p).mean()", "any.no-such-row"),
    ("mae", "return mae", "any.returns-function"),
    ("mae", "e = (y - p).abs().mean()\nraise NotImplementedError()", "any.code-before-raise"),
    ("mae", "for a, b in zip(y, p):\n    t += abs(a - b)", "any.no-value-yet"),
    ("mae", "return np.mean(abs(a - b) for a, b in zip(y, p))", "any.generator"),
    ("mae", "return (y['a'] - p).abs().mean()", "any.already-a-column"),
    ("mae", "return np.mean[abs(y - p)]", "any.square-brackets"),
    ("mae", "return abs(y - p).sum() / y.size()", "any.not-a-method"),
    ("mse", "return ((y - p) ** 2).mean() / len(y)", "any.n-times-too-small"),
    ("mse", f"return {RES} / (len(y) - 2)", "any.wrong-count"),
    ("rmse", f"import cmath\nreturn cmath.sqrt({RES} / len(y))", "any.complex"),
    ("r2", f"return 1 - {RES} / ({TOT} + 1e-8)", "any.tiny-values"),
]
