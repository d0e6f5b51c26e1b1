"""The type that a key of the rules must have, and a value to put in place of one that lacks it."""

from typing import Any

from msgspec import inspect as types

from thorganby_cli.engine.coercion import fields_of, shape_of
from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.game import AnyGameRules


def shape_at(game: AnyGameRules, key: Key) -> types.Type | None:
    shape: types.Type | None = shape_of(game.rules_type)
    for name in key:
        match shape:
            case types.StructType():
                field = fields_of(shape.cls)[1].get(name)
                shape = field.type if field else None
            case types.DictType():
                shape = shape.value_type
            case types.ListType():
                shape = shape.item_type
            case _:
                return None
    return shape


def stand_in(shape: types.Type | None) -> Any:
    """Some value of that type."""
    match shape:
        case types.IntType():
            return 1
        case types.BoolType():
            return True
        case types.LiteralType():
            return shape.values[0]
        case types.UnionType():
            return stand_in(shape.types[0])
        case types.StructType():
            return {field.name: stand_in(field.type) for field in shape.fields if field.required}
        case types.DictType():
            return {}
        case types.ListType():
            return []
    return ""
