"""End of Game: the score, as it would be if the game ended now."""

from collections.abc import Iterator

from thorganby_cli.custom.scoring import rule_points
from thorganby_cli.engine.diagnostics import SetRule
from thorganby_cli.engine.events import Context, Goods, Reason
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.words import amount, plural
from thorganby_cli.games.little_town.board import GRASS
from thorganby_cli.games.little_town.conditions import CONDITIONS, is_met
from thorganby_cli.games.little_town.moves.squares import is_free
from thorganby_cli.games.little_town.state import Player, Site, State

SCORE_ITEMS = Names("score item", ("track", "buildings", "goals", "coins"))

_POINTS_OF = Reason("points", "points of the {}")
_CHANGED_POINTS_OF = Reason("points", "changed points of {}")
SCORED_BY_PLACE = {"vp-per-own-building": "own building", "vp-per-empty-grass": "empty grass square"}


def _counted(state: State, site: Site) -> int:
    """The squares around a Castle or a Watchtower that earn it points."""
    sites, around = state.sites, state.board.around[site.square]
    if state.building(site).special == "vp-per-own-building":
        return sum(near in sites and sites[near].seat == site.seat for near in around)
    if not state.rules.watchtower_counts_workers:
        return sum(is_free(state, near) for near in around)
    return sum(state.board.terrain[near] == GRASS and near not in sites for near in around)


def site_points(state: State, site: Site) -> int:
    building = state.rules.buildings[site.building]
    return (
        building.vp + building.amount * _counted(state, site)
        if building.special in SCORED_BY_PLACE
        else building.vp
    )


def _goal_points(state: State, player: Player) -> int:
    return sum(state.rules.goals[goal].vp for goal in player.declared)


def _track(player: Player) -> int:
    return player.holds.goods[POINTS] - player.scored_early


def score(state: State, player: Player) -> dict[str, int]:
    built = sum(site_points(state, site) for site in player.sites)
    for id_ in player.unplaced:
        built += state.rules.buildings[id_].vp
    return {
        "track": _track(player),
        "buildings": built,
        "goals": _goal_points(state, player),
        "coins": player.holds.goods["coins"] // state.rules.coins_per_vp,
    }


def score_early(
    state: State, player: Player, points: int, what: str, ctx: Context, subject: str = ""
) -> None:
    """Put building or goal points on the track, if the rules score them at once."""
    if points and state.rules.score_when == "at-once":
        player.scored_early += points
        reason = _POINTS_OF if subject else _CHANGED_POINTS_OF
        ctx.transfer(reason, {POINTS: points}, None, player.holds, subject, (what,))


def printed_points(state: State, player: Player) -> int:
    return sum(state.rules.buildings[id_].vp for id_ in player.owned) + _goal_points(state, player)


def other_ways_to_count(state: State, player: Player, holds: Goods) -> Iterator[SetRule]:
    """The other `score_when`: the box scores buildings and goals at once, the rulebook at the end."""
    at_once = state.rules.score_when == "at-once"
    other_track = _track(player) + (0 if at_once else printed_points(state, player))
    if holds.get(POINTS) == other_track:
        when = f"if buildings and goals {'are not' if at_once else 'are'} on the track at your table"
        yield SetRule(when, "score_when", "end" if at_once else "at-once")


def rescore_early(state: State, player: Player, ctx: Context) -> None:
    """Update the track after a change in the points of what is already built or declared."""
    printed = printed_points(state, player)
    score_early(state, player, printed - player.scored_early, "buildings and goals", ctx)


def score_notes(state: State, player: Player) -> dict[str, list[str]]:
    rules = state.rules
    return {
        "track": _track_notes(state, player),
        "buildings": [_site_note(state, site) for site in player.sites]
        + [f"{rules.title(id_)}: {rules.buildings[id_].vp}" for id_ in player.unplaced],
        "goals": [
            f"{goal}: {rules.goals[goal].vp}{'' if goal in CONDITIONS else ' (unchecked)'}"
            for goal in player.declared
        ]
        + [f"{goal}: 0 (met, but not declared)" for goal in player.known if is_met(state, player, goal)],
        "coins": [f"{amount(player.holds.goods['coins'], 'coins')}, at {rules.coins_per_vp} to the point"],
    }


def score_rulings(state: State, player: Player) -> dict[str, tuple[str, str]]:
    towers = [site for site in player.sites if state.building(site).special == "vp-per-empty-grass"]
    if not any(near in state.latest_workers for site in towers for near in state.board.around[site.square]):
        return {}
    counts = "counts" if state.rules.watchtower_counts_workers else "does not count"
    return {"buildings": (f"a square with a worker on it {counts} as empty", "watchtower_counts_workers")}


def _track_notes(state: State, player: Player) -> list[str]:
    hunger = player.lost_to_hunger
    parts = {
        "building effects and any adjustments": _track(player) - rule_points(state, player) + hunger,
        "hungry workers": -hunger,
    }
    return [f"{cause}: {points}" for cause, points in parts.items() if points]


def _site_note(state: State, site: Site) -> str:
    building, note = state.building(site), f"{state.describe(site)}: {site_points(state, site)}"
    if building.special not in SCORED_BY_PLACE:
        return note
    printed = f"{building.vp} printed, and " if building.vp else ""
    squares = plural(_counted(state, site), SCORED_BY_PLACE[building.special])
    return f"{note} ({printed}{squares} around it at {building.amount} each)"
