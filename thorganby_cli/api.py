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

from thorganby_cli.engine.diagnostics import Diagnosis, Diagnostic, Refusal
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.state import Option, Player
from thorganby_cli.record.reader import reader_for
from thorganby_cli.record.source import LARGEST_RECORD, as_utf8, line_count, read_stream
from thorganby_cli.record.trail import may_have_marks
from thorganby_cli.referee.diagnosis import diagnose_in
from thorganby_cli.referee.judge import check, extensions
from thorganby_cli.referee.mismatch_history import trace_mismatches
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.ledger import Ledger
from thorganby_cli.views.verdict import Result, result_of

__all__ = ["Diagnostic", "Game", "Option", "Player", "Refused", "Result", "replay"]

Source = str | bytes | os.PathLike[str] | IO[str] | IO[bytes]
_NAMELESS = "-"
_encode = msgspec.json.Encoder(enc_hook=Diagnosis.diagnostic, decimal_format="number").encode


def replay(source: Source, line: int | None = None) -> Result:
    """Judge a record, up to and including `line` if that is given.

    `source` is a path, the record's text or bytes, or an open file. A `str` is text if it holds a line
    break or starts with `{`, and otherwise a path. A bad record is a result whose `ok` is false; a file
    that cannot be read raises `OSError`.
    """
    return deepcopy(result_of(_judged(source, line)))  # the editions' values are shared between games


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

    def __init__(self, source: Source | Mapping[str, Any], line: int | None = None) -> None:
        """Start from a header, or from a record as `replay` takes it. An error in it raises `Refused`."""
        self._replay = _judged(_one_line(source) if isinstance(source, Mapping) else source, line)
        if not (self._replay.referee and self._replay.ok):
            raise Refused(self._replay.diagnostics[-1].diagnostic())
        self._referee = self._replay.referee
        lines = line_count(self._replay.data)
        self._lines = min(lines, line or lines)
        self._texts = [b"".join(islice(BytesIO(as_utf8(self._replay.data)), self._lines)).removesuffix(b"\n")]

    def play(self, line: Mapping[str, Any] | str) -> list[Diagnostic]:
        """Apply a line and return its warnings. A refused line raises `Refused`, and changes nothing."""
        referee, raw, number = self._referee, _one_line(line), self._lines + 1
        known, read = len(referee.diagnostics), None
        try:
            if (read := reader_for(referee.game).read(raw)) is not None:
                referee.play(number, read)
        except Refusal as refusal:
            raise Refused(self._diagnostic(refusal, read)) from None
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
            return self._diagnostic(unreadable, None)
        refusal = read and check(self._referee.position, read)
        return self._diagnostic(refusal, read) if refusal else None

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
        read = None
        try:
            read = reader_for(referee.game).read(_one_line(line))
            moves = extensions(referee.position, read) if read else ()
        except Refusal as refusal:
            raise Refused(self._diagnostic(refusal, read)) from None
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

    def _diagnostic(self, refusal: Refusal, line: Line | None) -> Diagnostic:
        error = diagnose_in(self._referee.position, refusal, self._lines + 1)
        trace_mismatches(
            self._referee.position, self._referee.played, [error], (error.line, line) if line else None
        )
        return deepcopy(error.diagnostic())


def _as_dict(value: object) -> dict[str, Any]:
    """The value as JSON would give it: with lists, and sharing nothing with the game."""
    return msgspec.json.decode(_encode(value), type=dict[str, Any])


def _judged(source: Source, line: int | None) -> Replay:
    if line is not None and line < 1:
        raise ValueError(f"lines count from 1, so there is no line {line}")
    return Replay(*_read(source), until=line)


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
