"""Reading components from a spreadsheet, which has a row for each component and a column for each key."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import zip_longest
from typing import Any, get_args

import msgspec

from thorganby_cli.engine.coercion import INVALID, BadValue, Coercer, MissingKey, refuse
from thorganby_cli.engine.diagnostics import BadText, Key, Refusal
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.names import Names, fold, suggest
from thorganby_cli.engine.ruleset import Component, Defines, RefersTo, RuleValues
from thorganby_cli.engine.ruleset import names_of as component_names
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.record.saved_files import (
    Spreadsheet,
    SpreadsheetRow,
    as_text_or_csv,
    read_spreadsheet,
    spoiled,
)
from thorganby_cli.rules_files.decks import ERA, Deck, Tiles
from thorganby_cli.rules_files.locating import MOST_FAULTS, LineNumbers, RowPlace
from thorganby_cli.rulesets.assignments import NamesOf, read_value, unquoted
from thorganby_cli.rulesets.declarations import Declaration, declaration_of, value_at

ID = "id"
NAME = "name"
DELETE = "delete"
WHOLE_SHEETS = "whole_sheets"
"""The key with which a rules file says that a blank cell is empty, and that a missing row is deleted."""
TOTALS = ("total", "totals", "sum")
_EVERY_NAME = "any"
_LARGEST_FILE = 1 << 20
_MOST_ROWS = 5000  # more than fit in the header of a record
_MOST_COLUMNS = 256
_REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks")
_YES_OR_NO = Declaration(annotation=bool)
_OWN_COLUMN = 'for a column of your own, start its heading with #, or call it "notes"'
_AS_TEXT = "type it again after an apostrophe, or first format the column as text"
_STRAY = "give the column a heading; or, if a comma has split a cell, put the cell in double quotes"


def component_tables(game: AnyGameRules) -> dict[str, Declaration]:
    """For each table of the rules that can come from a spreadsheet, the declaration of its entries."""
    # A custom rule is a sentence with formulas, and stays in the rules file.
    tables = (each for each in declaration_of(game.rules_type).fields.items() if each[0] != "custom")
    return {name: t.each for name, t in tables if isinstance(t.ids, Defines) and t.each and t.each.fields}


def columns_of(entry: Declaration, within: Key = ()) -> dict[Key, Declaration]:
    """A column for each key. A table inside the entry has one for each of its keys, such as `needs.goods`."""
    columns: dict[Key, Declaration] = {}
    for name, field in entry.fields.items():
        columns |= columns_of(field, (*within, name)) if field.fields else {(*within, name): field}
    return columns


def names_in(base: Any, changes: dict[str, Any]) -> NamesOf:
    """The names that a cell can use: those of the base rules, with the changes' entries and lists."""
    values = msgspec.to_builtins(base)
    for typed, change in changes.items():
        if isinstance(table := values.get(fold(typed)), dict) and isinstance(change, dict):
            values[fold(typed)] = change | table
        elif isinstance(table, list) and isinstance(change, list):
            values[fold(typed)] = [name for name in change if isinstance(name, str)]
    return cache(RuleValues(values).names)


