"""The table: areas, buildings, carts and players."""

from copy import copy
from typing import Final, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.events import Event, Goods, Stash
from thorganby_cli.engine.state import BasePlayer, BaseState
from thorganby_cli.games.thorganby.hexes import Hex, label
from thorganby_cli.games.thorganby.ruleset import Rules

Where = Literal["common", "home"]
COMMON: Final = "common"
HOME: Final = "home"

Phase = Literal["setup", "tile", "plan", "produce", "actions"]
Pile = Literal["terrain", "buildings"]


class Building(Struct, frozen=True, eq=False, gc=False):
    kind: str
    home: int | None
    """The seat in whose home the building stands; None in the common area."""
    hex: Hex
    name: str | None
    number: int
    """The building's place in the order in which all buildings were placed."""
    place: str
    """`Ann:D4` or `common:M13`."""
    title: str
    more: tuple[Hex, ...] = ()
    """The other hexes of a larger building."""
    placed_by: int | None = None
    """The seat of whoever placed it, if that is known."""

    @property
    def hexes(self) -> tuple[Hex, ...]:
        return (self.hex, *self.more)

    def __str__(self) -> str:
        return self.title


SECRET_PLAN: Final[dict[Building, int]] = {}
"""Stands for a plan that is made but not revealed, in a state that is shown in public."""


Redirects = tuple[tuple[int, dict[Building, int]], ...]
"""A round's redirects in order, each with its seat."""


class AtBuilding(Event):
    """An event at a building. `words` takes what to call it, such as "the farm Ann:D4"."""

    building: Building

    @property
    def subject(self) -> str:
        return self.building.kind

    @property
    def place(self) -> str:
        return self.building.place

    @property
    def text(self) -> str:
        return self.words(f"the {self.building}")

    def words(self, building: str) -> str:
        raise NotImplementedError


class Area(Struct, eq=False):
    """The common area, or a player's home. Each has a grid of its own.

    A move only adds to `terrain` and `buildings`, so the report draws each entry once.
    """

    name: str
    seat: int | None = None
    terrain: dict[Hex, str] = {}
    """The terrain of each hex, in the order laid."""
    tile_at: dict[Hex, Hex] = {}
    """For each hex, the first hex of its tile."""
    counted: tuple[str, ...] = ()
    """The terrain of each tile that counts towards `home_terrain_limit`."""
    buildings: dict[Hex, Building] = {}
    """The buildings, by first hex."""
    covered: dict[Hex, Hex] = {}
    """For each other hex of a larger building, its first. Replace this dict; never change it."""
    unplaced: tuple[str, ...] = ()
    """The kinds of those buildings of a final table whose hexes were not recorded."""

    @property
    def is_home(self) -> bool:
        return self.seat is not None

    @property
    def where(self) -> Where:
        return COMMON if self.seat is None else HOME

    @property
    def title(self) -> str:
        return f"{self.name}'s home" if self.is_home else "the common area"

    def kinds(self) -> dict[str, int]:
        """How many buildings of each kind stand here."""
        counts: dict[str, int] = {}
        for kind in (*[building.kind for building in self.buildings.values()], *self.unplaced):
            counts[kind] = counts.get(kind, 0) + 1
        return counts

    def building_on(self, hex_: Hex) -> Building | None:
        return self.buildings.get(self.covered.get(hex_, hex_))

    def lay(self, terrain: str, hexes: list[Hex]) -> None:
        for hex_ in hexes:
            self.terrain[hex_] = terrain
            self.tile_at[hex_] = hexes[0]

    def copy(self) -> "Area":
        twin = copy(self)
        twin.terrain = self.terrain.copy()
        twin.tile_at = self.tile_at.copy()
        twin.buildings = self.buildings.copy()
        return twin


def where(at: Hex | None) -> str:
    """The name of a place where a cart can be."""
    return HOME if at is None else label(at)


class Cart(Struct, eq=False):
    number: int
    load: Stash
    at: Hex | None = None
    """The cart's hex, or None at home."""
    steps: int = 0

    @property
    def where(self) -> str:
        return where(self.at)


