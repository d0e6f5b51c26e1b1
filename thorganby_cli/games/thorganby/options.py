"""What may be done next, by kind. Each answer comes from the module that holds the rule."""

from collections.abc import Iterator

from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.results import Option
from thorganby_cli.engine.words import amounts, listed, plural
from thorganby_cli.games.thorganby import placement, tiles, transport
from thorganby_cli.games.thorganby.allocation import workplaces
from thorganby_cli.games.thorganby.hexes import labels
from thorganby_cli.games.thorganby.housing import can_build_house, workforce
from thorganby_cli.games.thorganby.phases import awaited
from thorganby_cli.games.thorganby.production import default_order
from thorganby_cli.games.thorganby.setup import starting_kinds
from thorganby_cli.games.thorganby.state import COMMON, HOME, Player, State, where
from thorganby_cli.games.thorganby.storage import overflow, overflowing

_MOST_SHOWN = 10


def options(state: State) -> Iterator[Option]:
    by_phase = {
        "setup": _settling,
        "tile": _tiles,
        "plan": _plans,
        "produce": _production,
        "actions": _actions,
    }
    for player in awaited(state):
        yield from by_phase[state.phase](state, player)
    if state.phase == "actions" and not overflowing(state):
        yield Option("end-round", None, "end the round")


def _either(places: list[str]) -> str:
    return listed(places, "or", most=_MOST_SHOWN)


def _settling(state: State, player: Player) -> Iterator[Option]:
    rules, wanted = state.rules, state.rules.starting_buildings
    places = {
        kind: labels(placement.building_places(rules, player.home, kind)) for kind in starting_kinds(rules)
    }
    places = {kind: hexes for kind, hexes in places.items() if hexes}
    choices = "; ".join(f"{kind} on {_either(hexes)}" for kind, hexes in places.items())
    data = {"min": wanted.min, "max": wanted.max, "places": places}
    yield Option("settle", player.name, f"place {wanted.min} to {wanted.max} buildings: {choices}", data)


def _tiles(state: State, player: Player) -> Iterator[Option]:
    rules, areas = state.rules, {HOME: player.home, COMMON: state.common}
    examples = {name: labels(next(placement.terrain_places(rules, area), ())) for name, area in areas.items()}
    for terrain in tiles.on_offer(state, "terrain"):
        open_ = [name for name, area in areas.items() if placement.has_room_for(area, terrain)]
        such_as = {name: examples[name] for name in open_ if examples[name]}
        text = "; ".join(f"{name}, such as {' '.join(hexes)}" for name, hexes in such_as.items())
        data = {"terrain": terrain, "examples": such_as}
        yield Option("terrain", player.name, f"{terrain}: {text or 'no place touches enough sides'}", data)
    for kind in tiles.on_offer(state, "buildings"):
        places = {name: labels(placement.building_places(rules, area, kind)) for name, area in areas.items()}
        if text := "; ".join(f"{name} {_either(hexes)}" for name, hexes in places.items() if hexes):
            yield Option("build", player.name, f"{kind}: {text}", {"building": kind, "places": places})
        else:
            yield Option("discard-tile", player.name, f"{kind}: fits nowhere", {"tile": kind})


def _plans(state: State, player: Player) -> Iterator[Option]:
    needs = {
        building: state.rules.buildings[building.kind].settlers for building in workplaces(state, player)
    }
    settlers = workforce(state.rules, player)
    to = listed((f"{building.title} (needs {count})" for building, count in needs.items()), "or")
    data = {"settlers": settlers, "needs": {building.place: count for building, count in needs.items()}}
    yield Option("plan", player.name, f"send up to {plural(settlers, 'settler')} to {to or 'nowhere'}", data)


def _production(state: State, player: Player) -> Iterator[Option]:
    order = default_order(state)
    text = f"in any order; by default {listed(b.title for b in order)}" if order else "nothing is activated"
    yield Option("produce", player.name, text, {"order": [building.place for building in order]})


def _actions(state: State, player: Player) -> Iterator[Option]:
    for cart in player.carts:
        which, steps = f"cart {cart.number} at {cart.where}", transport.steps_left(state, player, cart)
        if steps and (reach := [where(end) for end in transport.destinations(state, cart.at)]):
            data = {"cart": cart.number, "steps": steps, "to": reach}
            yield Option("cart", player.name, f"{which}: step to {_either(reach)}", data)
        ground, room = transport.beside(state, player, cart), transport.room_on(state, cart)
        if ground and room and (goods := nonzero(ground.goods)):
            data = {"cart": cart.number, "room": room, "goods": goods}
            yield Option("load", player.name, f"{which}: {amounts(goods)} to hand; room for {room}", data)
        if ground and (goods := nonzero(cart.load.goods)):
            yield Option(
                "unload", player.name, f"{which}: {amounts(goods)}", {"cart": cart.number, "goods": goods}
            )
    if can_build_house(state.rules, player):
        cost = dict(state.rules.house.cost)
        yield Option("house", player.name, f"build a house for {amounts(cost)}", {"cost": cost})
    if (excess := overflow(state.rules, player)) > 0:
        text = f"{plural(excess, 'good')} must leave storage before the round ends"
        yield Option("discard", player.name, text, {"excess": excess})
