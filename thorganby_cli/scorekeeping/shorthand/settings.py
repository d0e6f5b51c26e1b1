"""Changes to the rules, typed as `KEY=VALUE` words."""

import json
import re
from contextlib import suppress
from typing import Any

import tomli
from msgspec import inspect as types

from thorganby_cli.engine.abbreviations import misread
from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.syntax import check_depth
from thorganby_cli.rulesets.declarations import declaration_at

_BARE = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")


def read_settings(game: AnyGame, words: list[str]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    like = f"write it like  {game.shorthand().example_setting}"
    if not words:
        raise misread("say which rule changes", like)
    for word in words:
        key, equals, value = word.partition("=")
        *tables, name = key.split(".")
        check_depth("{" * len(tables) + value)
        table: Any = changes
        for each in tables:
            table = table.setdefault(each, {}) if isinstance(table, dict) else None
        if not equals or not isinstance(table, dict) or name in table:
            raise misread(f"{quoted(word)} is not a new KEY=VALUE", like)
        declared = declaration_at(game.rules_type, (*tables, name))
        table[name] = _listed(_value(value), declared.type if declared else None)
    return changes


def _value(text: str) -> Any:
    """A value as JSON or TOML writes it, or a bare word."""
    with suppress(ValueError, RecursionError):
        return json.loads(text, parse_constant=str)
    with suppress(ValueError, RecursionError):
        return json.loads(
            json.dumps(tomli.loads(f"value = {text}")["value"], default=str), parse_constant=str
        )
    return text


def _listed(value: Any, shape: types.Type | None) -> Any:
    """Where the key takes a list, `forest+field` is one, and `A1+B1/A1+A2` is a list of lists."""
    if not isinstance(value, str) or not isinstance(shape, types.ListType):
        return value
    joint = "/" if isinstance(shape.item_type, types.ListType) else "+"
    return [_listed(part, shape.item_type) for part in value.split(joint) if part]


def write_setting(key: Key, value: Any) -> list[str]:
    """The words for one value, with no character that a shell would take for its own, where that can be."""
    if isinstance(value, dict) and value:
        return [word for name, inner in value.items() for word in write_setting((*key, name), inner)]
    parts = value if isinstance(value, list | tuple) else [value]
    bare = all(isinstance(part, str) and _BARE.fullmatch(part) and _value(part) == part for part in parts)
    return [f"{'.'.join(key)}={'+'.join(parts) if bare else json.dumps(value, separators=(',', ':'))}"]
