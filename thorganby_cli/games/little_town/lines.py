"""Little Town's lines."""

from thorganby_cli.engine.lines import Amounts, Header, Part, PlayerLine

FIRST_GAME = "first-game"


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
