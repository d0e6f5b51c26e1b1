"""How a line of Thorganby gets written down wrongly."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import ClassVar

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Line, type_of
from thorganby_cli.engine.moves import AnyGameMove
from thorganby_cli.engine.slips import (
    ANOTHER_MOVE,
    MIXED_UP,
    NEIGHBOUR,
    OFF_BY_ONE,
    PART_LEFT_OUT,
    PART_TOO_MANY,
    Slip,
    SlipKind,
    Slips,
    other_amounts,
    spliced,
)
from thorganby_cli.engine.words import amounts, plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import (
    STEPS,
    TILE_HEXES,
    Hex,
    as_hex,
    is_tile,
    label,
    labels,
    read_hex,
)
from thorganby_cli.games.thorganby.lines import site_in_words
from thorganby_cli.games.thorganby.moves.allocation import PlanMove, workplaces
from thorganby_cli.games.thorganby.moves.naming import planned_building
from thorganby_cli.games.thorganby.moves.setup import SettleMove
from thorganby_cli.games.thorganby.moves.tiles import TerrainMove
from thorganby_cli.games.thorganby.state import COMMON, HOME, Building, State

_PIECES = (lines.Settle, lines.Terrain, lines.Build)


class ThorganbySlips(Slips[State]):
    optional: ClassVar[Mapping[type[Line], float]] = {
        lines.Cart: 0,
        lines.Load: 0,
        lines.House: 0,
        lines.Discard: 0,
        lines.Unload: 2,
        lines.Redirect: 0,
        lines.Objective: 0,
    }
    suspects: ClassVar[Mapping[str, tuple[type[Line], ...]]] = {
        **dict.fromkeys(("no-terrain", "wrong-terrain", "occupied", "unknown-name", "tile-fits"), _PIECES),
        **dict.fromkeys(
            ("overlap", "must-touch", "terrain-limit", "terrain-adjacency", "cart-range"), (lines.Terrain,)
        ),
    }

    def in_line(self, state: State, line: Line) -> Iterator[Slip]:
        match line:
            case lines.Settle():
                yield from _in_settle(state, line)
            case lines.Terrain():
                yield from _in_terrain(state, line)
            case lines.Build():
                yield from _in_build(state, line)
            case lines.Plan():
                yield from _in_plan(state, line)
            case lines.Redirect():
                yield from _in_allocations(state, line)
            case lines.Objective():
                for id_ in state.rules.objectives:
                    text = f"{line.player} claimed {id_}, not {line.objective}"
                    yield Slip(MIXED_UP, replace(line, objective=id_), text)
            case lines.Cart():
                for to in _beside(line.to):
                    text = f"{line.player}'s cart went to {to}, not {line.to}"
                    yield Slip(NEIGHBOUR, replace(line, to=to), text)
            case lines.Load() | lines.Unload() | lines.Discard():
                for kind, goods in other_amounts(line.goods, state.rules.goods):
                    if goods:
                        text = f"{line.player} {type_of(line)}ed {amounts(goods)}, not {amounts(line.goods)}"
                        yield Slip(kind, replace(line, goods=goods), text)

    def likeliest_first(self, moves: list[AnyGameMove], later: Iterable[Line]) -> Iterable[AnyGameMove]:
        """Terrain has thousands of places. It most likely lay under later buildings, and no later terrain."""
        if not (tiles := [move for move in moves if isinstance(move, TerrainMove)]):
            return moves
        clues: dict[tuple[str, Hex], int] = {}
        for line in later:
            if isinstance(line, lines.Terrain | lines.Build):
                area, is_terrain = line.player if line.area == HOME else COMMON, type(line) is lines.Terrain
                for at in lines.each_hex(line.at):
                    with suppress(Refusal):
                        clues.setdefault((area, read_hex(at)), -TILE_HEXES if is_terrain else 1)
        return sorted(tiles, key=lambda tile: -sum(clues.get((tile.area.name, at), 0) for at in tile.hexes))


def _beside(typed: str) -> list[str]:
    hex_ = as_hex(typed.rpartition(":")[2])
    return [] if hex_ is None else [label(hex_ + step) for step in STEPS]


def _slid(at: lines.Site) -> list[lines.Site]:
    """A building one step away, each way."""
    return [lines.as_site(list(hexes)) for hexes in zip(*map(_beside, lines.each_hex(at)), strict=False)]


def _in_settle(state: State, line: lines.Settle) -> Iterator[Slip]:
    for index, each in enumerate(line.buildings):
        what = f"{each.building} on {site_in_words(each.at)}"
        changes: list[tuple[SlipKind, list[lines.StartingBuilding], str]]
        changes = [(PART_TOO_MANY, [], f"did not start with the {what}")]
        for at in _slid(each.at):
            changes.append(
                (
                    NEIGHBOUR,
                    [replace(each, at=at)],
                    f"put the {each.building} on {site_in_words(at)}, not {site_in_words(each.at)}",
                )
            )
        for kind, new, text in changes:
            yield Slip(
                kind, replace(line, buildings=spliced(line.buildings, index, *new)), f"{line.player} {text}"
            )
    for move in SettleMove.resolve(state, state.player(line.player), line).extensions(state):
        more = move.placements[-1]
        text = f"{line.player} also started with the {more.kind} on {more.in_words}"
        yield Slip(PART_LEFT_OUT, move.line(), text)


def _in_terrain(state: State, line: lines.Terrain) -> Iterator[Slip]:
    hexes, whose = [read_hex(at) for at in line.at], f"{line.player}'s {line.terrain}"
    for step in STEPS:
        slid = labels(hex_ + step for hex_ in hexes)
        yield Slip(
            NEIGHBOUR, replace(line, at=slid), f"{whose} lay on {' '.join(slid)}, not {' '.join(line.at)}"
        )
    for index, hex_ in enumerate(hexes):
        for step in STEPS:
            if is_tile(moved := spliced(hexes, index, hex_ + step)):
                text = f"{whose} covered {label(hex_ + step)}, not {label(hex_)}"
                yield Slip(NEIGHBOUR, replace(line, at=labels(moved)), text)
    for terrain in state.rules.terrains:
        yield Slip(
            MIXED_UP, replace(line, terrain=terrain), f"{line.player} laid {terrain}, not {line.terrain}"
        )
    yield _in_other_area(line, whose)


def _in_build(state: State, line: lines.Build) -> Iterator[Slip]:
    whose = f"{line.player}'s {line.building}"
    for at in _slid(line.at):
        yield Slip(
            NEIGHBOUR,
            replace(line, at=at),
            f"{whose} went on {site_in_words(at)}, not {site_in_words(line.at)}",
        )
    for kind in state.rules.buildings:
        text = f"{line.player} placed the {kind}, not the {line.building}"
        yield Slip(MIXED_UP, replace(line, building=kind), text)
    yield _in_other_area(line, whose)


def _in_other_area(line: lines.Terrain | lines.Build, whose: str) -> Slip:
    if line.area == HOME:
        return Slip(MIXED_UP, replace(line, area=COMMON), f"{whose} was in the common area, not at home")
    return Slip(MIXED_UP, replace(line, area=HOME), f"{whose} was at home, not in the common area")


def _in_allocations(state: State, line: lines.Plan | lines.Redirect) -> Iterator[Slip]:
    for index, each in enumerate(line.send):
        for kind, new, text in _in_allocation(state, line, each):
            yield Slip(
                kind, replace(line, send=spliced(line.send, index, *new)), f"{line.player} sent {text}"
            )


def _in_plan(state: State, line: lines.Plan) -> Iterator[Slip]:
    yield from _in_allocations(state, line)
    player = state.player(line.player)
    # When each player commits one allocation in turn, its place on the sheet matters.
    places = range(len(line.send), -1, -1) if state.rules.commit == "one-per-lap" else [len(line.send)]
    for move in PlanMove.resolve(state, player, line).extensions(state):
        building, sent = move.send[-1]
        text = f"{line.player} also sent {plural(sent, 'settler')} to the {building.title}"
        for index in places:
            send = [*line.send[:index], lines.Allocation(building.place, sent), *line.send[index:]]
            yield Slip(PART_LEFT_OUT, replace(line, send=send), text)


def _in_allocation(
    state: State, line: lines.Plan | lines.Redirect, written: lines.Allocation
) -> Iterator[tuple[SlipKind, list[lines.Allocation], str]]:
    player, sent = state.player(line.player), written.settlers
    try:
        named: Building | None = planned_building(state, player, written.to)
    except Refusal:
        named = None
    what = f"the {named.title}" if named else written.to
    yield OFF_BY_ONE if sent == 1 else PART_TOO_MANY, [], f"nobody to {what}"
    for count in filter(None, (sent + 1, sent - 1)):
        yield (
            OFF_BY_ONE,
            [replace(written, settlers=count)],
            f"{plural(count, 'settler')} to {what}, not {sent}",
        )
    area, _, at = (named.place if named else written.to).rpartition(":")
    for building in workplaces(state, player):
        there, same_area = label(building.hex), not area or (building.home is None) == (area == COMMON)
        is_mixed_up = there == at or (named and named.kind == building.kind)
        kind = NEIGHBOUR if same_area and there in _beside(at) else MIXED_UP if is_mixed_up else ANOTHER_MOVE
        text = f"{plural(sent, 'settler')} to the {building.title}, not {what}"
        yield kind, [replace(written, to=building.place)], text
