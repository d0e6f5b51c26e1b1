"""Goal Tiles are secret until they are declared. So are those that were swapped."""

from collections.abc import Mapping
from typing import ClassVar

from thorganby_cli.engine.secrets import Secrets
from thorganby_cli.games.little_town.conditions import wording
from thorganby_cli.games.little_town.state import State

HAND_FIELDS = ("hand", "met", "maybe_met", "just_met", "whole_hand", "once_held", "secret")
"""The fields of a player's part of a position that tell of their hand."""


class GoalSecrets(Secrets[State]):
    fields: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "game": ("goals",),
        "swap-goal": ("discard", "draw"),
        "goal": (),  # its refusals list the hand, and one that is struck out names a goal still held
        "position": (*HAND_FIELDS, "discarded"),
    }
    effects = ("discard", "draw", "goal-met")  # a goal is met anew when it is drawn

    def public_state(self, state: State) -> State:
        public = state.copy()
        public.discarded = ()
        for player in public.players:
            player.known = ()
        return public

    def may_be_in(self, state: State, text: str) -> bool:
        declared = {goal for player in state.players for goal in player.declared}
        hidden = state.rules.goals.keys() - declared
        names = ["goal", *hidden, *(wording(state.rules, goal) for goal in hidden)]
        return any(_letters(name) in _letters(text) for name in names)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
