"""The legal moves summed up for people to read, by player and by type."""

from collections.abc import Iterator

from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.moves import legal_among
from thorganby_cli.engine.results import Option
from thorganby_cli.engine.words import amounts, listed, plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import labels
from thorganby_cli.games.thorganby.moves.allocation import workplaces
from thorganby_cli.games.thorganby.moves.housing import HouseMove, house_cost, workforce
from thorganby_cli.games.thorganby.moves.objectives import ObjectiveMove
from thorganby_cli.games.thorganby.moves.phases import awaited
from thorganby_cli.games.thorganby.moves.piles import on_offer
from thorganby_cli.games.thorganby.moves.placement import building_sites, with_each_first
from thorganby_cli.games.thorganby.moves.production import default_order
from thorganby_cli.games.thorganby.moves.redirection import RedirectMove
from thorganby_cli.games.thorganby.moves.rounds import EndRoundMove
from thorganby_cli.games.thorganby.moves.setup import starting_kinds, starting_range
from thorganby_cli.games.thorganby.moves.storage import DiscardMove, overflow
from thorganby_cli.games.thorganby.moves.tiles import BuildMove, DiscardTileMove, TerrainMove, why_discarded
from thorganby_cli.games.thorganby.moves.transport import CartMove, LoadMove, UnloadMove, room_on, steps_left
from thorganby_cli.games.thorganby.state import Area, Building, Player, State, where

_MOST_SHOWN = 10

_Sites = dict[str, list[list[str]]]
"""By building or by area, the labels of each site."""


def options(state: State) -> Iterator[Option]:
    by_phase = {
        "setup": _settling,
        "tile": _tiles,
        "plan": _plans,
        "produce": _production,
        "actions": _actions,
    }
    for player in state.present:
        yield from _redirects(state, player)
    for player in awaited(state):
        yield from by_phase[state.phase](state, player)
    if any(EndRoundMove.legal(state, state.acting)):
        yield Option("end-round", None, "end the round")
    for player in state.present:
        if open_ := [move.objective for move in ObjectiveMove.legal(state, player)]:
            yield Option("objective", player.name, f"claim {_either(open_)}", {"objectives": open_})


def _either(places: list[str]) -> str:
    return listed(places, "or", most=_MOST_SHOWN)


def _sites(state: State, area: Area, kind: str) -> list[list[str]]:
    return [labels(site) for site in building_sites(state, area, kind)]


def _either_site(sites: list[list[str]]) -> str:
    return _either([" ".join(site) for site in sites])


def _places(sites: _Sites) -> dict[str, list[lines.Site]]:
    """Each way in which a line can give the sites."""
    return {
        name: [lines.as_site(hexes) for site in some for hexes in with_each_first(site)]
        for name, some in sites.items()
    }


def _settling(state: State, player: Player) -> Iterator[Option]:
    wanted, mix = starting_range(state.rules, player.board), state.rules.setup_of(player.board).buildings
    kinds = starting_kinds(state.rules, player.board)
    sites = {kind: some for kind in kinds if (some := _sites(state, player.home, kind))}
    choices = "; ".join(f"{kind} on {_either_site(some)}" for kind, some in sites.items())
    data: dict[str, object] = {"min": wanted.min, "max": wanted.max, "places": _places(sites)}
    if mix is not None:
        data["buildings"] = list(mix)
    what = f"{wanted.min} to {wanted.max} buildings" if mix is None else listed(mix) or "no buildings"
    yield Option("settle", player.name, f"place {what}: {choices}".removesuffix(": "), data)


