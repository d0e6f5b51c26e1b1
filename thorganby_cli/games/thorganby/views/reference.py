"""What can be looked up in Thorganby."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from thorganby_cli.engine.abbreviations import meanings
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import amount, amounts, listed, plural
from thorganby_cli.games.thorganby.action_shorthand import starts_an_action
from thorganby_cli.games.thorganby.hexes import MIDDLE, label
from thorganby_cli.games.thorganby.moves.housing import house_cost, house_limit_fault
from thorganby_cli.games.thorganby.moves.naming import ordered_building, read_workplace
from thorganby_cli.games.thorganby.moves.objectives import needs_in_words
from thorganby_cli.games.thorganby.moves.production import shares
from thorganby_cli.games.thorganby.moves.storage import bulk, storage_in_words
from thorganby_cli.games.thorganby.parts import spot
from thorganby_cli.games.thorganby.ruleset import TIERS, BuildingKind, Rules
from thorganby_cli.games.thorganby.scoring import tie_break_name
from thorganby_cli.games.thorganby.state import HOME, Player, State
from thorganby_cli.render.subjects import Reference, Subject

_ACTION_PHASES = ("produce", "actions")
_CART_KEYS = ("carts", "carts_move")
_HOUSE_KEYS = ("house", "settlers.per_house", "storage.per_house", "lost_may_build")
_TERRAIN = ("terrain", "adjacency", "placement_bonuses")
_TERRAIN_KEYS = (
    "touch_sides",
    "touch_one_tile",
    "terrain_shapes",
    "home_terrain_limit",
    "layout_counts",
    "adjacency",
    "placement_bonus",
)
_SETUP_KEYS = ("starting_buildings", "starting_goods", "settlers.tent", "carts.count")
_VARIETY_KEYS = ("scoring.variety", "scoring.variety_kinds", "variety_counts_raw")
_SETUP = ("starting_pieces", "starting_buildings", "starting_goods")
_STEPS = ("tile_step", "plan_step", "commit_step", "produce_step", "cart_step", "clear_step")
_SCORE = ("score_buildings", "score_goods", "variety", "full_storage", "ties")

# fmt: off
_TOPICS = (
    Subject("topic", "setup", aliases=("settle", "start"), passages=_SETUP, keys=_SETUP_KEYS,
        source="section 4", moments=("setup",)),
    Subject("topic", "round", aliases=("turn", "phases", "end-round"), passages=_STEPS, source="section 6",
        moments=("round-start", "round-end")),
    Subject("topic", "tile", aliases=("era", "discard-tile"), passages=("tile",),
        keys=("tile_choice", "era_advance"), source="section 6"),
    Subject("topic", "terrain", passages=_TERRAIN, keys=_TERRAIN_KEYS, source="section 7",
        moments=("terrain",)),
    Subject("topic", "build", aliases=("building",), passages=("building",), source="section 7",
        moments=("build",)),
    Subject("topic", "plan", aliases=("allocation", "settlers", "crew"), passages=("plan",),
        keys=("house.settlers",), source="section 8", moments=("plan",)),
    Subject("topic", "commit", aliases=("lost", "redirect", "activated"), passages=("commit",),
        keys=("commit", "overfill", "redirect_lost"), source="section 8"),
    Subject("topic", "produce", aliases=("production", "batch"),
        passages=("produce", "produce_at_home", "produce_in_common"),
        keys=("same_round_chains", "common_inputs"), source="section 8", moments=("produce",)),
    Subject("topic", "share", passages=("share",), keys=("share",), source="section 5"),
    Subject("topic", "areas", aliases=("home", "common"), passages=("areas",), source="section 5"),
    Subject("topic", "cart", aliases=("carts", "load", "unload", "transport"), passages=("cart",),
        keys=_CART_KEYS, source="section 9"),
    Subject("topic", "end", aliases=("last-round",), passages=("last_tile", "final_rounds"),
        keys=("final_rounds",), source="section 11"),
    Subject("topic", "score", aliases=("points", "vp"), passages=_SCORE, keys=("scoring", "tie_break"),
        source="section 12", moments=("end",)),
    Subject("topic", "tie", passages=("ties",), keys=("tie_break",)),
    Subject("score item", "houses", passages=("score_buildings",), keys=("scoring.house",)),
    Subject("score item", "variety", passages=("variety",), keys=_VARIETY_KEYS),
    Subject("score item", "full-storage", passages=("full_storage",), keys=("scoring.full_storage",)),
)

# Each section's heading, its passages, its keys, and the topics that say more.
_SECTIONS: dict[int, tuple[str, tuple[str, ...], tuple[str, ...], tuple[str, ...]]] = {
    1: ("Game Overview", ("overview",), ("players",), ("round", "areas")),
    2: ("Objective", ("overview",), (), ("score",)),
    3: ("Components", ("starting_pieces",), ("settlers.tent", "carts.count"), ("goods", "build", "terrain")),
    4: ("Setup", _SETUP, _SETUP_KEYS, ()),
    5: ("Key Concepts", ("areas",), (), ("share", "goods")),
    6: ("Round Structure", _STEPS, (), ()),
    7: ("Tile Placement Rules", (*_TERRAIN, "building"), _TERRAIN_KEYS, ("tile",)),
    8: ("Worker Assignment, Reveal, and Production", _STEPS[1:4], (), ("plan", "commit", "produce", "share")),
    9: ("Goods, Transport, and Home Economy", _STEPS[4:], _CART_KEYS, ("cart", "storage", "goods")),
    10: ("Houses and Population Growth", ("house",), _HOUSE_KEYS, ()),
    11: ("End Game", ("last_tile", "final_rounds"), ("final_rounds",), ()),
    12: ("Scoring", _SCORE, ("scoring", "tie_break"), ()),
    13: ("Open Items", (), (), ()),
    14: ("Change Log", (), (), ()),
}
# fmt: on


def _work_in_words(kind: BuildingKind) -> str:
    """A building's crew and recipe, such as `4 settlers, 4 logs -> 2 planks`."""
    if not kind.settlers:
        return "no settlers"
    recipe = f"{amounts(kind.takes)} -> " if kind.takes else "makes "
    batches = f", up to {kind.batches} times" if kind.batches > 1 else ""
    return f"{plural(kind.settlers, 'settler')}, {recipe}{amounts(kind.makes)}{batches}"


