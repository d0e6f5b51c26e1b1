"""How bots agree to share a common building without talking or seeing each other's plans.

Each bot can work out from the open table who would gain by joining a crew. All follow one convention: the
most advanced building first, as few partners as possible, in equal parts, clockwise from the active player.
"""

from collections.abc import Mapping
from random import Random

from thorganby_cli.games.thorganby.bots.carting import Carter
from thorganby_cli.games.thorganby.bots.planning import CrewPart, Job, Planner, equal_parts
from thorganby_cli.games.thorganby.bots.wants import Style, Wants
from thorganby_cli.games.thorganby.state import Building, Player, State


class Crews:
    """The shared crews. Every bot would work out the same ones, so the bots of a game share this object."""

    def __init__(self, state: State, styles: Mapping[int, Style]) -> None:
        """`styles` are by seat, and leave out the players whom the others cannot rely on."""
        self._state, self._styles = state, styles
        self.carter = Carter(state)
        self._round: int | None = None
        self._planners: dict[int, Planner] = {}
        self._shared: list[Building] = []
        self._wants: dict[int, tuple[object, Wants]] = {}
        self._rules = state.rules
        self._parts: dict[tuple[str, int], list[CrewPart]] = {}

    def wants(self, player: Player, style: Style) -> Wants:
        """The player's wants. They stand from the round's plans until the player builds a house or claims."""
        state = self._state
        moment = state.round, player.houses, len(player.objectives)
        known = self._wants.get(player.seat)
        if not known or known[0] != moment:
            known = self._wants[player.seat] = moment, Wants(state, player, style)
        return known[1]

    def plan(self, player: Player, random: Random) -> dict[Building, int]:
        """The player's parts of shared crews, and then the rest of their plan, which is theirs alone."""
        if self._round != self._state.round:
            self._round = self._state.round
            self._form()
        return self._planners.pop(player.seat).plan(self._shared, random)

    def _form(self) -> None:
        state, styles = self._state, self._styles
        self._planners = {
            p.seat: Planner(state, p, self.wants(p, styles[p.seat]), self.carter.arriving(p))
            for p in state.clockwise(state.active)
            if p.seat in styles and p.seat not in state.absent
        }
        self._shared = []
        if state.rules is not self._rules:  # a custom rule has set other values for this round
            self._rules, self._parts = state.rules, {}
        for building in sorted(state.common.buildings.values(), key=lambda b: -state.rules.tier_made[b.kind]):
            if crew := self._crew(building):
                self._shared.append(building)
                for planner, job in crew.items():
                    planner.send(building, job)

    def _crew(self, building: Building) -> dict[Planner, Job]:
        rules, kind = self._state.rules, building.kind
        for size in range(2, min(len(self._planners), rules.buildings[kind].settlers) + 1):
            if (kind, size) not in self._parts:
                self._parts[kind, size] = equal_parts(rules, kind, size)
            parts = self._parts[kind, size]
            willing = [each for each in self._planners.values() if each.would_join(building, parts[-1])]
            crew: dict[Planner, Job] = {}
            for passed, planner in enumerate(willing):
                if len(crew) + len(willing) - passed < size:
                    break
                if (job := planner.job(building, parts[len(crew)])) and planner.would_share(building, job):
                    crew[planner] = job
                    if len(crew) == size:
                        return crew
        return {}
