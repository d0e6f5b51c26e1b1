"""Assignments: `KEY=VALUE`, as `--set` takes it. One can change a single amount or item of a list."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec import inspect as types

from thorganby_cli.engine.bad_values import BadValue, UnknownKey, refuse
from thorganby_cli.engine.coercion import Coercer
from thorganby_cli.engine.diagnostics import CannotRun, Key, Refusal
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.names import Names, fold, suggest
from thorganby_cli.engine.ruleset import RefersTo, RuleValues, entry_names
from thorganby_cli.engine.words import plural, quoted, shortened
from thorganby_cli.rulesets.declarations import Declaration, declaration_at, declaration_of, value_at
from thorganby_cli.rulesets.editions import edition
from thorganby_cli.rulesets.merging import Changes, as_data, merged
from thorganby_cli.rulesets.plain_values import read_value, split, unquoted

_LONGEST_LIST = 100
_NOT_RULES = {
    "game": "choose it with --game, or in a rules file",
    "edition": "choose it with --edition, or in a rules file",
    "extends": "give the file with --rules",
    "author": "write it in a rules file",
}
"""The keys of a rules file that are not rules, each with where to give it instead."""


class Assignment(Struct, frozen=True):
    """A key and its value, both as typed."""

    key: str
    value: str
    option: str = "--set"

    def __str__(self) -> str:
        return f"{self.option} {shortened(f'{self.key}={self.value}')}"


def read_assignment(typed: str, option: str = "--set") -> Assignment:
    key, sign, value = (part.strip() for part in typed.partition("="))
    if not (split(key, (".",)) and sign and value):
        raise CannotRun(f"{option} takes KEY=VALUE, such as scoring.house=3, not {quoted(typed)}")
    return Assignment(key, value, option)


def assigned(game: AnyGameRules, rules: Any, assignments: Iterable[Assignment]) -> tuple[Any, list[Key]]:
    """The rules after the assignments, and the keys that they gave. The first fault is a `Refusal`."""
    changes = assigned_changes(game, rules, assignments)
    return merged(game, rules, changes) if changes else (rules, [])


def assigned_changes(game: AnyGameRules, rules: Any, assignments: Iterable[Assignment]) -> Changes:
    """The changes that the assignments stand for. Amounts and lists are whole, as a merge needs them."""
    values, changes = msgspec.to_builtins(rules), Changes()
    for assignment in assignments:
        for key, value in _leaves(game, *resolved(game, values, assignment)):
            _assign(game, values, changes, key, value)
    return changes


def resolved(game: AnyGameRules, values: dict[str, Any], assignment: Assignment) -> tuple[Key, Any]:
    """The key by its ids, and the value as plain data of its type. `values` are the rules as plain data."""
    declared, key = declaration_of(game.rules_type), Key()
    for typed in map(unquoted, split(assignment.key, (".",))):
        names = _names(declared, value_at(values, key), values)
        name = next(iter(names.matches(typed)), typed)
        if (part := declared.part(name)) is None:
            instead = None if key else _NOT_RULES.get(fold(typed))
            raise UnknownKey((*key, typed), [instead] if instead else suggest(typed, names))
        declared, key = part, (*key, name)
    value = read_value(assignment.value, declared, key, RuleValues(values).names)
    unsets = value is False and declared.default is None
    return key, value if declared.is_table or unsets else Coercer(refuse).coerce(value, declared.type, key)


def games_with_keys(games: Iterable[AnyGameRules], assignments: list[Assignment]) -> list[str]:
    """The ids of the games that accept these keys and values. Raise `CannotRun` if none does."""
    found, faults = [], []
    for game in games:
        values = msgspec.to_builtins(edition(game, game.default_edition))
        try:
            for assignment in assignments:
                resolved(game, values, assignment)
            found.append(game.id)
        except BadValue as fault:
            faults.append(fault)
    if not found:
        nearest = max(faults, key=lambda fault: (len(fault.key), not isinstance(fault, UnknownKey)))
        raise explained(assignments, nearest)
    return found


def explained(assignments: Sequence[Assignment], refusal: Refusal) -> CannotRun:
    """The command's error for a refusal, naming the assignments that caused it."""
    key = [*map(fold, refusal.key)] if isinstance(refusal, BadValue) else []

    def is_at_fault(assignment: Assignment) -> bool:
        return all(fold(typed) == name for typed, name in zip(assignment.key.split("."), key, strict=False))

    named = " ".join(map(str, [*filter(is_at_fault, assignments)] or assignments))
    return CannotRun("; ".join([f"{named}: {refusal.message}", *refusal.help]))


def _names(declared: Declaration, here: Any, values: dict[str, Any]) -> Names:
    if isinstance(declared.ids, RefersTo) and (names := RuleValues(values).names(declared.ids)):
        return names
    if declared.each and isinstance(here, dict):
        return entry_names("entry", here)
    return Names("key", declared.fields)


def _leaves(game: AnyGameRules, key: Key, value: Any) -> Iterator[tuple[Key, Any]]:
    """Split a table into its values, so that assigning it keeps earlier assignments to its other keys."""
    declared = declaration_at(game.rules_type, key)
    if declared and declared.is_table and value and isinstance(value, dict):
        for name, part in value.items():
            yield from _leaves(game, (*key, name), part)
    else:
        yield key, value


def _assign(game: AnyGameRules, values: Any, changes: Any, key: Key, value: Any) -> None:
    """Write the value into `changes`. What a merge replaces whole is first copied there from `values`."""
    declared = declaration_of(game.rules_type)
    for length, name in enumerate(key, 1):
        slot: Any = _index(changes, declared, key[:length]) if isinstance(changes, list) else name
        if length == len(key):
            changes[slot] = value
            return
        part = declared.part(name)
        assert part
        declared, values = part, values.get(name) if isinstance(values, dict) else None
        inner = changes[slot] if isinstance(changes, list) else changes.get(slot)
        if inner is None and not declared.is_table:
            inner = as_data(values)
        if not isinstance(inner, dict | list):
            inner = [] if isinstance(declared.type, types.ListType) else {}
        changes[slot] = inner
        changes = inner


def _index(items: list[Any], declared: Declaration, key: Key) -> int:
    """The index of the item that the key ends in. An optional list of tables, such as the seats, grows."""
    grows = declared.each and declared.each.fields and not declared.required
    numbers = [str(number) for number in range(1, 1 + max(len(items), _LONGEST_LIST if grows else 0))]
    if key[-1] not in numbers:
        help = ["name an item by its number, from 1, or set the whole list"]
        raise BadValue(key[:-1], f"has {plural(len(items), 'item')}, and no item {quoted(key[-1])}", help)
    items += [{} for _ in range(int(key[-1]) - len(items))]
    return int(key[-1]) - 1
