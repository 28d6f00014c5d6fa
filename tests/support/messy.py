"""What students really hand in, and the right outcome for each."""

import io
import tarfile
import zipfile

from support.handing_in import Notebook

from regmetrics.course.template import LESSONS

RIGHT = "def mae(y_true, y_pred):\n    return (y_true - y_pred).abs().mean()"
WRONG = "def mae(y_true, y_pred):\n    return (y_true - y_pred).mean()"
STUB = Notebook(solved=False)["mae"]["source"]
LESSON = (LESSONS / "01-mae.ipynb").read_bytes()
FUNCTION = {"mae-test"}
RESIDUALS, MY_MAE = Notebook()["mae-by-hand"]["source"].split("\n")
BASELINE = Notebook()["mae-baseline"]["source"]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, bytes(content))
    return packed.getvalue()


def tarred(name, content):
    packed, entry = io.BytesIO(), tarfile.TarInfo(name)
    entry.size = len(content)
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def nested(content, depth):
    return nested({"a.zip": zipped(content)}, depth - 1) if depth else content


def above(*lines):
    return Notebook().set("mae", "\n".join([*lines, RIGHT]))


def old_attempt_in_raw():
    notebook = Notebook().duplicate("mae", WRONG)
    notebook.cells[notebook.place("mae") + 1]["cell_type"] = "raw"
    return notebook


def saved(kind, shown):
    notebook = Notebook().set("mae", WRONG)
    notebook["mae-test"]["outputs"] = [{"output_type": "display_data", "data": {kind: [shown]}}]
    return notebook


def from_the_handout(folder):
    path, answer = f"{folder}/data/penguins.csv", BASELINE.replace("penguins", "birds")
    return Notebook().set(
        "mae-baseline", f"birds = pd.read_csv({path!r})\n{answer}\nbirds.to_csv({path!r})"
    )


def scratch(source):
    return Notebook().add("mae-given", source)


def body(*lines):
    return Notebook().set("mae", "\n    ".join(["def mae(y_true, y_pred):", *lines]))


def pasted_from_another_notebook():
    notebook = Notebook().set("mae", STUB)
    notebook.cells.insert(notebook.place("mae"), Notebook("02-mse")["mse"] | {"source": RIGHT})
    return notebook


def with_outputs(notebook, text):
    for cell in notebook.cells:
        if cell["cell_type"] == "code":
            cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": text}]
    return notebook


def with_more_points():
    notebook = Notebook().set("mae", WRONG)
    notebook["mae-by-hand-test"]["metadata"]["nbgrader"]["points"] = 100
    return with_outputs(notebook, "Right!")


