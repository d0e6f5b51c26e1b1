"""§12: the score and the tie-breaks."""

from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import POINTS, nonzero
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.words import amounts, plural
from thorganby_cli.games.thorganby.moves.storage import is_full, storage_in_words
from thorganby_cli.games.thorganby.ruleset import TIERS, Rules, TieBreak, Tier
from thorganby_cli.games.thorganby.state import Player, State

SCORE_ITEMS = Names("score item", ("buildings", "houses", *TIERS, "variety", "full-storage", "adjustments"))


def score_items(rules: Rules) -> Names:
    """The items of the score. One that the draft lacks is included only under rules that use it."""
    used = {"seat": _scores_seats(rules), "objectives": rules.objectives}
    more = [item for item in used if used[item]]
    return Names("score item", (*SCORE_ITEMS, *more)) if more else SCORE_ITEMS


def _scores_seats(rules: Rules) -> bool:
    return any(seat.vp for seat in rules.seats)


def of_tier(rules: Rules, player: Player, tier: Tier) -> Goods:
    held = player.holds.goods
    return {id_: held[id_] for id_, good in rules.goods.items() if good.tier == tier and held.get(id_)}


def score(state: State, player: Player) -> dict[str, int]:
    rules = state.rules
    points = rules.scoring
    tiers = dict.fromkeys(TIERS, 0)
    for good, count in player.holds.goods.items():
        tiers[rules.goods[good].tier] += count * rules.good_points[good]
    built = sum(rules.buildings[each.kind].vp for each in player.home.buildings.values())
    for kind in player.home.unplaced:
        built += rules.buildings[kind].vp
    items = {
        "buildings": built,
        "houses": points.house * player.houses,
        "raw": tiers["raw"],
        "intermediate": tiers["intermediate"],
        "advanced": tiers["advanced"],
        "variety": points.variety if has_variety(rules, player) else 0,
        "full-storage": points.full_storage if is_full(rules, player) else 0,
        "adjustments": player.track.goods.get(POINTS, 0),
    }
    if rules.seats and _scores_seats(rules):
        items["seat"] = rules.seat(player.seat).vp
    if rules.objectives:
        items["objectives"] = sum(rules.objectives[id_].vp for id_ in player.objectives)
    return items


def varieties(rules: Rules, held: Goods) -> list[str]:
    """The kinds among these goods that count for the variety bonus."""
    return [
        good
        for good in nonzero(held)
        if rules.goods[good].space and (rules.variety_counts_raw or rules.goods[good].tier != "raw")
    ]


def has_variety(rules: Rules, player: Player) -> bool:
    return len(varieties(rules, player.holds.goods)) >= rules.scoring.variety_kinds


def tie_breaks(state: State, player: Player) -> dict[str, int]:
    return {tie_break_name(each): _tie_count(state.rules, player, each) for each in state.rules.tie_break}


def tie_break_name(tie_break: TieBreak) -> str:
    return f"{tie_break} goods" if tie_break in TIERS else tie_break


def _tie_count(rules: Rules, player: Player, tie_break: TieBreak) -> int:
    if tie_break == "houses":
        return player.houses
    if tie_break == "buildings":
        return sum(player.home.kinds().values())
    return sum(of_tier(rules, player, tie_break).values())


def score_notes(state: State, player: Player) -> dict[str, list[str]]:
    rules = state.rules
    points, kinds = rules.scoring, len(varieties(rules, player.holds.goods))
    notes = {
        "buildings": [
            f"{count} {kind} at {rules.buildings[kind].vp}" for kind, count in player.home.kinds().items()
        ],
        "houses": [f"{player.houses} at {points.house}"] if player.houses else [],
        "variety": [f"{plural(kinds, 'kind')} of goods; {points.variety_kinds} needed"],
        "full-storage": [storage_in_words(rules, player)],
    }
    for tier in TIERS:
        by_points: dict[int, Goods] = {}
        for good, count in of_tier(rules, player, tier).items():
            by_points.setdefault(rules.good_points[good], {})[good] = count
        notes[tier] = [f"{amounts(goods)} at {each}" for each, goods in by_points.items()]
    if _scores_seats(rules):
        notes["seat"] = [f"seat {player.seat + 1}"]
    if rules.objectives:
        notes["objectives"] = [f"{id_} at {rules.objectives[id_].vp}" for id_ in player.objectives]
    return notes


def score_rulings(state: State, player: Player) -> dict[str, tuple[str, str]]:
    if state.rules.variety_counts_raw:
        return {}
    return {"variety": ("raw goods do not count, though section 12 excludes none", "variety_counts_raw")}
