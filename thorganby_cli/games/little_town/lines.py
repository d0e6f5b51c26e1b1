"""Little Town's lines."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from thorganby_cli.engine import lines
from thorganby_cli.engine.common_parts import GoodsPart
from thorganby_cli.engine.lines import Amounts, Count, Header, LineObject, PlayerLine, Signed, refuse_debts
from thorganby_cli.engine.parts import INNER, PLAYER, Each, Field, Inner, Keyed, PlaceMap, Variation
from thorganby_cli.games.little_town.parts import (
    BUILDING,
    BUILDING_SQUARE,
    GIVEN,
    GOAL,
    MEAL,
    SUBSTITUTE,
    TAKEN,
    Square,
)
from thorganby_cli.games.little_town.ruleset import GOODS

FIRST_GAME = "first-game"
UNKNOWN_MARKET = "unknown"
"""Nobody noted the deal, so every tile counts as on offer."""


class TownHeader(Header, tag="game", kw_only=True):
    """The first line: the rules, the players, the board, the market and any hands that are known."""

    board: str
    """`A` or `B`."""
    market: str | list[str]
    """`first-game`, or the tiles dealt, without Wheat Fields. With `unknown`, every tile is on offer."""
    goals: Annotated[dict[str, list[str]] | None, Keyed(PLAYER)] = None
    """Whole hands that are no secret, by player."""


class Use(LineObject):
    """A use of a building that needs more than its square."""

    at: Annotated[str, BUILDING_SQUARE]
    substitute: Annotated[Amounts, SUBSTITUTE] = {}
    """The resources that coins replace."""
    give: Annotated[Amounts, GIVEN] = {}
    """With `take`, a trade at the Pawnshop."""
    take: Annotated[Amounts, TAKEN] = {}


class _UsePart(Inner):
    """A use, which is only its square unless it needs more."""

    def variations(self, state: Any, line: Any, value: Any) -> Iterator[Variation]:
        return super().variations(state, line, Use(value) if isinstance(value, str) else value)

    def in_words(self, value: Any) -> str:
        return value if isinstance(value, str) else super().in_words(value)

    def mapped(self, field: Field, place_map: PlaceMap) -> dict[str, Any]:
        return (BUILDING_SQUARE if isinstance(field.value, str) else INNER).mapped(field, place_map)


# An early use may pay for a later one, so their order matters.
Uses = Annotated[tuple[str | Use, ...], Each(_UsePart(), is_ordered=lambda state: True)]


class Place(PlayerLine):
    """A worker collects from the terrain around it, then uses buildings in the order given."""

    at: Annotated[str, Square()]
    use: Uses = ()


class Build(PlayerLine):
    """A worker constructs a building. `substitute` is the part of the cost that is paid in coins."""

    building: Annotated[str, BUILDING]
    at: Annotated[str, Square(puts=True)]
    substitute: Annotated[Amounts, SUBSTITUTE] = {}


class Buy(PlayerLine):
    """Coins are changed for resources. It is not a turn."""

    goods: Annotated[Amounts, GoodsPart(lambda state: GOODS)]


class Activate(PlayerLine):
    """At the end of a round, the owner of a Residence uses the buildings around it."""

    at: Annotated[str, BUILDING_SQUARE]
    use: Uses = ()


class Feed(PlayerLine):
    """A player feeds their workers."""

    pay: Annotated[Amounts, MEAL] = {}
    """Fish, wheat and coins."""


class Declare(PlayerLine, tag="goal"):
    """A player reveals a goal that they have met."""

    goal: Annotated[str, GOAL]


class SwapGoal(PlayerLine):
    """A player replaces a goal. A half that stayed secret is left out."""

    discard: str | None = None
    draw: str | None = None


class StandingBuilding(LineObject, kw_only=True):
    """At a final table, a building needs a square only if that can change the score."""

    building: str
    at: str | None = None
    owner: Annotated[str, PLAYER]


class PlayerPosition(LineObject, kw_only=True):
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

    players: Annotated[dict[str, PlayerPosition], Keyed(PLAYER)] = {}
    phase: Literal["workers", "round-end"] | None = None
    start: Annotated[str | None, PLAYER] = None
    """The start player. Where the marker passes on, by default whoever is `next` before any turn."""
    next: Annotated[str | None, PLAYER] = None
    """Whose turn it is: by default the first with the most workers left."""
    buildings: Annotated[list[StandingBuilding] | None, Each()] = None
    market: list[str] | None = None
    """The tiles on offer: by default the header's, less those that stand."""
    activated: list[str] | None = None
    """The squares of the Residences used this round."""
    discarded: list[str] | None = None
    """The goals discarded."""
    draws: Count | None = None
    """How many goals were drawn."""
