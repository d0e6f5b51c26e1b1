"""Where a slip may be, and what may have happened there."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from math import log2

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Adjust, Expect, Line, PlayerLine, Unseen, is_pin, type_of
from thorganby_cli.engine.moves import AnyGameMove, as_move
from thorganby_cli.engine.parts import ANOTHER_MOVE, INNER, PART_LEFT_OUT, Each, SlipKind, parts_of, renamed
from thorganby_cli.engine.state import BasePlayer
from thorganby_cli.engine.words import listed
from thorganby_cli.referee.checkpoints import ExpectMove, differences
from thorganby_cli.referee.checkpoints import in_words as figure_text
from thorganby_cli.referee.judge import check, is_timely
from thorganby_cli.referee.position import Position
from thorganby_cli.slips.trials import Trials

_REPEATED_WITHIN = 8
"""A line that matches one of this many lines before it may have been entered twice."""
_MOST_OTHER_MOVES = 300


ENTERED_TWICE = SlipKind("entered twice", 0)
FILLED_IN = SlipKind("filled in", 0)
WRONG_PLAYER = SlipKind("the wrong player", 2)
LEFT_OUT = SlipKind("left out", 2)
NEVER_PLAYED = SlipKind("it did not happen", 5)
MISCOUNTED = SlipKind("the count was wrong", 100)
# What each circumstance adds to the rarity of a slip.
_THE_REFUSED_LINE = -1
_ANOTHER_PLAYER = 1.5
_COUNTED_SINCE = 2
_EACH_DOUBLING_OF_ROUNDS = 0.5


class Slip(Struct, gc=False):
    """A guess at what happened: `line`, in place of what the record says. None means no line at all."""

    kind: SlipKind
    line: Line | None
    text: str
    """What was wrong. If the guess holds, the sentence of its move is put first."""


def bare(line: Line) -> Line:
    """The line without its waivers, which are never proposed, or its remarks, which a correction keeps."""
    return replace(line, allow=(), note=None, time=None, meta=None)


def seat_of(position: Position, line: Line | None) -> int | None:
    """The seat of the line's player. Seats, unlike names, stay the same when someone takes over."""
    named = position.state.names.matches(getattr(line, "player", None) or "")
    return position.state.seats[named[0]] if named else None


def is_legal(position: Position, line: Line) -> bool:
    """Whether the line is legal. This is quicker than `check`, which also works out remedies."""
    if not _is_move(position, line):
        return not check(position, line)
    with suppress(Refusal):
        return is_timely(position, line) and as_move(position.state, line).is_legal(position.state)
    return False


def _with_ids(position: Position, line: Line) -> Line:
    """The move in canonical form, or unchanged if it has an unknown name."""
    with suppress(Refusal):
        line = as_move(position.state, line).line()
    return bare(line)


def repeats(trials: Trials, position: Position, index: int, type_: type[Line], seat: int) -> Iterator[Line]:
    """The player's last line of this type before `index`, and their first from `index` on."""
    for side in (reversed(trials.lines[:index]), trials.lines[index:]):
        own = (line for line in side if isinstance(line, type_) and seat_of(position, line) == seat)
        yield from (_with_ids(position, line) for line in islice(own, 1))


def in_words(position: Position, line: Line) -> str:
    with suppress(Refusal):
        if _is_move(position, line):
            return position.game.sentence(position.state, as_move(position.state, line).line())
    return f'the "{type_of(line)}" line'


def _is_move(position: Position, line: Line | None) -> bool:
    return type(line) in position.game.move_types


def struck_out(trials: Trials, position: Position, index: int) -> Iterator[Slip]:
    """Guesses that the line should not be there. In every guess, `position` is the one before the line."""
    line = trials.lines[index]
    if line is None:
        yield Slip(NEVER_PLAYED, None, "this line, which cannot be read, is not needed")
    elif _is_move(position, line) or isinstance(line, Adjust | Unseen):
        is_move, line = _is_move(position, line), bare(line)
        what = in_words(position, line)
        for earlier in range(index - 1, max(index - _REPEATED_WITHIN, 0) - 1, -1):
            other = trials.lines[earlier]
            same_round = trials.rounds[earlier] == trials.rounds[index] or earlier == index - 1
            if other and same_round and bare(other) == line:
                yield Slip(ENTERED_TWICE, None, f"line {trials.numbers[earlier]} was entered again: {what}")
                return
        if is_move:
            yield Slip(NEVER_PLAYED, None, f"this did not happen: {what}")


