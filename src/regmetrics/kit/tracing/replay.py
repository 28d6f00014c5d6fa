"""Working through a student's code again, one expression at a time, to see what each one gives.

The code is interpreted and not run: it gets copies of the notebook's data, may call only what
computes, and has a fixed number of moves. So a replay leaves nothing behind, and always ends.
"""

import ast
import builtins
import linecache
import operator
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from types import FunctionType, ModuleType
from typing import Any

import pandas as pd

from regmetrics.kit import cell_code
from regmetrics.kit.tracing import allowlist
from regmetrics.kit.tracing.allowlist import Refused
from regmetrics.kit.tracing.budget import Budget
from regmetrics.kit.tracing.observations import Observation, ObservedFailure

DEEPEST_CALL = 8

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.MatMult: operator.matmul,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_CONTAINERS: dict[type, Callable[..., Any]] = {
    ast.List: list,
    ast.ListComp: list,
    ast.Tuple: tuple,
    ast.Set: set,
    ast.SetComp: set,
    ast.GeneratorExp: lambda items: (item for item in items),
}

Definition = ast.FunctionDef | ast.Lambda


class _Jump(BaseException):
    """A `return`, `break` or `continue` on its way to what it ends."""

    def __init__(self, statement: ast.stmt, value: Any = None) -> None:
        self.statement, self.value = statement, value


@dataclass
class Scope:
    """Variables, each with the expressions that its value came from."""

    text: str
    outer: "Scope | None" = None
    # The calls that led here. A helper that is called from two places is seen as two.
    calls: tuple[Observation | None, ...] = ()
    local_names: frozenset[str] = frozenset()
    parameters: frozenset[str] = frozenset()
    values: dict[str, Any] = field(default_factory=dict)
    origins: dict[str, set[Observation]] = field(default_factory=dict)

    def holder(self, name: str) -> "Scope | None":
        if name in self.values or name in self.local_names:
            return self
        return self.outer and self.outer.holder(name)

    def forget_columns(self, name: str) -> None:
        """After a change to a whole table, any of its columns may come from any of its lines."""
        for key in [key for key in self.origins if key.startswith(f"{name}[")]:
            del self.origins[key]


@dataclass(eq=False)
class OwnFunction:
    """A function that the student wrote. Libraries can call it too, as `apply` does."""

    replay: "Replay"
    definition: Definition
    scope: Scope

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.replay.call(self, arguments, keywords)


