"""How a bot chooses among the actions of custom rules, in any game."""

from collections.abc import Callable, Container
from itertools import chain

from thorganby_cli.custom.actions import Custom, CustomMove
from thorganby_cli.custom.applying import rules_at, without_points
from thorganby_cli.custom.vocabulary import ACTION, vocabulary_of
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import POINTS, added
from thorganby_cli.engine.moves import legal_among
from thorganby_cli.engine.state import AnyState, BasePlayer

Worth = Callable[[Goods], float]
"""What a bot thinks it is worth to hold those goods, in points."""

_LEAST_PROFIT = 1e-6  # an even exchange can seem to gain by a rounding error


def open_actions(state: AnyState, player: BasePlayer) -> list[CustomMove]:
    """The player's legal uses of actions, with the usual choices of goods."""
    if not rules_at(state, ACTION):
        return []
    kind = state.game.move_types[Custom]
    if kind.timing_fault(state, player):
        return []
    return list(legal_among(state, chain.from_iterable(kind.usual(state, player))))


def best_action(
    state: AnyState,
    player: BasePlayer,
    appraise: Callable[[], Worth],
    avoided: Container[str],
    even_at_a_loss: bool = False,
) -> CustomMove | None:
    """The action that gains most in goods and points, if any gains. `first` and `set` count for nothing."""
    legal = open_actions(state, player)
    moves = [move for move in legal if move.rule.id not in avoided] or (legal if even_at_a_loss else [])
    if not moves:
        return None
    worth, held = appraise(), without_points(player.holds.goods)
    now = worth(held)

    def profit(move: CustomMove) -> float:
        pay, gain = move.exchange(state)
        change = added(vocabulary_of(state).available(state, gain), pay, -1)
        return worth(added(held, without_points(change))) + change.get(POINTS, 0) - now

    best = max(moves, key=profit)
    return best if even_at_a_loss or profit(best) > _LEAST_PROFIT else None
