"""The lines of a Thorganby record."""

from typing import Literal

from thorganby_cli.engine import lines
from thorganby_cli.engine.lines import Amounts, Count, Line, Part, PlayerLine, Signed


class Header(lines.Header, tag="game"):
    """The first line: the rules, who played, clockwise from the first player, and on which boards."""

    boards: dict[str, str] | None = None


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


class Settle(PlayerLine):
    """Setup: a player places their starting buildings."""

    buildings: list[StartingBuilding]


class Terrain(PlayerLine):
    """Phase 1: a terrain tile."""

    terrain: str
    area: Literal["common", "home"]
    at: list[str]
    last: bool = False


class Build(PlayerLine):
    """Phase 1: a building tile."""

    building: str
    area: Literal["common", "home"]
    at: Site
    name: str | None = None
    last: bool = False


class DiscardTile(PlayerLine):
    """Phase 1: the drawn tile fits nowhere."""

    tile: str
    last: bool = False


TileLine = Terrain | Build | DiscardTile


class Allocation(Part):
    to: str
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


class Load(PlayerLine):
    """Phase 7: goods go onto a cart."""

    goods: Amounts
    cart: Count = 1


class Cart(PlayerLine):
    """Phase 7: a cart takes one step."""

    to: str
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


class Adjust(lines.Adjust):
    """Tokens or points handed over outside the rules; with `at`, on a common hex or a cart."""

    at: str | None = None


class LaidTile(Part):
    terrain: str
    at: list[str]


class StandingBuilding(Part):
    """At a final table, it needs no hex."""

    building: str
    at: Site | None = None
    name: str | None = None


class AreaPosition(Part, kw_only=True):
    terrain: list[LaidTile] | None = None
    buildings: list[StandingBuilding] | None = None


class CartPosition(Part):
    at: str = "home"
    holds: Amounts = {}
    steps: Count = 0


class Village(AreaPosition, kw_only=True):
    """A player's part of a position. `terrain` leaves out what is printed on their board."""

    starting: list[str] | None = None
    holds: Amounts | None = None
    houses: Count | None = None
    carts: list[CartPosition] | None = None
    on_hexes: dict[str, Amounts] | None = None
    points: Signed | None = None
    plan: list[Allocation] | None = None
    lost: Count | None = None
    new_houses: Count | None = None
    objectives: list[str] | None = None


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
    active: str | None = None
    common: AreaPosition | None = None
    eras: list[EraLeft] | None = None
    discarded: list[str] | None = None
    unseen_tiles: Count | None = None
    last_round: Count | None = None
    redirects: list[Redirected] | None = None
