"""Where a rules file sets each key: on one of its lines, or in a row of one of its spreadsheets."""

from msgspec import Struct

from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.words import quoted
from thorganby_cli.rulesets.merger import respelt
from thorganby_cli.rulesets.toml_text import LineNumbers


class RowPlace(Struct, frozen=True):
    """A row of a spreadsheet. `number` is the one that a spreadsheet shows, not that of a line."""

    file: str
    number: int
    columns: list[Key] = []

    def mark(self, refusal: Refusal, column: str = "") -> Refusal:
        """Add this row, and the column if any, to the refusal's message and data."""
        where = f"row {self.number}, column {quoted(column)}" if column else f"row {self.number}"
        refusal.message = f"{where}: {refusal.message}"
        refusal.place_in(self.file)
        refusal.data.update(row=self.number, column=column or None)
        return refusal

    def column_of(self, key: Key) -> str:
        """The column for a key of the row's entry, or for a value inside that key."""
        return next((".".join(column) for column in self.columns if key[2:][: len(column)] == column), "id")


class KeyLines(Struct):
    """Where a file sets each key, however it spells it."""

    lines: LineNumbers
    spellings: dict[Key, str]
    rows: dict[Key, RowPlace] = {}
    """The row of each entry that comes from a spreadsheet. For those, `lines` refers to the spreadsheet."""

    def path_to(self, key: Key, name: str | None = None) -> Key:
        """The key, or its entry `name`, as the file spells it. If the file lacks it, the nearest parent."""
        typed = respelt(key, self.spellings)
        if name is not None:
            typed += (name if (*typed, name) in self.lines else self.spellings.get((*key, name), name),)
        paths = (typed[:length] for length in range(len(typed), 0, -1))
        return next((path for path in paths if path in self.lines), ())

    def place(self, refusal: Refusal, key: Key, name: str | None = None) -> int:
        """Return the key's line, or 0. If it is in a spreadsheet, add the row and column to the refusal."""
        path = self.path_to(key, name)
        if row := self.rows.get(path[:2]):
            row.mark(refusal, row.column_of(key))
        return self.lines.get(path, 0)
