"""Thorganby's table as pieces: the common area, each home, and each player's goods."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, Literal

from markupsafe import Markup
from msgspec import Struct

from thorganby_cli.custom.survey import texts_about
from thorganby_cli.engine.words import amounts, listed, plural
from thorganby_cli.games.thorganby.descriptions import plan_in_words
from thorganby_cli.games.thorganby.hexes import Hex, as_hex, coordinates, label, read_hex
from thorganby_cli.games.thorganby.moves.housing import population
from thorganby_cli.games.thorganby.moves.piles import tiles_left
from thorganby_cli.games.thorganby.moves.storage import spaces, stored
from thorganby_cli.games.thorganby.state import COMMON, SECRET_PLAN, Area, Player, State
from thorganby_cli.games.thorganby.views.paper import paper_facts as paper_facts
from thorganby_cli.games.thorganby.views.terrain import tints
from thorganby_cli.render import svg
from thorganby_cli.render.timeline import Count, Drawn, Fact, Piece, SecretFact, Timeline

HEX = 100
_TILES, _BUILDINGS, _TOKENS, _SPOTS = range(4)
_TEXT = 22
_TOKEN_PLACES = (
    ["0 14"],
    ["-24 14", "24 14"],
    ["-24 14", "24 14", "0 36"],
    ["-24 13", "24 13", "-23 34", "23 34"],  # any lower, and they cover the labels of the hexes below
)
_WIDEST_GAP = 3


class Placed(Piece, frozen=True):
    hexes: tuple[Hex, ...]


class Tile(Placed, frozen=True):
    terrain: str


class Building(Placed, frozen=True):
    title: str
    name: str | None
    texts: tuple[str, ...]


class Spot(Placed, frozen=True):
    area: str
    is_laid: bool


class Token(Struct, frozen=True):
    shape: Literal["settlers", "goods", "cart"]
    seat: int
    count: int
    meaning: str


class Tokens(Placed, frozen=True):
    tokens: tuple[Token, ...]
    terrain: str

    def spread(self) -> list[tuple[str, tuple[Token, ...]]]:
        """Each token with its place on the hex. If there are too many, the last place stands for the rest."""
        *places, last = _TOKEN_PLACES[min(len(self.tokens), len(_TOKEN_PLACES)) - 1]
        return [*zip(places, zip(self.tokens), strict=False), (last, self.tokens[len(places) :])]


class Frame:
    """The layout of every hex that an area will ever have.

    Gaps shrink, as a waiver can put hexes far apart.
    """

    def __init__(self, hexes: Iterable[Hex]) -> None:
        hexes = set(hexes) or {0}
        self._columns, self._rows = map(_squeezed, zip(*map(coordinates, hexes), strict=True))
        self.place = cache(self._place)
        self.box = svg.bounds(map(self._axial, hexes), HEX)

    def _place(self, hex_: Hex) -> Markup:
        """The attributes that put a drawing on the hex."""
        centre = svg.points([svg.centre(self._axial(hex_), HEX)])
        return Markup(f'data-at="{label(hex_)}" transform="translate({centre})"')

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


def _counted(tag: str, count: int) -> str:
    """A token's text. A tag of two letters leaves room only for a dot."""
    sign = "\N{MIDDLE DOT}" if tag[1:] else "\N{MULTIPLICATION SIGN}"
    return f"{tag}{sign}{count}" if count else tag


def contents(state: State, timeline: Timeline) -> dict[str, Any]:
    pieces = {slot: [clip.piece for clip in timeline.appearances(slot)] for slot in _areas(state)}
    # A change of rules may have removed a terrain that is on the table.
    laid = [piece.terrain for some in pieces.values() for piece in some if isinstance(piece, Tile)]
    return {
        "hex": HEX,
        "text": _TEXT,
        "unspoken": ("commit", "idle", "share", "unpaid", "cart"),
        "label": label,
        "counted": _counted,
        "frames": {
            slot: Frame(hex_ for piece in some if isinstance(piece, Placed) for hex_ in piece.hexes)
            for slot, some in pieces.items()
        },
        "tints": tints([*state.rules.terrains, *laid], state.rules.terrain_colours),
    }


def lasting_pieces(state: State, drawn: Drawn) -> Iterator[Piece]:
    for slot, area in _areas(state).items():
        tiles: dict[tuple[Hex, str], list[Hex]] = defaultdict(list)
        for hex_, terrain in drawn.added(f"{slot} terrain", area.terrain):
            tiles[area.tile_at[hex_], terrain].append(hex_)
        for (_, terrain), hexes in tiles.items():
            yield Tile(slot, _TILES, tuple(hexes), terrain)
        for _, built in drawn.added(f"{slot} buildings", area.buildings):
            title, texts = state.rules.title(built.kind), _texts(state, built.kind)
            yield Building(slot, _BUILDINGS, built.hexes, title, built.name, texts)
            if text := state.rules.buildings[built.kind].text:
                yield Fact("texts", 0, title, text)


