"""What a move will cost and give, in words."""

from contextlib import suppress

from msgspec import Struct

from thorganby_cli.custom.applying import read_out
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Events, net_goods
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.moves import AnyGameMove
from thorganby_cli.engine.words import change_in_words
from thorganby_cli.referee.judge import play
from thorganby_cli.referee.position import Position


class Effects(Struct):
    changes: dict[str, list[str]]
    """By player, as in `+2 logs on M13`."""
    by_rules: list[str]
    is_forecast: bool = False
    """Whether they assume that no other player's secret plan gets in the way."""


def effects_of(position: Position, move: AnyGameMove) -> Effects:
    """Try the move on a copy. For a secret plan, try production too, as if nobody else had sent anyone."""
    trial, shorthand, events = position.copy(), position.game.shorthand(), Events()
    is_plan = type(move.line()) is shorthand.secret_plan
    with suppress(Refusal):  # a move that lacks parts has no effects yet
        events += play(trial, move.line()).events
        if is_plan:
            state, kind = trial.state, type(move)
            for other in state.present:
                if nobody := next(kind.legal(state, other), None):
                    play(trial, nobody.line())
            events = [event for line in shorthand.implied(state) for event in play(trial, line).events]
    return Effects(changes_in(events), read_out(events), is_plan)


def changes_in(events: Events) -> dict[str, list[str]]:
    changes: dict[str, list[str]] = {}
    for (name, place, good), count in net_goods(events).items():
        changes.setdefault(name, []).append(change_in_words(count, good, "" if good == POINTS else place))
    return changes
