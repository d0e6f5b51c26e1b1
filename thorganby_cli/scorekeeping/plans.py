"""The plans that players make in secret, in a game that has them."""

from thorganby_cli.engine.moves import GameMove
from thorganby_cli.referee.referee import Referee


def planners(referee: Referee) -> list[str]:
    """The players who have yet to plan, if this is the time for plans."""
    position, plan = referee.position, referee.game.shorthand().secret_plan
    if not plan:
        return []
    move, state = referee.game.move_types[plan], referee.state
    return [name for name in position.turn().players if not move.timing_fault(state, state.player(name))]


def plan_lines(referee: Referee) -> dict[str, int]:
    """The number of each player's plan in this round."""
    plan = referee.game.shorthand().secret_plan
    return {
        each.move.player.name: each.number
        for each in referee.played
        if isinstance(each.move, GameMove) and type(each.line) is plan and each.round == referee.state.round
    }
