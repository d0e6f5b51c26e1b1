"""An edition as a rules file for a designer to edit."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import msgspec
from msgspec import inspect as types

from thorganby_cli.engine.coercion import fields_of
from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.render.text import padded, wrapped
from thorganby_cli.rulesets.editions import edition
from thorganby_cli.rulesets.merging import flattened, is_table
from thorganby_cli.rulesets.origins import note_on, origin

_WIDTH = 100
_MARK_COLUMN = 44


def toml_value(value: Any) -> str:
    """Plain data on one line."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{_toml_key(name)} = {toml_value(item)}" for name, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    return json.dumps(value, ensure_ascii=False)


def _toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_value(name)


def exported(game: AnyGame, edition_name: str) -> Iterator[str]:
    yield from _comment(
        f"Rules for {game.title}. Edit the values, then run `thorganby rules check` on this file. "
        "A key that you take out keeps the edition's value; to empty it, write {} or []. "
        "Lists and amounts of goods are replaced whole."
    )
    yield from _comment(
        f'A value marked "ours" is provisional: this program\'s, not {game.author}. '
        "Any other mark is the place in the rulebook that gives the value."
    )
    yield from ("", f"game = {toml_value(game.id)}", f"edition = {toml_value(edition_name)}")
    values = flattened(edition(game, edition_name))
    rules_type: type = game.rules_type
    fields = fields_of(rules_type)[1].values()
    # TOML would take a plain key that follows a [heading] for part of that table.
    for field in sorted(fields, key=lambda field: is_table(field.type)):
        yield ""
        if is_table(field.type):
            own = {key: value for key, value in values.items() if key[0] == field.name}
            yield from _table(game, edition_name, field, own)
        else:
            yield from _comment(note_on(game, (field.name,)).meaning)
            yield from _setting(game, edition_name, (field.name,), values[field.name,])


def _table(game: AnyGame, edition_name: str, field: types.Field, values: dict[Key, Any]) -> Iterator[str]:
    has_entries = isinstance(field.type, types.DictType)
    yield f"[{field.name}]"
    if has_entries:
        yield from _legend(game, field)
    for table, keys in groupby(values, lambda key: key[:-1]):
        if len(table) > 1:
            yield from ("", f"[{'.'.join(map(_toml_key, table))}]")
        for key in keys:
            if not has_entries:
                yield from _comment(note_on(game, key).meaning)
            yield from _setting(game, edition_name, key, values[key])


def _legend(game: AnyGame, field: types.Field) -> Iterator[str]:
    """The keys of an entry, said once for the whole table."""
    assert isinstance(field.type, types.DictType)
    entry, name = field.type.value_type, field.name
    if isinstance(entry, types.StructType):
        yield from _comment(f"each [{name}.ID] has these keys:")
        for part in entry.fields:
            meaning = note_on(game, (name, "*", part.name)).meaning
            yield from _comment(meaning + ("" if part.required else " (optional)"), f"  {part.name}: ")
    else:
        where = f"each key of a [{name}.ID]" if is_table(entry) else "each key"
        yield from _comment(f"{where} is {note_on(game, (name, '*')).meaning}")
    if name in game.deletable:
        yield from _comment("to delete one, take out its lines and write ID = false just below")


def _setting(game: AnyGame, edition_name: str, key: Key, value: Any) -> list[str]:
    given = origin(game, edition_name, edition(game, edition_name), key) == "rulebook"
    mark = f"  # {note_on(game, key).source if given else 'ours'}"
    start, value = f"{_toml_key(key[-1])} = ", msgspec.to_builtins(value)
    line = padded(start + toml_value(value), _MARK_COLUMN) + mark
    if len(line) <= _WIDTH or not isinstance(value, list):
        return [line]
    return [padded(start + "[", _MARK_COLUMN) + mark, *(f"  {toml_value(item)}," for item in value), "]"]


def _comment(text: str, lead: str = "") -> list[str]:
    return wrapped(text, _WIDTH, f"# {lead}", "#" + " " * (len(lead) + 1))
