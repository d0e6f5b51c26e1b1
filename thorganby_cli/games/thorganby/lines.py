"""The lines of a Thorganby record."""

from typing import Literal

from thorganby_cli.engine import lines
from thorganby_cli.engine.lines import Amounts, Count, Line, Part, PlayerLine, Signed


class Header(lines.Header, tag="game"):
    """The first line: the rules, who played, clockwise from the first player, and on which boards."""

    boards: dict[str, str] | None = None
    """Each player's board. Anyone who is left out has `standard`, or else the next one that is free."""


Site = str | list[str]
"""A building's hex; or for a larger one its hexes, of which the first names it."""


def each_hex(at: Site) -> list[str]:
    return [at] if isinstance(at, str) else at


def site_in_words(at: Site) -> str:
    return " ".join(each_hex(at))


def as_site(hexes: list[str]) -> Site:
    return hexes[0] if len(hexes) == 1 else hexes


class StartingBuilding(Part):
    building: str
    at: Site
    name: str | None = None
    """As in `build`."""


class Settle(PlayerLine):
    """Setup: a player places their starting buildings."""

    buildings: list[StartingBuilding]


class Terrain(PlayerLine):
    """Phase 1: a terrain tile."""

    terrain: str
    area: Literal["common", "home"]
    at: list[str]
    last: bool = False
    """Under `eras = []` no tiles are counted, so the final tile, of any type, must say so."""


class Build(PlayerLine):
    """Phase 1: a building tile."""

    building: str
    area: Literal["common", "home"]
    at: Site
    """A larger building lists its hexes. The first is its place, and later lines may use any."""
    name: str | None = None
    """The table's own name for it."""
    last: bool = False


class DiscardTile(PlayerLine):
    """Phase 1: the drawn tile fits nowhere."""

    tile: str
    last: bool = False


TileLine = Terrain | Build | DiscardTile


class Allocation(Part):
    to: str
    """A building's place (`common:M13`, `home:D4`, `Ann:D4`) or name; or its hex or kind, if only one
    matches."""
    settlers: Count


class Plan(PlayerLine):
    """Phases 2 and 3: a player's revealed sheet, in their order of commitment."""

    send: list[Allocation]


class Redirect(PlayerLine):
    """After the last plan, under `redirect_lost`: a player sends their lost settlers elsewhere."""

    send: list[Allocation]


class Produce(Line):
    """Phase 6: the activated buildings produce, those in `order` first."""

    order: list[str] = []
    """Buildings, named as in a plan. The rest go by the highest tier that they make, raw first; then homes
    before the common area; then oldest first."""


class Load(PlayerLine):
    """Phase 7: goods go onto a cart."""

    goods: Amounts
    cart: Count = 1
    """Which of the player's carts, from 1."""


class Cart(PlayerLine):
    """Phase 7: a cart takes one step."""

    to: str
    """A common hex, or `home`, which empties the cart into storage."""
    cart: Count = 1


class Unload(PlayerLine):
    """Phase 7: goods come off a cart."""

    goods: Amounts
    cart: Count = 1


class House(PlayerLine):
    """Phase 7: a player builds one house."""


class Discard(PlayerLine):
    """Phase 7: a player throws away goods that do not fit in storage."""

    goods: Amounts


class EndRound(Line):
    """Phases 8 and 9: the settlers return and the next player becomes active."""


class Objective(PlayerLine):
    """At any time after setup, even after the end: a player claims an objective card."""

    objective: str


class Unseen(lines.Unseen):
    """A settlement, tile or plan that nobody saw. Nothing is placed, gained or paid."""

    last: bool = False


class Expect(lines.Expect):
    """A checkpoint: what the table saw. With `at`, `holds` counts the goods on a common hex or a cart."""

    at: str | None = None
    """A hex, `cart` or `cart:2`."""


class Adjust(lines.Adjust):
    """Tokens or points handed over outside the rules; with `at`, on a common hex or a cart."""

    at: str | None = None
    """As in `expect`. It may fill a cart past its capacity."""


class LaidTile(Part):
    terrain: str
    at: list[str]


class StandingBuilding(Part):
    """At a final table, a building needs no hex."""

    building: str
    at: Site | None = None
    name: str | None = None


class AreaPosition(Part, kw_only=True):
    terrain: list[LaidTile] | None = None
    buildings: list[StandingBuilding] | None = None
    """Those that stood keep their order, and new ones follow as listed."""


class CartPosition(Part):
    at: str = "home"
    holds: Amounts = {}
    steps: Count = 0
    """Taken this round."""


class Village(AreaPosition, kw_only=True):
    """A player's part of a position. `terrain` leaves out what is printed on their board."""

    starting: list[str] | None = None
    """The kinds of starting building, which come from no pile. If the record does not show them, each home
    keeps the fewest allowed; a further basic building comes from the open era if a round is unaccounted
    for."""
    holds: Amounts | None = None
    """All of storage. At a final table it may not overflow."""
    houses: Count | None = None
    carts: list[CartPosition] | None = None
    """A cart that is left out is at home and empty."""
    on_hexes: dict[str, Amounts] | None = None
    """Their goods, by common hex."""
    points: Signed | None = None
    """From adjustments."""
    plan: list[Allocation] | None = None
    """From the phase `produce` on, a missing plan sent nobody."""
    lost: Count | None = None
    """This round's settlers who were lost and not redirected. Before production, the plans decide it."""
    new_houses: Count | None = None
    """Built this round."""
    objectives: list[str] | None = None
    """Those claimed. What they needed is not checked."""


class Redirected(Part):
    player: str
    send: list[Allocation]


class EraLeft(Part):
    terrain: Amounts = {}
    buildings: Amounts = {}


class PositionLine(lines.PositionLine, kw_only=True):
    """How the table stands. A field that is named replaces that part whole, and any other stays."""

    players: dict[str, Village] = {}
    phase: Literal["setup", "tile", "plan", "produce", "actions"] | None = None
    """In the setup, a player with `buildings` has settled."""
    active: str | None = None
    common: AreaPosition | None = None
    eras: list[EraLeft] | None = None
    """The tiles left: by default all, less those that stand, were discarded or went unseen. A `round` that
    they cannot last until is refused, unless this or `last_round` is given."""
    discarded: list[str] | None = None
    """The tiles that were drawn and not placed."""
    unseen_tiles: Count | None = None
    """How many more are gone that nobody saw."""
    last_round: Count | None = None
    """0 until the final tile is placed."""
    redirects: list[Redirected] | None = None
    """This round's, in order."""
