"""Thorganby's table as pieces: the common area, each home, and each player's goods."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import ceil, sqrt
from typing import Any, Literal

from msgspec import Struct

from thorganby_cli.engine.words import amounts, listed, plural
from thorganby_cli.games.thorganby.hexes import Hex, coordinates, label
from thorganby_cli.games.thorganby.moves.housing import population
from thorganby_cli.games.thorganby.moves.piles import tiles_left
from thorganby_cli.games.thorganby.moves.storage import spaces, stored
from thorganby_cli.games.thorganby.state import COMMON, Area, Player, State
from thorganby_cli.games.thorganby.views.terrain import tints
from thorganby_cli.render import svg
from thorganby_cli.render.timeline import Fact, Piece, Timeline

HEX = 100
_TILES, _BUILDINGS, _TOKENS = range(3)
_TOKENS_IN_A_ROW = 3
_TOKEN_WIDTH, _TOKEN_HEIGHT = 31, 22
_WIDEST_GAP = 3


class Placed(Piece, frozen=True):
    hexes: tuple[Hex, ...]


class Tile(Placed, frozen=True):
    terrain: str


class Building(Placed, frozen=True):
    title: str
    name: str | None


class Token(Struct, frozen=True):
    shape: Literal["settlers", "goods", "cart"]
    seat: int
    count: int
    meaning: str


class Tokens(Placed, frozen=True):
    tokens: tuple[Token, ...]

    def spread(self) -> list[tuple[Token, float, float, float]]:
        """Each with its place below the middle of the hex and its scale, which shrinks in a crowd."""
        across = max(_TOKENS_IN_A_ROW, ceil(sqrt(2 * len(self.tokens) - 1)))
        scale = _TOKENS_IN_A_ROW / across
        rows = [self.tokens[start : start + across] for start in range(0, len(self.tokens), across)]
        return [
            (token, (x - (len(row) - 1) / 2) * _TOKEN_WIDTH * scale, (y + 0.5) * _TOKEN_HEIGHT * scale, scale)
            for y, row in enumerate(rows)
            for x, token in enumerate(row)
        ]


class Frame:
    """Room for every hex that an area will ever have. A waiver can put them far apart, so gaps shrink."""

    def __init__(self, hexes: Iterable[Hex]) -> None:
        hexes = set(hexes) or {0}
        self._columns, self._rows = map(_squeezed, zip(*map(coordinates, hexes), strict=True))
        self.box = svg.bounds(map(self._axial, hexes), HEX)

    def centre(self, hex_: Hex) -> svg.Point:
        return svg.centre(self._axial(hex_), HEX)

    def outline(self, hexes: Iterable[Hex]) -> str:
        return svg.outline(map(self._axial, hexes), HEX)

    def _axial(self, hex_: Hex) -> svg.Axial:
        column, row = coordinates(hex_)
        return self._columns[column], self._rows[row]


def _squeezed(numbers: Iterable[int]) -> dict[int, int]:
    ordered = sorted(set(numbers))
    places, place, before = {}, 0, ordered[0]
    for number in ordered:
        place += min(number - before, _WIDEST_GAP)
        places[number], before = place, number
    return places


def contents(state: State, timeline: Timeline) -> dict[str, Any]:
    pieces = {slot: [clip.piece for clip in timeline.appearances(slot)] for slot in _areas(state)}
    # A change of rules may have removed a terrain that is on the table.
    laid = [piece.terrain for some in pieces.values() for piece in some if isinstance(piece, Tile)]
    return {
        "hex": HEX,
        "label": label,
        "frames": {
            slot: Frame(hex_ for piece in some if isinstance(piece, Placed) for hex_ in piece.hexes)
            for slot, some in pieces.items()
        },
        "tints": tints([*state.rules.terrains, *laid]),
    }


def pieces(state: State) -> Iterator[Piece]:
    for slot, area in _areas(state).items():
        yield from _area(state, area, slot)
    for player in state.players:
        yield from _village(state, player)
    if state.rules.eras:
        yield Fact("supply", 0, "Tiles left", str(tiles_left(state)))
    if state.last_round:
        yield Fact("supply", 1, "Last round", str(state.last_round))


def _areas(state: State) -> dict[str, Area]:
    return {COMMON: state.common} | {f"home {player.seat}": player.home for player in state.players}


def _area(state: State, area: Area, slot: str) -> Iterator[Piece]:
    tiles: dict[tuple[Hex, str], list[Hex]] = defaultdict(list)
    for hex_, terrain in area.terrain.items():
        tiles[area.tile_at[hex_], terrain].append(hex_)
    for (_, terrain), hexes in tiles.items():
        yield Tile(slot, _TILES, tuple(hexes), terrain)
    for hex_, building in area.buildings.items():
        yield Building(slot, _BUILDINGS, (hex_,), state.rules.title(building.kind), building.name)
    tokens: dict[Hex, list[Token]] = defaultdict(list)
    for hex_, token in _tokens(state, area):
        tokens[hex_].append(token)
    for hex_, some in tokens.items():
        yield Tokens(slot, _TOKENS, (hex_,), tuple(some))


def _tokens(state: State, area: Area) -> Iterator[tuple[Hex, Token]]:
    for building, crew in state.crews.items():
        for seat, count in crew.items() if building.home == area.seat else ():
            player = state.players[seat]
            yield building.hex, Token("settlers", player.seat, count, plural(count, "settler"))
    for player in () if area.is_home else state.players:
        for hex_, stash in player.on_hexes.items():
            if count := sum(stash.goods.values()):
                yield hex_, Token("goods", player.seat, count, amounts(stash.goods))
        for cart in player.carts:
            if cart.at is not None:
                load = cart.load.goods
                yield cart.at, Token("cart", player.seat, sum(load.values()), f"cart with {amounts(load)}")


def _village(state: State, player: Player) -> Iterator[Fact]:
    rules = state.rules
    people = f"{plural(population(rules, player.houses), 'settler')}, {plural(player.houses, 'house')}"
    held = {good: player.holds.goods.get(good, 0) for good in rules.goods}
    facts = [
        ("Village", people),
        (f"Storage {stored(player)}/{spaces(rules, player)}", amounts(held, "empty")),
    ]
    facts += [(f"Cart at {cart.where}", amounts(cart.load.goods, "empty")) for cart in player.carts]
    if player.home.unplaced:
        facts.append(("Built, hex not recorded", listed(map(rules.title, player.home.unplaced))))
    for order, fact in enumerate(facts):
        yield Fact(f"facts {player.seat}", order, *fact)
    for order, stash in enumerate(player.on_hexes.values(), len(facts)):
        if any(stash.goods.values()):
            yield Fact(f"facts {player.seat}", order, f"On {stash.place}", amounts(stash.goods))
