"""The table: areas, buildings, carts and players."""

from collections import defaultdict
from typing import Literal

from thorganby_cli.engine.effects import Goods, Stash
from thorganby_cli.engine.state import BasePlayer, BaseState
from thorganby_cli.games.thorganby.hexes import Hex, label
from thorganby_cli.games.thorganby.ruleset import Rules

COMMON = "common"
HOME = "home"

Phase = Literal["setup", "tile", "plan", "produce", "actions"]
Pile = Literal["terrain", "buildings"]


class Area:
    """The common area, or a player's home. Each has a grid of its own."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.is_home = name != COMMON
        self.title = f"{name}'s home" if self.is_home else "the common area"
        self.terrain: dict[Hex, str] = {}
        self.tile_at: dict[Hex, Hex] = {}
        """For each hex, the first hex of its tile."""
        self.counted: set[str] = set()
        """The terrain types that count towards the limit of one tile each."""
        self.vacant: dict[str, dict[Hex, None]] = defaultdict(dict)
        """By terrain, the hexes with no building, in the order laid."""
        self.buildings: dict[Hex, Building] = {}
        self.by_kind: dict[str, list[Building]] = {}

    def lay(self, terrain: str, hexes: list[Hex]) -> None:
        for hex_ in hexes:
            self.terrain[hex_] = terrain
            self.tile_at[hex_] = hexes[0]
            self.vacant[terrain][hex_] = None


class Building:
    __slots__ = ("area", "hex", "kind", "name", "number", "place", "title")

    def __init__(self, kind: str, area: Area, hex_: Hex, name: str | None, number: int) -> None:
        self.kind = kind
        self.area = area
        self.hex = hex_
        self.name = name
        self.number = number
        """Its place in the order in which all buildings were placed."""
        self.place = f"{area.name}:{label(hex_)}"
        self.title = f"{kind} {self.place}"


def where(at: Hex | None) -> str:
    """The name of a place where a cart can be."""
    return HOME if at is None else label(at)


class Cart:
    def __init__(self, owner: str, number: int) -> None:
        self.number = number
        self.load = Stash(owner, "cart" if number == 1 else f"cart:{number}")
        self.at: Hex | None = None
        """None is home."""
        self.steps = 0

    @property
    def where(self) -> str:
        return where(self.at)


class Player(BasePlayer):
    """`holds` is village storage."""

    def __init__(self, name: str, seat: int, board: str, carts: int) -> None:
        super().__init__(name, seat)
        self.track = Stash(name, "score")
        self.board = board
        self.home = Area(name)
        self.settled = False
        self.houses = 0
        self.carts = [Cart(name, number) for number in range(1, carts + 1)]
        self.piles: dict[Hex, Stash] = {}
        """Their goods on common hexes."""
        self.piled_at: dict[Hex, int] = {}
        """The line on which each pile last grew in play."""
        self.plan: dict[Building, int] | None = None
        self.lost = 0
        """Settlers whose allocation was lost this round."""
        self.new_houses = 0

    def pile(self, hex_: Hex) -> Stash:
        if hex_ not in self.piles:
            self.piles[hex_] = Stash(self.name, label(hex_))
        return self.piles[hex_]


class State(BaseState[Rules, Player]):
    def __init__(self, rules: Rules, players: list[Player]) -> None:
        super().__init__(rules, players)
        self.phase: Phase = "setup"
        self.active = players[0]
        self.common = Area(COMMON)
        self.buildings: dict[str, Building] = {}
        """By place."""
        self.named: dict[str, Building] = {}
        """By the folded name that the table gave it."""
        self.piles: dict[Pile, list[Goods]] = {
            "terrain": [dict(era.terrain) for era in rules.eras],
            "buildings": [dict(era.buildings) for era in rules.eras],
        }
        """The tiles left in each era; a kind that has run out is removed."""
        self.last_round: int | None = None
        """Known once the final tile is placed."""
        self.plans_due = len(players)
        self.crews: dict[Building, dict[Player, int]] = {}
        """This round's committed settlers, each crew in order of commitment."""
        self.activated: list[Building] = []

    def area(self, player: Player, which: str) -> Area:
        return player.home if which == HOME else self.common