def by_another_player(position: Position, line: Line | None, seats: Iterable[int]) -> Iterator[Slip]:
    if not (isinstance(line, PlayerLine) and _is_move(position, line)):
        return
    players, seat, written = position.state.players, seat_of(position, line), _with_ids(position, line)
    name = line.player if seat is None else players[seat].name
    for other in (players[each].name for each in seats):
        # The line's other mentions of the player, such as their home, may or may not be wrong too.
        for meant in (replace(written, player=other), renamed(written, {name: other})):
            if other != name:
                yield Slip(WRONG_PLAYER, meant, f"{other}, not {name}")


def within_the_line(position: Position, line: Line | None) -> Iterator[Slip]:
    """The move with one part changed, taken out or added."""
    if line and _is_move(position, line):
        line = _with_ids(position, line)
        with suppress(Refusal):  # an unknown name ends the guesses
            for each in INNER.variations(position.state, line, line):
                yield Slip(each.kind, each.value, each.difference)
            yield from _parts_left_out(position, line)


def _parts_left_out(position: Position, line: Line) -> Iterator[Slip]:
    """One more part in each list: at its end, or where the order matters, at each point in it."""
    for name, part in parts_of(type(line)).items():
        if isinstance(part, Each):
            items = getattr(line, name)
            indexes = range(len(items), -1, -1) if part.is_ordered(position.state) else [len(items)]
            for index in indexes:
                shorter = as_move(position.state, replace(line, **{name: items[:index]}))
                for move in shorter.extensions(position.state):
                    longer = getattr(move.line(), name)
                    text = f"{part.item.in_words(longer[-1])} was left out"
                    yield Slip(PART_LEFT_OUT, replace(line, **{name: longer + items[index:]}), text)


def other_moves(position: Position, line: Line | None) -> Iterator[Slip]:
    """The player's other moves of the same type."""
    if (
        isinstance(line, PlayerLine)
        and _is_move(position, line)
        and (seat := seat_of(position, line)) is not None
    ):
        kind, state = position.game.move_types[type(line)], position.state
        for move in islice(kind.candidates(state, state.players[seat]), _MOST_OTHER_MOVES):
            yield Slip(ANOTHER_MOVE, move.line(), "in place of the move that is written")


def open_moves(position: Position, seats: Collection[int]) -> Iterator[tuple[type[AnyGameMove], BasePlayer]]:
    """Each type of move that one of the players may make now."""
    for kind in position.open_moves():
        for player in position.state.players:
            if player.seat in seats and not kind.timing_fault(position.state, player):
                yield kind, player


def miscounts(position: Position, line: Expect) -> Iterator[Slip]:
    """Guesses that a checkpoint which disagrees was itself wrong."""
    line = ExpectMove.resolve(position, line).line()
    if line.player:
        for name in position.state.names:
            text = f"the count itself was wrong: it was {name}'s, not {line.player}'s"
            yield Slip(MISCOUNTED, bare(replace(line, player=name)), text)
    wrong = differences(position, line)
    for each in wrong:
        field, name = each.subject.field, each.subject.name
        line = replace(line, **{field: getattr(line, field) | {name: each.referee} if name else each.referee})
    figures = listed(f"{figure_text(each.referee)} for {each.subject}" for each in wrong)
    yield Slip(MISCOUNTED, bare(line), f"the count itself was wrong: it should give {figures}")


class Spot(Struct, frozen=True, order=True):
    """The slips of some players, in one line or just before it."""

    rarity: float
    distance: int
    index: int
    seats: tuple[int, ...]


def spots(trials: Trials) -> Iterator[Spot]:
    """Each line up to the failure, once for the player who is at fault there and once for the others."""
    assert trials.refusal
    position, failed = trials.before(trials.failure), trials.lines[trials.failure]
    everyone, seat = tuple(range(len(position.state.players))), seat_of(position, failed)
    suspects = [kind.line_type for kind in position.game.moves if trials.refusal.code in kind.may_cause]
    counted = False
    for distance, index in enumerate(range(trials.failure, -1, -1)):
        line = trials.lines[index]
        rarity = _EACH_DOUBLING_OF_ROUNDS * log2(1 + abs(trials.rounds[-1] - trials.rounds[index]))
        if not distance:
            yield Spot(0 if isinstance(line, Expect) else _THE_REFUSED_LINE, 0, index, everyone)
            continue
        if isinstance(line, Expect) and not is_pin(line) and seat in (None, seat_of(position, line)):
            counted = True
        if isinstance(line, (Unseen, *suspects)):
            yield Spot(rarity, distance, index, everyone)
            continue
        rarity += _COUNTED_SINCE * counted
        yield Spot(rarity, distance, index, everyone if seat is None else (seat,))
        if seat is not None:
            yield Spot(rarity + _ANOTHER_PLAYER, distance, index, tuple(p for p in everyone if p != seat))
