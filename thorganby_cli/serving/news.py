"""What a page says of the game so far: the latest moves, and what to count after a round."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from thorganby_cli.custom.applying import read_out
from thorganby_cli.engine.events import Goods, net_goods
from thorganby_cli.engine.lines import Expect, Note, type_of
from thorganby_cli.engine.moves import GameMove
from thorganby_cli.engine.state import AnyState
from thorganby_cli.referee.judge import Played
from thorganby_cli.serving.effects import changes_in
from thorganby_cli.serving.links import SCREEN, Role, viewer_of
from thorganby_cli.serving.table import Table
from thorganby_cli.serving.waiting import made_by_the_table
from thorganby_cli.views.sentences import sentence

_ON_THE_SCREEN, _ON_A_PHONE = 3, 2
"""How many of the latest moves are told."""


def told(table: Table, viewer: int | None, played: Played) -> str:
    """A line in words, as far as the viewer may know it."""
    line = table.known_to(viewer).line(played.number, played.move.line() if played.move else played.line)
    if line is None:
        return f"{getattr(played.line, 'player', 'someone')} has made a secret {type_of(played.line)}"
    return sentence(table.position(viewer).state, line)


def news(table: Table, role: Role, seat: int | None) -> Iterator[str]:
    """What is to be read aloud, or else the latest moves; and then any count that a player disputes."""
    latest = table.referee.played[-_ON_THE_SCREEN * len(table.state.players) :]
    if aloud := table.game.screen_view().announcement(table.known_to(None).position.state):
        yield from aloud
    else:
        moves = [each for each in latest if not isinstance(each.line, Expect | Note)]
        for each in moves[-(_ON_THE_SCREEN if role == SCREEN else _ON_A_PHONE) :]:
            if not made_by_the_table(each):
                yield told(table, viewer_of(role), each)
            if not table.is_secret(each):
                yield from read_out(each.events)
        if seat is not None and (changes := _from_the_tables_moves(table, seat)):
            yield f"This round: {', '.join(changes)}"
    for each in latest:
        if isinstance(each.line, Expect) and each.line.player and each.breaches and not table.is_secret(each):
            yield f"Disputed: {each.breaches[0].message}"


def _from_the_tables_moves(table: Table, seat: int) -> list[str]:
    """What this round's moves of the whole table, such as production, gave the player."""
    moves = (each for each in table.referee.played if each.round == table.state.round)
    events = [event for each in filter(made_by_the_table, moves) for event in each.events]
    return changes_in(events).get(table.state.players[seat].name, [])


class Reckoning(Struct):
    """The goods that a player takes from the supply for a round and gives back, and what they then hold."""

    round: int
    take: Goods
    give: Goods
    holds: Goods


def reckoning(table: Table, state: AnyState, seat: int) -> Reckoning | None:
    """The reckoning for the latest whole round, until the player counts their goods or moves again."""
    player, played = state.players[seat], table.referee.played
    round = state.round if state.finished else state.round - 1
    moves = [at for at, each in enumerate(played) if each.round == round and isinstance(each.move, GameMove)]
    if round <= 0 or not moves or seat in state.absent or state.tallies:
        return None
    if any(
        table.is_by(each.line, seat) and not isinstance(each.line, Note) for each in played[moves[-1] + 1 :]
    ):
        return None
    events = [event for each in played if each.round == round for event in each.events]
    holders, net = state.seat_holders(player.name), Counter[str]()
    for (name, _, good), count in net_goods(events).items():
        net[good] += count if name in holders else 0
    return Reckoning(round, dict(+net), dict(-net), table.game.holdings(state, player.holds))


def has_rated(table: Table, seat: int) -> bool:
    """Whether the player has sent a rating or a remark from a page."""
    notes = (each.line for each in table.referee.played if isinstance(each.line, Note))
    return any("tap" in (note.meta or {}) and table.is_by(note, seat) for note in notes)
