"""The Python API. Import it from `thorganby_cli`."""

import json
import os
from collections.abc import Iterator, Mapping
from copy import copy, deepcopy
from io import BytesIO
from itertools import islice
from typing import IO, Any

import msgspec
from msgspec.structs import replace

from thorganby_cli.comparing.variants import Variant, replay_under, variant_of
from thorganby_cli.engine.diagnostics import Diagnosis, Diagnostic, Refusal
from thorganby_cli.engine.lines import Header
from thorganby_cli.engine.state import Option, Player, Turn
from thorganby_cli.games import GAMES
from thorganby_cli.record.reader import encode, reader_for
from thorganby_cli.record.source import LARGEST_RECORD, as_utf8, line_count, read_stream
from thorganby_cli.record.trail import may_have_marks
from thorganby_cli.referee.diagnosis import diagnose_in
from thorganby_cli.referee.format_1 import as_stored
from thorganby_cli.referee.judge import check, extensions
from thorganby_cli.referee.mismatch_history import trace_mismatches
from thorganby_cli.referee.replay import Replay
from thorganby_cli.rules_files.loading import BadRulesFile, parse_rules
from thorganby_cli.views.ledger import Ledger
from thorganby_cli.views.verdict import Result, result_of

__all__ = ["BadRules", "Diagnostic", "Game", "Option", "Player", "Refused", "Result", "Turn", "replay"]

Source = str | bytes | os.PathLike[str] | IO[str] | IO[bytes]
Rules = str | os.PathLike[str] | Mapping[str, Any]
_NAMELESS = "-"
_encode = msgspec.json.Encoder(enc_hook=Diagnosis.diagnostic, decimal_format="number").encode


def replay(source: Source, line: int | None = None, rules: Rules | None = None) -> Result:
    """Judge a record, up to and including `line` if that is given.

    `source` is a path, the record's text or bytes, or an open file. A `str` is text if it holds a line
    break or starts with `{`, and otherwise a path. A bad record is a result whose `ok` is false; a file
    that cannot be read raises `OSError`.

    `rules` is the path of a rules file, or changes in the form of a header's `rules`. The record is then
    judged under those, as by `check --rules`. A file with faults raises `BadRules`, and a file for another
    game raises `ValueError`. Changes that do not suit the record are a `bad-rules` error on its header.
    """
    judged = _judged(source, line, rules)
    return deepcopy(result_of(judged))  # the editions' values are shared between games


class BadRules(ValueError):
    """A rules file with faults. `file` is its path, and `diagnostics` are those of `rules check`."""

    def __init__(self, file: str, diagnostics: list[Diagnostic]) -> None:
        super().__init__(file, diagnostics)
        self.file, self.diagnostics = file, diagnostics

    def __str__(self) -> str:
        return "\n".join(
            f"{each.data.get('file', self.file)}:{each.line}: {each.code}: {each.message}"
            for each in self.diagnostics
        )


