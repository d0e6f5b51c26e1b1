"""Little Town's lines."""

from typing import Literal

from thorganby_cli.engine import lines
from thorganby_cli.engine.lines import Amounts, Count, Header, Part, PlayerLine, Signed, refuse_debts

FIRST_GAME = "first-game"
UNKNOWN_MARKET = "unknown"
"""Nobody noted the deal, so every tile counts as on offer."""


class TownHeader(Header, tag="game", kw_only=True):
    """The first line: the rules, the players, the board, the market and any hands that are known."""

    board: str
    market: str | list[str]
    goals: dict[str, list[str]] | None = None


class Use(Part):
    """A use of a building that needs more than its square."""

    at: str
    substitute: Amounts = {}
    give: Amounts = {}
    take: Amounts = {}


Uses = tuple[str | Use, ...]


class Place(PlayerLine):
    """A worker collects from the terrain around it, then uses buildings in the order given."""

    at: str
    use: Uses = ()


class Build(PlayerLine):
    """A worker constructs a building. `substitute` is the part of the cost that is paid in coins."""

    building: str
    at: str
    substitute: Amounts = {}


class Buy(PlayerLine):
    """Coins are changed for resources. It is not a turn."""

    goods: Amounts


class Activate(PlayerLine):
    """At the end of a round, the owner of a Residence uses the buildings around it."""

    at: str
    use: Uses = ()


class Feed(PlayerLine):
    """A player feeds their workers."""

    pay: Amounts = {}


class Declare(PlayerLine, tag="goal"):
    """A player reveals a goal that they have met."""

    goal: str


class SwapGoal(PlayerLine):
    """A player replaces a goal. A half that stayed secret is left out."""

    discard: str | None = None
    draw: str | None = None


class StandingBuilding(Part, kw_only=True):
    """At a final table, it needs a square only if that can change the score."""

    building: str
    at: str | None = None
    owner: str


class PlayerPosition(Part, kw_only=True):
    """A player's part of a position. `houses` and `workers` are those left; `goals` are those declared."""

    holds: dict[str, Signed] | None = None
    houses: Count | None = None
    workers: Count | None = None
    placed: list[str] | None = None
    fed: bool | None = None
    lost_to_hunger: Count | None = None
    goals: list[str] | None = None
    hand: list[str] | None = None
    met: list[str] | None = None
    maybe_met: list[str] | None = None
    just_met: list[str] | None = None
    whole_hand: bool | None = None
    once_held: list[str] | None = None
    secret: list[list[str]] | None = None

    def __post_init__(self) -> None:
        refuse_debts(self.holds or {})


class PositionLine(lines.PositionLine, kw_only=True):
    """How the table stands. A field that is named replaces that part whole, and any other stays."""

    players: dict[str, PlayerPosition] = {}
    phase: Literal["workers", "round-end"] | None = None
    start: str | None = None
    next: str | None = None
    buildings: list[StandingBuilding] | None = None
    market: list[str] | None = None
    activated: list[str] | None = None
    discarded: list[str] | None = None
    draws: Count | None = None
