"""The state of a game as plain data, for `state`, pins and `diff`."""

from typing import Any

from thorganby_cli.engine.events import Stash
from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.words import listed
from thorganby_cli.games.thorganby.hexes import Hex, label, labels
from thorganby_cli.games.thorganby.moves.housing import population
from thorganby_cli.games.thorganby.moves.piles import tiles_left
from thorganby_cli.games.thorganby.moves.storage import spaces
from thorganby_cli.games.thorganby.state import COMMON, SECRET_PLAN, Area, Building, Player, State


def player_details(state: State, player: Player) -> dict[str, Any]:
    is_secret = player.plan is SECRET_PLAN
    plan = None if is_secret else player.plan
    return {
        "houses": player.houses,
        "settlers": population(state.rules, player.houses),
        "spaces": spaces(state.rules, player),
        "board": player.board,
        "unplaced": list(player.home.unplaced),
        "carts": [{"at": cart.where, "holds": nonzero(cart.load.goods)} for cart in player.carts],
        "plan": None if plan is None else {building.place: count for building, count in plan.items()},
        "secret_plan": is_secret,
        "lost": player.lost,
        "objectives": list(player.objectives),
    }


def plan_in_words(plan: dict[Building, int]) -> str:
    sent = listed(f"{count} to {building.place}" for building, count in plan.items())
    return "made" if plan is SECRET_PLAN else sent or "nobody goes out"


def board_details(state: State) -> dict[str, Any]:
    eras = zip(state.piles["terrain"], state.piles["buildings"], strict=True)
    return {
        "active": state.active.name,
        "common": [_hex(state, state.common, hex_) for hex_ in sorted(state.common.terrain)],
        "homes": {
            p.name: [_hex(state, p.home, hex_) for hex_ in sorted(p.home.terrain)] for p in state.players
        },
        "eras": [{"terrain": dict(terrain), "buildings": dict(buildings)} for terrain, buildings in eras],
        "tiles_left": tiles_left(state) if state.rules.eras else None,
        "unseen_tiles": state.unseen_tiles,
        "last_round": state.last_round,
    }


def _hex(state: State, area: Area, hex_: Hex) -> dict[str, Any]:
    building = area.building_on(hex_)
    crew = state.crews.get(building, {}) if building and building.hex == hex_ else {}
    lying = (
        {}
        if area.is_home
        else {p.name: nonzero(p.on_hexes[hex_].goods) for p in state.players if hex_ in p.on_hexes}
    )
    return {
        "at": label(hex_),
        "terrain": area.terrain[hex_],
        "building": building and building.kind,
        "name": building and building.name,
        "covers": labels(building.hexes) if building else [],
        "settlers": {state.players[seat].name: count for seat, count in crew.items()},
        "goods": {name: goods for name, goods in lying.items() if goods},
    }


def pieces(state: State, player: Player | None) -> dict[str, str]:
    area = player.home if player else state.common
    found = {f"{area.where}:{label(hex_)}": [area.terrain[hex_]] for hex_ in sorted(area.terrain)}
    for hex_, building in area.buildings.items():
        found.setdefault(f"{area.where}:{label(hex_)}", []).append(building.kind)
        for other in building.more:
            found.setdefault(f"{area.where}:{label(other)}", []).append(f"{building.kind} of {label(hex_)}")
    found["unplaced"] = sorted(area.unplaced)
    if player:
        found |= {f"{COMMON}:{label(at)}": _counts(player.on_hexes[at]) for at in sorted(player.on_hexes)}
        found |= {f"cart:{cart.number}": [f"at {cart.where}", *_counts(cart.load)] for cart in player.carts}
    return {place: " + ".join(things) for place, things in found.items() if things}


def _counts(stash: Stash) -> list[str]:
    return [f"{count} {good}" for good, count in sorted(stash.goods.items()) if count]
