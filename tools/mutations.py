"""The small faults that `make mutants` puts into a module, one at a time."""

import ast
import copy
from collections.abc import Iterator
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

_OPPOSITES: list[tuple[type[ast.AST], type[ast.AST]]] = [
    (ast.Lt, ast.LtE),
    (ast.Gt, ast.GtE),
    (ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot),
    (ast.Add, ast.Sub),
    (ast.Mult, ast.FloorDiv),
    (ast.BitAnd, ast.BitOr),
]
_OPERATORS = {**dict(_OPPOSITES), **{b: a for a, b in _OPPOSITES}, ast.Mod: ast.FloorDiv}
_FUNCTIONS = {"min": "max", "max": "min", "any": "all", "all": "any", "sorted": "list", "reversed": "iter"}
_WORDING = {"message", "help", "text", "deed"}
_ANNOTATIONS = {"annotation", "returns"}


class Mutant(NamedTuple):
    path: Path
    tree: ast.Module
    lines: range
    """A test can meet the fault only by running one of these."""
    holder: Any
    slot: str | int
    old: Any
    new: ast.AST

    def __str__(self) -> str:
        old, new = (ast.unparse(node).partition("\n")[0] for node in (self.old, self.new))
        return f"{self.path.as_posix()}:{self.old.lineno}:{self.old.col_offset + 1}: {old}  ->  {new}"

    def compile(self) -> CodeType:
        """The faulty module. This spoils the tree, which the module's other mutants share."""
        new = ast.fix_missing_locations(ast.copy_location(self.new, self.old))
        if isinstance(self.slot, int):
            self.holder[self.slot] = new
        else:
            setattr(self.holder, self.slot, new)
        return compile(self.tree, self.path.resolve(), "exec")


def mutants_of(path: Path) -> Iterator[Mutant]:
    """Only the insides of functions are changed, and never a string."""
    tree = ast.parse(path.read_bytes())

    def visit(node: ast.AST, lines: range, inside: bool) -> Iterator[Mutant]:
        for field, holder, slot, child in _children(node):
            if field in _ANNOTATIONS or _is_wording(child):
                continue
            body = field == "body" and isinstance(node, ast.FunctionDef | ast.Lambda)
            own = _lines(child) if body or isinstance(child, ast.stmt) else lines
            if inside or body:
                for new in _faults(child, is_test=field in ("test", "ifs")):
                    yield Mutant(path, tree, own, holder, slot, child, new)
            yield from visit(child, own, inside or body)

    return visit(tree, range(0), False)


def _children(node: ast.AST) -> Iterator[tuple[str, Any, str | int, ast.AST]]:
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            yield field, node, field, value
        elif isinstance(value, list):
            yield from ((field, value, i, item) for i, item in enumerate(value) if isinstance(item, ast.AST))


def _lines(node: Any) -> range:
    return range(node.lineno, node.end_lineno + 1)


def _is_wording(node: ast.AST) -> bool:
    match node:
        case ast.Assign(targets=[ast.Name(name)]) | ast.AugAssign(ast.Name(name)):
            return name in _WORDING
        case ast.keyword():
            return node.arg in _WORDING
    return isinstance(node, ast.JoinedStr)


def _changed(node: ast.AST, **fields: object) -> ast.AST:
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def _faults(node: ast.AST, is_test: bool) -> Iterator[ast.AST]:
    if is_test and not isinstance(node, ast.NamedExpr | ast.Constant):
        yield from (ast.Constant(True), ast.Constant(False))
    match node:
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                yield _changed(node, ops=[*ops[:i], _OPERATORS[type(op)](), *ops[i + 1 :]])
        case ast.BinOp(op=sign) | ast.AugAssign(op=sign) if type(sign) in _OPERATORS:
            yield _changed(node, op=_OPERATORS[type(sign)]())
        case ast.BoolOp(values=values):
            for i in range(len(values)):
                rest = [*values[:i], *values[i + 1 :]]
                yield _changed(node, values=rest) if len(rest) > 1 else rest[0]
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(int(number)):
            yield ast.Constant(number + 1)
        case ast.Call(ast.Name(name)) if name in _FUNCTIONS:
            yield _changed(node, func=ast.Name(_FUNCTIONS[name], ast.Load()))
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("super"))))):
            pass  # without it the method has no closure, and its code cannot be swapped in
        case ast.Expr(ast.Call() | ast.Yield() | ast.YieldFrom()) | ast.AugAssign() | ast.Raise():
            yield ast.Pass()
        case ast.Assign(targets=[ast.Attribute() | ast.Subscript()]) | ast.Break() | ast.Continue():
            yield ast.Pass()
