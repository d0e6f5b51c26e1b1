"""The fields of a record's lines in words, for the manual and the man page."""

from collections.abc import Container, Iterator

from msgspec import inspect as types

from thorganby_cli.engine.coercion import fields_of
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.words import listed
from tools.docstrings import field_note

Row = tuple[int, str]
"""A depth and a text. A deeper row has fields of the object in the row above it."""
NOTATION = """\
A field is text unless it says otherwise, and an optional one is in brackets. Numbers are whole, and amounts
are written like `{"wood":2,"stone":1}`."""


def common_fields() -> list[Row]:
    return [*_rows(Line), (0, "`[void]`: A reason. The line is struck out, and is not judged.")]


def own_fields(kind: type, known: Container[str] = Line.__struct_fields__) -> list[Row]:
    return list(_rows(kind, known))


def _rows(kind: type, known: Container[str] = (), depth: int = 0) -> Iterator[Row]:
    """Fields with nothing to explain share the first row."""
    plain: list[str] = []
    explained: list[Row] = []
    for name, field in fields_of(kind).items():
        if name in known:
            continue
        term = f"`{name if field.required else f'[{name}]'}` ({_shape(field.type)})".removesuffix(" (text)")
        parts = list(_objects(field.type))
        notes = list(filter(None, [*(part.__doc__ for part in parts), field_note(kind, field.name)]))
        if notes or parts:
            explained.append((depth, " ".join([f"{term}:", *notes])))
            explained += (row for part in parts for row in _rows(part, depth=depth + 1))
        else:
            plain.append(term)
    if plain:
        yield depth, ", ".join(plain)
    yield from explained


def _objects(shape: types.Type) -> Iterator[type]:
    match shape:
        case types.StructType():
            yield shape.cls
        case types.ListType() | types.VarTupleType():
            yield from _objects(shape.item_type)
        case types.DictType():
            yield from _objects(shape.value_type)
        case types.UnionType():
            for option in shape.types:
                yield from _objects(option)


def _shape(shape: types.Type) -> str:
    match shape:
        case types.StrType():
            return "text"
        case types.IntType():
            return "number"
        case types.BoolType():
            return "true or false"
        case types.LiteralType():
            return listed((f"`{value}`" for value in shape.values), "or")
        case types.ListType() | types.VarTupleType():
            return f"list of {_shape(shape.item_type)}".replace("object", "objects")
        case types.StructType() | types.DictType(value_type=types.AnyType()):
            return "object"
        case types.DictType(value_type=types.IntType()):
            return "amounts"
        case types.DictType():
            return f"{_shape(shape.value_type)}, by name"
        case types.UnionType():
            return " or ".join(_shape(each) for each in shape.types if not isinstance(each, types.NoneType))
    raise TypeError(f"no description is defined for {shape}")
