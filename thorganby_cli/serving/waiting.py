"""Whom the table is waiting for. Players who tap at once must not cut each other's moves short."""

from itertools import chain

from thorganby_cli.engine.lines import PlayerLine
from thorganby_cli.engine.moves import AnyGameMove, GameMove, first_legal
from thorganby_cli.engine.state import BasePlayer
from thorganby_cli.referee.judge import Played, after
from thorganby_cli.referee.position import Position


def is_the_tables(kind: type[AnyGameMove]) -> bool:
    """Whether moves of this type, such as the end of a round, name no player."""
    return not issubclass(kind.line_type, PlayerLine)


def made_by_the_table(played: Played) -> bool:
    return isinstance(played.move, GameMove) and is_the_tables(type(played.move))


def made_by_a_player(played: Played) -> bool:
    return isinstance(played.move, GameMove) and not is_the_tables(type(played.move))


def table_move(position: Position) -> AnyGameMove | None:
    """The move of the whole table that comes next, legal or not."""
    state = position.state
    moves = (
        move
        for kind in filter(is_the_tables, position.open_moves())
        for player in state.present
        if not kind.timing_fault(state, player)
        for move in kind.candidates(state, player)
    )
    return next(moves, None)


def awaited_before(position: Position, move: AnyGameMove) -> list[BasePlayer]:
    """The players who must say that they are done before this move is made.

    A move of the whole table waits for everyone, unless it is `implied`. Any other move waits for whoever
    has a choice in it, and for whoever could make a move now that they cannot make after it.
    """
    state, line = position.state, move.line()
    of_the_table = is_the_tables(type(move))
    if of_the_table and line not in position.game.shorthand().implied(state):
        return list(state.present)
    later = after(position, [line])

    def loses_a_move(player: BasePlayer) -> bool:
        still = later.timely_moves(later.state.players[player.seat])
        lapsing = (kind for kind in position.timely_moves(player) if not kind.is_owed and kind not in still)
        return any(chain.from_iterable(kind.legal(state, player) for kind in lapsing))

    def is_awaited(player: BasePlayer) -> bool:
        if player is move.player:
            return of_the_table and (loses_a_move(player) or any(move.usual_extensions(state)))
        return loses_a_move(player)

    return list(filter(is_awaited, state.present))


def awaited(position: Position) -> list[BasePlayer]:
    """The players who must say that they are done before the game can go on. `position` is the public one."""
    if move := table_move(position):
        return awaited_before(position, move)
    state, found = position.state, set[int]()
    for player in map(state.player, position.turn().players):
        for kind in position.timely_moves(player):
            if kind.is_owed and (move := next(first_legal(state, kind.usual(state, player)), None)):
                found |= {each.seat for each in awaited_before(position, move)}
    return [player for player in state.present if player.seat in found]
