"""Goal Tiles: whether a goal that was met can still be declared."""

from thorganby_cli.engine.events import Context
from thorganby_cli.games.little_town.conditions import CONDITIONS, OF_A_TURN, note_standing
from thorganby_cli.games.little_town.state import Player, State


def goals_lapse(state: State) -> bool:
    return state.rules.goal_timing == "when-declared"


def has_lapsed(state: State, player: Player, goal: str) -> bool:
    """For a goal that was met: whether its condition no longer holds, or its player has had another turn."""
    if not goals_lapse(state) or goal not in CONDITIONS:
        return False
    if goal in OF_A_TURN:
        return goal not in player.just_met
    twin = player.copy()
    twin.met.clear()
    note_standing(state, twin, Context())
    return goal not in twin.met


def is_met(state: State, player: Player, goal: str) -> bool:
    return goal in player.met and not has_lapsed(state, player, goal)
