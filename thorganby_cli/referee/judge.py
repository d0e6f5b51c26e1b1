"""Judging one line in one position, without any history of earlier lines."""

from collections.abc import Container, Iterable, Iterator
from functools import cache, partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.custom.scoring import score_items
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Events
from thorganby_cli.engine.lines import (
    Adjust,
    ChangeRules,
    Exclude,
    Header,
    Leave,
    Line,
    LineObject,
    Note,
    PositionLine,
    Stop,
    Unseen,
)
from thorganby_cli.engine.moves import AnyGameMove, AnyMove, GameMove, as_move, legal_among
from thorganby_cli.engine.names import refuse_repeats
from thorganby_cli.engine.tallies import not_set_out
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import header_name, player_names
from thorganby_cli.referee.checkpoints import ExpectMove, outcome_fault
from thorganby_cli.referee.citations import citation_faults, cite, stays_irregular
from thorganby_cli.referee.diagnosis import read_waivers, waivable
from thorganby_cli.referee.position import Irregularity, Position
from thorganby_cli.referee.position_move import PositionMove
from thorganby_cli.referee.shared_moves import (
    AdjustMove,
    ExcludeMove,
    LeaveMove,
    NoteMove,
    RulesMove,
    SharedMove,
    StopMove,
    UnseenMove,
    adjustable,
)
from thorganby_cli.rulesets.values import as_changes, edition, edition_names, merged, rules_for


class Played(Struct, gc=False):
    """The header or a line that was accepted, and what followed from it."""

    number: int
    round: int
    """The round, where the setup is 0.

    A line that ends a round is in it; a position is in the one it sets.
    """
    line: Line
    move: AnyMove | None
    """None for the header."""
    events: Events
    breaches: tuple[Refusal, ...] = ()
    """The first fault of each code that was waived, or passed over with `keep_going`."""
    waivers: tuple[str, ...] = ()
    """The codes in the line's `allow`."""
    cited: str | None = None
    """The custom rule, applied by hand, under which the line is regular."""


def start(game: AnyGame, header: Header, number: int = 1) -> tuple[Position, Played]:
    """The position after the header. Raises the header's `Refusal`."""
    edition_name = header_name(edition_names(game), header.edition)
    rules, ctx = rules_for(game, edition_name, header.rules), Context(number)
    waivers = read_waivers(game, header.allow)
    if header.rule is not None:
        raise Refusal(
            "bad-line", "the header cannot cite a rule", help=['for its rules, write "rules"'], field="rule"
        )
    names = player_names(game, header, rules)
    state = game.start(header, names, game.set_up(rules, len(names)), ctx)
    return Position(game, header, edition_name, state), Played(
        number, 0, header, None, ctx.events, (), waivers
    )


def check(position: Position, line: Line) -> Refusal | None:
    """Why the line would be refused, or None."""
    try:
        _judge(position, line, keep_going=False)
    except Refusal as refusal:
        return refusal
    return None


def play(position: Position, line: Line, number: int = 0, *, keep_going: bool = False) -> Played:
    """Apply the line to the position, or raise its `Refusal` and change nothing.

    With `keep_going`, a breach that could be waived is applied as if it were.
    """
    move, breaches, waivers = _judge(position, line, keep_going)
    ctx, round, irregularities = Context(number), position.state.round, position.irregularities
    cited = cite(position, line, breaches, ctx) if line.rule is not None else None
    custom_rules = position.state.rules.custom
    if isinstance(move, GameMove):
        move.apply(position.state, ctx)
    else:
        move.apply(position, ctx)
        round = position.state.round if isinstance(line, PositionLine) else round
    for breach in breaches:
        if breach.code in waivers:
            position.irregularities += (Irregularity(number, "waiver", (breach.code,)),)
    if cited and not stays_irregular(line, custom_rules.keys() != position.state.rules.custom.keys()):
        position.irregularities = irregularities
    if not position.ended_at and position.over:
        position.ended_at = number
    return Played(number, round, line, move, ctx.events, breaches, waivers, cited)


def after(position: Position, lines: Iterable[Line]) -> Position:
    """A copy of the position, with the lines played on it."""
    position = position.copy()
    for line in lines:
        play(position, line)
    return position


def is_timely(position: Position, line: Line | None) -> bool:
    """Whether the line is a move of the game, and its player may make one of that type now."""
    kind = position.game.move_types.get(type(line))
    try:
        return kind in position.open_moves() and not kind.timing_fault(
            position.state, kind.actor(position.state, line)
        )
    except Refusal:
        return False


