"""A record that is being kept: starting it, and adding to it."""

import os
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import Header, Line, is_generated
from thorganby_cli.record.document import Document
from thorganby_cli.record.reader import as_json, encode
from thorganby_cli.record.source import is_missing, oversize_line, read_file
from thorganby_cli.record.writer import Stamp, create, locked_file, locked_record
from thorganby_cli.referee.format_1 import as_stored
from thorganby_cli.referee.referee import Referee, Watcher
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, enter

_LONG_RECORD = 64 << 10  # in bytes; few games reach it


class InvalidRecord(Exception):
    """The record has an error, which must be mended first."""

    def __init__(self, replay: Replay) -> None:
        super().__init__(replay.file)
        self.replay = replay


def can_be_mended(replay: Replay) -> bool:
    """Whether the file is a record, however broken, and within the limit. Nothing else is written to."""
    if replay.referee:
        return True
    from thorganby_cli.record.reader import resembles_a_record

    return not oversize_line(replay.data) and resembles_a_record(replay.data)


class ChangedOutside(Exception):
    """The file no longer holds the bytes that `Logbook.expected` has."""


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def sound(replay: Replay) -> Referee:
    """The referee of a record that has no error."""
    if not replay.ok or replay.referee is None:
        raise InvalidRecord(replay)
    return replay.referee


def sound_header(replay: Replay) -> Referee:
    """The referee of a record whose header is sound, whatever errors come later."""
    if replay.referee is None:
        raise InvalidRecord(replay)
    return replay.referee


def write_over(path: str, expected: bytes, data: bytes) -> None:
    """Replace the record if it still holds the expected bytes, so that no lock is held during a question."""
    with locked_record(path) as record:
        if record.data != expected:
            raise CannotRun("the record changed meanwhile, so nothing was written: try again")
        record.write(data)


def checked_header(path: str, raw: bytes) -> Header:
    referee = sound(Replay(raw, path))
    return referee.canonical_header()


def is_unstarted(path: str) -> bool:
    """Whether the file is missing, or is empty, as `touch` and `mktemp` leave one."""
    return is_missing(path) or (os.path.isfile(path) and not os.path.getsize(path))


def start(path: str, fields: Header | dict[str, Any]) -> None:
    data = encode(checked_header(path, encode(fields))) + b"\n"
    if not os.path.exists(path):
        create(path, data)
        return
    with locked_record(path) as record:
        if record.data:
            raise CannotRun(f"{path} already exists, and is left as it is")
        record.write(data)


def is_same_game(referee: Referee, header: Header) -> bool:
    """Whether the header sets up the referee's game, whatever it says of the occasion."""
    occasion = dict.fromkeys(("title", "date", "place", "time", "note", "meta"))
    return replace(referee.canonical_header(), **occasion) == replace(header, **occasion)


def keep_mark(path: str, header: Header) -> None:
    """If the header is marked as generated, mark the record that its game is being copied into."""
    if not is_generated(header):
        return
    with locked_record(path) as record:
        referee = sound(Replay(record.data, path))
        if not is_generated(own := referee.canonical_header()):
            document = Document(record.data)
            document.strike(referee.header_number, "the game is generated or made up")
            own = replace(own, meta=(own.meta or {}) | (header.meta or {}))
            document.insert(referee.header_number + 1, as_stored(record.data, own))
            record.write(document.to_bytes())


class _End(Struct):
    """The end of a long record, as this process last wrote it."""

    stamp: Stamp
    referee: Referee
    document: Document
    length: int


class Logbook:
    """Adds entries to a record. The file is read each time, since an editor may have changed it."""

    def __init__(self, path: str, *, in_bulk: bool = False) -> None:
        """With `in_bulk`, a long record that nobody else has changed is neither read nor written whole."""
        self.path = path
        self._in_bulk = in_bulk
        self.expected: bytes | None = None
        """If set, `add` writes only onto these bytes, and keeps them up to date."""
        self._judged: tuple[bytes, Referee] | None = None
        self._end: _End | None = None

    def referee(self, data: bytes | None = None) -> Referee:
        """The referee of the record as it is now, or as it was read."""
        return self._judge(read_file(self.path) if data is None else data)

    def add(self, request: Request, watch: Watcher | None = None) -> tuple[Referee, list[Line]]:
        if self._end and (added := self._append(self._end, request, watch)):
            return added
        with locked_record(self.path) as record:
            if self.expected not in (None, record.data):
                raise ChangedOutside
            referee, document = self._judge(record.data), Document(record.data)
            self._judged = None  # until the write succeeds, the referee holds lines that the file lacks
            try:
                lines = enter(referee, request, len(document) + 1, watch)
            except EntryRefused:
                self._judged = record.data, referee  # a refused entry leaves the referee as it was
                raise
            for line in lines:
                document.append(line)
            record.write(document.to_bytes())
            self.expected = self.expected and record.data
            self._judged = record.data, referee
            if self._in_bulk and len(record.data) > _LONG_RECORD:
                self._end = _End(record.stamp(), referee, document, len(document) + len(lines))
        return referee, lines

    def _append(
        self, end: _End, request: Request, watch: Watcher | None
    ) -> tuple[Referee, list[Line]] | None:
        self._end = self._judged = None
        with locked_file(self.path) as record:
            if record.stamp() != end.stamp:
                return None
            lines = enter(end.referee, request, end.length + 1, watch)
            texts, encoded = [as_json(line) for line in lines], end.document.encoded
            record.append(end.stamp, encoded([f"#{text[1:]}" for text in texts]), encoded(texts))
            self._end = replace(end, stamp=record.stamp(), length=end.length + len(lines))
        return end.referee, lines

    def _judge(self, data: bytes) -> Referee:
        if self._judged is None or self._judged[0] != data:
            self._judged = data, sound(Replay(data, self.path))
        return self._judged[1]
