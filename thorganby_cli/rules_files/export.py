"""Writing a rule set out: as a rules file, or with its components in spreadsheets."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

import msgspec
import tomli
from msgspec.structs import replace

from thorganby_cli.engine.coercion import BadValue, Coercer, refuse
from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.ruleset import AUTHORSHIP, CUSTOM
from thorganby_cli.engine.words import amount
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.saved_files import spoiled
from thorganby_cli.render.csv_lines import Cell, csv_line
from thorganby_cli.render.text import padded, visible, wrapped
from thorganby_cli.rules_files.loading import RuleSet
from thorganby_cli.rules_files.spreadsheets import (
    ID,
    TOTALS,
    WHOLE_SHEETS,
    columns_of,
    component_tables,
    names_in,
)
from thorganby_cli.rulesets.assignments import NOTHING, NamesOf, read_value
from thorganby_cli.rulesets.declarations import Declaration, declaration_of, declarations_along, value_at
from thorganby_cli.rulesets.origins import origin, source_of
from thorganby_cli.rulesets.values import as_data, differing_keys, edition, flattened

_WIDTH = 100
_MARK_COLUMN = 44
_ABOUT_SPREADSHEETS = (
    "each spreadsheet is all there is: a blank cell is empty, and a row that you take out is deleted"
)
_ABOUT_EXAMPLES = (
    "A line with no space after its # is a made-up example. Take out each such # for a small game that "
    "can be played, then put your own components in their place."
)
_TEXT = Declaration(annotation=str)


def toml_value(value: Any) -> str:
    """Plain data as TOML, on one line."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{_toml_key(name)} = {toml_value(item)}" for name, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    # JSON leaves characters that TOML forbids, or that a terminal would not show.
    text = json.dumps(value, ensure_ascii=False)
    return (
        text if visible(text) == text else "".join(c if visible(c) == c else f"\\U{ord(c):08x}" for c in text)
    )


def _toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_value(name)


def exported(
    game: AnyGame, edition_name: str, rules: Any = None, in_spreadsheets: Collection[str] = ()
) -> Iterator[str]:
    """The lines of a rules file for `rules`, or else for the edition.

    For each table in `in_spreadsheets`, the file only names a CSV file.
    """
    export = _Export(game, edition_name, rules or edition(game, edition_name), in_spreadsheets)
    yield from _comment(
        f"Rules for {game.title}. Edit the values, then run `thorganby rules check` on this file. "
        "A key that you take out keeps the edition's value; to empty it, write {} or []. "
        "Lists and amounts of goods are replaced whole."
    )
    yield from _comment(
        f'A value marked "ours" is provisional: this program\'s, not {game.author}. '
        'One marked "changed" differs from the edition. Any other mark is its place in the rulebook.'
    )
    if export.examples:
        yield from _comment(_ABOUT_EXAMPLES)
    yield from ("", f"game = {toml_value(game.id)}", f"edition = {toml_value(edition_name)}", "")
    if in_spreadsheets:
        yield from (*_comment(_ABOUT_SPREADSHEETS), f"{WHOLE_SHEETS} = true", "")
    yield '# to show every value in this file as your own, write author = "Your name"'
    yield from export.body(declaration_of(game.rules_type), (), commented=True)


def examples(game: AnyGame, edition_name: str, rules: Any) -> dict[str, Any]:
    """For an unchanged blank edition, an example value for each empty key. Together they make a game."""
    if edition_name not in game.blank_editions or differing_keys(edition(game, edition_name), rules):
        return {}
    return tomli.loads((game.folder / "blank_examples.toml").read_text(encoding="utf-8"))


