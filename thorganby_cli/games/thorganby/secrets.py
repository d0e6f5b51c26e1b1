"""§8: a round's plans are secret until the last of them is in."""

from collections.abc import Mapping
from typing import ClassVar

from thorganby_cli.engine.secrets import Secrets
from thorganby_cli.games.thorganby.state import SECRET_PLAN, State


class PlanSecrets(Secrets[State]):
    fields: ClassVar[Mapping[str, tuple[str, ...]]] = {"plan": ("send",), "position": ("plan",)}

    def public_state(self, state: State) -> State:
        if state.phase != "plan":
            return state
        public = state.copy()
        for player in public.players:
            player.plan = None if player.plan is None else SECRET_PLAN
        return public

    def are_revealed(self, state: State, round: int) -> bool:
        return round < state.round or state.phase not in ("tile", "plan")

    def may_be_in(self, state: State, text: str) -> bool:
        return True
