"""Reading a record of format 1. No other module knows about that format.

The record is rewritten in memory in the current format, and each line keeps its number. The file stays as it
is, and new lines are judged strictly before they are added to it.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Deduction, Diagnosis, Refusal
from thorganby_cli.engine.gaps import Contradiction
from thorganby_cli.engine.lines import FORMAT, Header, Line, Note, PositionLine, as_generated
from thorganby_cli.engine.names import fold
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import encode, read_header, reader_for
from thorganby_cli.record.source import as_utf8, data_lines, decoded, oversize_line
from thorganby_cli.record.syntax import is_data, locate_object, void_reason
from thorganby_cli.referee.diagnosis import codes_of, diagnose
from thorganby_cli.referee.judge import check, play, start
from thorganby_cli.referee.position import Position

# What releases wrote as marks, before those were fields.
_GENERATED_COMMENT = (
    rb"\s*# (?:fails: [a-z-]+ at line \d+\. )?A (?:generated|made-up) game(?: to read)?, "
    rb"(?:not a real playtest|with every type of line that the games share)"
)
_PARKED_NOTE = r"(?s)parked: (.+ \((?:.+; )?([a-z-]+)\))"


_MAY_DIFFER = rb"(?i)swap|position|parked|[\\\x80-\xff]"
"""Every move that is now read differently is a position, or follows a swap or a position. Escapes and other
scripts can spell those words too."""


class Upgraded(NamedTuple):
    data: bytes
    warnings: list[Diagnosis]


def upgraded(data: bytes) -> Upgraded:
    """The record in the current format. Any other record is returned as it is."""
    if not (found := _old_header(data)):
        return Upgraded(data, [])
    game, header, header_number = found
    lines, warnings = as_utf8(data).split(b"\n"), []
    for number, raw in data_lines(data):
        if (reason := _void_reason(raw)) is not None:
            lines[number - 1] = b""
            warnings += [] if fold(reason) else [_empty_void(number)]
        elif number < header_number and re.match(_GENERATED_COMMENT, raw):
            header = as_generated(header)
    header = replace(header, format=FORMAT)
    lines[header_number - 1] = encode(header)
    if re.search(_MAY_DIFFER, data):
        for number, line in _changed_lines(game, header, header_number, b"\n".join(lines)):
            lines[number - 1] = encode(line)
    return Upgraded(b"\n".join(lines), warnings)


def as_stored(data: bytes, line: Line) -> Line:
    """The line to write into the record. A new header keeps the format that the other lines are in."""
    return replace(line, format=1 if _old_header(data) else FORMAT) if isinstance(line, Header) else line


def _old_header(data: bytes) -> tuple[AnyGame, Header, int] | None:
    if oversize_line(data):
        return None
    with suppress(Refusal):
        for number, raw in data_lines(data):
            if _void_reason(raw) is None and (found := read_header(raw)):
                return (*found, number) if found[1].format == 1 else None
    return None


def _void_reason(raw: bytes) -> str | None:
    """Why the line was struck out, if it was. In format 1 any text in `void` counts, even "" and "false"."""
    if b"void" in raw.lower():
        with suppress(Refusal):
            return void_reason(locate_object(text)[0]) if is_data(text := decoded(raw)) else None
    return None


def _empty_void(number: int) -> Diagnosis:
    message = 'the line is struck out, because it has a "void", although that is empty'
    return diagnose(Refusal("empty-void", message), number, "warning")


def _changed_lines(
    game: AnyGame, header: Header, header_number: int, data: bytes
) -> Iterator[tuple[int, Line]]:
    """Play the game, and yield each line that must be rewritten. An error is left for the replay."""
    try:
        position = start(game, header, header_number)[0]
    except Refusal:
        return
    for number, raw in data_lines(data):
        with suppress(Refusal):
            if number > header_number and (old := reader_for(game).read(raw)):
                if (line := _current(position, old)) is not old:
                    yield number, line
                play(position, line, number, keep_going=True)


def _current(position: Position, line: Line) -> Line:
    if isinstance(line, Note):
        parked = re.fullmatch(_PARKED_NOTE, line.text)
        is_ours = parked and parked[2] in codes_of(position.game) and not line.parked
        return replace(line, text=parked[1], parked=True) if parked and is_ours else line
    if isinstance(line, PositionLine):
        line = _with_nothing_filled_in(position, line)
    while refusal := check(position, line):
        if isinstance(refusal, Deduction):  # format 1 only warned of these
            line = replace(line, allow=(*line.allow, refusal.code))
        elif isinstance(refusal, Contradiction) and isinstance(line, PositionLine):
            # Format 1 ignored these fields, or worked them out from the rest of the table.
            line = _with_field(position, line, refusal.player, refusal.field, refusal.actual)
        else:
            break
    return line


def _with_nothing_filled_in(position: Position, line: PositionLine) -> PositionLine:
    """The line with no starting buildings added: in format 1 a final table has only those it lists."""
    with suppress(Refusal):
        for name, part in position.game.positions().completed(position.state, line).players.items():
            if part is not line.players.get(name):
                line = _with_field(position, line, name, "starting", [])
    return line


def _with_field(
    position: Position, line: PositionLine, player: str | None, field: str, value: Any
) -> PositionLine:
    if player is None:
        return replace(line, **{field: value})
    names = position.state.names
    typed = next((name for name in line.players if names[name] == names[player]), player)
    empty = type(position.game.positions().describe(position.state).players[names[player]])()
    part = replace(line.players.get(typed, empty), **{field: value})
    return replace(line, players={**line.players, typed: part})
