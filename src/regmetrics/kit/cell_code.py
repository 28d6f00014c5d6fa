"""What can be told about a cell's code without running it."""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from textwrap import dedent

NAME_VARIABLE = "student_name"
_MAGIC = re.compile(r"^([ \t]*)(?:\w+ *= *)?[%!][A-Za-z%!./].*$", re.MULTILINE)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@lru_cache(maxsize=1024)
def parse(source: str) -> ast.Module | None:
    """The cell as plain Python, its magics blanked line for line; None if it is not Python."""
    # IPython forgives a cell that is indented as a whole.
    for text in (source, dedent(_MAGIC.sub(r"\1pass", source))):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def statements(source: str) -> list[str]:
    """The text of each top-level statement; the whole cell if it is not Python."""
    tree = parse(source)
    if tree is None:
        return [source]
    lines = source.split("\n")
    found, done = [], 0
    for node in tree.body:
        end = node.end_lineno or node.lineno
        if end > done:
            found.append("\n".join(lines[done:end]))
            done = end
    return found


@lru_cache(maxsize=1024)
def bound_names(source: str) -> frozenset[str]:
    tree = parse(source)
    return frozenset(_bindings(tree)) if tree else frozenset()


@lru_cache(maxsize=1024)
def assigned_names(source: str) -> frozenset[str]:
    """The names that a cell gives a value of its own, imports aside."""
    tree = parse(source)
    return frozenset(_bindings(tree, imports=False)) if tree else frozenset()


def answer_names(source: str) -> frozenset[str]:
    """The names that a cell is there to set, so not those of its loops."""
    tree = parse(source)
    kinds = (ast.Assign, ast.AnnAssign, *_DEFINITIONS)
    nodes = [node for node in (tree.body if tree else []) if isinstance(node, kinds)]
    return frozenset(name for node in nodes for name in _bindings(node))


def function_names(source: str) -> frozenset[str]:
    tree = parse(source)
    names = set()
    for node in tree.body if tree else []:
        if isinstance(node, _DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
            names.update(_bindings(node))
    return frozenset(names)


@lru_cache(maxsize=1024)
def fingerprint(source: str) -> str:
    """The same for cells that differ only in comments, docstrings and spacing."""
    tree = parse(source)
    if tree is None:
        return " ".join(source.split())
    parts = []
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        if _is_docstring(node) or isinstance(node, ast.Pass):
            continue
        plain = [
            value for _, value in ast.iter_fields(node) if not isinstance(value, ast.AST | list)
        ]
        parts.append(f"{type(node).__name__}{_shown(plain)}")
        pending.extend(ast.iter_child_nodes(node))
    return " ".join(parts[1:])


def is_placeholder(source: str) -> bool:
    """Whether the cell holds only blanks to fill in, whichever tool or language wrote them."""
    tree = parse(source)
    return tree is not None and all(map(_is_blank, tree.body))


def only_defines(source: str) -> bool:
    """Whether the code runs no call and no loop, so that it takes next to no time."""
    tree = parse(source)
    slow = (ast.Call, ast.For, ast.While, ast.Await, *_SCOPES[1:])
    return tree is not None and not any(isinstance(node, slow) for node in _top_level(tree))


def imported_modules(source: str) -> list[str]:
    tree = parse(source) if "import" in source else None
    modules = []
    for node in ast.walk(tree) if tree else []:
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
    return modules


def exercise_ids(source: str, *functions: str) -> list[str]:
    """The ids that the cell passes to these functions of the kit, such as "check"."""
    call = rf"(?m)^[^#\n]*\bkit\.(?:{'|'.join(functions)})\(\s*[\"']([^\"']+)"
    return re.findall(call, source)


def tasks_mark(source: str) -> str:
    """The code, in a comment, that tells which class's tasks a notebook was made for."""
    found = re.search(r"(?m)^# tasks: ([0-9a-f]{8})$", source)
    return found[1] if found else ""


def typed_name(source: str) -> str:
    """The name that this code types in, if any."""
    # Each line is read by itself, as the rest of the cell may not be Python.
    lines = re.findall(rf"(?m)^[ \t]*({NAME_VARIABLE}\b.*)", source)
    for code in (source, *reversed(lines)) if lines else ():
        for statement in setters(code, NAME_VARIABLE):
            match statement:
                case ast.Assign(value=text) | ast.AnnAssign(value=text):
                    if (
                        isinstance(text, ast.Constant)
                        and isinstance(text.value, str)
                        and text.value
                    ):
                        return text.value
    # Python cannot read 'O'Brien, Pat', but the name is plain to see.
    found = re.search(rf"(?m)^{NAME_VARIABLE} *= *([\"'])(.*)\1", source)
    return found[2] if found and not parse(found[0]) else ""


@lru_cache(maxsize=1024)
def sets(source: str, name: str) -> bool:
    """Whether the cell means to set `name`, even if Python cannot read it."""
    if name not in source:
        return False
    if parse(source):
        return bool(setters(source, name))
    word = re.escape(name)
    targets = rf"(\w+ *, *)*{word}( *, *\w+)*\s*=(?!=)"
    return bool(re.search(rf"^\s*(def\s+{word}\b|{targets})", source, re.MULTILINE))


def setters(source: str, name: str) -> list[ast.stmt]:
    """The statements that give `name` a value of its own, which `mae = mae(...)` does not."""
    tree = parse(source)
    nodes = _top_level(tree) if tree else ()
    return [each for each in nodes if isinstance(each, ast.stmt) and _is_setter(each, name)]


def definitions(source: str, name: str) -> list[ast.stmt]:
    """The statements that may make `name` a function, last first."""
    tree = parse(source) if name in source else None
    return [each for each in reversed(tree.body) if _is_definition(each, name)] if tree else []


def _top_level(root: ast.AST) -> Iterator[ast.AST]:
    """Every node but those inside a function, a class or a comprehension."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, _DEFINITIONS + _SCOPES):
            pending.extend(ast.iter_child_nodes(node))


def _is_setter(statement: ast.stmt, name: str) -> bool:
    if isinstance(statement, ast.FunctionDef):
        return statement.name == name
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return False
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {type(node.ctx) for node in names if node.id == name} == {ast.Store}


def _is_definition(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.FunctionDef():
            return statement.name == name
        case ast.Assign(targets=[ast.Name(id=target)], value=ast.Lambda() | ast.Name()):
            return target == name
    return False


def _bindings(root: ast.AST, imports: bool = True) -> Iterator[str]:
    for node in _top_level(root):
        if isinstance(node, _DEFINITIONS):
            yield node.name
        elif isinstance(node, ast.alias) and imports:
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id


def _shown(values: list[object]) -> list[str]:
    # repr refuses a very long integer.
    return [hex(value) if isinstance(value, int) else repr(value) for value in values]


def _is_docstring(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant(str())):
            return True
    return False


def _is_blank(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(body=body):
            return all(map(_is_blank, body))
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
        case ast.Assign(value=ast.Constant(value)):
            return value is ... or value == ""
    return _is_docstring(node)
