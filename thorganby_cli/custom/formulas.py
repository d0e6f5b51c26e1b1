"""Formulas. Each is parsed by `ast`, checked, and turned into nested functions. No text is ever run."""

import ast
import operator
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from msgspec.structs import replace

from thorganby_cli.custom.vocabulary import ACROSS_PLAYERS, TERM, Scene, Term, Value
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.names import Names, plain, suggest
from thorganby_cli.engine.words import quoted

LONGEST = 500
_DEEPEST = 100
_STRAIGHT = str.maketrans("\u201c\u201d\u2018\u2019\n\r\t\u00d7", "\"\"''   *")
_ARITHMETIC: dict[type[ast.AST], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: lambda a, b: a // b if b else 0,
    ast.Mod: lambda a, b: a % b if b else 0,
}
_SIGNS: dict[type[ast.AST], Callable[[int], int]] = {
    ast.USub: operator.neg,
    ast.UAdd: int,
    ast.Not: operator.not_,
}
_EQUALITY: dict[type[ast.AST], Callable[[Any, Any], bool]] = {ast.Eq: operator.eq, ast.NotEq: operator.ne}
_COMPARISONS = _EQUALITY | {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_EXTREMES: dict[str, Callable[[Iterable[int]], int]] = {"min": min, "max": max}
_TRUTH = {"true": 1, "false": 0}


class BadFormula(Exception):
    """`column` counts from 1."""

    def __init__(self, problem: str, column: int, help: Iterable[str] = ()) -> None:
        super().__init__(problem)
        self.problem, self.column, self.help = problem, column, list(help)


def compiled(
    text: str,
    terms: Mapping[str, Term],
    ids: Callable[[str], Names],
    lacking: Mapping[str, str],
    named: set[tuple[str, str]] | None = None,
) -> Value:
    """The function that works a formula out. Raises `BadFormula`.

    `ids` gives the names of each kind. `lacking` says where each name that is not known here is known.
    The kind and the id of each thing that the formula names are added to `named`.
    """
    if len(text) > LONGEST:
        raise BadFormula(f"it is longer than {LONGEST} characters", LONGEST + 1)
    source = plain(text.translate(_STRAIGHT))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval")
    except SyntaxError as error:
        help = ["to compare two things, write =="] if "=" in source.replace("==", "") else []
        raise BadFormula("it cannot be read", max(error.offset or len(source), 1), help) from None
    except (ValueError, RecursionError, MemoryError):
        raise BadFormula("it cannot be read", 1) from None
    if source.encode()[tree.body.end_col_offset :].strip(b" )"):  # the parser passes over all after a #
        raise BadFormula("it cannot hold a remark", source.rindex("#") + 1 if "#" in source else len(source))
    compiler = _Compiler(terms, ids, lacking)
    value = compiler.number(tree.body, 0)
    if named is not None:
        named |= compiler.named
    return value


def _fault(node: ast.expr, problem: str, *help: str) -> BadFormula:
    return BadFormula(problem, node.col_offset + 1, help)


def _chain(node: ast.Compare, number: Callable[[ast.expr], Value]) -> Value:
    """Like `1 < round < 5`. Each number is worked out once, or chains in chains would double the work."""
    if not all(type(sign) in _COMPARISONS for sign in node.ops):
        raise _fault(node, "a formula cannot do that", "join the comparisons with and")
    tests = [_COMPARISONS[type(sign)] for sign in node.ops]
    parts = [*map(number, [node.left, *node.comparators])]

    def holds(scene: Scene) -> bool:
        values = [part(scene) for part in parts]
        return all(map(operator.call, tests, values, values[1:]))

    return holds


class _Compiler:
    def __init__(
        self, terms: Mapping[str, Term], ids: Callable[[str], Names], lacking: Mapping[str, str]
    ) -> None:
        self._terms, self._ids, self._lacking = terms, ids, lacking
        self._is_across = False
        self.named: set[tuple[str, str]] = set()

    def number(self, node: ast.expr, depth: int) -> Value:
        if depth > _DEEPEST:
            raise _fault(node, f"it has more than {_DEEPEST} steps within each other")
        inner = partial(self.number, depth=depth + 1)
        match node:
            case ast.Constant(int(number)):
                return lambda scene: number
            case ast.Name(name) if name in _TRUTH:
                return lambda scene: _TRUTH[name]
            case ast.Name():
                term = self._term(node)
                if term.gives or term.takes:
                    like = f"{node.id} == '...'" if term.gives else f"{node.id}('...')"
                    raise _fault(node, f"{node.id} is not a number", f"write it like {like}")
                return term.value
            case ast.UnaryOp(sign, operand) if type(sign) in _SIGNS:
                change, value = _SIGNS[type(sign)], inner(operand)
                return lambda scene: change(value(scene))
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                apply, a, b = _ARITHMETIC[type(sign)], inner(left), inner(right)
                return lambda scene: apply(a(scene), b(scene))
            case ast.BinOp(op=ast.Div()):
                raise _fault(node, "/ may not give a whole number", "write //, which rounds down")
            case ast.BoolOp(joint, values):
                test, parts = all if isinstance(joint, ast.And) else any, [*map(inner, values)]
                return lambda scene: test(part(scene) for part in parts)
            case ast.IfExp(condition, then, otherwise):
                holds, a, b = inner(condition), inner(then), inner(otherwise)
                return lambda scene: a(scene) if holds(scene) else b(scene)
            case ast.Compare(left, [comparison], [right]):
                return self._comparison(left, comparison, right, inner)
            case ast.Compare():
                return _chain(node, inner)
            case ast.Call(ast.Name(name), [_, _, *_] as arguments, []) if name in _EXTREMES:
                extreme, parts = _EXTREMES[name], [*map(inner, arguments)]
                return lambda scene: extreme(part(scene) for part in parts)
            case ast.Call(ast.Name(name)) if name in _EXTREMES:
                raise _fault(node, f"{name} needs two or more numbers")
            case ast.Call(ast.Name(name), [argument], []) if name in ACROSS_PLAYERS:
                return self._across(node, name, partial(inner, argument))
            case ast.Call(ast.Name(name)) if name in ACROSS_PLAYERS:
                raise _fault(node, f"{name} takes one formula, like {name}(held())")
            case ast.Call(ast.Name() as function, arguments, []):
                return self._call(function, arguments)
            case ast.Constant(str(text)):
                raise _fault(node, f"{quoted(text)} is an id, where a number is needed")
        raise _fault(
            node,
            "a formula cannot do that",
            "it has whole numbers, + - * // %, comparisons, and, or, not, if, min and max",
        )

    def _across(self, node: ast.expr, name: str, compile_inner: Callable[[], Value]) -> Value:
        if "seat" in self._lacking:
            raise _fault(node, f"{name} is known only {self._lacking['seat']}")
        if self._is_across:  # each level would multiply the work by the number of players
            raise _fault(node, f"{name} cannot stand inside another formula for every player")
        self._is_across = True
        value, self._is_across = compile_inner(), False
        combine = ACROSS_PLAYERS[name].value

        def across(scene: Scene) -> Any:
            others = [
                each
                for each in scene.state.clockwise(scene.player)[1:]
                if each.seat not in scene.state.absent
            ]
            return combine([value(scene), *(value(replace(scene, player=each)) for each in others)])

        return across

    def _term(self, node: ast.Name) -> Term:
        if node.id in self._lacking:
            raise _fault(node, f"{node.id} is known only {self._lacking[node.id]}")
        if node.id not in self._terms:
            holders = [
                name
                for name, term in self._terms.items()
                if term.takes and self._ids(term.takes).matches(node.id)
            ]
            help = (
                [f"did you mean {holders[0]}('{node.id}')?"]
                if holders
                else suggest(node.id, [*self._terms, *ACROSS_PLAYERS])
            )
            raise _fault(node, f"there is no name {quoted(node.id)}", *help)
        self.named.add((TERM, node.id))
        return self._terms[node.id]

    def _call(self, function: ast.Name, arguments: list[ast.expr]) -> Value:
        term = self._term(function)
        if not term.takes:
            raise _fault(function, f"{function.id} takes no brackets")
        if len(arguments) > 1 or not (arguments or term.is_optional):
            raise _fault(function, f"{function.id} takes one {term.takes}, in quotes")
        id_ = self._id(arguments[0], term.takes) if arguments else None
        self.named.add((term.takes, id_ or ""))
        return lambda scene: term.value(scene, id_)

    def _id(self, node: ast.expr, kind: str) -> str:
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
            raise _fault(
                node, f"here the {kind} must be an id in quotes, like '{next(iter(self._ids(kind)), 'id')}'"
            )
        try:
            id_ = self._ids(kind)[node.value]
        except Refusal as refusal:
            raise _fault(node, refusal.message, *refusal.help) from None
        self.named.add((kind, id_))
        return id_

    def _comparison(
        self, left: ast.expr, sign: ast.cmpop, right: ast.expr, number: Callable[[ast.expr], Value]
    ) -> Value:
        if isinstance(left, ast.Constant) and isinstance(left.value, str) and type(sign) in _EQUALITY:
            left, right = right, left
        is_in = isinstance(sign, ast.In | ast.NotIn)
        if isinstance(left, ast.Name) and left.id not in _TRUTH and (term := self._term(left)).gives:
            if not (type(sign) in _EQUALITY or (is_in and isinstance(right, ast.Tuple | ast.List))):
                raise _fault(left, f"{left.id} is an id", "compare it with ==, != or in ('a', 'b')")
            choices = right.elts if is_in and isinstance(right, ast.Tuple | ast.List) else [right]
            ids, wanted = {self._id(each, term.gives) for each in choices}, isinstance(sign, ast.Eq | ast.In)
            return lambda scene: (term.value(scene) in ids) == wanted
        a = number(left)
        if is_in and isinstance(right, ast.Tuple | ast.List):
            parts, wanted = [*map(number, right.elts)], isinstance(sign, ast.In)
            return lambda scene: (a(scene) in [part(scene) for part in parts]) == wanted
        if type(sign) not in _COMPARISONS:
            raise _fault(left, "a formula cannot do that", "compare with ==, !=, <, <=, >, >= or in (1, 2)")
        compare, b = _COMPARISONS[type(sign)], number(right)
        return lambda scene: compare(a(scene), b(scene))
