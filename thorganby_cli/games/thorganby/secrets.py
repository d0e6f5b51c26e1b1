"""§8: a round's plans are secret until the last of them is in."""

from collections.abc import Mapping
from typing import ClassVar

from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.secrets import Secrets
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.moves.phases import has_plans
from thorganby_cli.games.thorganby.state import SECRET_PLAN, State


class PlanSecrets(Secrets[State]):
    fields: ClassVar[Mapping[str, tuple[str, ...]]] = {"plan": ("send",), "position": ("plan",)}

    def known_state(self, state: State, seat: int | None) -> State:
        if state.phase != "plan":
            return state
        known = state.copy()
        for player in known.players:
            if player.plan is not None and player.seat != seat:
                player.plan = SECRET_PLAN
        return known

    def are_kept(self, state: State) -> bool:
        return state.phase in ("tile", "plan")  # a plan struck out in the tile phase is secret too

    def reveals(self, line: Line) -> bool:
        if isinstance(line, lines.PositionLine):
            return line.phase in ("produce", "actions")
        return isinstance(line, lines.Redirect | lines.Produce | lines.EndRound)

    def may_be_in(self, state: State, text: str) -> bool:
        return state.phase == "plan" and has_plans(state)

    def may_be_entered_by(self, state: State, entry: str) -> bool:
        return True
