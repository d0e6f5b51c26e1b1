"""Goal Tiles: what each goal asks, noting the moment when it is met, and when it lapses."""

from collections.abc import Callable
from functools import lru_cache

from thorganby_cli.engine.events import Context, Event, Goods
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.games.little_town.ruleset import RESOURCES, Building, Rules
from thorganby_cli.games.little_town.state import Player, Site, State

CONDITIONS = {
    "three-joined": "own 3 buildings joined edge to edge",
    "more-buildings-than-workers": "own more buildings than workers",
    "double-food": "hold at least 2 food for each worker",
    "three-terrains": "own 3 buildings: one by a lake, one by a mountain, one by a forest",
    "two-coin-buildings": "own 2 buildings that take or give coins",
    "no-coins": "hold no coins",
    "use-four": "use 4 buildings with one worker",
    "two-input-building": "use a building that takes 2 or more kinds of resource",
    "all-fish": "feed every worker with fish",
    "fish-building": "own a building that takes or gives fish",
    "material-building": "own a building that takes or gives wood or stone",
    "stone-three": "own a building that costs 3 or more stone",
    "wood-three": "own a building that costs 3 or more wood",
    "six-coins": "hold 6 coins",
    "spend-fresh": "gain a resource, then pay one of its kind to a building, with one worker",
    "vp-from-two": "gain points from 2 buildings with one worker",
    "collect-five": "gain 5 resources with one worker",
}
OF_A_TURN = ("use-four", "two-input-building", "all-fish", "spend-fresh", "vp-from-two", "collect-five")
"""The goals about a turn or a meal. The others are about what a player holds or owns."""


class GoalMet(Event):
    """A player has met a goal. The event is secret, since a goal is met again when it is drawn."""

    player: str
    subject: str

    kind = "goal-met"
    is_secret = True

    @property
    def text(self) -> str:
        return f"{self.player} meets the condition of {self.subject}"


def wording(rules: Rules, goal: str) -> str:
    return rules.goals[goal].text or CONDITIONS[goal]


def meet(state: State, player: Player, goal: str, ctx: Context) -> None:
    player.last_met[goal] = ctx.line
    if goal in player.met:
        return
    player.met[goal] = ctx.line  # even if the rules lack the goal: a rules line may yet add it
    if goal in state.rules.goals:
        ctx.emit(GoalMet(player.name, goal))


def _meet_in_turn(state: State, player: Player, goal: str, ctx: Context) -> None:
    player.just_met += (goal,)
    meet(state, player, goal, ctx)


def note_payment(state: State, player: Player, ctx: Context) -> None:
    """Note the goals that a payment meets. Call this after each single payment."""
    if not player.holds.goods["coins"]:
        meet(state, player, "no-coins", ctx)


def note_gain(state: State, player: Player, ctx: Context) -> None:
    """Note the goals that a gain meets. Call this after each single gain."""
    held = player.holds.goods
    if held["coins"] >= 6:
        meet(state, player, "six-coins", ctx)
    if held["fish"] + held["wheat"] >= 2 * state.setup.workers:
        meet(state, player, "double-food", ctx)


@lru_cache(maxsize=16)
def _goals_by_building(rules: Rules) -> dict[str, list[str]]:
    """The goals that owning each building meets by itself."""
    found = {}
    for id_, building in rules.buildings.items():
        effect = building.takes | building.makes
        holds = {
            "fish-building": "fish" in effect,
            "material-building": "wood" in effect or "stone" in effect,
            "stone-three": building.cost.get("stone", 0) >= 3,
            "wood-three": building.cost.get("wood", 0) >= 3,
        }
        found[id_] = [goal for goal in holds if holds[goal]]
    return found


def note_site(state: State, player: Player, site: Site, ctx: Context) -> None:
    for goal in _goals_by_building(state.rules)[site.building]:
        meet(state, player, goal, ctx)


def _three_joined(state: State, sites: tuple[Site, ...]) -> bool:
    # Of any three joined squares, one touches both of the others.
    owned = {site.square for site in sites}
    return any(len(owned.intersection(state.board.edge_to_edge[square])) >= 2 for square in owned)


def _three_terrains(state: State, sites: tuple[Site, ...]) -> bool:
    # Each terrain can have its own building if any two have two between them, and all have three.
    owned = {site.square for site in sites}
    forest, mountain, lake = map(owned.intersection, state.board.beside)
    if not (forest and mountain and lake):
        return False
    pairs = min(len(forest | mountain), len(forest | lake), len(mountain | lake))
    return pairs >= 2 and len(forest | mountain | lake) >= 3


def _two_coin_buildings(state: State, sites: tuple[Site, ...]) -> bool:
    return len([site for site in sites if site.building in state.rules.coin_buildings]) >= 2


_OF_THE_TOWN: list[tuple[str, int, Callable[[State, tuple[Site, ...]], bool]]] = [
    ("three-joined", 3, _three_joined),
    ("more-buildings-than-workers", 2, lambda state, sites: len(sites) > state.setup.workers),
    ("three-terrains", 3, _three_terrains),
    ("two-coin-buildings", 2, _two_coin_buildings),
]
"""Each goal, the fewest buildings that can meet it, and its test."""


def note_town(state: State, player: Player, ctx: Context) -> None:
    """Note the goals that a player's buildings meet together."""
    sites = player.sites
    for goal, fewest, holds in _OF_THE_TOWN:
        if len(sites) < fewest or (goal in player.met and player.last_met[goal] >= player.last_secret_draw):
            continue  # the goal cannot be met, or is known to be
        if holds(state, sites):
            meet(state, player, goal, ctx)


def note_standing(state: State, player: Player, ctx: Context) -> None:
    """Note every goal that the table, as it stands, shows to be met."""
    note_payment(state, player, ctx)
    note_gain(state, player, ctx)
    for site in player.sites:
        note_site(state, player, site, ctx)
    note_town(state, player, ctx)


def note_use(state: State, player: Player, building: Building, ctx: Context) -> None:
    """Note the goals met by using a building, with a worker or through a Residence."""
    if len(building.takes) - ("coins" in building.takes) >= 2:
        _meet_in_turn(state, player, "two-input-building", ctx)


Exchange = tuple[int, Goods, Goods]
"""One use of a building: its square, the tokens paid to it, and what it gave."""


def note_worker(
    state: State, player: Player, gathered: Goods, exchanges: list[Exchange], ctx: Context
) -> None:
    """Note the goals that one worker's turn meets."""
    collected = sum(gathered.values())
    if exchanges:
        fresh, scored_at = set(gathered), set()
        for square, paid, gained in exchanges:
            if paid and not fresh.isdisjoint(paid):
                _meet_in_turn(state, player, "spend-fresh", ctx)
            for good in gained:
                if good in RESOURCES:
                    fresh.add(good)
                    collected += gained[good]
                elif good == POINTS:
                    scored_at.add(square)
        if len(exchanges) >= 4 and len({each[0] for each in exchanges}) >= 4:
            _meet_in_turn(state, player, "use-four", ctx)
        if len(scored_at) >= 2:
            _meet_in_turn(state, player, "vp-from-two", ctx)
    if collected >= 5:
        _meet_in_turn(state, player, "collect-five", ctx)


def note_meal(state: State, player: Player, eaten: Goods, ctx: Context) -> None:
    if eaten.get("fish", 0) >= state.setup.workers:
        _meet_in_turn(state, player, "all-fish", ctx)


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
