"""The one spelling of each line: ids throughout, and buildings named by place."""

from typing import Any

from thorganby_cli.engine.goods import read_goods
from thorganby_cli.engine.lines import Line
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import label, read_hex
from thorganby_cli.games.thorganby.naming import ordered_building, planned_building
from thorganby_cli.games.thorganby.setup import USUAL_BOARD
from thorganby_cli.games.thorganby.state import State, where
from thorganby_cli.games.thorganby.tiles import read_tile
from thorganby_cli.games.thorganby.transport import read_destination, stash_at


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
