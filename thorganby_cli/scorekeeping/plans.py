"""The plans that players make in secret, in a game that has them."""

from thorganby_cli.referee.referee import Referee, game_moves


def planners(referee: Referee) -> list[str]:
    """The players who have yet to plan, if this is the time for plans."""
    position, plan = referee.position, referee.game.shorthand().secret_plan
    if not plan:
        return []
    move, state = game_moves(referee.game)[plan], referee.state
    return [name for name in position.turn().players if not move.timing_fault(state, state.player(name))]


def plan_lines(referee: Referee) -> dict[str, int]:
    """The number of each player's plan in this round. It costs a replay."""
    plan, replay = referee.game.shorthand().secret_plan, referee.fresh()
    numbers = {}
    for number, line in referee.played:
        replay.play(number, line)
        if type(line) is plan and replay.state.round == referee.state.round:
            numbers[getattr(line, "player", "")] = number
    return numbers
