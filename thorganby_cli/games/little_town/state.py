"""The table: the board with what stands on it, the market, and the players."""

from collections.abc import Mapping
from typing import Literal, Self

from msgspec import Struct

from thorganby_cli.engine.state import BasePlayer, BaseState
from thorganby_cli.games.little_town.board import Board
from thorganby_cli.games.little_town.ruleset import Building, Rules, Setup


class Site(Struct, frozen=True, gc=False):
    """A building on the board."""

    building: str
    square: int
    seat: int
    line: int


class Player(BasePlayer, kw_only=True):
    workers: int = 0
    """The workers left this round."""
    sites: tuple[Site, ...] = ()
    unplaced: tuple[str, ...] = ()
    """The buildings of a final table whose squares were not recorded."""
    extra_houses: int = 0
    """How many more houses a position gave the player than the setup does."""
    fed: bool = False
    met: dict[str, int] = {}
    """Each goal whose condition has held, in their hand or not, and the line at which it first did."""
    last_met: dict[str, int] = {}
    """The goals in `met` and any that may have been met unseen, with the latest line at which each was."""
    met_before_draw: Mapping[str, int] = {}
    last_met_before_draw: Mapping[str, int] = {}
    """What drawing a goal took out of `met` and `last_met`. The others, who saw no draw, still count it."""
    just_met: tuple[str, ...] = ()
    """The goals about a turn or a meal that they have met since their latest turn began."""
    secret_since: tuple[int, ...] = ()
    """For each tile that they may hold and that no line has named, the line of its draw; 0 if dealt."""
    last_secret_draw: int = 0
    declared: tuple[str, ...] = ()
    known: tuple[str, ...] = ()
    """The undeclared goals that are known to be in their hand."""
    whole_hand: bool = False
    """Whether `known` is all of their hand."""
    scored_early: int = 0
    """The building and goal points that `vp` holds when they score at once."""
    lost_to_hunger: int = 0
    track_just_counted: bool = False
    """Whether a position has given their `vp` since their latest turn."""

    @property
    def owned(self) -> list[str]:
        return [*[site.building for site in self.sites], *self.unplaced]

    def copy(self) -> Self:
        twin = super().copy()
        twin.met, twin.last_met = self.met.copy(), self.last_met.copy()
        return twin


class State(BaseState[Rules, Player], kw_only=True):
    setup: Setup
    side: str
    board: Board
    market: list[str]
    """The tiles that were dealt, built or not."""
    sites: dict[int, Site] = {}
    """The buildings, by square. A move only adds to them, so the report draws each entry once."""
    built: dict[str, int] = {}
    workers: dict[int, int] = {}
    """The seat of the worker on each square."""
    final_workers: Mapping[int, int] = {}
    """Where the workers stood when the game ended."""
    start_seat: int = 0
    next_seat: int | None = 0
    """Whose turn it is; None once the round's last worker has acted."""
    skipped_rounds: bool = False
    """Whether a position has changed the round, so that the start of round 2 may not be recorded."""
    activated: tuple[int, ...] = ()
    discarded: tuple[str, ...] = ()
    draws: int = 0
    held_by: Mapping[str, int] = {}
    """For each goal that has ever been known to be in a hand, that seat."""
    named_at: Mapping[str, int] = {}
    """The latest line that declared, discarded or drew each goal."""

    @property
    def phase(self) -> Literal["workers", "round-end"]:
        return "round-end" if self.next_seat is None else "workers"

    @property
    def latest_workers(self) -> Mapping[int, int]:
        """The workers on the board, or after the end those of the last round."""
        return self.final_workers if self.finished else self.workers

    def building(self, site: Site) -> Building:
        return self.rules.buildings[site.building]

    def describe(self, site: Site) -> str:
        """A building in words, such as `Bakery on B1`."""
        return f"{self.rules.title(site.building)} on {self.board.labels[site.square]}"

    def set_final_workers(self) -> None:
        """After the end, the workers stay on the board only if that matters to the score."""
        self.workers = {} if self.rules.watchtower_counts_workers else dict(self.final_workers)

    def copy(self) -> Self:
        twin = super().copy()
        twin.sites, twin.built, twin.workers = self.sites.copy(), self.built.copy(), self.workers.copy()
        return twin