def _tiles(state: State, player: Player) -> Iterator[Option]:
    discards = {
        (move.pile, move.tile): why_discarded(state, move) for move in DiscardTileMove.legal(state, player)
    }
    for terrain in on_offer(state, "terrain"):
        such_as = {
            area.where: labels(move.hexes)
            for area in (player.home, state.common)
            if (move := next(legal_among(state, TerrainMove.in_area(state, player, terrain, area)), None))
        }
        text = "; ".join(f"{name}, such as {' '.join(hexes)}" for name, hexes in such_as.items())
        data = {"terrain": terrain, "examples": such_as}
        if such_as or not state.rules.adjacency.in_use:
            yield Option(
                "terrain", player.name, f"{terrain}: {text or 'no place touches enough sides'}", data
            )
        if why := discards.get(("terrain", terrain)):
            yield Option("discard-tile", player.name, f"{terrain}: {why}", {"tile": terrain})
    for kind in on_offer(state, "buildings"):
        # Its sites differ in nothing that a rule looks at, so one move is judged for them all.
        if any(legal_among(state, BuildMove.of_kind(state, player, kind))):
            sites: _Sites = {area.where: _sites(state, area, kind) for area in (player.home, state.common)}
            text = "; ".join(f"{name} {_either_site(some)}" for name, some in sites.items() if some)
            cost = dict(state.rules.buildings[kind].cost)
            what = f"{kind}, for {amounts(cost)}" if cost else kind
            offer = {"building": kind, "places": _places(sites), **({"cost": cost} if cost else {})}
            yield Option("build", player.name, f"{what}: {text}", offer)
        if why := discards.get(("buildings", kind)):
            yield Option("discard-tile", player.name, f"{kind}: {why}", {"tile": kind})


def _plans(state: State, player: Player) -> Iterator[Option]:
    needs = {each: state.rules.buildings[each.kind].settlers for each in workplaces(state, player)}
    yield _sending("plan", player, workforce(state.rules, player), "settler", needs)


def _redirects(state: State, player: Player) -> Iterator[Option]:
    moves = RedirectMove.legal(state, player)
    if needs := {building: move.room(state, building) for move in moves for building, _ in move.send}:
        yield _sending("redirect", player, player.lost, "lost settler", needs)


def _sending(type_: str, player: Player, settlers: int, noun: str, needs: dict[Building, int]) -> Option:
    to = listed((f"{building.title} (needs {count})" for building, count in needs.items()), "or")
    data = {"settlers": settlers, "needs": {building.place: count for building, count in needs.items()}}
    return Option(type_, player.name, f"send up to {plural(settlers, noun)} to {to or 'nowhere'}", data)


def _production(state: State, player: Player) -> Iterator[Option]:
    order = default_order(state)
    text = f"in any order; by default {listed(b.title for b in order)}" if order else "nothing is activated"
    yield Option("produce", player.name, text, {"order": [building.place for building in order]})


def _actions(state: State, player: Player) -> Iterator[Option]:
    steps = list(CartMove.legal(state, player))
    loads, unloads = list(LoadMove.legal(state, player)), list(UnloadMove.legal(state, player))
    for cart in player.carts:
        which = f"cart {cart.number} at {cart.where}"
        if reach := [where(move.end) for move in steps if move.cart is cart]:
            data = {"cart": cart.number, "steps": steps_left(state, player, cart), "to": reach}
            yield Option("cart", player.name, f"{which}: step to {_either(reach)}", data)
        if ground := next((move.ground for move in loads if move.cart is cart), None):
            goods, room = nonzero(ground.goods), room_on(state, cart)
            data = {"cart": cart.number, "room": room, "goods": goods}
            yield Option("load", player.name, f"{which}: {amounts(goods)} to hand; room for {room}", data)
        if any(move.cart is cart for move in unloads):
            goods = nonzero(cart.load.goods)
            yield Option(
                "unload", player.name, f"{which}: {amounts(goods)}", {"cart": cart.number, "goods": goods}
            )
    if any(HouseMove.legal(state, player)):
        cost = dict(house_cost(state.rules, player.houses))
        yield Option("house", player.name, f"build a house for {amounts(cost)}", {"cost": cost})
    if any(DiscardMove.legal(state, player)):
        excess = overflow(state.rules, player)
        text = f"{plural(excess, 'good')} must leave storage before the round ends"
        yield Option("discard", player.name, text, {"excess": excess})
