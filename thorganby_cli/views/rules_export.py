"""An edition as a rules file for a designer to edit."""

import json
import re
from collections.abc import Iterator
from typing import Any

from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.render.text import padded, wrapped
from thorganby_cli.rulesets.declarations import Declaration, declaration_of
from thorganby_cli.rulesets.editions import edition
from thorganby_cli.rulesets.merging import flattened, value_at
from thorganby_cli.rulesets.origins import origin, source_of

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
    yield from _Export(game, edition_name).body(declaration_of(game.rules_type), (), commented=True)


class _Export:
    def __init__(self, game: AnyGame, edition_name: str) -> None:
        self._game = game
        self._edition_name = edition_name
        self._rules = edition(game, edition_name)
        self._values = flattened(self._rules)

    def body(self, table: Declaration, key: Key, commented: bool) -> Iterator[str]:
        """The lines under a table's heading. The keys of entries have one legend in place of comments."""
        if table.each:
            yield from _legend(table, table.each, key) if commented else ()
            parts, commented = dict.fromkeys(value_at(self._rules, key) or (), table.each), False
        else:
            parts = table.fields
        # TOML would take a plain key that follows a [heading] for part of that table.
        for name, part in sorted(parts.items(), key=lambda item: item[1].is_table):
            here = (*key, name)
            if part.is_table:
                yield from self._table(part, here, commented)
            elif here in self._values:
                yield from () if key else ("",)
                yield from _comment(part.about.meaning) if commented else ()
                yield from self._setting(here)

    def _table(self, table: Declaration, key: Key, commented: bool) -> Iterator[str]:
        heading = f"[{'.'.join(map(_toml_key, key))}]"
        if key in self._values:  # an optional table that is empty
            heading = self._marked(heading, key)
        body = list(self.body(table, key, commented))
        if body or commented:
            yield from ("", heading, *body)

    def _setting(self, key: Key) -> list[str]:
        start, value = f"{_toml_key(key[-1])} = ", self._values[key]
        if value is None:
            return [self._marked(f"# {start}(not set)", key)]
        line = self._marked(start + toml_value(value), key)
        if len(line) <= _WIDTH or not isinstance(value, list):
            return [line]
        return [self._marked(start + "[", key), *(f"  {toml_value(item)}," for item in value), "]"]

    def _marked(self, text: str, key: Key) -> str:
        given = origin(self._game, self._edition_name, self._rules, key) == "rulebook"
        return f"{padded(text, _MARK_COLUMN)}  # {source_of(self._game, key) if given else 'ours'}"


def _legend(table: Declaration, entry: Declaration, key: Key) -> Iterator[str]:
    """The keys of an entry, explained once for the whole table."""
    heading = f"[{'.'.join(key)}.ID]"
    if entry.fields:
        yield from _comment(f"each {heading} has these keys:")
        yield from _fields_legend(entry, "")
    else:
        where = f"each key of a {heading}" if entry.is_table else "each key"
        yield from _comment(f"{where} is {table.about.meaning}")
    if table.about.deletable:
        yield from _comment("to delete one, take out its lines and write ID = false just below")


def _fields_legend(table: Declaration, prefix: str) -> Iterator[str]:
    for name, field in table.fields.items():
        if field.fields:
            yield from _fields_legend(field, f"{prefix}{name}.")
        else:
            meaning = field.about.meaning + ("" if field.required else " (optional)")
            yield from _comment(meaning, f"  {prefix}{name}: ")


def _comment(text: str, lead: str = "") -> list[str]:
    return wrapped(text, _WIDTH, f"# {lead}", "#" + " " * (len(lead) + 1))