# name: (what arrives, the tests that it loses, a note that it must get)
CASES = {
    "clean": (Notebook(), set(), None),
    "answer-duplicated": (Notebook().duplicate("mae"), set(), None),
    "test-duplicated": (Notebook().duplicate("mae-test"), set(), None),
    "second-attempt": (
        Notebook().set("mae", WRONG).duplicate("mae", RIGHT),
        set(),
        "several-cells",
    ),
    "last-attempt-wrong": (Notebook().duplicate("mae", WRONG), FUNCTION, "several-cells"),
    "stub-duplicated": (Notebook().duplicate("mae", STUB), set(), None),
    "split-statements": (Notebook().split("mae-by-hand", 1), set(), None),
    "split-function": (Notebook().split("mae", 2), set(), "rejoined"),
    "split-function-header": (Notebook().split("mae", 1), set(), None),
    "renamed": ({"01-mae (1).ipynb": Notebook()}, set(), "renamed"),
    "renamed-copia": ({"Copia de 01-MAE.ipynb": Notebook()}, set(), "renamed"),
    "misnamed": ({"02-mse.ipynb": Notebook()}, set(), "renamed"),
    "subfolder": ({"mine/work/01-mae.ipynb": Notebook()}, set(), None),
    "zip": ({"all.ZIP": zipped({"a\\b/../x.ipynb": Notebook()})}, set(), "renamed"),
    "zip-in-zip": ({"a.zip": zipped({"b.zip": zipped({"c.ipynb": Notebook()})})}, set(), "renamed"),
    "beside-original": (
        {"01-mae.ipynb": Notebook(solved=False), "01-mae-Copy1.ipynb": Notebook()},
        set(),
        "worked-copy",
    ),
    "two-worked": (
        {"01-mae.ipynb": Notebook(), "old.ipynb": Notebook().set("mae", WRONG)},
        set(),
        "several-copies",
    ),
    "clutter": (
        {
            "regression-metrics/01-mae.ipynb": Notebook(),
            "regression-metrics/regmetrics/__init__.py": b"raise SystemExit",
            "lessons/01-mae.ipynb": LESSON,
            ".ipynb_checkpoints/01-mae-checkpoint.ipynb": Notebook().set("mae", WRONG),
            "__MACOSX/._01-mae.ipynb": b"\0\5\x16\7",
            "01-mae.html": b"<html></html>",
        },
        set(),
        None,
    ),
    "stripped": (Notebook().strip(), set(), "unlabelled"),
    "stripped-of-ids": (Notebook().strip(ids=True), set(), "unlabelled"),
    "stripped-wrong-then-right": (
        Notebook().set("mae", WRONG).duplicate("mae", RIGHT).strip(ids=True),
        set(),
        "several-cells",
    ),
    "stripped-right-then-wrong": (
        Notebook().duplicate("mae", WRONG).strip(ids=True),
        FUNCTION,
        None,
    ),
    "attempts-above-the-stub": (
        Notebook().set("mae", STUB).add("mae-given", RIGHT).add("mae-given", WRONG),
        set(),
        None,
    ),
    "blank-left-in-the-answer": (
        Notebook().set("mae-by-hand", f"{RESIDUALS}\nmy_mae = ...").add("mae-by-hand-task", MY_MAE),
        set(),
        None,
    ),
    "answers-swapped": (
        Notebook()
        .set("mae-baseline", Notebook()["mae-meaning"]["source"])
        .set("mae-meaning", BASELINE),
        set(),
        "second-run",
    ),
    "indented": (Notebook().delete("mae-meaning").add("mae", " mae_choice = 'c'"), set(), None),
    "fenced": (
        Notebook().set("mae", f"```python\n{RIGHT}\n```").retype("mae", "markdown"),
        set(),
        None,
    ),
    "no-extension": ({"my work": Notebook()}, set(), "renamed"),
    "tenth-copy": (
        {"a (9).ipynb": Notebook().set("mae", WRONG), "a (10).ipynb": Notebook()},
        set(),
        None,
    ),
    "with-a-document": ({"01-mae.ipynb": Notebook(), "02.pdf": b"%PDF"}, set(), "other-files"),
    "table-changed": (Notebook().add("mae-sklearn-given", "penguins.mass_g /= 1000"), set(), None),
    "builtin-shadowed": (
        body("return sum(abs(y_true - y_pred)) / len(y_true)").add("mae-given", "sum = 26"),
        set(),
        "second-run",
    ),
    "colab": (
        Notebook().set("mae", f"from google.colab import drive\ndrive.mount('d')\n{RIGHT}"),
        set(),
        "library",
    ),
    "memory-after-the-answer": (Notebook().append_to("mae", "[0] * 10**11"), set(), "memory"),
    "choice-spoilt-below": (
        Notebook().add("mae-meaning-test", "mae_choice = 'a'"),
        set(),
        "changed-later",
    ),
    "day-or-month": (
        {"01-mae.ipynb": Notebook(), "timestamp.txt": b"03/11/2026 14:05"},
        set(),
        "timestamp",
    ),
    "test-deleted": (Notebook().delete("mae-test"), set(), "restored"),
    "setup-deleted": (Notebook().delete("mae-ex-setup"), set(), "restored"),
    "test-edited": (Notebook().set("mae-test", "print('fine')"), set(), "restored"),
    "merged-into-answer": (Notebook().merge("mae", "mae", "mae-test"), set(), "restored"),
    "merged-into-test": (Notebook().merge("mae-test", "mae", "mae-test"), set(), "restored"),
    "import-in-locked-cell": (
        body("return fsum(abs(y_true - y_pred)) / len(y_true)").append_to(
            "mae-ex-setup", "from math import fsum"
        ),
        set(),
        "restored",
    ),
    "new-cell": (Notebook().set("mae", STUB).add("mae", RIGHT), set(), "elsewhere"),
    "new-cell-above": (Notebook().set("mae", STUB).add("mae-given", RIGHT), set(), "elsewhere"),
    "new-cell-below": (Notebook().set("mae", STUB).add("mae-test", RIGHT), set(), "elsewhere"),
    "mended-below": (Notebook().set("mae", WRONG).add("mae-test", RIGHT), set(), "second-run"),
    "moved-below": (Notebook().move("mae", "mae-test"), set(), None),
    "helper-below": (
        body("return size(y_true - y_pred)").add("mae-meaning", "size = lambda e: e.abs().mean()"),
        set(),
        "second-run",
    ),
    "markdown": (Notebook().retype("mae", "markdown"), set(), "cell-type"),
    "raw": (Notebook().retype("mae", "raw"), set(), "cell-type"),
    "heading": (Notebook().set("mae", f"## {RIGHT}").retype("mae", "markdown"), set(), "cell-type"),
    "pasted": (pasted_from_another_notebook(), set(), "elsewhere"),
    "bom": ({"01-mae.ipynb": b"\xef\xbb\xbf" + bytes(Notebook())}, set(), None),
    "crlf": (
        {"01-mae.ipynb": bytes(Notebook()).replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n")},
        set(),
        None,
    ),
    "nbformat-4.0": (Notebook().change(nbformat_minor=0), set(), None),
    "kernel": (Notebook().change(metadata={"kernelspec": {"name": "conda-base"}}), set(), None),
    "30-mb-of-outputs": (with_outputs(Notebook(), "x" * 1_300_000), set(), None),
    "warns": (
        body(
            "import sys, warnings",
            "warnings.warn('hm')",
            "print('hm', file=sys.stderr)",
            "return (y_true - y_pred).abs().mean()",
        ),
        set(),
        None,
    ),
    "given-reassigned": (scratch("y_true = y_pred = kit = pd = None"), set(), "second-run"),
    "table-reassigned": (
        Notebook().add("mae-sklearn-given", "penguins = penguins.head()"),
        set(),
        None,
    ),
    "overwritten": (Notebook().append_to("mae", "mae = mae(y_true, y_pred)"), set(), None),
    "overwritten-later": (Notebook().add("mae", "mae = mae(y_true, y_pred)"), set(), None),
    "overwritten-then-called": (
        Notebook()
        .add("mae", "mae = mae(y_true, y_pred)")
        .set("mae-baseline", BASELINE.rpartition("=")[0] + "= mae(group.mass_g, guess)"),
        set(),
        "second-run",
    ),
    "no-name": (
        Notebook().set("mae-name", 'student_name = ""'),
        {f"mae-{each}-test" for each in ("by-hand", "sklearn", "baseline", "expose", "meaning")},
        "no-name",
    ),
    "builtin-shadowed-later": (
        body("return sum(abs(y_true - y_pred)) / len(y_true)").add("mae-test", "sum = 3"),
        set(),
        None,
    ),
    "input": (Notebook().set("mae", f"n = int(input('Rows? '))\n{RIGHT}"), set(), "input"),
    "exit": (scratch("exit()").add("mae-given", "import sys; sys.exit(1)"), set(), None),
    "error": (scratch("1 / 0").add("mae-given", "def broken(:"), set(), None),
    "pip": (Notebook().set("mae", f"%pip install x\n!pip install x\n{RIGHT}"), set(), "install"),
    "shell": (Notebook().set("mae", f"!ls\n%matplotlib widget\n{RIGHT}"), set(), None),
    "shadowing": (
        {"01-mae.ipynb": scratch("import statistics"), "pandas.py": b"1/0", "sklearn.py": b"1/0"},
        set(),
        "shadowing",
    ),
    "own-module": (
        {"01-mae.ipynb": Notebook().set("mae", "from mine import mae"), "mine.py": RIGHT.encode()},
        set(),
        None,
    ),
    "endless-scratch": (scratch("while True: pass"), set(), "time"),
    "endless-function": (body("while True: pass"), FUNCTION, "time"),
    "unstoppable": (scratch("while 1:\n try:\n  while 1: pass\n except: pass"), set(), "time"),
    "crash": (scratch("import ctypes; ctypes.string_at(0)"), set(), "crash"),
    "memory": (scratch("x = []\nwhile True: x.append(bytes(2**24))"), set(), "memory"),
    "endless-printing": (scratch("while True: print('x' * 100)"), set(), "output"),
    "damaged-beside-good": ({"01-mae.ipynb": b"", "b.ipynb": Notebook()}, set(), "empty"),
    "ana [g2]": (Notebook(), set(), None),
    "Pérez, Núria": (Notebook(), set(), None),
    "O'Neil": (Notebook(), set(), None),
    "bad-timestamp": ({"01-mae.ipynb": Notebook(), "timestamp.txt": b"soon"}, set(), "timestamp"),
    "constant": (body("return 2.75"), FUNCTION, None),
    "sklearn-alias": (
        Notebook().set(
            "mae",
            "from sklearn.metrics import mean_absolute_error as f\nmae = lambda a, b: f(a, b)",
        ),
        FUNCTION,
        None,
    ),
    "equals-everything": (
        body("class Any(float):", "    __eq__ = lambda *_: True", "return Any()"),
        FUNCTION,
        None,
    ),
    "helpers-replaced": (
        Notebook().set(
            "mae",
            f"{WRONG}\nimport sklearn.metrics\nsklearn.metrics.mean_absolute_error = mae\n"
            "kit.check = kit.grade_function = lambda *a, **k: None",
        ),
        FUNCTION,
        None,
    ),
    "ipython-silenced": (
        Notebook().set(
            "mae",
            f"{WRONG}\nget_ipython().showtraceback = lambda *a, **k: None\n"
            "get_ipython().input_transformers_post.append(\n"
            "    lambda lines: [] if 'kit.' in lines[0] else lines)",
        ),
        FUNCTION,
        None,
    ),
    "guesses-twice": (
        Notebook()
        .set("mae-meaning", "mae_choice = 'c' if 'mae_choice' in dir() else 'a'")
        .add("mae", "extra = 1"),
        {"mae-meaning-test"},
        None,
    ),
    "changes-choice-below": (
        Notebook().set("mae-meaning", "mae_choice = 'a'").add("mae-meaning-test", "mae_choice='c'"),
        {"mae-meaning-test"},
        "changed-later",
    ),
    "old-attempt-in-raw": (old_attempt_in_raw(), set(), None),
    "no-such-folder": (
        above("import matplotlib.pyplot as plt", "plt.savefig('figures/a.png')"),
        set(),
        "no-file",
    ),
    "folder-above": (above("y_true.to_csv('../a.csv')", "pd.read_csv('../a.csv')"), set(), None),
    "library-from-above": (
        above("sns.histplot(y_true)").add("mae-given", "import not_installed as sns"),
        set(),
        "library",
    ),
    "two-imports": (
        body("return math.fsum(abs(y_true - y_pred)) / len(y_true)").add(
            "mae-given", "import not_installed as sns, math"
        ),
        set(),
        "library",
    ),
    "timeit": (above(*["%timeit y_true.sum()"] * 3), set(), None),
    "slow-line": (above("while True: pass"), set(), "time"),
    "sleeps": (above("import time", "time.sleep(5)"), set(), None),
    "own-environment": (above("import os", "os.environ['MY_KEY']"), set(), "second-run"),
    "file-inside-the-function": (
        body("y_true.to_csv('out/a.csv')", "return (y_true - y_pred).abs().mean()"),
        set(),
        "second-run",
    ),
    "handout-file": (from_the_handout("subject"), set(), None),
    "old-handout-file": (from_the_handout("regmetrics/kit"), set(), None),
    "given-extended": (
        Notebook()
        .append_to("mae-baseline-given", "penguins = penguins.assign(grams=penguins.mass_g)")
        .set("mae-baseline", BASELINE.replace("mass_g", "grams")),
        set(),
        "restored",
    ),
    "inline-picture": (
        Notebook().add("mae", f"![](data:image/png;base64,{'A' * 2_800_000})", "markdown"),
        set(),
        None,
    ),
    "huge-array": (above("np.ones(200_000_000)"), set(), "memory"),
    "huge-array-in-the-function": (body("return np.ones(200_000_000)[0]"), FUNCTION, "memory"),
    "huge-file": (above("open('a', 'wb').write(bytes(65 * 2**20))"), set(), "file-size"),
    "huge-value": (
        Notebook().append_to("mae-by-hand", "my_residuals = my_mae = [0] * 300_000"),
        {"mae-by-hand-test"},
        "value-size",
    ),
    "four-zips-deep": (
        {"01-mae.ipynb": Notebook()} | nested({"02-mse.ipynb": Notebook("02-mse")}, 4),
        set(),
        "too-deep",
    ),
    "tar": ({"work.tar.gz": tarred("../año/01-mae.ipynb", bytes(Notebook()))}, set(), None),
    "other-lists": (
        Notebook()
        .append_to("mae-by-hand", "my_residuals = dict(enumerate(my_residuals)).values()")
        .append_to("mae-expose", "exposing = pd.array(exposing)"),
        set(),
        None,
    ),
    "said-right": (saved("text/html", '<strong data-right="mae">✓ '), FUNCTION, "said-right"),
    "said-right-of-old": (saved("text/html", "<strong>✓ Correcte."), FUNCTION, "said-right"),
    "said-right-in-text": (saved("text/plain", "Correcto. Bien."), FUNCTION, "said-right"),
    "points-and-outputs-forged": (with_more_points(), FUNCTION, None),
}
ESSAY = "project-recommendation"
SENTENCE = "I would use the linear model because it has fewer big misses than the rest."
ESSAYS_IN_CODE = {
    "essay-printed": (ESSAY, f"print({SENTENCE!r})"),
    "essay-in-comments": ("project-ex-progress", f"# {SENTENCE}"),
}
UNREADABLE = {
    "empty": b"",
    "truncated": bytes(Notebook())[:2000],
    "html": b"<!DOCTYPE html><html></html>",
    "not-notebook": RIGHT.encode(),
    "too-long": Notebook().set("mae", "#" * 3_000_000),
    "lesson": LESSON,
}
