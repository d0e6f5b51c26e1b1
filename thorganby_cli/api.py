"""The Python API. Import it from `thorganby_cli`."""

import json
import os
from collections.abc import Mapping
from copy import deepcopy
from typing import IO, Any

from thorganby_cli.engine.diagnostics import Diagnosis, Diagnostic, Refusal
from thorganby_cli.engine.results import Option, Player
from thorganby_cli.record.reader import reader_for
from thorganby_cli.record.source import LARGEST_RECORD, line_count, read_stream
from thorganby_cli.referee.mismatch_history import trace_mismatches
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.result import Result, result_of

__all__ = ["Diagnostic", "Game", "Option", "Player", "Refused", "Result", "replay"]

Source = str | bytes | os.PathLike[str] | IO[str] | IO[bytes]
_NAMELESS = "-"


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

    def __init__(self, source: Source | Mapping[str, Any], line: int | None = None) -> None:
        """Start from a header, or from a record as `replay` takes it. An error in it raises `Refused`."""
        self._replay = _judged(_one_line(source) if isinstance(source, Mapping) else source, line)
        if not (self._replay.referee and self._replay.ok):
            raise Refused(self._replay.diagnostics[-1].diagnostic())
        self._referee = self._replay.referee
        lines = line_count(self._replay.data)
        self._lines = min(lines, line or lines)

    def play(self, line: Mapping[str, Any] | str) -> list[Diagnostic]:
        """Apply a line and return its warnings. A refused line raises `Refused`, and changes nothing."""
        warnings = self._apply(line)
        self._replay.diagnostics += warnings
        self._lines += 1
        return deepcopy([each.diagnostic() for each in warnings])

    def check(self, line: Mapping[str, Any] | str) -> Diagnostic | None:
        """The error that the line would get, or None if it would be accepted. It changes nothing."""
        played = len(self._referee.played)
        try:
            self._apply(line)
        except Refused as refused:
            return refused.diagnostic
        self._referee.rewind(played)
        return None

    def __copy__(self) -> "Game":
        """A shallow copy would share the table, and a move in one game would change the other."""
        return deepcopy(self)

    @property
    def result(self) -> Result:
        """What `replay` gives for the lines so far."""
        return deepcopy(result_of(self._replay))

    @property
    def options(self) -> list[Option]:
        """The kinds of move that may come next."""
        return deepcopy(self._referee.position.options())

    def _apply(self, typed: Mapping[str, Any] | str) -> list[Diagnosis]:
        referee, number, line = self._referee, self._lines + 1, None
        known = len(referee.diagnostics)
        try:
            if (line := reader_for(referee.game).read(_one_line(typed))) is not None:
                referee.play(number, line)
        except Refusal as refusal:
            error = referee.diagnose(refusal, number)
            trace_mismatches(referee, [error], (number, line) if line else None)
            raise Refused(deepcopy(error.diagnostic())) from None
        warnings = deepcopy(referee.diagnostics[known:])
        trace_mismatches(referee, warnings)
        return warnings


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
