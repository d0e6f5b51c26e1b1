"""A record that is being kept: starting it, and adding to it."""

import os
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from thorganby_cli.core.diagnostics import CannotRun
from thorganby_cli.core.lines import Header, Line
from thorganby_cli.record.document import Document
from thorganby_cli.record.reader import encode
from thorganby_cli.record.source import is_missing, read_file
from thorganby_cli.record.writer import create, held
from thorganby_cli.referee.canonical import canonical
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay, Watcher
from thorganby_cli.table.entries import Refused, Request, enter


class Unsound(Exception):
    """The record has an error, which must be mended first."""

    def __init__(self, replay: Replay) -> None:
        super().__init__(replay.file)
        self.replay = replay


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def sound(replay: Replay) -> Referee:
    if not replay.ok or replay.referee is None:
        raise Unsound(replay)
    return replay.referee


def checked_header(path: str, raw: bytes) -> Header:
    referee = sound(Replay(raw, path))
    return canonical(referee, referee.header)


def is_unstarted(path: str) -> bool:
    """Whether the file is missing, or is empty, as `touch` and `mktemp` leave one."""
    return is_missing(path) or (os.path.isfile(path) and not os.path.getsize(path))


def start(path: str, fields: Header | dict[str, Any]) -> None:
    data = encode(checked_header(path, encode(fields))) + b"\n"
    if not os.path.exists(path):
        create(path, data)
        return
    with held(path) as record:
        if record.data:
            raise CannotRun(f"{path} already exists, and is left as it is")
        record.write(data)


def is_same_game(referee: Referee, header: Header) -> bool:
    """Whether the header sets up the referee's game, whatever it says of the occasion."""
    occasion = dict.fromkeys(("title", "date", "place", "time", "note", "meta"))
    return replace(canonical(referee, referee.header), **occasion) == replace(header, **occasion)


class Logbook:
    """The file is read again each time, so an editor or another terminal can work beside it."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._judged: tuple[bytes, Referee] | None = None

    def referee(self) -> Referee:
        return self._judge(read_file(self.path))

    def add(self, request: Request, watch: Watcher | None = None) -> tuple[Referee, list[Line]]:
        with held(self.path) as record:
            referee, document = self._judge(record.data), Document(record.data)
            self._judged = None  # from here until the write succeeds, the referee is ahead of the file
            try:
                lines = enter(referee, request, len(document) + 1, watch)
            except Refused:
                self._judged = record.data, referee  # a refusal takes the referee back
                raise
            for line in lines:
                document.append(line)
            record.write(document.to_bytes())
            self._judged = record.data, referee
        return referee, lines

    def _judge(self, data: bytes) -> Referee:
        if self._judged is None or self._judged[0] != data:
            self._judged = data, sound(Replay(data, self.path))
        return self._judged[1]
