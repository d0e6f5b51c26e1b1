"""Little Town's secrets: Goal Tiles that are not yet declared, and those that were swapped."""

from collections.abc import Mapping
from typing import ClassVar

from thorganby_cli.engine.secrets import Secrets
from thorganby_cli.games.little_town.conditions import wording
from thorganby_cli.games.little_town.moves.hands import undeclared
from thorganby_cli.games.little_town.state import State

HAND_FIELDS = ("hand", "met", "maybe_met", "just_met", "whole_hand", "once_held", "secret")
"""The fields of a player's part of a position that tell of their hand."""


class GoalSecrets(Secrets[State]):
    fields: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "game": ("goals",),
        "swap-goal": ("discard", "draw"),
        "goal": (),  # a refused or struck-out declaration names a goal that is still held
        "position": (*HAND_FIELDS, "discarded"),
    }

    def known_state(self, state: State, seat: int | None) -> State:
        known = state.copy()
        known.held_by = {goal: holder for goal, holder in state.held_by.items() if holder == seat}
        known.discarded = tuple(goal for goal in state.discarded if goal in known.held_by)
        seen = {*known.held_by, *(goal for player in state.players for goal in player.declared)}
        known.named_at = {goal: line for goal, line in state.named_at.items() if goal in seen}
        for player in known.players:
            if player.seat != seat:
                player.known, player.whole_hand = (), False
                player.secret_since = (0,) * undeclared(state, player)
                player.met.update(player.met_before_draw)
                player.last_met = {**player.last_met_before_draw, **player.last_met}
                player.met_before_draw = player.last_met_before_draw = {}
        return known

    def are_kept(self, state: State) -> bool:
        return True

    def may_be_in(self, state: State, text: str) -> bool:
        declared = {goal for player in state.players for goal in player.declared}
        hidden = state.rules.goals.keys() - declared
        names = ["goal", *hidden, *(wording(state.rules, goal) for goal in hidden)]
        return any(_letters(name) in _letters(text) for name in names)

    def may_be_entered_by(self, state: State, entry: str) -> bool:
        verbs = entry.lower().split()[:3]  # a player's name may come first
        return self.may_be_in(state, entry) or any(
            each.startswith(word) for word in verbs for each in ("goal", "swap")
        )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