def _site_in_words(kind: BuildingKind) -> str:
    """What it takes to place a building."""
    hexes = f"{kind.size} hexes of " if kind.size > 1 else ""
    cost = f"costs {amounts(kind.cost)}" if kind.cost else "no cost"
    return f"on {hexes}{listed(kind.terrain, 'or')}; {cost}"


def _building(rules: Rules, id_: str) -> Subject:
    kind = rules.buildings[id_]
    storage = f" and {plural(kind.storage, 'storage space')}" if kind.storage else ""
    facts = f"{_work_in_words(kind)}; {_site_in_words(kind)}; {kind.vp} VP{storage} at home"
    return Subject("building", id_, kind.name, lines=(facts, kind.text), keys=(("buildings", id_),))


def _good(rules: Rules, id_: str) -> Subject:
    good, kinds = rules.goods[id_], rules.buildings.items()
    makers = [rules.title(kind) for kind, each in kinds if id_ in each.makes]
    users = [rules.title(kind) for kind, each in kinds if id_ in each.takes]
    bought = ["houses"] if id_ in rules.house.cost | rules.house.cost_step else []
    bought += [rules.title(kind) for kind, each in kinds if id_ in each.cost]
    lines = (
        f"{good.tier}; each scores {rules.good_points[id_]} VP in storage, "
        f"and takes {plural(good.space, 'space')}",
        f"Made by {listed(makers) or 'no building'}. Used by {listed(users) or 'no building'}."
        + (f" Pays for {listed(bought)}." if bought else ""),
    )
    points = [("scoring", good.tier)] if good.vp is None else []
    return Subject("good", id_, good.name, lines=lines, keys=(("goods", id_), *points))


def _terrain(rules: Rules, id_: str) -> Subject:
    kinds = [kind for kind, each in rules.buildings.items() if id_ in each.terrain]
    lines = (f"Buildings for it: {listed(map(rules.title, kinds)) or 'none'}.",)
    return Subject("terrain", id_, passages=_TERRAIN, lines=lines, keys=("terrains", *_TERRAIN_KEYS))


def _objective(rules: Rules, id_: str) -> Subject:
    card = rules.objectives[id_]
    needs = needs_in_words(card.needs)
    lines = (card.text, f"{card.vp} VP; {f'needs {needs}' if needs else 'taken on trust'}")
    return Subject("objective", id_, card.name, lines=lines, keys=(("objectives", id_),))


def _tier_in_words(rules: Rules, tier: str) -> str:
    goods = [f"{id_} {rules.good_points[id_]}" for id_, good in rules.goods.items() if good.tier == tier]
    return f"VP for each {tier} good: {', '.join(goods) or 'there are none'}"


def _next_house(rules: Rules, player: Player) -> str:
    if house_limit_fault(rules, player):
        return "no more houses"
    return amounts(house_cost(rules, player.houses))


def _topics_in_play(rules: Rules, players: list[Player]) -> Iterator[Subject]:
    """The topics that also say how each player stands."""
    by_cost: dict[str, list[str]] = {}
    for player in players:
        by_cost.setdefault(_next_house(rules, player), []).append(player.name)
    costs = "; ".join(f"{cost} for {listed(names)}" for cost, names in by_cost.items())
    yield Subject(
        "topic",
        "house",
        passages=("house",),
        lines=(costs and f"Next house: {costs}.",),
        keys=_HOUSE_KEYS,
        source="section 10",
        moments=("house",),
    )
    used = "; ".join(f"{player.name}, {storage_in_words(rules, player)}" for player in players)
    yield Subject(
        "topic",
        "storage",
        aliases=("discard", "spaces"),
        passages=("storage",),
        lines=(used and f"Now: {used}.",),
        keys=("storage",),
        source="section 9",
    )


