"""Fitting what people typed to a type: any spelling of a field, `"2"` for 2, `null` for absent.

msgspec reads the clean case. This is for the rest, and for saying in plain words what is wrong.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect as types

from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.lines import LARGEST_NUMBER, Line
from thorganby_cli.engine.names import Names, fold, plain, repeated_key, suggest
from thorganby_cli.engine.words import listed, quoted, shortened

_WHOLE = re.compile(r"([+-]?[0-9]++)(\.0+)?")


class WrongType(Exception):
    """A value that does not fit its type. The caller knows which code that deserves."""

    def __init__(self, key: Key, problem: str, help: Iterable[str] = (), absent: bool = False) -> None:
        super().__init__(f"{quoted('.'.join(key))} {problem}")
        self.key = key
        self.problem = problem
        self.help = list(help)
        self.absent = absent


shape_of: Callable[[type], types.Type] = cache(types.type_info)


@cache
def fields_of(struct: type) -> tuple[Names, dict[str, types.Field]]:
    shape = shape_of(struct)
    assert isinstance(shape, types.StructType)
    fields = {field.name: field for field in shape.fields}
    return Names("field", fields), fields


def distinct(typed: dict[str, Any]) -> dict[str, Any]:
    """The object itself, once it is known that no two of its keys match."""
    seen: dict[str, str] = {}
    for key in typed:
        if seen.setdefault(fold(key), key) != key:
            raise repeated_key(seen[fold(key)], key)
    return typed


def too_large(what: str) -> Refusal:
    message = f"{what} is past the limit of {LARGEST_NUMBER:,}"
    return Refusal("too-large", message, help=["check the number for a slip"], limit=LARGEST_NUMBER)


def whole_number(value: object) -> int | None:
    """The whole number that `2`, `2.0` or `"2"` stands for."""
    if isinstance(value, str) and (match := _WHOLE.fullmatch(plain(value))):
        value = float(match[1])
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    if abs(value) > LARGEST_NUMBER:
        raise too_large("a number")
    return int(value) if value % 1 == 0 else None


def shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return shortened(msgspec.json.encode(value).decode())


def field_named(struct: type, typed: str, key: Key) -> types.Field:
    names, fields = fields_of(struct)
    for name in names.matches(typed):
        return fields[name]
    known = [*names, "void"] if issubclass(struct, Line) else names
    raise WrongType((*key, typed), "is not known here", suggest(typed, known))


def fit(value: Any, shape: types.Type, key: Key = ()) -> Any:
    """The value as plain data that `msgspec.convert` accepts for the shape."""
    match shape:
        case types.AnyType():
            return value
        case types.UnionType():
            return _fit_union(value, shape, key)
        case types.IntType() if (number := _number(value, key)) is not None:
            assert shape.ge is not None
            assert shape.le is not None
            if not shape.ge <= number <= shape.le:
                raise WrongType(key, f"must be from {shape.ge:,} to {shape.le:,}, not {number:,}")
            return number
        case types.StrType() if isinstance(value, str):
            return value
        case types.BoolType() if isinstance(value, bool):
            return value
        case types.LiteralType() if isinstance(value, str) and fold(value) in shape.values:
            return fold(value)
        case types.ListType() | types.VarTupleType() if isinstance(value, list):
            return [fit(item, shape.item_type, (*key, str(n))) for n, item in enumerate(value, 1)]
        case types.DictType() if isinstance(value, dict):
            if isinstance(shape.value_type, types.AnyType):
                return value
            return {name: fit(item, shape.value_type, (*key, name)) for name, item in distinct(value).items()}
        case types.StructType() if isinstance(value, dict):
            return _fit_struct(value, shape, key)
    raise WrongType(key, f"must be {_described(shape)}, not {shown(value)}")


def _number(value: object, key: Key) -> int | None:
    try:
        return whole_number(value)
    except Refusal:
        refusal = too_large(quoted(".".join(key)))
        refusal.data["key"] = ".".join(key)
        raise refusal from None


def _fit_union(value: Any, shape: types.UnionType, key: Key) -> Any:
    if value is None and shape.includes_none:
        return None
    options = [option for option in shape.types if not isinstance(option, types.NoneType)]
    for option in options:
        if len(options) == 1 or isinstance(value, _container(option)):
            return fit(value, option, key)
    raise WrongType(key, f"must be {listed(map(_described, options), 'or')}, not {shown(value)}")


def _container(shape: types.Type) -> type:
    if isinstance(shape, types.DictType | types.StructType):
        return dict
    return list if isinstance(shape, types.ListType) else str


def _fit_struct(typed: dict[str, Any], shape: types.StructType, key: Key) -> dict[str, Any]:
    fitted = {}
    for name, value in distinct(typed).items():
        field = field_named(shape.cls, name, key)
        if value is not None:
            fitted[field.name] = fit(value, field.type, (*key, field.name))
    for field in shape.fields:
        if field.required and field.name not in fitted:
            raise WrongType((*key, field.name), f"is missing: give {_described(field.type)}", absent=True)
    return fitted


def _described(shape: types.Type) -> str:
    match shape:
        case types.IntType():
            return "a whole number"
        case types.StrType():
            return "text in double quotes"
        case types.BoolType():
            return "true or false"
        case types.LiteralType():
            return listed((f'"{value}"' for value in shape.values), "or")
        case types.ListType() | types.VarTupleType():
            return "a list in [ ]"
        case types.UnionType():
            return listed(map(_described, shape.types), "or")
    return "an object in { }"
