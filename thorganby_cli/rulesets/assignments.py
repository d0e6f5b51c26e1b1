"""Assignments: `KEY=VALUE`, as `--set` takes it. One can change a single amount or item of a list.

A value is written as in a cell: `2 logs, 1 grain`, `forest, field`, `yes`. The key's declaration says how it
is read, so words need no quotes, and TOML's brackets and quotes work too. Text that does not suit its key is
returned as it is, for the merge to refuse.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec
import tomli
from msgspec import Struct
from msgspec import inspect as types

from thorganby_cli.engine.coercion import BadValue, Coercer, UnknownKey, refuse, unknown_key_help
from thorganby_cli.engine.diagnostics import CannotRun, Key, Refusal
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.names import Names, fold, plain
from thorganby_cli.engine.ruleset import Formula, RefersTo, RuleValues, entry_names
from thorganby_cli.engine.words import plural, quoted, shortened, singulars
from thorganby_cli.rulesets.declarations import Declaration, declaration_at, declaration_of, value_at
from thorganby_cli.rulesets.values import Changes, as_data, edition, merged

NOTHING = "nothing"
NamesOf = Callable[[RefersTo], Names | None]

_EMPTY = ("", NOTHING, "none", "-")
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[^\W_]++|.', re.DOTALL)
_SEPARATORS = (",", ";", "+", "&", "\n", "and", "or")
_COUNT_FIRST = re.compile(r"(-?[0-9][0-9.]*+)(?:\s*+(?:[*\u00d7]|x\s))?\s*+(.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(r"(.+)(?:[:=*\u00d7]|\sx?)\s?(-?[0-9][0-9.]*+)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_EXPONENT = re.compile(r"-?[0-9](?:[.,][0-9]{1,15})?E\+[0-9]{2}", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]++,0++")
_LONGEST_LIST = 100
_NOT_RULES = {
    "game": "choose it with --game, or in a rules file",
    "edition": "choose it with --edition, or in a rules file",
    "extends": "give the file with --rules",
    "author": "write it in a rules file",
}
"""The keys of a rules file that are not rules, each with where to give it instead."""


def read_value(text: str, declared: Declaration | None, key: Key, names_of: NamesOf) -> Any:
    """The value as plain data. Raise `BadValue` if the text is broken or can be read in two ways."""
    text = text.strip()
    if declared is None:
        return text
    if declared.annotation is Any:  # a value within the `set` of a custom rule
        with suppress(tomli.TOMLDecodeError):
            return tomli.loads(f"value = {text}")["value"]
        return text
    options = declared.type.types if isinstance(declared.type, types.UnionType) else (declared.type,)
    kinds, word = {type(option) for option in options}, fold(text)
    if declared.default is None and word == "false":
        return False  # false unsets the key
    if declared.each and types.ListType in kinds and not text.startswith("{"):
        items = split(text[1:-1]) if _is_within(text, "[]") else _parts(text, _SEPARATORS)
        return [read_value(item, declared.each, key, names_of) for item in items]
    if (declared.each or declared.fields) and _is_within(text, "{}"):
        pairs = [_pair(part, key) for part in split(text[1:-1])]
        values = [(n, read_value(value, declared.part(n), (*key, n), names_of)) for n, value in pairs]
        return _table(values, key)
    if any(fold(unquoted(text)) in getattr(option, "values", ()) for option in options):
        return unquoted(text)
    if declared.each and not declared.is_table and isinstance(declared.ids, RefersTo):
        return _amounts(text, key, names_of(declared.ids))
    if declared.each and declared.each.annotation == Formula:
        return _amounts(text, key, None)
    if types.BoolType in kinds or declared.is_table:  # `false` deletes an entry
        return _TRUTH.get(word, text)
    if types.IntType in kinds:
        return _number(plain(unquoted(text)), key)
    return unquoted(text)


def split(text: str, separators: tuple[str, ...] = (",",)) -> list[str]:
    """The parts between the separators that are outside all brackets and double quotes."""
    parts, start, depth = [], 0, 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        before, after = text[token.start() - 1 : token.start()], text[token.end() : token.end() + 1]
        if (
            not depth
            and token[0].lower() in separators
            and (not token[0].isalpha() or before == after == " ")
        ):
            parts.append(text[start : token.start()])
            start = token.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def unquoted(text: str) -> str:
    """The text without its quotes, if it is a string of TOML."""
    if _is_within(text, '""') or _is_within(text, "''"):
        with suppress(tomli.TOMLDecodeError):
            return str(tomli.loads(f"text = {text}")["text"])
    return text


def _is_within(text: str, ends: str) -> bool:
    return len(text) > 1 and text[0] + text[-1] == ends


def _parts(text: str, separators: tuple[str, ...]) -> list[str]:
    return [] if fold(text) in _EMPTY else split(text, separators)


def _pair(text: str, key: Key) -> tuple[str, str]:
    parts = split(text, ("=", ":"))
    if len(parts) != 2:
        raise BadValue(key, f"holds {quoted(text)}, which is not key = value")
    return unquoted(parts[0]), parts[1]


def _table(pairs: list[tuple[str, Any]], key: Key) -> dict[str, Any]:
    table = {}
    for name, value in pairs:
        if name in table:
            raise BadValue(key, f"holds {quoted(name)} twice", ["keep the one that is right"])
        table[name] = value
    return table


def _number(text: str, key: Key) -> str | float:
    if _EXPONENT.fullmatch(text):
        return float(text.replace(",", "."))
    if _THOUSANDS.fullmatch(text):
        problem = f"is {quoted(text)}, which may have decimals or thousands"
        raise BadValue(key, problem, ["write the whole number with no point or comma"])
    return text.partition(",")[0] if _DECIMAL_COMMA.fullmatch(text) else text


def _amounts(text: str, key: Key, names: Names | None) -> dict[str, Any]:
    pairs = []
    for part in _parts(text, _SEPARATORS[:-1]):  # "or" would offer a choice
        part, count = " ".join(plain(part).split()), "1"
        if names and names.matches(part):
            name = part
        elif not any(map(str.isalpha, part)):
            raise BadValue(
                key, f"holds {quoted(part)}, with no name", ["write amounts as in: 2 logs, 1 grain"]
            )
        elif found := _COUNT_FIRST.fullmatch(part):
            count, name = found.groups()
        elif found := _COUNT_LAST.fullmatch(part):
            name, count = found[1].rstrip(" :=*\u00d7"), found[2]
        else:
            name = part
        pairs.append((_singular_or_plural(unquoted(name), names), _number(count, key)))
    return _table(pairs, key)


def _singular_or_plural(name: str, names: Names | None) -> str:
    """The form of the name that the rules know: `1 log` names logs, and `2 bakeries` the bakery."""
    forms = (name, f"{name}s", *singulars(name))
    return next((form for form in forms if names and names.matches(form)), name)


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
            raise UnknownKey(
                (*key, typed), [instead] if instead else unknown_key_help(typed, names, is_a_rule=not key)
            )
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
