"""The choices that a Thorganby player has to make."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import reduce
from random import Random

from msgspec.structs import replace

from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import added
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.moves import legal_among
from thorganby_cli.games.thorganby.bots.crews import Crews
from thorganby_cli.games.thorganby.hexes import Hex
from thorganby_cli.games.thorganby.moves.piles import on_offer, open_eras
from thorganby_cli.games.thorganby.moves.placement import frontier
from thorganby_cli.games.thorganby.moves.redirection import RedirectMove
from thorganby_cli.games.thorganby.moves.setup import SettleMove
from thorganby_cli.games.thorganby.moves.tiles import BuildMove, TerrainMove
from thorganby_cli.games.thorganby.state import Area, Building, Pile, Player, State, Where

_GUESSES = 30


class Bot(ABC):
    """It never reads another player's plan before all are revealed."""

    def __init__(self, state: State, player: Player, random: Random, crews: Crews) -> None:
        self.state, self.player, self.random, self.crews = state, player, random, crews

    @abstractmethod
    def settle(self, kinds_by_hex: dict[Hex, list[str]]) -> dict[Hex, str]:
        """The starting buildings, given what may stand on each hex."""

    def settle_among(self, ways: list[SettleMove]) -> SettleMove:
        """Where the board fixes the buildings, or some cover several hexes: one of the shortest ways."""
        return self.random.choice(ways)

    @abstractmethod
    def pile(self, piles: list[Pile]) -> Pile:
        """The pile to draw from, before the tile is seen."""

    @abstractmethod
    def pick(self, tiles: list[tuple[Pile, str]]) -> tuple[Pile, str]:
        """The tile to take, where players may choose."""

    @abstractmethod
    def terrain_area(self, terrain: str, areas: list[Where]) -> Where: ...

    @abstractmethod
    def build(self, moves: list[BuildMove]) -> BuildMove:
        """One of the legal places for the building that it has drawn."""

    @abstractmethod
    def plan(self) -> dict[Building, int]: ...

    @abstractmethod
    def redirect(self) -> RedirectMove | None:
        """Where its lost settlers go. It is asked only when it may redirect them."""

    def production_order(self) -> list[Building]:
        """The buildings that go ahead of the default order."""
        return []

    @abstractmethod
    def actions(self) -> Iterator[Line]:
        """Carts and houses. Each line is played before the next is asked for."""

    @abstractmethod
    def discard(self, count: int) -> Goods: ...


def bag(state: State, pile: Pile) -> Goods:
    """How many of each tile a draw from the pile can give. Everyone may count them."""
    if not state.rules.eras:
        return dict.fromkeys(on_offer(state, pile), 1)
    return reduce(added, open_eras(state, pile))


def any_terrain_move(
    state: State, player: Player, terrain: str, area: Area, random: Random
) -> TerrainMove | None:
    """A legal place, by chance. A few guesses are far cheaper than listing the thousands there are."""
    first = next(legal_among(state, TerrainMove.in_area(state, player, terrain, area)), None)
    anchors = frontier(area)
    for _ in range(_GUESSES if first else 0):
        shape = random.choice(state.rules.shapes)
        origin = random.choice(anchors) - random.choice(shape)
        if first and (move := replace(first, hexes=[origin + step for step in shape])).is_legal(state):
            return move
    return first
