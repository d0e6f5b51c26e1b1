"""How one rule set differs from another."""

from collections.abc import Iterator
from typing import Any

from msgspec import inspect as types

from thorganby_cli.engine.coercion import shape_of
from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.rulesets.merging import Changes, as_changes, is_table, value_at


def differing_keys(before: Any, after: Any) -> list[Key]:
    """The keys with other values. An entry that only one side has counts as one key."""
    return list(_differing(before, after, shape_of(type(before)), ()))


def _differing(before: Any, after: Any, shape: types.Type, key: Key) -> Iterator[Key]:
    if before is None or after is None or not is_table(shape):
        if before != after:
            yield key
        return
    if isinstance(shape, types.StructType):
        inner = {field.name: field.type for field in shape.fields}
    else:
        inner = dict.fromkeys([*before, *after], shape.value_type)
    for name, part in inner.items():
        yield from _differing(value_at(before, (name,)), value_at(after, (name,)), part, (*key, name))


def changes_between(before: Any, after: Any) -> Changes:
    """The least that turns one into the other, by id."""
    return as_changes(after, differing_keys(before, after))
