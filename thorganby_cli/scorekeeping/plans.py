"""The plans that players make in secret, in a game that has them."""

from thorganby_cli.engine.lines import Line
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


class Unrevealed:
    """This round's plans, until the last is in. The record does not say which were typed in secret."""

    def __init__(self, referee: Referee | None) -> None:
        self.numbers: set[int] = set()
        self._plan: type[Line] | None = None
        self._opened_at = 0
        """The line after which the plans were due. A plan that was struck out since is as secret."""
        if referee and planners(referee):
            self._plan, replay = referee.game.shorthand().secret_plan, referee.fresh()
            for number, line in referee.played:
                replay.play(number, line)
                if replay.state.round == referee.state.round and planners(replay):
                    self._opened_at = number
                    break
            self.numbers = {number for number, line in referee.played if self._covers(number, line)}

    def _covers(self, number: int, line: Line | str) -> bool:
        return type(line) is self._plan and number > self._opened_at

    def told(self, number: int, line: Line | str) -> Line | str:
        """The line, or only whose plan it is."""
        return (
            f"{getattr(line, 'player', '')}'s plan, not yet revealed" if self._covers(number, line) else line
        )