class ComponentSpreadsheet:
    """A spreadsheet, read as changes to one table of the rules. A cell with a fault gives `INVALID`."""

    def __init__(
        self, file: str, table: str, declared: Declaration, base: dict[str, Component], names_of: NamesOf
    ) -> None:
        """`declared` is the declaration of the whole table, and `base` has its entries so far."""
        assert declared.each
        self.entries: dict[str, Any] = {}
        self.text = b""
        """The file as CSV in UTF-8, for a diagnostic to quote."""
        self.lines: LineNumbers = {}
        self.rows: dict[Key, RowPlace] = {}
        self.faults: list[tuple[int, Refusal]] = []
        self._file, self._table, self._names_of = file, table, names_of
        self._base, self._base_names = base, component_names("entry", base)
        self._columns = columns_of(declared.each)
        self._deck_columns = columns_of(declaration_of(Tiles)) if declared.about.dealt_in else {}
        self._keys = [*self._columns, *self._deck_columns]
        self._headings_found: list[Key | None] = []
        self._headings_line = 1
        self._tiles: dict[str, Tiles] = {}
        self._by_heading = {_folded(".".join(key)): key for key in [(ID,), *self._keys, (DELETE,)]}
        self._seen: dict[str, int] = {}

    def read(self, data: bytes) -> bool:
        """Read the entries. Return False if that stopped early, so that further checks would mislead."""
        try:
            spreadsheet = self._parsed(data)
            columns = self._headings_found = [*self._headings(spreadsheet.headings)]
            self._headings_line = spreadsheet.headings.line
            if self.faults:
                return False
            for count, row in enumerate(spreadsheet.rows, 1):
                if count > _MOST_ROWS:
                    raise _too_large(row.line, f"has more than {_MOST_ROWS:,} rows", _MOST_ROWS)
                if len(self.faults) >= MOST_FAULTS:
                    return False
                self._read_row(row, columns)
        except BadText as broken:
            broken.refusal.place_in(self._file)
            self.faults.append((broken.line, broken.refusal))
            return False
        return True

    def complete_names(self, root: Declaration) -> dict[str, list[str]] | None:
        """Replace `any` with every name, and return each empty list of the rules that a column fills.

        Return None, after adding one fault for each, if the rules lack a whole table that the cells refer to.
        """
        lists: dict[str, list[str]] = {}
        undefined: dict[str, dict[str, Key]] = {}
        for column, declared in self._columns.items():
            reference = declared.each.ids if declared.each and declared.is_list_of_names else declared.ids
            if not (isinstance(reference, RefersTo) and isinstance(reference.ids, str)):
                continue
            cells = {id_: value_at(entry, column) for id_, entry in self.entries.items()}
            cells = {id_: cell for id_, cell in cells.items() if isinstance(cell, list | dict)}
            names = self._names_of(reference)
            if not names and not root.fields[reference.ids].is_table:
                found = dict.fromkeys(fold(name) for cell in cells.values() for name in cell)
                if new := [name for name in found if name != _EVERY_NAME]:
                    names, lists[reference.ids] = Names(reference.kind, new), new
            for id_, cell in cells.items():
                if not names:
                    for name in cell:
                        undefined.setdefault(reference.ids, {}).setdefault(fold(name), (id_, *column))
                elif isinstance(cell, list) and _EVERY_NAME in map(fold, cell):
                    cell[:] = _with_every_name(cell, names)
        for table, places in undefined.items():
            self._add_undefined(table, root.fields[table], places)
        return None if undefined else lists

    def _add_undefined(self, table: str, declared: Declaration, places: dict[str, Key]) -> None:
        """Add one fault, at the first cell, for all the names of a table that the rules leave empty."""
        names = [name for name in places if f"{name}s" not in places]  # "1 log" names logs
        fields = declared.each.fields if declared.each else {}
        required = {name: field for name, field in fields.items() if field.required}
        help = [f"list them in the rules file: {table} = [ ], with each name in double quotes"]
        if required:
            keys = ", ".join(f"{name} = {_example(field)}" for name, field in required.items())
            help = [
                f"add a line to the rules file for each, like  {table}.{quoted(names[0])} = {{ {keys} }}",
                f'or write {table} = "{table}.csv", for a sheet with the columns {listed([NAME, *required])}',
            ]
        message = f"the rules define no {table} yet, and the spreadsheet names {listed(names)}"
        id_, *column = min(places.values(), key=lambda place: self.lines[self._table, *place])
        refusal = Refusal("bad-rules", message, help=help, key=table, names=names)
        line = self.lines[self._table, id_]
        self.faults.append((line, self.rows[self._table, id_].mark(refusal, ".".join(column))))

    def require_columns(self) -> bool:
        """If every row is a new entry, add one fault for the required columns that are absent, not one a row.

        Return whether there was none.
        """
        absent = [
            ".".join(column)
            for column, declared in self._columns.items()
            if declared.required and column not in self._headings_found
        ]
        if self._base or not self.entries or not absent:
            return True
        message = f"the spreadsheet has no column {listed(map(quoted, absent), 'or')}"
        refusal = Refusal("bad-rules", message, help=[f"new {self._table} need {listed(absent)}"])
        refusal.place_in(self._file)
        self.faults.append((self._headings_line, refusal))
        return False

    def dealt_into(self, eras: Any, *, is_whole: bool) -> Any:
        """The eras with the tiles of the columns `era` and `copies`; None if the spreadsheet has neither."""
        if not any(column in self._headings_found for column in self._deck_columns):
            return None
        names = component_names("entry", self._base)
        for id_ in self.entries:
            if not names.matches(id_):
                names.add(id_)
        if not (deck := Deck.of(eras, fold(self._table), names)):
            return None
        has_eras = (ERA,) in self._headings_found
        has_one_pile = not has_eras and len(deck.eras) <= 1
        for id_, entry in self.entries.items():
            tiles, key = self._tiles.get(id_, Tiles()), (self._table, id_)
            try:
                if entry is False:
                    deck.take_out(id_)
                elif has_one_pile and tiles.copies:
                    deck.deal(id_, Tiles(era=[1], copies=tiles.copies), key, keeps_blanks=False)
                else:
                    deck.deal(id_, tiles, key, keeps_blanks=not (is_whole and has_eras))
            except BadValue as fault:
                self.faults.append((self.lines[key], self.rows[key].mark(fault, fault.key[-1])))
        return deck.eras

    def replace_all_of_base(self) -> None:
        """Add changes that take out each entry and value that the base has and the spreadsheet lacks."""
        base, names, kept = self._base, self._base_names, set()
        for typed, entry in self.entries.items():
            for id_ in names.matches(typed)[:1]:
                kept.add(id_)
                if entry is False:  # the row deletes it
                    continue
                for column, declared in self._columns.items():
                    if value_at(entry, column) is None and value_at(base[id_], column) != declared.default:
                        self._clear(entry, (self._table, typed, *column), declared)
        if not self.faults:  # a row with a fault may be meant for any of the missing entries
            self.entries |= {id_: False for id_ in base if id_ not in kept}

    def _clear(self, entry: dict[str, Any], key: Key, declared: Declaration) -> None:
        line = self.lines[key] = self.lines[key[:2]]
        value = False if declared.default is None else declared.default
        if declared.required:
            refusal, value = MissingKey(key, help=["fill it in"]), INVALID
            self.faults.append((line, self.rows[key[:2]].mark(refusal, ".".join(key[2:]))))
        for name in key[2:-1]:
            entry = entry.setdefault(name, {})
        entry[key[-1]] = value

    def _parsed(self, data: bytes) -> Spreadsheet:
        if len(data) > _LARGEST_FILE:
            raise _too_large(0, f"is larger than {_LARGEST_FILE >> 20} MiB", _LARGEST_FILE)
        self.text = data = as_text_or_csv(data, self._file, [ID, NAME], fold(self._table))
        headings = [fold(".".join(key)) for key in self._by_heading.values()]
        spreadsheet = read_spreadsheet(data, headings, 2) or read_spreadsheet(data, [ID, NAME], 1)
        if not spreadsheet or {ID, NAME}.isdisjoint(spreadsheet.headings.cells):
            help = [f"above the first component, put a row of headings: {ID}, {listed(headings[1:-1], 'or')}"]
            message = f"the spreadsheet has no column {quoted(ID)} or {quoted(NAME)}"
            refusal = Refusal("bad-rules", message, help=help)
            raise BadText(spreadsheet.headings.line if spreadsheet else 1, refusal)
        if len(spreadsheet.headings.cells) > _MOST_COLUMNS:
            raise _too_large(
                spreadsheet.headings.line, f"has more than {_MOST_COLUMNS} columns", _MOST_COLUMNS
            )
        return spreadsheet

    def _headings(self, row: SpreadsheetRow) -> Iterator[Key | None]:
        """The key of each column: () for a column of remarks, and None for a column with no heading."""
        headings = [*map(_folded, row.cells)]
        for index, (typed, heading) in enumerate(zip(row.cells, headings, strict=True)):
            key = self._by_heading.get(heading)
            if key and heading in headings[:index]:
                self._add_fault(row, typed, "two columns have this heading", "keep the one that is right")
            elif heading and not key and heading not in _REMARKS and not heading.startswith("#"):
                help = suggest(typed, map(".".join, self._keys))
                self._add_fault(row, typed, f"{self._table} have no such key", *help, _OWN_COLUMN)
            yield key or (() if heading else None)

    def _read_row(self, row: SpreadsheetRow, columns: list[Key | None]) -> None:
        cells = {key: text for key, text in zip(columns, row.cells, strict=False) if key and text}
        column = NAME if (ID,) not in cells and (NAME,) in cells else ID
        typed = cells.pop((ID,), "") or cells.get((NAME,), "")
        if spoiled(typed):
            return self._add_fault(row, column, spoiled(typed), _AS_TEXT)
        if typed.startswith("#"):
            return None
        for key, text in zip_longest(columns, row.cells):
            if key is None and text:
                return self._add_fault(row, "", f"{quoted(text)} is in a column with no heading", _STRAY)
        id_ = unquoted(typed) if column == ID else self._id_for(unquoted(typed))
        if not typed or (column == NAME and not id_):
            return self._add_fault(row, ID, "the id is missing", "fill it in, or the name") if cells else None
        if fold(typed) in TOTALS:
            help = "start the row with # to leave it out; if it is a component, write its id in double quotes"
            return self._add_fault(row, column, "this looks like a row of totals", help)
        if (first := self._seen.setdefault(fold(id_), row.number)) != row.number:
            return self._add_fault(
                row, column, f"{quoted(id_)} is in row {first} too", "keep the one that is right"
            )
        self.rows[self._table, id_] = RowPlace(self._file, row.number, self._keys)
        self.lines[self._table, id_] = row.line
        self.entries[id_] = self._entry(row, id_, cells)
        return None

    def _id_for(self, name: str) -> str:
        """The id of the entry that has this name already, or else the name in lower case with hyphens."""
        known = self._base_names.matches(name)
        if len(known) == 1:
            return known[0]
        return fold(re.sub(r"[!-,./:-@\[-^`{-~]", " ", re.sub("['\u2019]", "", name))).strip("-")

    def _read_tiles(self, row: SpreadsheetRow, id_: str, cells: dict[Key, str]) -> None:
        """Take the cells `era` and `copies` out of `cells`."""
        values = {
            column[0]: self._value(row, (self._table, id_, *column), cells.pop(column))
            for column in self._deck_columns
            if column in cells
        }
        if INVALID not in values.values():
            self._tiles[id_] = Tiles(**values)

    def _entry(self, row: SpreadsheetRow, id_: str, cells: dict[Key, str]) -> Any:
        deleted = read_value(typed := cells.pop((DELETE,), "no"), _YES_OR_NO, (), self._names_of)
        if deleted is True:
            return False
        if deleted:
            self._add_fault(row, DELETE, f"it must be yes or no, not {quoted(typed)}")
        self._read_tiles(row, id_, cells)
        entry: dict[str, Any] = {}
        for column, text in cells.items():
            table = entry
            for name in column[:-1]:
                table = table.setdefault(name, {})
            table[column[-1]] = self._value(row, (self._table, id_, *column), text)
            self.lines[self._table, id_, *column] = row.line
        return entry

    def _value(self, row: SpreadsheetRow, key: Key, text: str) -> Any:
        try:
            if not spoiled(text) and (declared := self._deck_columns.get(key[2:])):
                value = read_value(text, declared, key, self._names_of)
                return Coercer(refuse).coerce(value, declared.type, key)
            if not spoiled(text):
                return read_value(text, self._columns[key[2:]], key, self._names_of)
            refusal = Refusal("bad-rules", spoiled(text), help=[_AS_TEXT], key=".".join(key))
        except BadValue as fault:
            refusal = fault
        self.faults.append((row.line, RowPlace(self._file, row.number).mark(refusal, ".".join(key[2:]))))
        return INVALID

    def _add_fault(self, row: SpreadsheetRow, column: str, message: str, *help: str) -> None:
        refusal = Refusal("bad-rules", message, help=help)
        self.faults.append((row.line, RowPlace(self._file, row.number).mark(refusal, column)))


def _with_every_name(cell: list[str], names: Names) -> list[str]:
    """A list that holds `any`, with every name in place of that word, unless it is one of the names."""
    if names.matches(_EVERY_NAME):
        return cell
    unknown = [name for name in cell if fold(name) != _EVERY_NAME and not names.matches(name)]
    return [*names, *unknown]


def _example(field: Declaration) -> str:
    choices = [choice for choice in get_args(field.annotation) if isinstance(choice, str)]
    return quoted(choices[0]) if choices else "..."


def _folded(heading: str) -> str:
    return fold(heading.replace(".", " "))


def _too_large(line: int, problem: str, limit: int) -> BadText:
    help = ["keep only the components in it, and delete the empty rows and columns"]
    return BadText(line, Refusal("too-large", f"the spreadsheet {problem}", help=help, limit=limit))