class Replay:
    """`observations` has every expression of all the runs, in the order that they first end."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.observations: list[Observation] = []
        self.result = Observation(ast.Return(), "", None)
        # The first failure that an `except` of the student's hid.
        self.caught: ObservedFailure | None = None
        self._namespace = namespace
        self._by_place: dict[tuple[Any, ...], Observation] = {}
        self._run = -1

    def start(self, text: str = "") -> Scope:
        """Begin a run, with new copies of the notebook's data."""
        self._run += 1
        self._budget = Budget()
        self._copies: dict[str, Any] = {}
        # The expressions under way, and the tests and loops that the present statement is under.
        self._open: list[Observation | None] = [self.result]
        self._under: list[Observation] = []
        self._statement: ast.AST | None = None
        self._calls: tuple[Observation | None, ...] = ()
        self._operands: list[list[Any]] = [[]]
        self.failure: ObservedFailure | None = None
        return Scope(text)

    def own(self, function: Any) -> OwnFunction:
        """A function of the notebook, from its text."""
        if not isinstance(function, FunctionType) or function.__closure__:
            raise Refused
        code = function.__code__
        text = "".join(linecache.getlines(code.co_filename))
        found = [
            node
            for node in ast.walk(cell_code.parse(text) or ast.Pass())
            if isinstance(node, Definition)
            and (node.lineno, getattr(node, "name", "<lambda>"))
            == (code.co_firstlineno, code.co_name)
        ]
        if not found or function.__globals__ is not self._namespace:
            raise Refused
        return OwnFunction(self, found[0], Scope(text))

    def call(self, function: OwnFunction, arguments: Any, keywords: dict[str, Any]) -> Any:
        definition, caller = function.definition, self._open[-1]
        if len(self._calls) >= DEEPEST_CALL:
            raise Refused
        body = definition.body if isinstance(definition.body, list) else []
        scope = Scope(function.scope.text, function.scope, (*self._calls, caller), _locals(body))
        scope.values = self._bind(function, arguments, keywords)
        scope.parameters = frozenset(scope.values if caller is self.result else ())
        passed = caller.arguments if caller else []
        for place, name in enumerate(scope.values):
            is_direct = caller and caller.callee is function and len(passed) == len(arguments)
            scope.origins[name] = set(passed[place : place + 1] if is_direct else ())
            if not scope.origins[name] and caller and caller is not self.result:
                scope.origins[name] = set(caller.sources)
        before = self._statement, self._under, self._calls
        self._under, self._calls = [], scope.calls
        try:
            if isinstance(definition, ast.Lambda):
                self._statement = self._statement if function.scope.outer else definition.body
                return self.value(definition.body, scope)
            self.run(definition.body, scope)
        except _Jump as jump:
            return jump.value
        finally:
            self._statement, self._under, self._calls = before
        if caller:
            caller.surprise = "NoReturn"
        return None

    def _bind(self, function: OwnFunction, arguments: Any, keywords: dict[str, Any]) -> Any:
        declared = function.definition.args
        if declared.vararg or declared.kwarg or declared.kwonlyargs:
            raise Refused
        names = [each.arg for each in declared.posonlyargs + declared.args]
        values = dict(zip(names, arguments, strict=False)) | keywords
        for name, default in zip(names[::-1], declared.defaults[::-1], strict=False):
            if name not in values:
                values[name] = self.value(default, function.scope)
        if len(arguments) > len(names) or set(values) != set(names):
            error = TypeError("the arguments do not fit the parameters")
            self.failure = ObservedFailure(error, self._open[-1] or self.result, "Arguments", [])
            raise error
        return values

    def run(self, statements: list[ast.stmt], scope: Scope) -> None:
        for statement in statements:
            self._budget.spend()
            self._statement = statement
            self._open.append(None)
            try:
                self._execute(statement, scope)
            except Refused:
                # A plot, a log or a saved file is left out: the result does not come from it.
                if not isinstance(statement, ast.Expr):
                    raise
            finally:
                self._open.pop()

    def _execute(self, statement: ast.stmt, scope: Scope) -> None:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name))) as call):
                # As in `errors.append(...)`.
                self.value(call, scope)
                if holder := scope.holder(name):
                    holder.origins[name] |= {*self._seen(call, scope).arguments, *self._under}
            case ast.Expr(value):
                self.value(value, scope)
            case ast.Assign(targets, value):
                self._assign(targets, value, scope)
            case ast.AnnAssign(target, _, value) if value:
                self._assign([target], value, scope)
            case ast.AugAssign(target):
                self._assign([target], statement, scope)
            case ast.Return(value):
                result = self.value(value, scope) if value else None
                if caller := scope.calls[-1]:
                    caller.sources.update(self._under, [self._seen(value, scope)] if value else [])
                raise _Jump(statement, result)
            case ast.If(test, body, orelse):
                is_true = self._truth(test, scope)
                with self._beneath(self._seen(test, scope)):
                    self.run(body if is_true else orelse, scope)
            case ast.For(orelse=[]) | ast.While(orelse=[]):
                self._loop(statement, scope)
            case ast.Break() | ast.Continue():
                raise _Jump(statement)
            case ast.FunctionDef(name, decorator_list=[]):
                scope.values[name], scope.origins[name] = OwnFunction(self, statement, scope), set()
            case ast.Import() | ast.ImportFrom():
                for name, imported in _imports(statement):
                    scope.values[name], scope.origins[name] = imported, set()
            case ast.Try(body, handlers, orelse, []):
                try:
                    self.run(body, scope)
                except Exception:
                    self.caught = self.caught or self.failure
                    # The result is compared with the real one, which shows if this guess is wrong.
                    self.run(handlers[0].body, scope)
                else:
                    self.run(orelse, scope)
            case ast.Raise(error) if error:
                raised = self.value(error, scope)
                kind = raised if isinstance(raised, type) else type(raised)
                if not allowlist.only_computes(kind):
                    raise Refused
                if not self._under or kind is NotImplementedError:
                    raise raised
                with self._failing_as("OwnCheck", self._under[-1], None):
                    raise raised
            case ast.Assert(test):
                if not self._truth(test, scope):
                    with self._failing_as("OwnCheck", self._seen(test, scope), None):
                        raise AssertionError
            case ast.Pass() | ast.Global():
                pass
            case _:
                raise Refused

    def _assign(self, targets: list[ast.expr], source: Any, scope: Scope) -> None:
        value, seen = self.value(source, scope), self._seen(source, scope)
        for target in targets:
            self._store(target, value, seen, scope)

    def _store(self, target: ast.expr, value: Any, source: Observation, scope: Scope) -> None:
        origins = {source, *self._under}
        match target:
            case ast.Name(name):
                scope.values[name], scope.origins[name] = value, origins
                scope.forget_columns(name)
                source.name = source.name or name
                source.replaces_argument |= name in scope.parameters
            case ast.Tuple(parts) | ast.List(parts):
                with self._failing_as("Unpacking", source, value):
                    items = [item for _part, item in zip(parts, value, strict=True)]
                is_written_out = isinstance(source.node, ast.Tuple | ast.List)
                for place, (part, item) in enumerate(zip(parts, items, strict=True)):
                    own = is_written_out and len(source.node.elts) == len(parts)  # type: ignore[attr-defined]
                    origin = self._seen(source.node.elts[place], scope) if own else source  # type: ignore[attr-defined]
                    self._store(part, item, origin, scope)
            case ast.Subscript(owner, index):
                self._apply(
                    operator.setitem, self.value(owner, scope), self.value(index, scope), value
                )
                name = next((n.id for n in ast.walk(owner) if isinstance(n, ast.Name)), "")
                if holder := scope.holder(name):
                    if isinstance(owner, ast.Name) and isinstance(index, ast.Constant):
                        holder.origins.setdefault(f"{name}[]", holder.origins[name])
                        holder.origins[f"{name}[{index.value!r}]"] = origins
                    else:
                        holder.forget_columns(name)
                        origins.add(self._seen(index, scope))
                    holder.origins[name] = holder.origins[name] | origins
            case ast.Attribute(owner, "columns"):
                if not isinstance(table := self.value(owner, scope), pd.DataFrame):
                    raise Refused
                table.columns = value
                if isinstance(owner, ast.Name) and (holder := scope.holder(owner.id)):
                    holder.forget_columns(owner.id)
                    holder.origins[owner.id] = holder.origins[owner.id] | origins
            case ast.Attribute(attr="name"):
                pass
            case _:
                raise Refused

    def _loop(self, loop: ast.For | ast.While, scope: Scope) -> None:
        for _round in self._rounds(loop, scope):
            try:
                self.run(loop.body, scope)
            except _Jump as jump:
                if isinstance(jump.statement, ast.Return):
                    raise
                if isinstance(jump.statement, ast.Break):
                    break
            self._statement = loop

    def _rounds(
        self, loop: ast.For | ast.While | ast.comprehension, scope: Scope
    ) -> Iterator[None]:
        """Set up each round of a loop. The loop's own value is how many rounds it has made."""
        seen = self._seen(loop, scope)
        items: Iterable[Any]
        if isinstance(loop, ast.While):
            items, head = iter(lambda: self._truth(loop.test, scope), False), loop.test
        else:
            items, head = self.value(loop.iter, scope), loop.iter
            with self._failing_as("Loop", self._seen(head, scope), items):
                items = iter(items)
        seen.sources.add(self._seen(head, scope))
        if seen not in self.observations:
            self.observations.append(seen)
        seen.count_rounds(self._run, 0)
        for item in items:
            self._budget.spend()
            seen.count_rounds(self._run, 1)
            if not isinstance(loop, ast.While):
                self._store(loop.target, item, self._seen(head, scope), scope)
                self._seen(head, scope).name = ""
            with self._beneath(seen):
                yield

    def value(self, node: Any, scope: Scope) -> Any:
        """What an expression gives, noted with the expressions that it was made from."""
        self._budget.spend()
        seen = self._seen(node, scope)
        if user := self._open[-1]:
            user.sources.add(seen)
        self._open.append(seen)
        self._operands.append([])
        try:
            result = self._budget.keep(self._compute(node, scope, seen))
        except Exception as error:
            if not self.failure or self.failure.error is not error:
                self.failure = ObservedFailure(error, seen, seen.syntax, self._operands[-1])
            raise
        finally:
            self._open.pop()
            self._operands.pop()
        self._operands[-1].append(result)
        if not seen.values:
            self.observations.append(seen)
        seen.note(self._run, result)
        return result

    def _compute(self, node: Any, scope: Scope, seen: Observation) -> Any:
        def value(part: Any) -> Any:
            return self.value(part, scope) if part else None

        match node:
            case ast.Constant(constant):
                return constant
            case ast.Name(name):
                return self._look_up(name, scope, seen)
            case ast.BinOp(left, sign, right) | ast.AugAssign(left, sign, right):
                return self._apply(_OPERATORS[type(sign)], value(left), value(right))
            case ast.UnaryOp(sign, operand):
                return _OPERATORS[type(sign)](value(operand))
            case ast.Compare(first, signs, others):
                left, result = value(first), True
                for comparison, other in zip(signs, others, strict=True):
                    if not self._is_true(result, seen):
                        break
                    result = self._apply(_OPERATORS[type(comparison)], left, left := value(other))
                return result
            case ast.BoolOp(joint, parts):
                for part in parts[:-1]:
                    if self._is_true(result := value(part), seen) == isinstance(joint, ast.Or):
                        return result
                return value(parts[-1])
            case ast.IfExp(test, body, orelse):
                return value(body if self._truth(test, scope) else orelse)
            case ast.Attribute(owner, name):
                result = allowlist.attribute(table := value(owner), name)
                if isinstance(table, pd.DataFrame) and isinstance(result, pd.Series):
                    _from_column(seen, owner, name, scope)
                elif isinstance(table, pd.DataFrame) and name in table.columns:
                    seen.surprise = "HiddenColumn"
                return result
            case ast.Subscript(owner, ast.Constant(key) as index):
                result = value(owner)[value(index)]
                _from_column(seen, owner, key, scope)
                return result
            case ast.Subscript(owner, index):
                return self._apply(operator.getitem, value(owner), value(index))
            case ast.Slice(lower, upper, step):
                return slice(value(lower), value(upper), value(step))
            case ast.Call():
                return self._call_written(node, scope, seen)
            case ast.Lambda():
                return OwnFunction(
                    self, node, replace(scope, outer=scope, values={}, local_names=frozenset())
                )
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                return _CONTAINERS[type(node)]([value(part) for part in parts])
            case ast.Dict(keys, values) if all(keys):
                return {value(key): value(item) for key, item in zip(keys, values, strict=True)}
            case (
                ast.ListComp(item, loops) | ast.SetComp(item, loops) | ast.GeneratorExp(item, loops)
            ):
                inner = Scope(scope.text, scope, scope.calls)
                items = [self.value(item, inner) for _ in self._combinations(loops, inner, seen)]
                return _CONTAINERS[type(node)](items)
            case ast.DictComp(key, item, loops):
                inner = Scope(scope.text, scope, scope.calls)
                rounds = self._combinations(loops, inner, seen)
                return {self.value(key, inner): self.value(item, inner) for _ in rounds}
            case ast.JoinedStr():
                return "text"
        raise Refused

    def _combinations(
        self, loops: list[ast.comprehension], scope: Scope, seen: Observation
    ) -> Iterator[None]:
        if not loops:
            yield
            return
        seen.sources.add(self._seen(loops[0], scope))
        for _round in self._rounds(loops[0], scope):
            if all(self._truth(test, scope) for test in loops[0].ifs):
                yield from self._combinations(loops[1:], scope, seen)

    def _call_written(self, call: ast.Call, scope: Scope, seen: Observation) -> Any:
        function = self.value(call.func, scope)
        arguments = [self.value(each, scope) for each in call.args]
        keywords = {each.arg or "": self.value(each.value, scope) for each in call.keywords}
        seen.callee, seen.arguments = function, [self._seen(each, scope) for each in call.args]
        if function is print:
            return None
        # `isinstance` is given classes, and calls none of them.
        for each in () if function is isinstance else (function, *arguments, *keywords.values()):
            if callable(each) and not (
                isinstance(each, OwnFunction) or allowlist.only_computes(each)
            ):
                raise Refused
        if isinstance(function, OwnFunction):
            # Its result comes from what it returns, and so only from the arguments that it uses.
            seen.sources -= set(seen.arguments)
            return function(*arguments, **keywords)
        return self._apply(function, *arguments, **keywords)

    def _look_up(self, name: str, scope: Scope, seen: Observation) -> Any:
        if holder := scope.holder(name):
            if name not in holder.values:
                raise UnboundLocalError(name)
            seen.sources |= holder.origins.get(name, set())
            return holder.values[name]
        if name not in self._namespace:
            if not hasattr(builtins, name):
                raise NameError(name, name=name)
            return getattr(builtins, name)
        if name not in self._copies:
            value = self._namespace[name]
            is_own = isinstance(value, FunctionType) and value.__globals__ is self._namespace
            self._copies[name] = self.own(value) if is_own else allowlist.copy_of(value)
        seen.syntax = "Notebook"
        return self._copies[name]

    def _truth(self, test: ast.expr, scope: Scope) -> bool:
        return self._is_true(self.value(test, scope), self._seen(test, scope))

    def _is_true(self, value: Any, seen: Observation) -> bool:
        with self._failing_as("Truth", seen, value):
            return bool(value)

    @contextmanager
    def _failing_as(self, doing: str, seen: Observation, operand: Any) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.failure = ObservedFailure(error, seen, doing, [operand])
            raise

    @contextmanager
    def _beneath(self, control: Observation) -> Iterator[None]:
        under = self._under
        under.append(control)
        try:
            yield
        finally:
            with suppress(ValueError):
                under.remove(control)

    def _seen(self, node: ast.AST, scope: Scope) -> Observation:
        place = (node, scope.calls)
        if place not in self._by_place:
            call = next((each for each in scope.calls if each is not self.result), None)
            self._by_place[place] = Observation(node, scope.text, self._statement, call)
        return self._by_place[place]

    def _apply(self, function: Any, *arguments: Any, **keywords: Any) -> Any:
        """Call an operator or a library's function, if the budget can pay for it."""
        owner = getattr(function, "__self__", None)
        operands = arguments if isinstance(owner, ModuleType | None) else (owner, *arguments)
        self._budget.allow(getattr(function, "__name__", ""), operands, keywords)
        return function(*arguments, **keywords)


