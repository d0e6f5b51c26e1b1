"""The table as a `position` line, and in words."""

from thorganby_cli.custom.scoring import rule_points
from thorganby_cli.engine.gaps import Facts, SecretSubject
from thorganby_cli.engine.goods import POINTS, nonzero
from thorganby_cli.engine.words import listed
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import as_site, label, labels
from thorganby_cli.games.thorganby.moves.allocation import allocations
from thorganby_cli.games.thorganby.moves.piles import tiles_left
from thorganby_cli.games.thorganby.position.areas import laid_tiles
from thorganby_cli.games.thorganby.state import Area, Player, State


def describe(state: State) -> lines.PositionLine:
    eras = zip(state.piles["terrain"], state.piles["buildings"], strict=True)
    redirects = [
        lines.Redirected(state.players[seat].name, allocations(send.items()))
        for seat, send in state.redirects
    ]
    return lines.PositionLine(
        round=state.round or None,
        finished=state.finished,
        phase=None if state.finished else state.phase,
        active=state.active.name,
        common=lines.AreaPosition(terrain=_terrain(state, state.common), buildings=_common_buildings(state)),
        players={player.name: _village(state, player) for player in state.players},
        eras=[lines.EraLeft(nonzero(terrain), nonzero(buildings)) for terrain, buildings in eras],
        discarded=[tile for _, tile in state.discarded],
        unseen_tiles=state.unseen_tiles,
        last_round=state.last_round or 0,
        redirects=redirects if redirects or state.rules.redirect_lost else None,
    )


def _terrain(state: State, area: Area) -> list[lines.LaidTile]:
    return [lines.LaidTile(terrain, labels(hexes)) for terrain, hexes in laid_tiles(state, area)]


def standing_buildings(area: Area) -> list[lines.StandingBuilding]:
    placed = [
        lines.StandingBuilding(b.kind, as_site(labels(b.hexes)), b.name) for b in area.buildings.values()
    ]
    return placed + [lines.StandingBuilding(kind) for kind in area.unplaced]


def _common_buildings(state: State) -> list[lines.StandingBuilding]:
    buildings = standing_buildings(state.common)
    for each, building in zip(buildings, state.common.buildings.values(), strict=False):
        if state.rules.custom and building.placed_by is not None:
            each.by = state.players[building.placed_by].name
    return buildings


def _village(state: State, player: Player) -> lines.Village:
    acting, plan = state.phase == "actions" and not state.finished, player.plan
    lying = {label(hex_): nonzero(stash.goods) for hex_, stash in player.on_hexes.items()}
    return lines.Village(
        terrain=_terrain(state, player.home),
        buildings=standing_buildings(player.home) if player.settled else None,
        starting=list(player.starting),
        holds=nonzero(player.holds.goods),
        houses=player.houses,
        carts=[lines.CartPosition(cart.where, nonzero(cart.load.goods), cart.steps) for cart in player.carts],
        on_hexes={at: goods for at, goods in lying.items() if goods},
        points=player.points.goods.get(POINTS, 0) - rule_points(state, player),
        plan=None if plan is None else allocations(plan.items()),
        lost=player.lost if acting else None,
        new_houses=player.new_houses if acting else None,
        objectives=list(player.objectives) if state.rules.objectives else None,
    )


def facts(state: State) -> Facts:
    found: Facts = {
        ("", "round"): str(state.round or "setup"),
        ("", "phase"): "over" if state.finished else state.phase,
        ("", "active player"): state.active.name,
        ("", "the common area"): _pieces(state, state.common),
    }
    for player in state.players:
        name, plan = player.name, (player.plan or {}).items()
        found[name, "home"] = _pieces(state, player.home)
        found[name, "houses"] = str(player.houses)
        found[name, SecretSubject("plan")] = listed(f"{sent} to {to.place}" for to, sent in plan) or "none"
        found[name, "objectives"] = list(player.objectives)
        sent_on = [each for seat, send in state.redirects if seat == player.seat for each in send.items()]
        found[name, "redirect"] = listed(f"{sent} to {to.place}" for to, sent in sent_on) or "none"
        for cart in player.carts:
            found[name, cart.load.place] = f"at {cart.where}"
    found["", "discarded tiles"] = [tile for _, tile in state.discarded]
    found["", "tiles left"] = str(tiles_left(state))
    found["", "last round"] = str(state.last_round or "not known")
    return found


def _pieces(state: State, area: Area) -> list[str]:
    tiles = [f"{terrain} on {' '.join(labels(sorted(hexes)))}" for terrain, hexes in laid_tiles(state, area)]
    named = {b: f' called "{b.name}"' if b.name else "" for b in area.buildings.values()}
    return [
        *tiles,
        *(f"{b.kind} on {' '.join(labels(b.hexes))}{name}" for b, name in named.items()),
        *area.unplaced,
    ]
