"""Warnings about valid rules that cannot work as meant. Estimates are generous, to avoid false alarms."""

from collections.abc import Iterator

from thorganby_cli.custom.survey import has_rule_by_hand, rules_naming
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.lines import FORMAT
from thorganby_cli.engine.ruleset import Advice
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.moves.housing import house_cost
from thorganby_cli.games.thorganby.moves.packing import can_place
from thorganby_cli.games.thorganby.moves.setup import (
    fewest_kinds,
    printed_sites,
    start,
    starting_kinds,
    starting_places,
)
from thorganby_cli.games.thorganby.moves.storage import bulk
from thorganby_cli.games.thorganby.reach import Reach
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.scoring import varieties

_MOST_SIDES_BETWEEN_TWO_TILES = 7


def advice(game: AnyGameRules, rules: Rules) -> Iterator[Advice]:
    reach = Reach(game, rules)
    yield from _setup(game, rules)
    if rules.eras and rules.terrains and not (reach.printed or reach.drawn):
        # Nothing can be built or made, so a warning for each building and good would only repeat this.
        help = f"give an era its terrain tiles, as in eras = [{{ terrain = {{ {rules.terrains[0]} = 2 }} }}]"
        yield Advice(("eras",), "no terrain is on a board or in an era, so nothing can be built", help)
        return
    yield from _terrain(game, rules, reach)
    for id_ in rules.buildings:
        yield from _building(game, rules, reach, id_)
    yield from _eras(rules, reach)
    yield from _goods(rules, reach)
    if rules.house.max and (obstacle := reach.house_obstacle()):
        yield obstacle
    else:
        yield from _house_and_storage(rules, reach)
    yield from _carts(rules, reach)
    yield from _large_goods(rules, reach)
    yield from _sharing(rules, reach)
    for id_ in rules.objectives:
        yield from _objective(rules, reach, id_)


def _setup(game: AnyGameRules, rules: Rules) -> Iterator[Advice]:
    if not rules.boards:
        yield Advice(("boards",), "there is no player board, so no game can start", "add [boards.standard]")
    if rules.settlers.max < rules.settlers.tent:
        message = f"the tent holds {rules.settlers.tent}, and a player has only {rules.settlers.max}"
        yield Advice(("settlers", "max"), message, "raise settlers.max, or lower settlers.tent")
    for id_ in rules.boards:
        kinds, mix = starting_kinds(rules, id_), rules.setup_of(id_).buildings
        room = printed_sites(rules, id_, kinds)
        if mix is not None:
            if not _can_settle(game, rules, id_):
                message = f"the board {id_} has no room for its starting buildings: {listed(mix)}"
                yield Advice(("board_setup", id_, "buildings"), message, "add hexes of their terrain")
        elif room < rules.starting_buildings.min:
            message = (
                f"the board {id_} has {plural(room, 'hex', 'hexes')} for a building that takes no input, "
                f"and a player starts with at least {rules.starting_buildings.min}"
            )
            yield Advice(("boards", id_), message, "add hexes, or lower starting_buildings.min")
        elif any(rules.buildings[kind].size > 1 for kind in kinds) and not _can_settle(game, rules, id_):
            message = f"the board {id_} has too few connected hexes for the starting buildings"
            yield Advice(("boards", id_), message, "add hexes, or lower starting_buildings.min")
    if len(rules.seats) > rules.players.max:
        message = f"nobody sits in seat {len(rules.seats)}: at most {rules.players.max} can play"
        yield Advice(("seats",), message)


def _can_settle(game: AnyGameRules, rules: Rules, board: str) -> bool:
    header = lines.Header(game="", format=FORMAT, edition="", players=["A"], boards={"A": board})
    state = start(game, header, header.players, rules)
    return can_place(fewest_kinds(rules, board), starting_places(state, state.active))


def _terrain(game: AnyGameRules, rules: Rules, reach: Reach) -> Iterator[Advice]:
    tiles = sum(sum(era.terrain.values()) for era in rules.eras)
    if rules.touch_sides > _MOST_SIDES_BETWEEN_TWO_TILES and (tiles > 1 or not rules.eras):
        message = (
            f"no second tile fits the common area: it must share {rules.touch_sides} sides, "
            f"and two tiles share at most {_MOST_SIDES_BETWEEN_TWO_TILES}"
        )
        yield Advice(("touch_sides",), message)
    for name in rules.terrains:
        if rules.adjacency.same and name in rules.adjacency.kept_from(name):
            message = f"no area can have a second {name} tile: it must touch its own terrain, and may not"
            yield Advice(("adjacency", "never"), message)
    for name in rules.terrains:
        if name not in reach.printed | reach.drawn:
            yield Advice(("terrains",), f"the terrain {name} is on no board and in no era")
        elif not (
            any(name in kind.terrain for kind in rules.buildings.values())
            or _may_have_a_rule(game, rules, "terrain", name)
        ):
            yield Advice(("terrains",), f"no building can stand on {name}")


