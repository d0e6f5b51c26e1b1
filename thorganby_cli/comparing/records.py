"""`diff`: the first move at which two records of one game differ, and their tables, as data and text."""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import Any

import msgspec
from msgspec import Struct

from thorganby_cli.engine.lines import PositionLine
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.parts import PlaceMap, mapped, renamed
from thorganby_cli.engine.words import listed, round_name
from thorganby_cli.record.reader import encode
from thorganby_cli.referee.checkpoints import NOTHING
from thorganby_cli.referee.knowledge import told
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.position_move import position_line
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import Heading, clipped, stacked, text_table, wrapped
from thorganby_cli.rulesets.identity import values_in_play
from thorganby_cli.scorekeeping.exporting import NumberedLine
from thorganby_cli.stats.copies import bare_fields
from thorganby_cli.views.sentences import line_in_words

Figures = dict[tuple[int | None, str, str], Any]
"""Figures by seat (None for the whole game), field and name."""
_MOST_ROWS = 20
_WIDEST_VALUE = 26


class Difference(Struct):
    """One figure, as each record has it. `name` is the key, good, score item or place within the `field`."""

    player: str | None
    field: str
    name: str | None
    a: Any
    b: Any


class Parting(Struct):
    """The first differing move of each record, or None if it has ended, and the `table` after them."""

    round: int
    a: NumberedLine | None
    b: NumberedLine | None
    table: list[Difference]


class RecordDiff(Struct, kw_only=True):
    setup: list[Difference] = []
    parting: Parting | None = None
    end: list[Difference] = []

    @property
    def same(self) -> bool:
        return not (self.setup or self.parting or self.end)


class _Move(Struct):
    written: NumberedLine
    index: int
    actor: str
    """The mover's seat, or the empty string for a line of the whole table."""
    meaning: dict[str, Any]


class _Side:
    """One record's moves, replayed under the labels that the two records are to share."""

    def __init__(self, referee: Referee, moves: list[NumberedLine], labels: PlaceMap) -> None:
        self._start = referee.fresh()
        self._lines = [(each.number, mapped(each.line, labels)) for each in moves]
        self._referee = self._start.copy()
        self.moves: list[_Move] = []
        meter = referee.game.meter()
        for index, (_, line) in enumerate(self._lines):
            position = self.after(index + 1)
            state = position.state
            seats = {name: str(seat) for name, seat in state.all_seats.items()}
            if is_position := isinstance(line, PositionLine):  # what counts is the table that it gives
                line = msgspec.structs.replace(position_line(position), rules=line.rules)
            fields = bare_fields(meter.without_labels(renamed(line, seats)))
            meaning = _unordered(fields) if is_position else fields
            self.moves.append(_Move(moves[index], index, fields.get("player", ""), meaning))

    def after(self, count: int) -> Position:
        """The table after that many moves. Going forward costs only the moves between."""
        if count < len(self._referee.played):
            self._referee = self._start.copy()
        for number, line in self._lines[len(self._referee.played) : count]:
            self._referee.play(number, line)
        return self._referee.position

    def rounds(self) -> Iterator[list[_Move]]:
        return (list(moves) for _, moves in groupby(self.moves, lambda move: move.written.round))

    def move_at(self, index: int) -> _Move | None:
        return self.moves[index] if index < len(self.moves) else None


def _unordered(value: Any) -> Any:
    """Part of a position, without the order of its pieces or the names that the table gave them."""
    if isinstance(value, dict):
        return {name: _unordered(part) for name, part in value.items() if not (name == "name" and part)}
    if isinstance(value, list | tuple):
        return sorted(map(_unordered, value), key=lambda part: msgspec.json.encode(part, order="sorted"))
    return value


def diff_records(
    a: Referee, a_moves: list[NumberedLine], b: Referee, b_moves: list[NumberedLine]
) -> RecordDiff:
    """Compare two records. Players are matched by seat. Names and the labels of places are those of `a`."""
    if a.game is not b.game:
        return RecordDiff(setup=[Difference(None, "game", None, a.game.id, b.game.id)])
    setup = _differences(_setup(a), _setup(b), a.position)
    if len(a.state.players) != len(b.state.players):
        return RecordDiff(setup=setup)
    names, others = ([name.strip() for name in side.header.players] for side in (a, b))
    seats = {fold(name): seat for seat, name in enumerate(names)}
    if any(seats.get(fold(name), seat) != seat for seat, name in enumerate(others)):
        setup.insert(0, Difference(None, "seats", None, ", ".join(names), ", ".join(others)))
    ours = _Side(a, a_moves, a.game.relabelling(a.state, a.state))
    theirs = _Side(b, b_moves, b.game.relabelling(b.state, a.state))
    parting = _parting(ours, theirs, same_setup=not setup)
    return RecordDiff(
        setup=setup, parting=parting, end=_tables(ours, theirs, max(len(a_moves), len(b_moves)))
    )


def _parting(a: _Side, b: _Side, same_setup: bool) -> Parting | None:
    """Where the records first differ.

    Players' lines in a round may be reordered if the table ends the same.
    """
    empty: list[_Move] = []
    for ours, theirs in zip_longest(a.rounds(), b.rounds(), fillvalue=empty):
        one, other = _first_unmatched(ours, theirs), _first_unmatched(theirs, ours)
        if one or other:
            return _at_unmatched(a, b, one, other)
        swapped = next((x for x, y in zip(ours, theirs, strict=True) if x.meaning != y.meaning), None)
        if swapped and same_setup and (table := _tables(a, b, ours[-1].index + 1)):
            return Parting(swapped.written.round, swapped.written, b.moves[swapped.index].written, table)
    return None


