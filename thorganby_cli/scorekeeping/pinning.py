"""Writing pins into a record, and striking out those that no longer hold."""

from typing import Any

from msgspec import Struct

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Expect, is_pin
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.document import Document
from thorganby_cli.record.reader import reader_for
from thorganby_cli.record.source import data_lines
from thorganby_cli.record.writer import locked_record
from thorganby_cli.referee.checkpoints import differences, in_words
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.referee.requirements import missing_pins

_WHY = "the pin no longer holds"


class PinChange(Struct, kw_only=True):
    """How the pin on a line differs from the referee. `field` is None if the pin names something unknown."""

    line: int
    message: str
    player: str | None = None
    field: str | None = None
    name: str | None = None
    pinned: Any = None
    actual: Any = None


class Pinning(Struct):
    """The outcome of pinning. `replay` is of the record with its new pins, or has the errors that stop it."""

    replay: Replay
    written: int = 0
    changes: list[PinChange] = []


def pin_file(path: str, data: bytes, update: bool) -> Pinning:
    pinning = _pinned(path, data, update)
    if pinning.written or pinning.changes:  # lock only to write, so that a read-only record can pass
        with locked_record(path) as record:
            if record.data != data:
                pinning = _pinned(path, record.data, update)
            if pinning.written or pinning.changes:
                record.write(pinning.replay.data)
    return pinning


def _pinned(path: str, data: bytes, update: bool) -> Pinning:
    replay, changes = Replay(data, path), []
    if update and replay.referee and not replay.ok:
        pins = _pins_in(data, replay.referee.game)
        unpinned = Replay(_without(data, set(pins)), path)
        if not (unpinned.referee and unpinned.ok):
            unpinned.data = data  # the line numbers agree, and a diagnostic must quote the real line
            return Pinning(unpinned)
        changes = _changes(unpinned.referee, pins)
        replay = Replay(_without(data, {change.line for change in changes}), path)
    if not (replay.referee and replay.ok):
        return Pinning(replay)
    if missing := missing_pins(replay.referee):
        document = Document(replay.data)
        for pin in missing:
            document.append(pin)
        replay = Replay(document.to_bytes(), path)
        for error in replay.errors:  # a figure or the file may be too large for a record
            error.remedies = ["that line is a pin that could not be added; the record is as it was"]
    return Pinning(replay, len(missing), changes) if replay.ok else Pinning(replay)


def _pins_in(data: bytes, game: AnyGame) -> dict[int, Expect]:
    pins, read = {}, reader_for(game).read
    for number, raw in data_lines(data):
        try:
            line = read(raw)
        except Refusal:
            continue  # the header, or a fault that the replay will report
        if is_pin(line):
            pins[number] = line
    return pins


def _without(data: bytes, numbers: set[int]) -> bytes:
    document = Document(data)
    for number in numbers:
        document.strike(number, _WHY)
    return document.to_bytes()


def _changes(unpinned: Referee, pins: dict[int, Expect]) -> list[PinChange]:
    """Play the game again, and compare each pin with the position at its own line."""
    referee, changes = unpinned.fresh(), []
    for number, line in sorted([*((each.number, each.line) for each in unpinned.played), *pins.items()]):
        if number in pins:
            changes += _changes_to(pins[number], number, referee.position)
        else:
            referee.play(number, line)
    return changes


def _changes_to(pin: Expect, number: int, position: Position) -> list[PinChange]:
    try:
        found = differences(position, pin)
    except Refusal as refusal:
        return [PinChange(line=number, message=refusal.message)]
    return [
        PinChange(
            line=number,
            message=f"{figure.subject}: was {in_words(figure.table)}, now {in_words(figure.referee)}",
            player=figure.subject.player or None,
            field=figure.subject.field,
            name=figure.subject.name or None,
            pinned=figure.table,
            actual=figure.referee,
        )
        for figure in found
    ]
