"""A rule set as a rules file with a spreadsheet for each table of components."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from thorganby_cli.engine.bad_values import BadValue, refuse
from thorganby_cli.engine.coercion import Coercer
from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import amount
from thorganby_cli.record.component_sheets import ID, TOTALS, columns_of, component_tables, names_in
from thorganby_cli.record.rules_files import RuleSet
from thorganby_cli.record.spreadsheet import spoiled
from thorganby_cli.render.csv_lines import Cell, csv_line
from thorganby_cli.render.text import visible
from thorganby_cli.rulesets.declarations import Declaration, value_at
from thorganby_cli.rulesets.merging import as_data
from thorganby_cli.rulesets.plain_values import NOTHING, NamesOf, read_value
from thorganby_cli.views.rules.export import examples, exported, toml_value

_TEXT = Declaration(annotation=str)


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
