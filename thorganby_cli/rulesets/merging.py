"""Changing a rule set: tables merge key by key; lists and amounts are replaced whole."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, TypeGuard

import msgspec
from msgspec import inspect as types

from thorganby_cli.engine.coercion import WrongType, distinct, field_named, fields_of, fit, shape_of, shown
from thorganby_cli.engine.diagnostics import Key, as_key
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.names import Names, did_you_mean, refuse_repeats, suggest
from thorganby_cli.engine.ruleset import bad_rules, refer
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.rulesets.editions import edition

Changes = dict[str, Any]
"""The `rules` of a header, the `set` of a rules line, or the body of a rules file."""


def rules_for(game: AnyGameRules, edition_name: str, changes: Changes | None = None) -> Any:
    """An edition with a header's changes."""
    return _rules_for(game, edition_name, msgspec.json.encode(changes) if changes else b"")


@lru_cache(maxsize=32)
def _rules_for(game: AnyGameRules, edition_name: str, changes: bytes) -> Any:
    base = edition(game, edition_name)
    if changes:
        return merged(game, base, msgspec.json.decode(changes))[0]
    game.check_rules(base)
    return base


def merged(
    game: AnyGameRules, base: Any, changes: Changes, *, in_play: bool = False
) -> tuple[Any, list[Key]]:
    """The changed rules, and the keys that were set or deleted."""
    rules, touched = fitted(game, base, changes, in_play=in_play)
    game.check_rules(rules)
    return rules, touched


def fitted(
    game: AnyGameRules, base: Any, changes: Changes, *, in_play: bool = False
) -> tuple[Any, list[Key]]:
    """As `merged`, with each value checked alone, but not yet against the others."""
    values = msgspec.to_builtins(base)
    shape = shape_of(game.rules_type)
    try:
        touched = list(_merge(game, values, changes, shape, ()))
        if in_play:
            _check_in_play(game, values, touched)
        for name in dict.fromkeys(key[0] for key in touched):
            values[name] = fit(values[name], field_named(game.rules_type, name, ()).type, (name,))
    except WrongType as wrong:
        raise bad_rules(wrong.key, wrong.problem, wrong.help or _if_misspelt(base, wrong)) from None
    return msgspec.convert(values, game.rules_type), touched


def is_table(shape: types.Type) -> TypeGuard[types.StructType | types.DictType]:
    if isinstance(shape, types.DictType):
        return not isinstance(shape.value_type, types.IntType)
    return isinstance(shape, types.StructType)


def _if_misspelt(base: Any, wrong: WrongType) -> list[str]:
    """An incomplete new entry is most often an old one with a slip in its name."""
    table = value_at(base, wrong.key[:-2])
    if not (wrong.absent and isinstance(table, dict)):
        return []
    name = wrong.key[-2]
    return [f"{quoted(name)} is new, so it needs every required key", *did_you_mean(name, table)]


def _merge(game: AnyGameRules, values: Changes, changes: Any, shape: types.Type, key: Key) -> Iterator[Key]:
    assert is_table(shape)
    if not isinstance(changes, dict):
        keys = [field.name for field in shape.fields] if isinstance(shape, types.StructType) else values
        help = [f"its keys are {listed(keys, most=12)}"] if keys else []
        raise WrongType(key, f"must be a table of keys, not {shown(changes)}", help)
    for name, inner, change in _entries(values, distinct(changes), shape, key):
        here = (*key, name)
        if change is False and len(key) == 1 and key[0] in game.deletable:
            if values.pop(name, None) is None:
                raise WrongType(here, "cannot be deleted: there is none", suggest(name, values))
            yield here
        elif is_table(inner):
            if name not in values and not change:
                yield here
            yield from _merge(game, values.setdefault(name, {}), change, inner, here)
        elif isinstance(inner, types.ListType) and isinstance(change, dict) and name in values:
            help = ["a list is replaced whole: copy it from `thorganby rules export`, and edit the copy"]
            raise WrongType(here, "must be a list in [ ], not an object", help)
        else:
            values[name] = change
            yield here


def _entries(
    values: Changes, changes: Changes, shape: types.StructType | types.DictType, key: Key
) -> list[tuple[str, types.Type, Any]]:
    """Each change under the name that the rules have for it."""
    if isinstance(shape, types.StructType):
        fields = [(field_named(shape.cls, typed, key), change) for typed, change in changes.items()]
        return [(field.name, field.type, change) for field, change in fields if change is not None]
    components = values if isinstance(shape.value_type, types.StructType) else {}
    names = Names(
        "entry", values, {name: part["name"] for name, part in components.items() if "name" in part}
    )
    refuse_repeats(names, changes)
    return [
        (refer(names, typed, key) if names.matches(typed) else typed.strip(), shape.value_type, change)
        for typed, change in changes.items()
        if change is not None
    ]


def _check_in_play(game: AnyGameRules, values: Changes, touched: list[Key]) -> None:
    for key in touched:
        if any(key[: len(fixed)] == fixed for fixed in map(as_key, game.fixed_at_setup)):
            raise bad_rules(key, "is fixed at setup", ['set it in the header\'s "rules"'])
        if value_at(values, key) is None:
            raise bad_rules(key, "cannot be deleted during a game")


def value_at(values: Any, key: Key) -> Any:
    """The value at a key of rules or of plain data, or None if there is none."""
    for name in key:
        values = values.get(name) if isinstance(values, dict) else getattr(values, name, None)
    return values


def flattened(rules: Any) -> dict[Key, Any]:
    """Each value that a change replaces whole, as plain data, in the order of the rules' types."""
    return dict(_leaves(msgspec.to_builtins(rules), shape_of(type(rules)), ()))


def _leaves(values: Any, shape: types.Type, key: Key) -> Iterator[tuple[Key, Any]]:
    if not is_table(shape):
        yield key, values
    elif isinstance(shape, types.StructType):
        for name, value in values.items():
            yield from _leaves(value, fields_of(shape.cls)[1][name].type, (*key, name))
    else:
        for name, value in values.items():
            yield from _leaves(value, shape.value_type, (*key, name))


def as_changes(rules: Any, keys: Iterable[Key]) -> Changes:
    """The changes that give each of the keys the value that it has in `rules`."""
    changes: Changes = {}
    for key in keys:
        table = changes
        for name in key[:-1]:
            table = table.setdefault(name, {})
        value = value_at(rules, key)
        table[key[-1]] = False if value is None else msgspec.to_builtins(value)
    return changes
