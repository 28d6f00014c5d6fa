"""A small course on another subject, written for plain nbgrader with no thought of regmetrics."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from support.commands import run

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def labelled(new_cell, source, grade_id, **labels):
    defaults = {"grade": False, "solution": False, "locked": False, "task": False}
    labels = {"grade_id": grade_id, "schema_version": 3, **defaults, **labels}
    return new_cell(source, metadata={"nbgrader": labels})


def answer(grade_id, source):
    return labelled(new_code_cell, source, grade_id, solution=True)


def test(grade_id, points, source):
    return labelled(new_code_cell, source, grade_id, grade=True, locked=True, points=points)


def hidden(source):
    return f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"


WORDS = [
    new_markdown_cell("# Words\n\n## Counting"),
    new_code_cell("%matplotlib inline\nimport collections"),
    labelled(new_code_cell, "poem = open('data/poem.txt').read()", "poem", locked=True),
    answer(
        "count",
        "def count(text):\n    ### BEGIN SOLUTION\n"
        "    return collections.Counter(text.split())\n    ### END SOLUTION",
    ),
    test("count-easy", 1, "assert count('a b a')['a'] == 2"),
    test("count-poem", 2, hidden("assert count(poem)['rain'] == 3, 'rain falls thrice'")),
    answer("longest", "def longest(text):\n    return max(count(text), key=len)"),
    test(
        "longest-credit",
        4,
        hidden("cases = {'a bb': 'bb', 'ccc a': 'ccc'}")
        + "\n"
        + hidden("2 * sum(longest(text) == word for text, word in cases.items())"),
    ),
    test(
        "longest-uses-count",
        1,
        "kept = count\ndel count\ntry:\n    longest('a')\nexcept NameError:\n    pass\n"
        "else:\n    raise AssertionError('use count')\nfinally:\n    count = kept",
    ),
    labelled(new_markdown_cell, "Because.", "why", solution=True, grade=True, points=2),
    labelled(new_markdown_cell, "Keep it tidy.", "tidy", task=True, locked=True, points=1),
]
STACKS = [
    labelled(new_code_cell, "from shapes import SIDES", "given", locked=True),
    answer(
        "stack",
        "class Stack(list):\n    ### BEGIN SOLUTION\n    push = list.append\n    ### END SOLUTION",
    ),
    test(
        "stack-test",
        3,
        "import sys\nstack = Stack()\nstack.push(SIDES)\nif stack != [4]:\n"
        "    print('push is wrong', file=sys.stderr)",
    ),
    answer("saved", "open('saved.txt', 'w').write('done')"),
    test("saved-test", 1, "lines = !cat saved.txt\nassert lines == ['done']"),
    answer("numbers", "numbers = [3, 1, 2]"),
    test("numbers-test", 1, "assert numbers == [3, 1, 2]"),
    answer("ordered", "numbers.sort()"),
    test("ordered-test", 1, "assert numbers == [1, 2, 3]"),
    answer("blank", "text = ''"),
    test("blank-test", 1, "import math\nassert text == ''"),
    labelled(new_code_cell, "print(1)", "by-hand", solution=True, grade=True, points=2),
]
NOTEBOOKS = {("week1", "words"): WORDS, ("week2", "stacks"): STACKS}

RIGHT = {
    "count": "def count(text):\n    return collections.Counter(text.split())",
    "longest": "def longest(text):\n    return max(count(text), key=len)",
    "why": "It is *shorter*.",
    "stack": "class Stack(list):\n    def push(self, item):\n        self.append(item)",
    "saved": "with open('saved.txt', 'w') as file:\n    file.write('done')",
    "numbers": "numbers = [3, 1, 2]",
    "ordered": "numbers = sorted(numbers)",
    "blank": "text = ''",
    "by-hand": "print('mine')",
}


def make_course(root):
    for (assignment, name), cells in NOTEBOOKS.items():
        (root / "source" / assignment).mkdir(parents=True)
        notebook = new_notebook(cells=cells, metadata=KERNEL)
        nbformat.write(notebook, root / "source" / assignment / f"{name}.ipynb")
    (root / "source/week1/data").mkdir()
    (root / "source/week1/data/poem.txt").write_text("rain on rain on rain")
    (root / "source/week2/shapes.py").write_text("SIDES = 4")
    (root / "nbgrader_config.py").touch()
    for assignment, _name in NOTEBOOKS:
        run("nbgrader", "generate_assignment", assignment, cwd=root)


def submit(root, student, answers):
    for assignment, name in NOTEBOOKS:
        notebook = nbformat.read(root / "release" / assignment / f"{name}.ipynb", 4)
        for cell in notebook.cells:
            cell.source = answers.get(
                cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source
            )
        # As Colab saves it.
        notebook.nbformat_minor = 0
        for cell in notebook.cells:
            del cell["id"]
        folder = root / "submitted" / student / assignment
        folder.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, folder / f"{name}.ipynb")
