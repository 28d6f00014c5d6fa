import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regmetrics.course.translation.prose import translate_code, translate_markdown

pytestmark = pytest.mark.quick


def marked(text):
    return f"«{text}»"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("# Title\n\nOne line\nand two.\n", "«# Title»\n\n«One line\nand two.»\n"),
        ("Before\n$$\na\n\nb\n$$\nafter", "«Before»\n$$\na\n\nb\n$$\n«after»"),
        ("Run:\n\n```python\nx = 1\n\ny = 2\n```", "«Run:»\n\n```python\nx = 1\n\ny = 2\n```"),
        ("`code` $x$\n\n</details>\n\n| 1 | 2 |", "`code` $x$\n\n</details>\n\n| 1 | 2 |"),
        (
            "=== BEGIN MARK SCHEME ===\nTwo points\n=== END MARK SCHEME ===",
            "=== BEGIN MARK SCHEME ===\n«Two points»\n=== END MARK SCHEME ===",
        ),
    ],
)
def test_markdown_is_translated_paragraph_by_paragraph(source, expected):
    assert translate_markdown(source, marked) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('x = table["y_true"]  # the truth', 'x = table["y_true"]  # «the truth»'),
        ("  # one\n  # two\nx", "  # «one\n  # two»\nx"),
        ("print(f\"MAE: {t['a']:.2f} min \")", "print(f\"«MAE: {t['a']:.2f} min» \")"),
        ('print(f"{a} {b}", "# no comment")', 'print(f"{a} {b}", "«# no comment»")'),
        ('    """One.\n\n    Two.\n    """', '    """«One.\n\n    Two.»\n    """'),
        ('f(\n  "One long "\n  "text",\n  "b",\n)', 'f(\n  "«One long text»",\n  "b",\n)'),
        ('# kit.hint("mae")', '# kit.hint("mae")'),
        (
            '    # Here:\n    ### BEGIN SOLUTION\n    a = "Sam Ple"  # why\n    ### END SOLUTION',
            '    # «Here:»\n    ### BEGIN SOLUTION\n    a = "Sam Ple"  # why\n    ### END SOLUTION',
        ),
        (
            '# BEGIN HIDDEN TESTS\ngrade("b", a="Too low")\n# END HIDDEN TESTS',
            '# BEGIN HIDDEN TESTS\ngrade("b", a="«Too low»")\n# END HIDDEN TESTS',
        ),
    ],
)
def test_only_the_prose_in_code_is_translated(source, expected):
    assert translate_code(source, marked) == expected


CODE = '''
def f(x):
    """A docstring.

    Second "part"."""
    # A comment
    print('single quotes', f"double {x} quotes")  # and another
    print(
        "a wrapped "
        "string"
    )
    return x
'''


def without_prose(source):
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.value = ""
    return ast.dump(tree)


@settings(derandomize=True, deadline=None)
@given(st.text("aà·l'\"#() \n", min_size=1))
def test_no_translation_becomes_code(words):
    def translate(text):
        return f"a{words}{{x}}{words}" if "{x}" in text else f"a{words}"

    assert without_prose(translate_code(CODE, translate)) == without_prose(CODE)


def test_english_is_left_byte_for_byte():
    assert translate_code(CODE, str) == CODE