def extensions(position: Position, line: Line) -> Iterator[AnyGameMove]:
    """The legal moves that are this line with one more part. The line itself need not be legal."""
    if kind := position.game.move_types.get(type(line)):
        kind.actor(position.state, line)  # raises a refusal for an unknown player
    if not is_timely(position, line):
        return iter(())
    return legal_among(position.state, as_move(position.state, line).extensions(position.state))


def canonical(position: Position, played: Played) -> Line:
    """The line just played, with ids throughout and no field that is empty or has its default."""
    game, line = position.game, played.line
    if played.move:
        move_line: Line = played.move.line()
        rule = played.cited or move_line.rule or line.rule
        return replace(
            move_line, rule=rule, allow=played.waivers, note=line.note, time=line.time, meta=line.meta
        )
    header = position.header
    rules = header.rules and as_changes(*merged(game, edition(game, position.edition), header.rules))
    return replace(
        header,
        allow=played.waivers,
        game=game.id,
        edition=position.edition,
        players=[name.strip() for name in header.players],
        rules=rules or None,
        **game.canonical_header(position.state, header),
    )


@cache
def _shared_moves(game: AnyGame) -> dict[type[Line], type[SharedMove[Any]]]:
    return {
        Note: NoteMove,
        game.expect_type: ExpectMove,
        game.adjust_type: AdjustMove,
        game.unseen_type: UnseenMove,
        Leave: LeaveMove,
        game.position_type or PositionLine: PositionMove,
        ChangeRules: RulesMove,
        Stop: StopMove,
        Exclude: ExcludeMove,
    }


def _judge(
    position: Position, line: Line, keep_going: bool
) -> tuple[AnyMove, tuple[Refusal, ...], tuple[str, ...]]:
    """The move, its breaches and the line's waivers. Raises the first fault that is not let stand."""
    game, state = position.game, position.state
    waivers = read_waivers(game, line.allow) if line.allow else ()
    may_stand = waivable(game) if keep_going else waivers
    breaches: tuple[Refusal, ...] = ()
    move: AnyMove
    subject: Any = state
    try:
        if state.tallies and (type(line) in game.move_types or isinstance(line, Adjust | Unseen)):
            raise _game_over(position) if position.ended_at else not_set_out(state)
        if kind := game.move_types.get(type(line)):
            if position.ended_at and not kind.may_follow_the_end(state):
                kind.advise_after_the_end(too_late := _game_over(position))
                raise too_late
            player = kind.actor(state, line)
            if fault := kind.timing_fault(state, player):
                breaches = _with_breach(breaches, fault, may_stand, waivers)
            move = kind.resolve(state, player, line)
        else:
            shared = _shared_moves(game)[type(line)]
            if position.ended_at and not shared.after_the_end:
                raise _game_over(position)
            move, subject = shared.resolve(position, line), position
            if isinstance(move, ExpectMove) and (
                fault := outcome_fault(game, move.typed, partial(check, position))
            ):
                breaches = _with_breach(breaches, fault, may_stand, waivers)
        if line.rule is not None:
            for fault in citation_faults(position, line):
                breaches = _with_breach(breaches, fault, may_stand, waivers)
        for fault in move.faults(subject):
            fault.waivers = waivers
            move.advise(subject, fault)
            breaches = _with_breach(breaches, fault, may_stand, waivers)
    except Refusal as refusal:
        refusal.waivers = waivers
        _check_form(position, line)
        raise
    return move, breaches, waivers


def _with_breach(
    breaches: tuple[Refusal, ...], fault: Refusal, may_stand: Container[str], waivers: tuple[str, ...]
) -> tuple[Refusal, ...]:
    if fault.code not in may_stand:
        raise fault
    fault.waivers = waivers
    return breaches if any(each.code == fault.code for each in breaches) else (*breaches, fault)


def _game_over(position: Position) -> Refusal:
    how = "was stopped" if position.stopped else "ended"
    return Refusal("game-over", f"the game {how} at line {position.ended_at}", ended_at=position.ended_at)


def _check_form(position: Position, line: Line) -> None:
    """Raise any fault in how a refused line is written, such as a good named twice, ahead of the refusal."""
    if fault := position.game.form_fault(position.state, line):
        raise fault
    for field, amounts in _amounts_in(line):
        items = score_items(position.state)
        refuse_repeats(items if field == "items" else adjustable(position), amounts)


def _amounts_in(part: LineObject) -> Iterator[tuple[str, dict[str, int]]]:
    """Each field that holds amounts, at any depth."""
    for field in part.__struct_fields__:
        value = getattr(part, field)
        if isinstance(value, dict) and field not in (
            "meta",
            "set",
            "rules",
            "players",
            "board",
            "refused",
            "tally",
        ):
            yield field, value
        elif isinstance(value, list | tuple):
            for inner in value:
                if isinstance(inner, LineObject):
                    yield from _amounts_in(inner)