def _building(game: AnyGameRules, rules: Rules, reach: Reach, id_: str) -> Iterator[Advice]:
    kind, key = rules.buildings[id_], ("buildings", id_)
    if not reach.has_ground(kind):
        message = f"the {id_} can never be placed: {listed(kind.terrain, 'or')} never appears"
        yield Advice((*key, "terrain"), message, "put that terrain on a board or in an era")
    elif not reach.placed(id_):
        message = f"the {id_} never comes into play: it is in no era, and nobody can start with it"
        yield Advice(key, message, f"add it to an era's buildings, or delete it: buildings.{id_} = false")
    elif id_ not in reach.starters and (lacking := [good for good in kind.cost if good not in reach.goods]):
        yield Advice(
            (*key, "cost"), f"the {id_} can never be paid for: nobody can get {listed(lacking, 'or')}"
        )
    elif not kind.settlers:
        if kind.makes:
            yield Advice(
                (*key, "settlers"), f"the {id_} never produces: with settlers = 0 it is never staffed"
            )
    elif not (kind.makes or kind.text or _may_have_a_rule(game, rules, "building", id_)):
        help = "give it makes, or settlers = 0 if it is never staffed"
        yield Advice((*key, "makes"), f"the {id_} takes settlers and makes nothing", help)
    elif kind.settlers > reach.crew(id_):
        who = "all players together have" if reach.shared(id_) else "it can only stand at home, where one has"
        message = f"the {id_} can never be activated: it needs {kind.settlers} settlers, and {who} at most"
        yield Advice((*key, "settlers"), f"{message} {reach.crew(id_)}")
    elif lacking := [good for good in kind.takes if good not in reach.goods]:
        yield Advice((*key, "takes"), f"the {id_} can never produce: nobody can get {listed(lacking, 'or')}")


def _may_have_a_rule(game: AnyGameRules, rules: Rules, kind: str, id_: str) -> bool:
    """Whether a custom rule may give the building or terrain a purpose. One applied by hand always may."""
    return has_rule_by_hand(rules) or bool(rules_naming(game, rules, kind, id_))


def _eras(rules: Rules, reach: Reach) -> Iterator[Advice]:
    if rules.era_advance != "together":
        return
    ground = set(reach.printed)
    for number, era in enumerate(rules.eras, 1):
        ground.update(era.terrain)
        for id_ in era.buildings:
            kind = rules.buildings[id_]
            if reach.has_ground(kind) and ground.isdisjoint(kind.terrain):
                message = (
                    f"the {id_} of era {number} must be discarded: "
                    f"{listed(kind.terrain, 'or')} comes only in a later era"
                )
                yield Advice(("eras", str(number), "buildings"), message)


def _goods(rules: Rules, reach: Reach) -> Iterator[Advice]:
    for good in rules.goods:
        if good not in reach.goods and not any(good in kind.makes for kind in rules.buildings.values()):
            yield Advice(
                ("goods", good), f"nothing makes {good}", "add it to a building's makes, or delete it"
            )
    kinds = len(varieties(rules, dict.fromkeys(reach.goods, 1)))
    if rules.scoring.variety and kinds < rules.scoring.variety_kinds:
        message = (
            f"the variety bonus needs {plural(rules.scoring.variety_kinds, 'kind')} of goods, "
            f"and only {kinds} that count can be had"
        )
        yield Advice(("scoring", "variety_kinds"), message)


def _house_and_storage(rules: Rules, reach: Reach) -> Iterator[Advice]:
    if not rules.house.max:
        return
    # Price and storage both grow evenly, so if any house costs too much, the first or the last does.
    for houses in (0, rules.house.max - 1):
        if (price := rules.space_for(house_cost(rules, houses))) > (spaces := reach.spaces(houses)):
            which, key = (f"house {houses + 1}", "cost_step") if houses else ("a house", "cost")
            message = (
                f"{which} costs {bulk(rules, price)}, and storage holds only {spaces}: "
                "nobody can save up for it, so the rest must come in the round in which it is built"
            )
            yield Advice(("house", key), message, "lower the cost, or raise storage.spaces")
            return


def _large_goods(rules: Rules, reach: Reach) -> Iterator[Advice]:
    spaces, capacity = reach.spaces(rules.house.max), rules.carts.capacity
    shared = [kind for id_, kind in rules.buildings.items() if reach.shared(id_)]
    for good, space in rules.odd_sizes.items():
        key, takes = ("goods", good, "space"), f"one takes {plural(space, 'space')}"
        if space > spaces:
            yield Advice(key, f"nobody can keep {good}: {takes}, and storage holds at most {spaces}")
        elif space > capacity and any(good in kind.makes for kind in shared):
            message = f"no cart can bring {good} home: {takes}, and a cart carries {capacity}"
            yield Advice(key, message, "lower its space, or raise carts.capacity")


def _sharing(rules: Rules, reach: Reach) -> Iterator[Advice]:
    if rules.share != "batches" or rules.players.max == 1:
        return
    kinds = rules.buildings.items()
    whole = [id_ for id_, kind in kinds if kind.batches == 1 and kind.settlers > 1 and kind.makes]
    if whole := [id_ for id_ in whole if reach.shared(id_)]:
        message = (
            f'with share = "batches", a building of one batch gives all its output to one contributor: '
            f"{listed(whole, most=8)}"
        )
        yield Advice(("share",), message, 'set share = "goods" to divide it, as section 5 intends')


def _objective(rules: Rules, reach: Reach, id_: str) -> Iterator[Advice]:
    needs = rules.objectives[id_].needs
    goods = [good for good in needs.goods if good not in reach.goods]
    kinds = [kind for kind in needs.buildings if not reach.placed(kind)]
    obstacles = {
        "houses": needs.houses > rules.house.max and f"house.max is {rules.house.max}",
        "goods": goods and f"nobody can get {listed(goods, 'or')}",
        "buildings": kinds and f"nobody can place {listed(kinds, 'or')}",
    }
    for key, obstacle in obstacles.items():
        if obstacle:
            yield Advice(("objectives", id_, "needs", key), f"the objective {id_} cannot be met: {obstacle}")


def _carts(rules: Rules, reach: Reach) -> Iterator[Advice]:
    if any(map(reach.shared, rules.buildings)):
        for name in ("count", "capacity", "speed"):
            if name == "capacity" and 0 in rules.odd_sizes.values():
                continue  # a good that takes no space still fits
            if not getattr(rules.carts, name):
                yield Advice(
                    ("carts", name), f"with carts.{name} = 0, nothing comes home from the common area"
                )