def _first_unmatched(moves: list[_Move], others: list[_Move]) -> tuple[_Move, _Move | None] | None:
    """The first move that differs from its player's next in `others`, and that next if of its type."""
    waiting: dict[str, deque[_Move]] = defaultdict(deque)
    for other in others:
        waiting[other.actor].append(other)
    for move in moves:
        due = waiting[move.actor].popleft() if waiting[move.actor] else None
        if due is None or due.meaning != move.meaning:
            return move, due if due and due.meaning["type"] == move.meaning["type"] else None
    return None


def _at_unmatched(
    a: _Side, b: _Side, one: tuple[_Move, _Move | None] | None, other: tuple[_Move, _Move | None] | None
) -> Parting:
    """The parting at the earlier unmatched move, with its counterpart or the move at the same index."""
    ours: _Move | None
    theirs: _Move | None
    if one and not (other and other[0].index < one[0].index):
        first = ours = one[0]
        theirs = one[1] or b.move_at(first.index)
    else:
        assert other
        first = theirs = other[0]
        ours = other[1] or a.move_at(first.index)
    count = max(move.index for move in (ours, theirs) if move) + 1
    written = (move.written if move else None for move in (ours, theirs))
    return Parting(first.written.round, next(written), next(written), _tables(a, b, count))


def _setup(referee: Referee) -> Figures:
    """The rules, and what the header chose. Hands are left out: one scorekeeper may have seen more."""
    game, state = referee.game, referee.fresh().state
    rules = values_in_play(referee.first_rules)
    return {
        (None, "players", ""): len(state.players),
        **{(None, "setup", name): value for name, value in game.meter().setup(state).items()},
        **{(None, "rules", ".".join(key)): value for key, value in rules.items()},
    }


def _tables(a: _Side, b: _Side, count: int) -> list[Difference]:
    position = a.after(count)
    return _differences(_table(position), _table(b.after(count)), position)


def _table(position: Position) -> Figures:
    game, state = position.game, position.state
    found: Figures = {(None, "status", ""): position.status, (None, "round", ""): state.round}
    found |= {(None, "board", at): what for at, what in (game.pieces(state, None) or {}).items()}
    for player, scored in zip(state.players, position.players(), strict=True):
        parts: dict[str, dict[str, Any]] = {
            "items": scored.items,
            "holds": scored.holds,
            "board": game.pieces(state, player) or {},
        }
        found[player.seat, "score", ""] = scored.total
        for field, part in parts.items():
            found |= {(player.seat, field, name): value for name, value in part.items()}
    return found


def _differences(a: Figures, b: Figures, position: Position) -> list[Difference]:
    names = [player.name for player in position.state.players]
    keys = sorted(
        (key for key in a | b if a.get(key) != b.get(key)), key=lambda k: -1 if k[0] is None else k[0]
    )
    return [
        Difference(None if seat is None else names[seat], field, name or None, a.get(key), b.get(key))
        for key in keys
        for seat, field, name in [key]
    ]


def diff_text(found: RecordDiff, replays: list[Replay], width: int) -> list[str]:
    blocks = [
        [f"A: {replays[0].file}", f"B: {replays[1].file}"],
        _section("They are set up differently", found.setup, width),
    ]
    if parting := found.parting:
        moves = [*_move("A", parting.a, replays[0], width), *_move("B", parting.b, replays[1], width)]
        blocks += [
            [Heading(f"They first differ in {round_name(parting.round)}"), *moves],
            _section("The tables then", parting.table, width)
            or ["The tables and scores are then still alike."],
        ]
    if parting and parting.table and found.end == parting.table:
        blocks.append(["At the end they differ in just the same way."])
    elif found.end or parting:
        blocks.append(
            _section("At the end", found.end, width) or ["At the end, the tables and scores are alike."]
        )
    return stacked(blocks)


def _move(side: str, move: NumberedLine | None, replay: Replay, width: int) -> list[str]:
    if move is None:
        return [f"  {side} has no more moves"]
    return wrapped(
        line_in_words(replay, told(replay, {move.number: move.line})[move.number]),
        width,
        f"  {side}, line {move.number}: ",
    )


def _section(heading: str, differences: list[Difference], width: int) -> list[str]:
    """Tabulate the differences. A long list is cut short, but keeps every score."""
    if not differences:
        return []
    shown = [each for index, each in enumerate(differences) if index < _MOST_ROWS or each.field == "score"]
    more = len(differences) - len(shown)
    rest = [f"  and {more} more, which --json lists"] if more else []
    return [Heading(heading), *text_table([["", "A", "B"], *map(_row, shown)], width, indent="  "), *rest]


def _row(difference: Difference) -> list[str]:
    field, name, a, b = difference.field, difference.name, difference.a, difference.b
    what = f"points for {name}" if field == "items" else name or field
    if field == "setup" and isinstance(a, list) and len(set(a)) == len(a) == len(b) and set(a) != set(b):
        a, b = (listed(each for each in one if each not in other) for one, other in ((a, b), (b, a)))
    missing = "not set" if field == "rules" else NOTHING
    a, b = (missing if v is None else v if isinstance(v, str) else encode(v).decode() for v in (a, b))
    return [f"{difference.player}: {what}" if difference.player else what, clipped(a, _WIDEST_VALUE), b]