def is_a_place(typed: str) -> bool:
    return as_hex(typed) is not None


def spots(state: State, more: list[tuple[str, str]]) -> Iterator[Piece]:
    for slot, area in _areas(state).items():
        for hex_ in {*area.terrain, *(read_hex(at) for name, at in more if name == area.name)}:
            yield Spot(slot, _SPOTS, (hex_,), area.name, hex_ in area.terrain)


def _texts(state: State, kind: str) -> tuple[str, ...]:
    """The sentence on the building's tile, and the custom rules that name it."""
    custom = texts_about(state.game, state.standing_rules, kind)
    return tuple(filter(None, [state.rules.buildings[kind].text, *custom]))


def pieces(state: State) -> Iterator[Piece]:
    for slot, area in _areas(state).items():
        yield from _tokens_by_hex(state, area, slot)
    for player in state.players:
        yield from _village(state, player)
    yield Fact("supply", 0, "Active", state.active.name)
    if state.rules.eras:
        yield Fact("supply", 1, "Tiles left", str(tiles_left(state)))
    for era, (terrain, buildings) in enumerate(zip(*state.piles.values(), strict=True), 1):
        if terrain or buildings:
            yield _era(era, (*terrain.items(), *buildings.items()))

    for building in state.named.values():
        yield Fact("names", building.number, building.place, f'"{building.name}"')


@lru_cache
def _era(era: int, tiles: tuple[tuple[str, int], ...]) -> Fact:
    return Fact("supply", 1 + era, f"Era {era}", ", ".join(f"{count} {tile}" for tile, count in tiles))


@lru_cache(maxsize=1024)  # the same goods lie about for many steps
def _in_words(*goods: tuple[str, int], nothing: str = "nothing") -> str:
    return amounts(dict(goods), nothing)


def _areas(state: State) -> dict[str, Area]:
    return {COMMON: state.common} | {f"home {player.seat}": player.home for player in state.players}


def _tokens_by_hex(state: State, area: Area, slot: str) -> Iterator[Piece]:
    tokens: dict[Hex, list[Token]] = defaultdict(list)
    for hex_, token in _tokens(state, area):
        tokens[hex_].append(token)
    for hex_, some in tokens.items():
        yield Tokens(slot, _TOKENS, (hex_,), tuple(some), area.terrain.get(hex_, ""))


def _tokens(state: State, area: Area) -> Iterator[tuple[Hex, Token]]:
    for building, crew in state.crews.items():
        if building.home == area.seat:
            for seat, count in crew.items():
                player = state.players[seat]
                yield building.hex, Token("settlers", player.seat, count, plural(count, "settler"))
    if area.is_home:
        return
    for player in state.players:
        for cart in player.carts:
            if cart.at is not None:
                load = cart.load.goods
                yield (
                    cart.at,
                    Token("cart", player.seat, sum(load.values()), f"cart with {_in_words(*load.items())}"),
                )
    for player in state.players:  # last, since a crowded hex shows only its first tokens
        for hex_, stash in player.on_hexes.items():
            if count := sum(stash.goods.values()):
                yield hex_, Token("goods", player.seat, count, _in_words(*stash.goods.items()))


def _village(state: State, player: Player) -> Iterator[Piece]:
    rules, held = state.rules, player.holds.goods
    for order, good in enumerate(rules.goods):
        if count := held.get(good):
            yield Count(f"goods {player.seat}", order, good, count)
    slot = f"facts {player.seat}"
    yield Fact(slot, 0, "Storage", f"{stored(rules, player)}/{spaces(rules, player)}")
    yield Fact(slot, 1, "Settlers", str(population(rules, player.houses)))
    yield Fact(slot, 2, "Houses", str(player.houses))
    for cart in player.carts:
        yield Fact(
            slot,
            2 + cart.number,
            f"Cart {cart.number} at {cart.where}" if player.carts[1:] else f"Cart at {cart.where}",
            _in_words(*cart.load.goods.items(), nothing="empty"),
        )
    later = 3 + len(player.carts)
    if player.objectives:
        claimed = listed(rules.objectives[id_].name or id_ for id_ in player.objectives)
        yield Fact(slot, later + len(player.on_hexes), "Objectives", claimed)
    if player.home.unplaced:
        yield Fact(slot, later, "Built, hex not recorded", listed(map(rules.title, player.home.unplaced)))
    for order, stash in enumerate(player.on_hexes.values(), later):
        if any(stash.goods.values()):
            yield Fact(slot, order, f"On {stash.place}", _in_words(*stash.goods.items()))
    if state.phase == "plan" and (plan := player.plan) is not None:
        yield (Fact if plan is SECRET_PLAN else SecretFact)(slot, -1, "Plan", plan_in_words(plan))