class Player(BasePlayer, kw_only=True):
    """A player and their village. `holds` is village storage."""

    board: str
    home: Area
    carts: list[Cart]
    points: Stash
    """The points from adjustments."""
    settled: bool = False
    starting: tuple[str, ...] = ()
    """The kinds of the player's starting buildings, which came from no pile."""
    houses: int = 0
    on_hexes: dict[Hex, Stash] = {}
    """The player's goods on common hexes."""
    put_at: dict[Hex, int] = {}
    """For each hex, the last line on which a move added to the player's goods there."""
    plan: dict[Building, int] | None = None
    last_plan: dict[Building, int] | None = None
    """That of the round before, for the shorthand's `same`."""
    lost: int = 0
    """Settlers whose allocation was lost this round, and who were not redirected."""
    new_houses: int = 0
    objectives: tuple[str, ...] = ()

    @property
    def track(self) -> Stash:
        return self.points

    @property
    def away(self) -> list[Stash]:
        """The player's goods that are not in storage: on common hexes, and on carts."""
        return [*self.on_hexes.values(), *(cart.load for cart in self.carts)]

    def on_hex(self, hex_: Hex) -> Stash:
        """The player's goods on a common hex. Set the stash in `on_hexes` before putting goods in it."""
        return self.on_hexes.get(hex_) or Stash(self.name, label(hex_))

    def copy(self) -> Self:
        twin = super().copy()
        twin.home, twin.points, twin.put_at = self.home.copy(), self.points.copy(), self.put_at.copy()
        twin.carts = [Cart(cart.number, cart.load.copy(), cart.at, cart.steps) for cart in self.carts]
        twin.on_hexes = {hex_: stash.copy() for hex_, stash in self.on_hexes.items()}
        return twin


class State(BaseState[Rules, Player], kw_only=True):
    common: Area
    piles: dict[Pile, list[Goods]]
    """The tiles left in each era, without kinds that have run out. Replace this dict; never change it."""
    plans_due: int
    phase: Phase = "setup"
    active_seat: int = 0
    buildings: dict[str, Building] = {}
    """The buildings, by place."""
    named: dict[str, Building] = {}
    """The buildings, by the folded name that the table gave them."""
    discarded: tuple[tuple[Pile, str], ...] = ()
    """The tiles that were drawn and not placed."""
    unseen_tiles: int = 0
    """How many of the tiles in `piles` are gone, without anyone knowing which."""
    last_round: int | None = None
    """The game's last round, which is known once the final tile is placed."""
    crews: dict[Building, dict[int, int]] = {}
    """This round's committed settlers by seat, in order of commitment. Replace this dict; never change it."""
    activated: tuple[Building, ...] = ()
    redirects: Redirects = ()

    @property
    def active(self) -> Player:
        return self.players[self.active_seat]

    @property
    def acting(self) -> Player:
        """The active player, or if they left during this round, the next."""
        seat = self.active_seat
        return self.players[self.left_of(seat) if seat in self.absent else seat]

    def area(self, player: Player, which: str) -> Area:
        return player.home if which == HOME else self.common

    def rename(self, player: Player, name: str) -> None:
        """Rename the player, and replace the buildings in their home, whose places hold the name."""
        super().rename(player, name)
        player.home.name = name
        for stash in player.away:
            stash.owner = name
        new = {building: building for building in self.buildings.values()}
        for hex_, building in player.home.buildings.items():
            place = f"{name}:{label(hex_)}"
            new[building] = replace(building, place=place, title=f"{building.kind} {place}")
            player.home.buildings[hex_] = new[building]
        self.buildings = {building.place: building for building in new.values()}
        self.named = {called: new[building] for called, building in self.named.items()}
        self.crews = {new[building]: crew for building, crew in self.crews.items()}
        self.activated = tuple(new[building] for building in self.activated)
        self.redirects = tuple(
            (seat, {new[building]: sent for building, sent in send.items()}) for seat, send in self.redirects
        )
        for each in self.players:
            each.plan = each.plan and {new[building]: sent for building, sent in each.plan.items()}

    def copy_for_placing(self) -> Self:
        """A quick copy for trying placements in a copy of an area. It shares all else with this state."""
        twin = copy(self)
        twin.buildings, twin.named = self.buildings.copy(), self.named.copy()
        return twin

    def copy(self) -> Self:
        twin = super().copy()
        twin.common, twin.buildings, twin.named = self.common.copy(), self.buildings.copy(), self.named.copy()
        return twin