def _sections() -> Iterator[Subject]:
    for number, (heading, passages, keys, topics) in _SECTIONS.items():
        more = f"See also: {', '.join(topics)}." if topics else ""
        lines = (more if passages else "It has no rule for play.",)
        source = f"section {number}"
        yield Subject(
            "section", str(number), heading, (source, f"§{number}"), passages, lines, keys, source=source
        )


def _is_house(word: str, words: list[str]) -> bool:
    """Whether a word of an action means a house. After a cart, `h` may be its way home instead."""
    has_cart = any("cart".startswith(each.partition(":")[0]) for each in words)
    return "house".startswith(word) and not (has_cart and HOME.startswith(word))


def _kind_named(state: State, player: Player | None, word: str, is_action: bool) -> str | None:
    """The kind of the building that a word names, whether it stands or is about to be placed."""
    if is_action:
        at = spot(word)
        building = state.common.building_on(at[1]) if at and at[0] != HOME else None
        return building.kind if building else None
    if state.phase in ("plan", "produce"):
        with suppress(Refusal):
            return (read_workplace(state, player, word) if player else ordered_building(state, word)).kind
    found = meanings(word, state.rules.kind_names, state.rules.terrain_names)
    return found[0][1] if len(found) == 1 and found[0][0] is state.rules.kind_names else None


class ThorganbyReference(Reference[State]):
    def subjects(self, rules: Rules, state: State | None) -> Iterator[Subject]:
        yield from (_building(rules, id_) for id_ in rules.buildings)
        yield from (_good(rules, id_) for id_ in rules.goods)
        yield from (_terrain(rules, id_) for id_ in rules.terrains)
        yield from (_objective(rules, id_) for id_ in rules.objectives)
        yield from _topics_in_play(rules, list(state.present) if state else [])
        yield from _TOPICS
        points = ", ".join(f"{rules.title(id_)} {kind.vp}" for id_, kind in rules.buildings.items())
        keys = tuple(("buildings", id_, "vp") for id_ in rules.buildings)
        yield Subject("score item", "buildings", lines=(f"VP for each at home: {points}",), keys=keys)
        tiers = {tier: _tier_in_words(rules, tier) for tier in TIERS}
        for tier, line in tiers.items():
            yield Subject(
                "score item", tier, passages=("score_goods",), lines=(line,), keys=(("scoring", tier),)
            )
        yield Subject("topic", "goods", lines=(*tiers.values(),), keys=(*(("scoring", t) for t in TIERS),))
        cards = f"Cards: {listed(rules.objectives) or 'none under these rules'}."
        yield Subject(
            "topic", "objective", passages=("objectives",), lines=(cards,), keys=("objective_claims",)
        )
        yield from _sections()

    def passage_context(self, rules: Rules) -> dict[str, Any]:
        return {
            "middle": label(MIDDLE),
            "tie_breaks": [*map(tie_break_name, dict.fromkeys(rules.tie_break))],
            **{each.__name__: each for each in (amount, bulk, shares)},
        }

    def pieces_at(self, state: State, place: str) -> list[tuple[str, str]]:
        if building := state.named.get(fold(place)):
            return [("building", building.kind)]
        owner, _, word = place.rpartition(":")
        if not (at := spot(word)):
            return []
        areas = [state.player(name).home for _, name in meanings(owner, state.names)]
        if not areas:
            homes = [player.home for player in state.players]
            is_common = at[0] != HOME and fold(owner) != HOME and at[1] in state.common.terrain
            areas = [state.common] if is_common else homes
        found = []
        for area in areas:
            if building := area.building_on(at[1]):
                found.append(("building", building.kind))
            elif at[1] in area.terrain:
                found.append(("terrain", area.terrain[at[1]]))
        return found

    def reminder(self, state: State, player: str | None, words: list[str]) -> str:
        rules, who = state.rules, state.player(player) if player else None
        is_action = state.phase in _ACTION_PHASES and bool(words) and starts_an_action(words[0])
        for word in reversed(words):
            if who and is_action and _is_house(word, words):
                builders = plural(rules.house.settlers, "free settler")
                return f"{who.name}'s next house: {_next_house(rules, who)}; needs {builders}"
            if id_ := _kind_named(state, who, word.partition("/")[0], is_action):
                kind = rules.buildings[id_]
                site = f"; {_site_in_words(kind)}" if state.phase != "plan" and not spot(word) else ""
                return f"{rules.title(id_)}: {_work_in_words(kind)}{site}"
        return ""