def _from_column(seen: Observation, table: ast.expr, key: Any, scope: Scope) -> None:
    """A column comes from the line that added it, or else from the table as it was made."""
    if isinstance(table, ast.Name) and (holder := scope.holder(table.id)):
        for origin in (f"{table.id}[]", f"{table.id}[{key!r}]"):
            seen.sources = set(holder.origins.get(origin, seen.sources))


def _locals(body: list[ast.stmt]) -> frozenset[str]:
    """The names that a function assigns, which Python never looks for outside it."""
    nodes = [node for statement in body for node in ast.walk(statement)]
    shared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    targets: list[ast.expr] = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    targets += [each for node in nodes if isinstance(node, ast.Assign) for each in node.targets]
    return frozenset(each.id for each in targets if isinstance(each, ast.Name)) - shared


def _imports(statement: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, Any]]:
    """Each name with what it stands for. Only what is loaded already can be imported."""
    for alias in statement.names:
        if isinstance(statement, ast.ImportFrom):
            module = statement.module or ""
        else:
            module = alias.name if alias.asname else alias.name.partition(".")[0]
        if module not in sys.modules or alias.name == "*":
            raise Refused
        if isinstance(statement, ast.Import):
            yield alias.asname or module, sys.modules[module]
        else:
            yield alias.asname or alias.name, allowlist.attribute(sys.modules[module], alias.name)
