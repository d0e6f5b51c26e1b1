"""From the text of a rules file to its values, and the line on which each key stands.

tomli does the parsing, since it reads TOML 1.1 on every Python, and tomllib only from 3.15. It gives no line
numbers and accepts only strict TOML, so one pass over the text comes first.
"""

import re
from typing import Any

import tomli

from thorganby_cli.engine.diagnostics import BadText, Key, Refusal
from thorganby_cli.engine.lines import MOST_DIGITS
from thorganby_cli.engine.names import CURLY_QUOTES, INVISIBLE
from thorganby_cli.engine.words import quoted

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