class Refused(ValueError):
    """A line that the referee did not accept. `diagnostic` says why."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic

    def __str__(self) -> str:
        return f"line {self.diagnostic.line}: {self.diagnostic.code}: {self.diagnostic.message}"


class Game:
    """A game in memory, played a line at a time. A line is a dict, or its JSON. No file is written."""

    drawn: str | None = None
    """In the game that a bot is given: the tile that it has drawn, and must now place."""

    def __init__(
        self, source: Source | Mapping[str, Any], line: int | None = None, rules: Rules | None = None
    ) -> None:
        """Start from a header, or from a record as `replay` takes it. An error in it raises `Refused`.

        `rules` is as for `replay`. The header of `record` then holds the merged rules, so that text replays
        to the same result with no rules file.
        """
        judged = _judged(_one_line(source) if isinstance(source, Mapping) else source, line, rules)
        if rules is not None and judged.referee and judged.ok:
            data = _with_header(judged.data, judged.referee.header_number, judged.referee.header)
            judged = Replay(data, judged.file, until=line)
        self._replay = judged
        if not (self._replay.referee and self._replay.ok):
            raise Refused(self._replay.diagnostics[-1].diagnostic())
        self._referee = self._replay.referee
        lines = line_count(self._replay.data)
        self._lines = min(lines, line or lines)
        self._texts = [b"".join(islice(BytesIO(as_utf8(self._replay.data)), self._lines)).removesuffix(b"\n")]

    def play(self, line: Mapping[str, Any] | str) -> list[Diagnostic]:
        """Apply a line and return its warnings. A refused line raises `Refused`, and changes nothing."""
        referee, raw, number = self._referee, _one_line(line), self._lines + 1
        known = len(referee.diagnostics)
        try:
            if (read := reader_for(referee.game).read(raw)) is not None:
                referee.play(number, read)
        except Refusal as refusal:
            raise Refused(self._diagnostic(refusal)) from None
        self._lines = number
        self._texts.append(raw)
        if may_have_marks(raw):  # a result reads them from the record's text
            self._replay.data, self._replay.until = self.record.encode(), None
        if not (warnings := referee.diagnostics[known:]):
            return []
        trace_mismatches(referee.position, referee.played, warnings)
        self._replay.diagnostics = self._replay.diagnostics + warnings
        return deepcopy([each.diagnostic() for each in warnings])

    def check(self, line: Mapping[str, Any] | str) -> Diagnostic | None:
        """The error that the line would get, or None if it would be accepted. It changes nothing."""
        try:
            read = reader_for(self._referee.game).read(_one_line(line))
        except Refusal as unreadable:
            return self._diagnostic(unreadable)
        refusal = read and check(self._referee.position, read)
        return self._diagnostic(refusal) if refusal else None

    def legal_moves(self, line: Mapping[str, Any] | str | None = None) -> Iterator[dict[str, Any]]:
        """Every legal move in its shortest form, as a line for `play`.

        Given a line, the legal lines that are that one with one more part: an allocation, a use or a good.
        It need not be legal itself, but an unreadable line or an unknown name raises `Refused`.
        Left out are needless payments in coins, orders of production, names for buildings, moves of no goods,
        tiles that touch no terrain and do not cover M13, and lines that would get a warning.
        Playing on does not change the moves that are still to come from the iterator.
        """
        referee = self._referee.copy()
        if line is None:
            return (_as_dict(move.line()) for move in referee.position.legal_moves())
        try:
            read = reader_for(referee.game).read(_one_line(line))
            moves = extensions(referee.position, read) if read else ()
        except Refusal as refusal:
            raise Refused(self._diagnostic(refusal)) from None
        kept = {name: getattr(read, name, None) for name in ("note", "time", "meta")}
        return (_as_dict(replace(move.line(), **kept)) for move in moves)

    def copy(self) -> "Game":
        """Another game at the same line. A move in one does not change the other."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._replay, twin._referee, twin._texts = copy(self._replay), self._referee.copy(), self._texts[:]
        twin._replay.referee = twin._referee
        return twin

    def __copy__(self) -> "Game":
        return self.copy()

    @property
    def record(self) -> str:
        """The text of the record so far, with a line end after each line."""
        return b"\n".join([*self._texts, b""]).decode()

    @property
    def ledger(self) -> list[dict[str, Any]]:
        """Each line with what followed from it, as `replay --json` lists them."""
        ledger = Ledger()
        judged = Replay(self.record.encode(), watch=ledger.watch)
        return [_as_dict(entry) for entry in ledger.entries(judged)]

    @property
    def result(self) -> Result:
        """What `replay` gives for the lines so far."""
        return deepcopy(result_of(self._replay))

    @property
    def options(self) -> list[Option]:
        """The kinds of move that may come next."""
        return deepcopy(self._referee.position.options())

    @property
    def round(self) -> int:
        """The round being played, or the last one once the game is over. The setup is round 0."""
        return self._referee.state.round

    @property
    def turn(self) -> Turn:
        """The phase, and the players for whom the game is waiting."""
        return deepcopy(self._referee.position.turn())

    @property
    def rules(self) -> dict[str, Any]:
        """Every [key](keys.md) of the rules now in force, as plain data. Changing it changes no game."""
        return _as_dict(self._referee.state.rules)

    def _diagnostic(self, refusal: Refusal) -> Diagnostic:
        error = diagnose_in(self._referee.position, refusal, self._lines + 1)
        trace_mismatches(self._referee.position, self._referee.played, [error])
        return deepcopy(error.diagnostic())


def _as_dict(value: object) -> dict[str, Any]:
    """The value as JSON would give it: with lists, and sharing nothing with the game."""
    return msgspec.json.decode(_encode(value), type=dict[str, Any])


def _judged(source: Source, line: int | None, rules: Rules | None) -> Replay:
    if line is not None and line < 1:
        raise ValueError(f"lines count from 1, so there is no line {line}")
    if rules is None:
        return Replay(*_read(source), until=line)
    return replay_under(_variant(rules), *_read(source), until=line)


def _variant(rules: Rules) -> Variant:
    if isinstance(rules, Mapping):
        return Variant(games=list(GAMES), layers=[json.loads(_one_line(rules))])
    if not isinstance(rules, str | os.PathLike):
        raise TypeError(f"`rules` is a path or a mapping of changes, not {type(rules).__name__}")
    with open(rules, "rb") as stream:
        data = read_stream(stream)
    try:
        return variant_of(parse_rules(data, os.fspath(rules)), [])
    except BadRulesFile as bad:
        raise BadRules(bad.file, [each.diagnostic() for each in bad.diagnostics]) from None


def _with_header(data: bytes, number: int, header: Header) -> bytes:
    """The record with this header on line `number`, in the format that its other lines are in."""
    lines = BytesIO(as_utf8(data)).readlines()
    lines[number - 1] = encode(as_stored(data, header)) + b"\n"
    return b"".join(lines)


def _read(source: Source) -> tuple[bytes, str]:
    if isinstance(source, bytes):
        return source, _NAMELESS
    if isinstance(source, str) and _is_text(source):
        return _encoded(source), _NAMELESS
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as stream:
            return read_stream(stream), os.fspath(source)
    if not hasattr(source, "read"):
        raise TypeError(f"a record is a path, text, bytes or an open file, not {type(source).__name__}")
    data = bytearray()
    # An unbuffered pipe gives only what it has so far.
    while len(data) <= LARGEST_RECORD and (more := source.read(1 << 16)):
        data += _encoded(more) if isinstance(more, str) else more
    name = getattr(source, "name", None)
    return bytes(data), name if isinstance(name, str) else _NAMELESS


def _is_text(source: str) -> bool:
    return "\n" in source or "\r" in source or source.lstrip("\ufeff \t").startswith("{")


def _one_line(line: Mapping[str, Any] | str) -> bytes:
    text = line.strip("\r\n") if isinstance(line, str) else json.dumps(dict(line), ensure_ascii=False)
    if "\n" in text or "\r" in text:
        raise ValueError("give one line at a time")
    return _encoded(text)


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")  # so that a broken character is refused on its line
