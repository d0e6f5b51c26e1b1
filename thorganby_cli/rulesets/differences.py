"""How one rule set differs from another."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.ruleset import AUTHORSHIP
from thorganby_cli.rulesets.declarations import Declaration, declaration_of, value_at
from thorganby_cli.rulesets.merging import Changes, as_changes, as_data


class KeyDifference(Struct):
    """A key with its two values. A value is None if that rule set has no such key."""

    key: str
    before: Any
    after: Any


def data_at(rules: Any, key: Key) -> Any:
    return as_data(value_at(rules, key))


def differences(before: Any, after: Any) -> list[KeyDifference]:
    keys = differing_keys(before, after)
    return [KeyDifference(".".join(key), data_at(before, key), data_at(after, key)) for key in keys]


def differing_keys(before: Any, after: Any) -> list[Key]:
    """The keys whose values differ. An entry that only one side has counts as one key."""
    return [
        key for key in _differing(before, after, declaration_of(type(before)), ()) if key[0] != AUTHORSHIP
    ]


def changed_rules(before: Any, after: Any) -> list[Key]:
    """The differing keys except `name`, which only labels the rule set."""
    return [key for key in differing_keys(before, after) if key != ("name",)]


def _differing(before: Any, after: Any, declared: Declaration, key: Key) -> Iterator[Key]:
    if before is None or after is None or not declared.is_table:
        if before != after:
            yield key
        return
    parts = dict.fromkeys([*before, *after], declared.each) if declared.each else declared.fields
    for name, part in parts.items():
        yield from _differing(value_at(before, (name,)), value_at(after, (name,)), part, (*key, name))


def changes_between(before: Any, after: Any) -> Changes:
    """The smallest changes that turn one rule set into the other, written with ids."""
    return as_changes(after, _differing(before, after, declaration_of(type(before)), ()))
