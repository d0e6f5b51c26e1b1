"""What a game offers that bots may leave unused, and the figures that then mislead."""

from collections.abc import Iterator

from thorganby_cli.games.thorganby.state import State
from thorganby_cli.simulation.contract import Feature, FeatureOf

# fmt: off
_CARTING = Feature("carting", "carted goods home", "deliver",
    ("common-share", "delivered", "uncarted", "score"))
_SHARING = Feature("sharing", "worked a common building together", "share",
    ("together", "common-share", "lost", "idle"))
_SUPPLYING = Feature("supplying", "carted inputs out to a common building", "unload",
    ("made-common", "common-share", "score"))
_REDIRECTING = Feature("redirecting", "redirected lost settlers", "redirect", ("lost", "idle"))
_HOUSING = Feature("housing", "built a house", "house", ("houses", "sent", "score"))
_BONUS = Feature("placement-bonus", "took a placement bonus for {}", "bonus", ("to-common", "score"))
_WORKING = Feature("working", "made anything with {}", "produce", ("busy", "owner-wins", "score"))
_BUILDING = Feature("building", "placed {}", "build", ("unplaced", "no-fit", "score"))
_CLAIMING = Feature("objectives", "claimed {}", "objective", ("score",))
# fmt: on


def features(state: State) -> Iterator[FeatureOf]:
    rules, common = state.rules, [state.rules.buildings[id_] for id_ in state.common.kinds()]
    offered = {
        _CARTING: True,
        _SHARING: len(state.players) > 1,
        _SUPPLYING: rules.common_inputs == "hex-only" and any(kind.takes for kind in common),
        _REDIRECTING: rules.redirect_lost,
        _HOUSING: rules.house.max > 0,
    }
    yield from ((feature, "") for feature, is_offered in offered.items() if is_offered)
    yield from ((_BONUS, terrain) for terrain in (*rules.placement_bonus.common, *rules.placement_bonus.home))
    for building in state.buildings.values():
        kind = rules.buildings[building.kind]
        if kind.settlers and kind.makes:
            yield (_WORKING, building.kind)
    yield from ((_BUILDING, id_) for era in rules.eras for id_, count in era.buildings.items() if count)
    yield from ((_CLAIMING, id_) for id_ in rules.objectives)
