"""The table and its lines as plain data, by id."""

from typing import Any

from thorganby_cli.core.goods import nonzero, read_goods
from thorganby_cli.core.lines import Line
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import Hex, label, read_hex
from thorganby_cli.games.thorganby.housing import population
from thorganby_cli.games.thorganby.naming import ordered_building, planned_building
from thorganby_cli.games.thorganby.setup import USUAL_BOARD
from thorganby_cli.games.thorganby.state import Area, Player, State, where
from thorganby_cli.games.thorganby.storage import spaces
from thorganby_cli.games.thorganby.tiles import read_tile, tiles_left
from thorganby_cli.games.thorganby.transport import read_destination, stash_at


def details(state: State, player: Player) -> dict[str, Any]:
    return {
        "houses": player.houses,
        "settlers": population(state.rules, player.houses),
        "spaces": spaces(state.rules, player),
        "board": player.board,
        "carts": [{"at": cart.where, "holds": nonzero(cart.load.goods)} for cart in player.carts],
        "plan": None if player.plan is None else {building.place: n for building, n in player.plan.items()},
    }


def board(state: State) -> dict[str, Any]:
    eras = zip(state.piles["terrain"], state.piles["buildings"], strict=True)
    return {
        "active": state.active.name,
        "common": [_hex(state, state.common, hex_) for hex_ in sorted(state.common.terrain)],
        "homes": {
            p.name: [_hex(state, p.home, hex_) for hex_ in sorted(p.home.terrain)] for p in state.players
        },
        "eras": [{"terrain": dict(terrain), "buildings": dict(buildings)} for terrain, buildings in eras],
        "tiles_left": tiles_left(state) if state.rules.eras else None,
        "last_round": state.last_round,
    }


def _hex(state: State, area: Area, hex_: Hex) -> dict[str, Any]:
    building = area.buildings.get(hex_)
    crew = state.crews.get(building, {}) if building else {}
    piles = (
        {}
        if area.is_home
        else {p.name: nonzero(p.piles[hex_].goods) for p in state.players if hex_ in p.piles}
    )
    return {
        "at": label(hex_),
        "terrain": area.terrain[hex_],
        "building": building and building.kind,
        "name": building and building.name,
        "settlers": {player.name: count for player, count in crew.items()},
        "goods": {name: goods for name, goods in piles.items() if goods},
    }


def _label(typed: str) -> str:
    return label(read_hex(typed))


def canonical(state: State, line: Line) -> dict[str, Any]:
    kinds = state.rules.kind_names
    match line:
        case lines.Header():
            return {"boards": {p.name: p.board for p in state.players if p.board != USUAL_BOARD} or None}
        case lines.Settle():
            entries = [
                lines.StartingBuilding(kinds[b.building], _label(b.at), b.name) for b in line.buildings
            ]
            return {"buildings": entries}
        case lines.Terrain():
            return {"terrain": state.rules.terrain_names[line.terrain], "at": [*map(_label, line.at)]}
        case lines.Build():
            return {"building": kinds[line.building], "at": _label(line.at)}
        case lines.DiscardTile():
            return {"tile": read_tile(state, line.tile)[1]}
        case lines.Plan():
            player = state.player(line.player)
            return {
                "send": [
                    lines.Allocation(planned_building(state, player, a.to).place, a.settlers)
                    for a in line.send
                ]
            }
        case lines.Produce():
            return {"order": [ordered_building(state, typed).place for typed in line.order]}
        case lines.Cart():
            return {"to": where(read_destination(line.to))}
        case lines.Load() | lines.Unload() | lines.Discard():
            return {"goods": read_goods(state.rules.good_names, line.goods)}
        case lines.Expect() | lines.Adjust() if line.at is not None and line.player is not None:
            return {"at": stash_at(state, state.player(line.player), line.at).place}
    return {}
