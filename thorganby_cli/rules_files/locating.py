"""Finding the faults of a rules file, and the line or cell of each.

tomli does the parsing, since it reads TOML 1.1 on every Python, and tomllib only from 3.15. It gives no line
numbers and accepts only strict TOML, so one pass over the text comes first.
"""

import re
from contextlib import suppress
from typing import Any

import tomli
from msgspec import Struct

from thorganby_cli.engine.coercion import BadValue, MissingKey, UnknownKey, unknown_key_help
from thorganby_cli.engine.diagnostics import BadText, Key, Refusal
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.lines import MOST_DIGITS
from thorganby_cli.engine.names import CURLY_QUOTES, INVISIBLE, fold
from thorganby_cli.engine.words import quoted
from thorganby_cli.rulesets.declarations import declaration_at, declaration_of, declarations_along, value_at
from thorganby_cli.rulesets.merger import Merger, respelt
from thorganby_cli.rulesets.values import Changes, as_data

LineNumbers = dict[Key, int]
"""The line of each key, as the key was typed. The items of a list are numbered from 1."""

_SPACE = rf"(?:[^\S\n]|[{INVISIBLE}])"
_TOKEN = re.compile(
    rf"""(?P<comment>(?:\#|//)[^\n]*|^{_SPACE}*+(?:```|~~~)[^\n]*)
    |(?P<space>{_SPACE}++)
    |(?P<newline>\n++)
    |(?P<text>"{{3}}(?:[^"\\]|\\.|"(?!""))*+"{{0,5}}|'{{3}}(?:[^']|'(?!''))*+'{{0,5}}
        |"(?:[^"\\\n]|\\[^\n])*+"?|'[^'\n]*+'?)
    |(?P<word>[^\s{INVISIBLE}{CURLY_QUOTES}\[\]{{}}=,.:"'\#/]++)
    |(?P<mark>.)""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_NULL = "nan"  # TOML has no null, and a real nan is refused
_WORDS = {"true": "true", "false": "false", "null": _NULL}
_MOST_TOKENS = 200_000  # more than fit in the header of a record
MOST_FAULTS = 200
_UNDER_A_HEADING = "if you mean the key of that name at the top level, move it above the first [heading]"
_ABOUT_THE_FILE = ("game", "edition", "extends", "author", "whole_sheets")
_INHERITED = "the file does not set that: copy all of {} from `thorganby rules export`, and edit it here"


def read_toml(text: str, deepest: int) -> tuple[dict[str, Any], LineNumbers]:
    scanner = _Scanner(deepest)
    tidied = "".join(scanner.tidy(token.lastgroup, token[0]) for token in _TOKEN.finditer(text))
    try:
        return tomli.loads(tidied, parse_float=_float), scanner.lines
    except tomli.TOMLDecodeError as error:
        line = error.lineno if error.pos < len(tidied) else tidied.rstrip().count("\n") + 1
        line = min(line, scanner.unclosed_line() or line)
        problem, help = _explained(tidied.split("\n")[line - 1].strip(), error.msg)
        raise BadText(line, Refusal("bad-rules", problem, help=[help])) from None


def _float(text: str) -> float | None:
    return None if text == _NULL else float(text)


class _Scanner:
    """Tidies each token, and notes each key's line. The lines matter only if tomli accepts the text."""

    def __init__(self, deepest: int) -> None:
        self.lines: LineNumbers = {}
        self._deepest = deepest
        self._line = 1
        self._tokens = 0
        self._table: Key = ()
        self._key: Key = ()
        self._in_key = True
        self._heading = 0
        """How many brackets opened the [heading] that is being read."""
        self._array_lengths: dict[Key, int] = {}
        """How often each [[heading]] has come."""
        self._open: list[tuple[Key, int]] = []
        """Each open list with the number of its present item, and each open table with 0."""

    def tidy(self, kind: str | None, token: str) -> str:
        if kind in ("comment", "space"):
            return " "
        if kind == "newline":
            if not self._open:
                self._key, self._in_key, self._heading = self._table, True, 0
        elif kind == "mark":
            self._mark(token)
        else:
            token = self._name(token) if self._in_key else self._value(token)
        self._tokens += 1
        if self._tokens > _MOST_TOKENS:
            raise self._too_large("the file holds more rules than the header of a record can")
        if max(len(self._key), len(self._open)) > self._deepest:
            raise self._too_large(f"the rules are nested more than {self._deepest} deep")
        self._line += token.count("\n")
        return token

    def unclosed_line(self) -> int | None:
        """At the end of the text, the line of the first { that is still open."""
        return next((self.lines.get(key) for key, item in self._open if not item), None)

    def _name(self, token: str) -> str:
        if not token.isascii() and token[0] not in "\"'":
            token = f'"{token}"'  # TOML needs quotes round a key that is not ASCII
        if self._heading and self._key in self._array_lengths:
            self._key += (str(self._array_lengths[self._key]),)
        self._key += (_unquoted(token),)
        self.lines.setdefault(self._key, self._line)
        return token

    def _value(self, token: str) -> str:
        self.lines.setdefault(self._key, self._line)
        if token[0] in "\"'":
            return token
        if len(token) > MOST_DIGITS:
            raise self._too_large(f"{quoted(token)} is too long for a number")
        if token.lstrip("+-") in ("nan", "inf"):
            raise BadText(self._line, Refusal("bad-rules", f"{token} is not a whole number"))
        return _WORDS.get(token.lower(), token)

    def _mark(self, mark: str) -> None:
        if mark == "=":
            self._in_key = False
        elif mark == "[" and self._in_key:
            self._key, self._heading = (), self._heading + 1
        elif mark == "]" and self._heading:
            if self._heading > 1:
                self._array_lengths[self._key] = self._array_lengths.get(self._key, 0) + 1
                self._key += (str(self._array_lengths[self._key]),)
                self.lines[self._key] = self._line
            self._table, self._heading = self._key, 0
        elif mark in "[{":
            self.lines.setdefault(self._key, self._line)
            self._enter(self._key, int(mark == "["))
        elif mark == "," and self._open:
            key, item = self._open.pop()
            self._enter(key, item and item + 1)
        elif mark in "]}" and self._open:
            self._key, self._in_key = self._open.pop()[0], False

    def _enter(self, key: Key, item: int) -> None:
        self._open.append((key, item))
        self._key, self._in_key = (*key, str(item)) if item else key, not item

    def _too_large(self, message: str) -> BadText:
        return BadText(self._line, Refusal("too-large", message, help=["check that this is a rules file"]))


def _unquoted(name: str) -> str:
    if name[0] not in "\"'":
        return name
    try:
        return str(tomli.loads(f"name = {name}")["name"])
    except tomli.TOMLDecodeError:
        return name


def _explained(line: str, cause: str) -> tuple[str, str]:
    """What is wrong with the line, and how to mend it."""
    if cause.startswith(("Cannot", "Duplicate")):
        return "this key or table is given twice", "keep the one that is right, or join the two tables"
    if any(quote in line for quote in CURLY_QUOTES):
        return "there is a curly quote", 'turn off smart quotes, and use "'
    if line.startswith("{"):
        return "this is JSON, and a rules file is TOML", "`thorganby rules export` prints one to start from"
    if line.count("{") > line.count("}"):
        return "a { is not closed", "add the } that ends it"
    if cause.startswith("Expected '='") and ":" in line:
        return "there is a colon where TOML has =", "write key = value, inside { } too; start a remark with #"
    if cause.startswith("Expected '='"):
        return "this is not key = value", "start a remark with #; put a key with spaces in double quotes"
    if "\\" in cause or (cause == "Invalid hex value" and "\\" in line):
        return "there is a backslash in double quotes", "in a path, write / instead; otherwise write it twice"
    if cause == "Invalid value":
        return "a value is missing, or is a word without quotes", 'write text in double quotes: "forest"'
    return (
        f"this is not TOML: {cause[:1].lower()}{cause[1:]}",
        "look here and just above for a missing comma, quote or bracket",
    )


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


class _TooManyFaults(Exception):
    pass


class FileCheck:
    """A file's changes, merged into the rules that it builds on."""

    def __init__(
        self,
        game: AnyGameRules,
        base: Any,
        changes: Changes,
        lines: LineNumbers,
        rows: dict[Key, RowPlace] | None = None,
    ) -> None:
        self.faults: list[tuple[int, Refusal]] = []
        """The faults with their lines, in order. The line is 0 for a value that the file does not touch."""
        self._rules_type = game.rules_type
        self._base = as_data(base)
        self._merger = Merger(game, base, self._add)
        self.key_lines = KeyLines(lines, self._merger.spellings, rows or {})
        self._misspelt: set[Key] = set()
        """The declared keys that unknown keys seem to be misspellings of."""
        self._misplaced: set[Key] = set()
        """Top-level keys that stand under a [heading]."""
        self._merged = False
        with suppress(_TooManyFaults):
            self._merger.merge(changes)
            self._merged = True
            self._merger.check()
        self.faults.sort(key=lambda fault: fault[0])
        self.keys = self._merger.changed
        """The keys that the file sets or deletes, by id."""

    def rules(self) -> Any:
        """The merged rules. Call this only if there are no `faults`, and no change was `INVALID`."""
        return self._merger.rules()

    def _add(self, fault: BadValue) -> None:
        if self._follows_from_another(fault):
            return
        key, name = fault.key, fault.name
        if fault.code == "bad-json":  # a repeated key, under the code that it has in a record
            fault.code, fault.data = "bad-rules", {"key": ".".join((*key, name or ""))}
        elif isinstance(fault, MissingKey) and self.key_lines.path_to(key)[:2] in self.key_lines.rows:
            fault = MissingKey(key, help=fault.help)  # its advice on TOML's types does not suit a spreadsheet
        elif not self._merged:
            self._explain_toml(fault)
        elif whole := self._inherited(fault):
            fault.remedies = [_INHERITED.format(quoted(".".join(whole)))]
            if deletion := self._deletion(fault):
                key, name = deletion, None
        if isinstance(fault, UnknownKey) and fault.meant:
            self._misspelt.add(fault.meant)
        self.faults.append((self.key_lines.place(fault, key, name), fault))
        if len(self.faults) == MOST_FAULTS:
            raise _TooManyFaults

    def _follows_from_another(self, fault: BadValue) -> bool:
        """Whether the fault is in the value of a key that was already reported as misplaced or misspelt."""
        return fault.key in self._misplaced or (fault.key in self._misspelt and fault.name is None)

    def _explain_toml(self, fault: BadValue) -> None:
        """Add help for two common misreadings of TOML."""
        outer, name = fault.key[:-1], fault.key[-1]
        table = declaration_at(self._rules_type, outer) if outer else None
        top_level = (*_ABOUT_THE_FILE, *declaration_of(self._rules_type).fields)
        if table and name not in table.fields and name in top_level:
            fault.remedies.append(_UNDER_A_HEADING)
            self._misplaced.add(fault.key)
        elif isinstance(fault, UnknownKey) and "." in name:
            fault.remedies = ["write a dotted key without quotes round it"]
        elif isinstance(fault, UnknownKey) and not outer:
            fault.remedies = [*unknown_key_help(name, top_level, is_a_rule=True)]

    def _inherited(self, fault: BadValue) -> Key | None:
        """If the value at fault is inherited, the key that the file must set to replace it."""
        along = declarations_along(self._rules_type, fault.key)
        whole = next((fault.key[:n] for n, each in enumerate(along, 1) if not each.is_table), fault.key)
        in_file = respelt(whole, self.key_lines.spellings) in self.key_lines.lines
        return None if in_file or value_at(self._base, whole) is None else whole

    def _deletion(self, fault: BadValue) -> Key | None:
        """The key that deletes what the faulty value refers to."""
        name = fault.name and fold(fault.name)
        return next((key for key in self._merger.deleted if fold(key[-1]) == name), None)