class _Export:
    def __init__(
        self, game: AnyGame, edition_name: str, rules: Any, in_spreadsheets: Collection[str]
    ) -> None:
        self._game = game
        self._edition_name = edition_name
        self._rules = replace(rules, authorship={})
        self._in_spreadsheets = in_spreadsheets
        self._values = flattened(rules)
        self._deleted: list[Key] = []
        for key in differing_keys(edition(game, edition_name), rules):
            if value_at(rules, key) is None:
                self._deleted.append(key)
                self._values[key] = False  # for a key that is unset, `_setting` writes this
            elif not any(each.is_table for each in declarations_along(game.rules_type, key)[-1:]):
                self._values[key] = as_data(value_at(rules, key))  # `flattened` omits a key that was emptied
        self.examples = examples(game, edition_name, rules)

    def body(self, table: Declaration, key: Key, commented: bool) -> Iterator[str]:
        """The lines under a table's heading. The keys of entries have one legend in place of comments."""
        if table.each:
            if commented:
                yield from _legend(table, table.each, key)
            parts, commented = dict.fromkeys(value_at(self._rules, key) or (), table.each), False
            yield from (f"{_toml_key(gone[-1])} = false" for gone in self._deleted if gone[:-1] == key)
            entries = value_at(self.examples, key) or {}
            yield from (f"#{_toml_key(id_)} = {toml_value(entry)}" for id_, entry in entries.items())
        else:
            parts = {name: part for name, part in table.fields.items() if name != AUTHORSHIP}
        # TOML would take a plain key that follows a [heading] for part of that table.
        for name, part in sorted(parts.items(), key=lambda item: self._has_heading(key, *item)):
            here = (*key, name)
            if not key and name in self._in_spreadsheets and part.each:
                yield from ("", *_comment(f"each row of {name}.csv has an id, and these columns:"))
                yield from (*_fields_legend(part.each, ""), f'{name} = "{name}.csv"')
            elif part.is_table:
                yield from self._table(part, here, commented)
            elif here in self._values:
                if not key:
                    yield ""
                if commented:
                    yield from _comment(part.about.meaning)
                yield from self._setting(here)

    def _has_heading(self, key: Key, name: str, part: Declaration) -> bool:
        return part.is_table and (bool(key) or name not in self._in_spreadsheets)

    def _table(self, table: Declaration, key: Key, commented: bool) -> Iterator[str]:
        heading = f"[{'.'.join(map(_toml_key, key))}]"
        if key in self._values and key != (CUSTOM,):  # an optional table that is empty
            heading = self._marked(heading, key)
        body = list(self.body(table, key, commented))
        if body or commented:
            yield from ("", heading, *body)

    def _setting(self, key: Key) -> list[str]:
        start, value = f"{_toml_key(key[-1])} = ", self._values[key]
        if example := value_at(self.examples, key):
            return [f"#{start}{toml_value(example)}"]
        if value is None:
            return [self._marked(f"# {start}(not set)", key)]
        line = self._marked(start + toml_value(value), key)
        if len(line) <= _WIDTH or not isinstance(value, list):
            return [line]
        return [self._marked(start + "[", key), *(f"  {toml_value(item)}," for item in value), "]"]

    def _marked(self, text: str, key: Key) -> str:
        whose = origin(self._game, self._edition_name, self._rules, key)
        return (
            f"{padded(text, _MARK_COLUMN)}  # {source_of(self._game, key) if whose == 'rulebook' else whose}"
        )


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


def exported_set(rule_set: RuleSet) -> dict[str, bytes]:
    """The files by name, the rules file first. Excel reads CSV as UTF-8 only after a byte-order mark."""
    tables = component_tables(rule_set.game)
    toml = exported(rule_set.game, rule_set.edition, rule_set.rules, tables)
    files = {"rules.toml": "".join(f"{line}\n" for line in toml).encode()}
    for table, entry in tables.items():
        headings = csv_line([ID, *map(".".join, columns_of(entry))])
        lines = [headings, *map(csv_line, _rows(rule_set, table, entry))]
        files[f"{table}.csv"] = "".join(f"{line}\r\n" for line in lines).encode("utf-8-sig")
    return files


def _rows(rule_set: RuleSet, table: str, entry: Declaration) -> Iterator[list[Cell]]:
    game, rules, columns = rule_set.game, rule_set.rules, columns_of(entry)
    names_of = names_in(rules, {})

    def cells(component: Any) -> Iterator[Cell]:
        return (_cell(value_at(component, key), declared, names_of) for key, declared in columns.items())

    for id_, component in getattr(rules, table).items():
        yield [toml_value(id_) if fold(id_) in TOTALS else _written(id_, _TEXT, names_of), *cells(component)]
    for id_, example in examples(game, rule_set.edition, rules).get(table, {}).items():
        yield [f"#{id_}", *cells(msgspec.convert(example, entry.annotation))]


def _cell(value: Any, declared: Declaration, names_of: NamesOf) -> Cell:
    """The cell for a value. An empty default is left blank, unless a new component must give it."""
    if value is None or (not value and value == declared.default and not declared.about.needed_unless_zero):
        return None
    return value if isinstance(value, int) else _written(as_data(value), declared, names_of)


def _written(value: Any, declared: Declaration, names_of: NamesOf) -> str:
    """The value in plain words if they read back as the same value, and otherwise as TOML."""
    words = value
    if isinstance(value, list):
        words = ", ".join(map(str, value)) or NOTHING
    elif isinstance(value, dict) and not declared.is_table:
        words = ", ".join(amount(count, name) for name, count in value.items()) or NOTHING
    if isinstance(words, str) and words[:1].isalnum() and ";" not in words and not spoiled(words):
        with suppress(BadValue):
            read = Coercer(refuse).coerce(read_value(words, declared, Key(), names_of), declared.type, Key())
            if read == value and visible(words) == words:
                return words
    return toml_value(value).replace(";", "\\u003b")  # `csv_line` may put an apostrophe after a ;
