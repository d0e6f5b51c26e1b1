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
    """`A` or `B`."""
    market: str | list[str]
    """`first-game`, or the tiles dealt, without Wheat Fields. With `unknown`, every tile is on offer."""
    goals: dict[str, list[str]] | None = None
    """Whole hands that are no secret, by player."""


class Use(Part):
    """A use of a building that needs more than its square."""

    at: str
    substitute: Amounts = {}
    """The resources that coins replace."""
    give: Amounts = {}
    """With `take`, a trade at the Pawnshop."""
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
    """Fish, wheat and coins."""


class Declare(PlayerLine, tag="goal"):
    """A player reveals a goal that they have met."""

    goal: str


class SwapGoal(PlayerLine):
    """A player replaces a goal. A half that stayed secret is left out."""

    discard: str | None = None
    draw: str | None = None


class StandingBuilding(Part, kw_only=True):
    """At a final table, a building needs a square only if that can change the score."""

    building: str
    at: str | None = None
    owner: str


class PlayerPosition(Part, kw_only=True):
    """A player's part of a position. `houses` and `workers` are those left; `goals` are those declared."""

    holds: dict[str, Signed] | None = None
    """Tokens, and `vp` as the track stands. In the phase `round-end`, any Cathedral has scored."""
    houses: Count | None = None
    workers: Count | None = None
    placed: list[str] | None = None
    """The squares of their workers on the board."""
    fed: bool | None = None
    lost_to_hunger: Count | None = None
    """Points lost so far, for the notes of the score."""
    goals: list[str] | None = None
    hand: list[str] | None = None
    """The goals known to be in hand."""
    met: list[str] | None = None
    """The only goals that they have met, beside what the table shows. Without it, any is taken on trust."""
    maybe_met: list[str] | None = None
    """With `met`: further goals to take on trust."""
    just_met: list[str] | None = None
    """Under `when-declared`: the goals about a turn or a meal that can still be declared."""
    whole_hand: bool | None = None
    """Whether `hand` is all of it."""
    once_held: list[str] | None = None
    """Goals that may have left the hand in a secret swap."""
    secret: list[list[str]] | None = None
    """For each secret tile that they may hold, the goals met while it was in hand."""

    def __post_init__(self) -> None:
        refuse_debts(self.holds or {})


class PositionLine(lines.PositionLine, kw_only=True):
    """How the table stands. A field that is named replaces that part whole, and any other stays."""

    players: dict[str, PlayerPosition] = {}
    phase: Literal["workers", "round-end"] | None = None
    start: str | None = None
    """The start player. Where the marker passes on, by default whoever is `next` before any turn."""
    next: str | None = None
    """Whose turn it is: by default the first with the most workers left."""
    buildings: list[StandingBuilding] | None = None
    market: list[str] | None = None
    """The tiles on offer: by default the header's, less those that stand."""
    activated: list[str] | None = None
    """The squares of the Residences used this round."""
    discarded: list[str] | None = None
    """The goals discarded."""
    draws: Count | None = None
    """How many goals were drawn."""
