"""What a game offers that bots may leave unused, and the figures that then mislead."""

from collections.abc import Iterator

from thorganby_cli.games.little_town.conditions import CONDITIONS
from thorganby_cli.games.little_town.state import State
from thorganby_cli.simulation.contract import Feature, FeatureOf

_BUYING = Feature("buying-ahead", "bought resources ahead", "buy", ("substituted",))
_SWAPPING = Feature("swapping", "swapped a goal", "draw", ("declared", "fulfilled"))
_BUILDING = Feature("building", "built {}", "build", ("built", "uses", "owner-wins"))
_USING = Feature("using", "used {}", "use", ("uses", "rent-earned", "owner-wins"))
_ACTIVATING = Feature("activating", "activated {}", "activate", ("uses", "owner-wins"))
_TRUSTED = Feature("unchecked-goals", "declared {}", "goal", ("declared", "fulfilled", "score"))


def features(state: State) -> Iterator[FeatureOf]:
    rules = state.rules
    if rules.buy_ahead:
        yield (_BUYING, "")
    if rules.goal_swaps and state.setup.goals:
        yield (_SWAPPING, "")
    yield from ((_BUILDING, id_) for id_ in (*rules.piles, *state.market))
    for site in state.sites.values():
        building = state.building(site)
        if building.usable:
            yield (_USING, site.building)
        if building.special == "use-neighbours":
            yield (_ACTIVATING, site.building)
    yield from ((_TRUSTED, goal) for goal in rules.goals if goal not in CONDITIONS)
