"""The table: the board with what stands on it, the market, and the players."""

from collections.abc import Mapping
from functools import cache
from typing import Literal, TypeVar

from msgspec import Struct

from thorganby_cli.engine.effects import Stash
from thorganby_cli.engine.state import BasePlayer, BaseState
from thorganby_cli.games.little_town.board import board_of
from thorganby_cli.games.little_town.ruleset import GOODS, Building, Rules

T = TypeVar("T")


def _shallow(original: T) -> T:
    """`copy.copy`, at a fifth of its cost."""
    twin = object.__new__(type(original))
    twin.__dict__.update(original.__dict__)
    return twin


@cache
def _following(count: int) -> list[list[int]]:
    """For each seat, all the seats clockwise from its left."""
    return [[(seat + step) % count for step in range(1, count + 1)] for seat in range(count)]


class Site(Struct, frozen=True, gc=False):
    """A building on the board."""

    building: str
    square: int
    seat: int
    line: int


class Player(BasePlayer):
    def __init__(self, name: str, seat: int) -> None:
        super().__init__(name, seat)
        self.holds.goods = dict.fromkeys(GOODS, 0)
        self.workers = 0
        """Those left this round."""
        self.sites: tuple[Site, ...] = ()
        self.fed = False
        self.met: dict[str, int] = {}
        """Each goal whose condition has held, in their hand or not, and the line at which it first did."""
        self.last_met: dict[str, int] = {}
        """The same goals, and the latest line at which the condition was seen to hold."""
        self.secret_since: tuple[int, ...] = ()
        """For each tile that they may hold and that no line has named, the line of its draw; 0 if dealt."""
        self.last_secret_draw = 0
        self.declared: tuple[str, ...] = ()
        self.known: tuple[str, ...] = ()
        """The undeclared goals that are known to be in their hand."""
        self.whole_hand = False
        self.scored_early = 0
        """The building and goal points that `vp` holds when they score at once."""
        self.lost_to_hunger = 0

    def copy(self) -> "Player":
        twin = _shallow(self)
        twin.holds = twin.track = Stash(self.name, "", self.holds.goods.copy())
        twin.met, twin.last_met = self.met.copy(), self.last_met.copy()
        return twin


class State(BaseState[Rules, Player]):
    def __init__(self, rules: Rules, names: list[str], side: str, market: list[str]) -> None:
        super().__init__(rules, [Player(name, seat) for seat, name in enumerate(names)])
        self.setup = rules.setup[str(len(names))]
        self.side = side
        self.board = board_of(tuple(rules.boards[side]))
        self.market = market
        """The tiles that were dealt, built or not."""
        self.sites: dict[int, Site] = {}
        self.built: dict[str, int] = {}
        self.workers: dict[int, int] = {}
        """The seat of the worker on each square."""
        self.following = _following(len(names))
        self.start_seat = 0
        self.next_seat: int | None = 0
        """Whose turn it is; None once the round's last worker has acted."""
        self.meals_due = 0
        self.activated: tuple[int, ...] = ()
        self.discarded: tuple[str, ...] = ()
        self.draws = 0
        self.held_by: Mapping[str, int] = {}
        """For each goal that has ever been known to be in a hand, that seat."""
        self.named_at: Mapping[str, int] = {}
        """The latest line that declared, discarded or drew each goal."""

    @property
    def phase(self) -> Literal["workers", "round-end"]:
        return "round-end" if self.next_seat is None else "workers"

    def building(self, site: Site) -> Building:
        return self.rules.buildings[site.building]

    def describe(self, site: Site) -> str:
        """`Bakery on B1`."""
        return f"{self.rules.title(site.building)} on {self.board.labels[site.square]}"

    def copy(self) -> "State":
        """A state to try moves on. It shares only what no move changes in place."""
        twin = _shallow(self)
        twin.players = [player.copy() for player in self.players]
        twin._by_name = {player.name: player for player in twin.players}
        twin.sites, twin.built, twin.workers = self.sites.copy(), self.built.copy(), self.workers.copy()
        return twin
