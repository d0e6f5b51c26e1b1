"""Construct a Building."""

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect, Goods
from thorganby_cli.engine.goods import covers
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.little_town.codes import CONSTRUCTION
from thorganby_cli.games.little_town.conditions import note_site, note_town
from thorganby_cli.games.little_town.lines import Build
from thorganby_cli.games.little_town.scoring import score_early
from thorganby_cli.games.little_town.squares import read_free_square
from thorganby_cli.games.little_town.state import Player, Site, State
from thorganby_cli.games.little_town.substitution import (
    cannot_afford,
    due,
    pay,
    read_substitute,
    substitution_for,
)
from thorganby_cli.games.little_town.turns import end_turn, start_turn


def copies_left(state: State, building: str) -> int:
    copies = state.rules.buildings[building].copies
    left = ((building in state.market) if copies is None else copies) - state.built.get(building, 0)
    return left if left > 0 else 0


def on_offer(state: State) -> list[str]:
    return [id_ for id_ in dict.fromkeys([*state.rules.piles, *state.market]) if copies_left(state, id_)]


def houses_left(state: State, player: Player) -> int:
    return max(0, state.setup.houses - len(player.sites))


def affordable(state: State, player: Player) -> dict[str, Goods]:
    """What the player can build, each with the least substitution that it needs."""
    if not houses_left(state, player):
        return {}
    rules, held = state.rules, player.holds.goods
    needs = {id_: substitution_for(rules, held, rules.buildings[id_].cost) for id_ in on_offer(state)}
    return {id_: substitute for id_, substitute in needs.items() if substitute is not None}


def build(state: State, line: Build, ctx: Context) -> None:
    player, rules = start_turn(state, line.player, ctx), state.rules
    id_ = rules.building_names[line.building]
    building, title = rules.buildings[id_], rules.title(id_)
    square = read_free_square(state, line.at, CONSTRUCTION)
    if not copies_left(state, id_):
        ctx.breach(_not_in_market(state, id_))
    if not houses_left(state, player):
        message = (
            f"{player.name} has no house left, having started with {plural(state.setup.houses, 'house')}"
        )
        key = ("setup", str(len(state.players)), "houses")
        ctx.breach(
            Refusal("no-house-left", message, keys=[key], player=player.name, houses=state.setup.houses)
        )
    cost = building.cost
    substitute = read_substitute(line.substitute, cost) if line.substitute else {}
    if not covers(player.holds.goods, due(rules, cost, substitute)):
        deed, key = f"build the {title}", ("buildings", id_, "cost")
        ctx.breach(cannot_afford(state, player, cost, substitute, deed, CONSTRUCTION, key))

    label = state.board.labels[square]
    text = f"{player.name} builds the {title} on {label}"
    ctx.emit(Effect("build", text, player.name, id_, building.vp, label))
    pay(state, player, cost, substitute, "build", f"cost of the {title}", ctx, id_)
    site = state.sites[square] = Site(id_, square, player.seat, ctx.line)
    player.sites += (site,)
    state.built[id_] = state.built.get(id_, 0) + 1
    score_early(state, player, building.vp, f"points of the {title}", ctx, id_)
    note_site(state, player, site, ctx)
    note_town(state, player, ctx)
    end_turn(state, player, ctx)


def _not_in_market(state: State, id_: str) -> Refusal:
    rules = state.rules
    title, copies = rules.title(id_), rules.buildings[id_].copies
    sites = [site for site in state.sites.values() if site.building == id_]
    if copies is not None:
        message = f"the {title} pile, of {copies}, is used up"
    elif sites:
        message = f"the {state.describe(sites[0])} was already built, at line {sites[0].line}"
    else:
        message = f"the {title} is not in the market that the header gives"
    offer = on_offer(state)
    keys = [] if copies is None else [("buildings", id_, "copies")]
    help = [f"on offer: {listed(offer) or 'nothing'}"]
    return Refusal("not-in-market", message, help=help, keys=keys, building=id_, on_offer=offer)
