"""The values of a rule set: its edition, and the changes to that.

Tables merge key by key. Lists and amounts are replaced whole. The first fault is raised as a `BadValue`.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import msgspec
import tomli
from msgspec import Struct

from thorganby_cli.engine.coercion import refuse
from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import AUTHORSHIP, RulesTable
from thorganby_cli.rulesets.declarations import Declaration, declaration_of
from thorganby_cli.rulesets.declarations import value_at as value_at

if TYPE_CHECKING:
    from thorganby_cli.rulesets.merger import Merger

Changes = dict[str, Any]
"""The `rules` of a header, the `set` of a rules line, or the body of a rules file."""


@cache
def edition_names(game: AnyGameRules) -> Names:
    return Names(f"{game.title} edition", game.editions)


@cache
def edition(game: AnyGameRules, name: str) -> Any:
    """The edition's values as its file gives them, unchecked. The file names everything by its id."""
    text = (game.folder / "editions" / f"{name}.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomli.loads(text), game.rules_type)


def rules_for(game: AnyGameRules, edition_name: str, changes: Changes | None = None) -> Any:
    """An edition with a header's changes. An unchanged edition is checked only if it is blank."""
    if not changes and edition_name not in game.blank_editions:
        return edition(game, edition_name)
    return _rules_for(game, edition_name, msgspec.json.encode(changes or {}))


@lru_cache(maxsize=32)
def _rules_for(game: AnyGameRules, edition_name: str, changes: bytes) -> Any:
    return merged(game, edition(game, edition_name), msgspec.json.decode(changes))[0]


def merged(
    game: AnyGameRules, base: Any, changes: Changes, *, in_play: bool = False
) -> tuple[Any, list[Key]]:
    """The changed rules, and the keys that were set or deleted."""
    merger = _merger(game, base)
    merger.merge(changes, in_play=in_play)
    merger.check()
    return merger.rules(), merger.changed


def merged_unchecked(game: AnyGameRules, base: Any, changes: Changes) -> tuple[Any, list[Key]]:
    """Like `merged`, but the values are not checked against each other, since more changes may follow."""
    merger = _merger(game, base)
    merger.merge(changes)
    return merger.rules(), merger.changed


def _merger(game: AnyGameRules, base: Any) -> "Merger":
    from thorganby_cli.rulesets.merger import Merger

    return Merger(game, base, refuse)


def as_data(value: Any) -> Any:
    """A value of the rules as plain data. A key that has its default is left out."""
    if isinstance(value, RulesTable):
        fields = declaration_of(type(value)).fields.items()
        parts = ((name, field, getattr(value, name)) for name, field in fields)
        return {name: as_data(part) for name, field, part in parts if not _can_leave_out(field, part)}
    if isinstance(value, dict):
        return {name: as_data(part) for name, part in value.items()}
    return [*map(as_data, value)] if isinstance(value, list) else value


def _can_leave_out(field: Declaration, value: Any) -> bool:
    """Whether the key has its default, and a new component would be accepted without it."""
    return value == field.default and not field.about.needed_unless_zero


def flattened(rules: Any, *, defaults: bool = True) -> dict[Key, Any]:
    """Each value that a change replaces whole, as plain data, in the order of declaration.

    Without `defaults`, a key that has its default is left out, so adding a key does not change the result.
    With `defaults`, only a component's keys that have an empty default are left out, such as `takes = {}`.
    """

    def leaves(value: Any, declared: Declaration, key: Key, in_entry: bool) -> Iterator[tuple[Key, Any]]:
        if not declared.is_table or not (value or declared.required):
            yield key, as_data(value)
        elif declared.each:
            for id_, entry in value.items():
                yield from leaves(entry, declared.each, (*key, id_), True)
        else:
            for name, field in declared.fields.items():
                part = getattr(value, name)
                if not _can_leave_out(field, part) or (defaults and (part or not in_entry)):
                    yield from leaves(part, field, (*key, name), in_entry)

    every = leaves(rules, declaration_of(type(rules)), (), False)
    return {key: value for key, value in every if key[0] != AUTHORSHIP}


def as_changes(rules: Any, keys: Iterable[Key]) -> Changes:
    """The changes that give each of the keys the value that it has in `rules`."""
    changes: Changes = {}
    for key in keys:
        table = changes
        for name in key[:-1]:
            table = table.setdefault(name, {})
        value = value_at(rules, key)
        table[key[-1]] = False if value is None else as_data(value)  # false deletes an entry, or unsets a key
    return changes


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
