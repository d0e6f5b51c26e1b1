"""The lines of a Thorganby record."""

from typing import Annotated, Literal

from thorganby_cli.engine import lines
from thorganby_cli.engine.common_parts import NumberPart
from thorganby_cli.engine.lines import Amounts, Count, Line, LineObject, PlayerLine, Signed
from thorganby_cli.engine.parts import INNER, PLAYER, Each, Keyed
from thorganby_cli.games.thorganby.hexes import Site
from thorganby_cli.games.thorganby.parts import (
    AREA,
    BUILDING_KIND,
    BUILDING_PLACE,
    BUILDING_SITE,
    COMMON_HEX,
    GOODS,
    OBJECTIVE,
    TERRAIN_KIND,
    TERRAIN_SITE,
)


class Header(lines.Header, tag="game"):
    """The first line: the rules, who played, clockwise from the first player, and on which boards."""

    boards: Annotated[dict[str, str] | None, Keyed(PLAYER)] = None
    """Each player's board. Anyone who is left out has `standard`, or else the next one that is free."""


class StartingBuilding(LineObject):
    building: Annotated[str, BUILDING_KIND]
    at: Annotated[Site, BUILDING_SITE]
    name: str | None = None
    """As in `build`."""


class Settle(PlayerLine):
    """Setup: a player places their starting buildings."""

    buildings: Annotated[list[StartingBuilding], Each()]


class Terrain(PlayerLine):
    """Phase 1: a terrain tile."""

    terrain: Annotated[str, TERRAIN_KIND]
    area: Annotated[Literal["common", "home"], AREA]
    at: Annotated[list[str], TERRAIN_SITE]
    last: bool = False
    """Under `eras = []` no tiles are counted, so the final tile, of any type, must say so."""


class Build(PlayerLine):
    """Phase 1: a building tile."""

    building: Annotated[str, BUILDING_KIND]
    area: Annotated[Literal["common", "home"], AREA]
    at: Annotated[Site, BUILDING_SITE]
    """A larger building lists its hexes. The first is its place, and later lines may use any."""
    name: str | None = None
    """The table's own name for it."""
    last: bool = False


class DiscardTile(PlayerLine):
    """Phase 1: the drawn tile fits nowhere."""

    tile: str
    last: bool = False


TileLine = Terrain | Build | DiscardTile


class Allocation(LineObject):
    to: Annotated[str, BUILDING_PLACE]
    """A building's place (`common:M13`, `home:D4`, `Ann:D4`) or name; or its hex or kind, if only one
    matches."""
    settlers: Annotated[Count, NumberPart()]


class Plan(PlayerLine):
    """Phases 2 and 3: a player's revealed sheet, in their order of commitment."""

    send: Annotated[list[Allocation], Each(is_ordered=lambda state: state.rules.commit == "one-per-lap")]


class Redirect(PlayerLine):
    """After the last plan, under `redirect_lost`: a player sends their lost settlers elsewhere."""

    send: Annotated[list[Allocation], Each()]


class Produce(Line):
    """Phase 6: the activated buildings produce, those in `order` first."""

    order: Annotated[list[str], Each(BUILDING_PLACE)] = []
    """Buildings, named as in a plan. The rest go by the highest tier that they make, raw first; then homes
    before the common area; then oldest first."""


class Load(PlayerLine):
    """Phase 7: goods go onto a cart."""

    goods: Annotated[Amounts, GOODS]
    cart: Count = 1
    """Which of the player's carts, from 1."""


class Cart(PlayerLine):
    """Phase 7: a cart takes one step."""

    to: Annotated[str, COMMON_HEX]
    """A common hex, or `home`, which empties the cart into storage."""
    cart: Count = 1


class Unload(PlayerLine):
    """Phase 7: goods come off a cart."""

    goods: Annotated[Amounts, GOODS]
    cart: Count = 1


class House(PlayerLine):
    """Phase 7: a player builds one house."""


class Discard(PlayerLine):
    """Phase 7: a player throws away goods that do not fit in storage."""

    goods: Annotated[Amounts, GOODS]


class EndRound(Line):
    """Phases 8 and 9: the settlers return and the next player becomes active."""


class Objective(PlayerLine):
    """At any time after setup, even after the end: a player claims an objective card."""

    objective: Annotated[str, OBJECTIVE]


class Unseen(lines.Unseen):
    """A settlement, tile or plan that nobody saw. Nothing is placed, gained or paid."""

    last: bool = False


class Expect(lines.Expect):
    """A checkpoint: what the table saw. With `at`, `holds` counts the goods on a common hex or a cart."""

    at: Annotated[str | None, COMMON_HEX] = None
    """A hex, `cart` or `cart:2`."""


class Adjust(lines.Adjust):
    """Tokens or points handed over outside the rules; with `at`, on a common hex or a cart."""

    at: Annotated[str | None, COMMON_HEX] = None
    """As in `expect`. It may fill a cart past its capacity."""


class LaidTile(LineObject):
    terrain: Annotated[str, TERRAIN_KIND]
    at: Annotated[list[str], TERRAIN_SITE]


class StandingBuilding(LineObject):
    """At a final table, a building needs no hex."""

    building: Annotated[str, BUILDING_KIND]
    at: Annotated[Site | None, BUILDING_SITE] = None
    name: str | None = None
    by: Annotated[str | None, PLAYER] = None
    """In the common area: who placed it. Only custom rules ask."""


class AreaPosition(LineObject, kw_only=True):
    terrain: Annotated[list[LaidTile] | None, Each()] = None
    buildings: Annotated[list[StandingBuilding] | None, Each()] = None
    """Buildings that already stood keep their order, and new ones follow as listed."""


class CartPosition(LineObject):
    at: Annotated[str, COMMON_HEX] = "home"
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
    carts: Annotated[list[CartPosition] | None, Each()] = None
    """A cart that is left out is at home and empty."""
    on_hexes: Annotated[dict[str, Amounts] | None, Keyed(COMMON_HEX)] = None
    """The player's goods, by common hex."""
    points: Signed | None = None
    """From adjustments."""
    plan: Annotated[list[Allocation] | None, Each()] = None
    """From the phase `produce` on, a missing plan sent nobody."""
    lost: Count | None = None
    """This round's settlers who were lost and not redirected. Before production, the plans decide it."""
    new_houses: Count | None = None
    """Built this round."""
    objectives: list[str] | None = None
    """The objectives claimed. What they needed is not checked."""


class Redirected(LineObject):
    player: Annotated[str, PLAYER]
    send: Annotated[list[Allocation], Each()]


class EraLeft(LineObject):
    terrain: Amounts = {}
    buildings: Amounts = {}


class PositionLine(lines.PositionLine, kw_only=True):
    """How the table stands. A field that is named replaces that part whole, and any other stays."""

    players: Annotated[dict[str, Village], Keyed(PLAYER, INNER)] = {}
    phase: Literal["setup", "tile", "plan", "produce", "actions"] | None = None
    """In the setup, a player with `buildings` has settled."""
    active: Annotated[str | None, PLAYER] = None
    common: Annotated[AreaPosition | None, INNER] = None
    eras: list[EraLeft] | None = None
    """The tiles left: by default all, less those that stand, were discarded or went unseen. A `round` that
    they cannot last until is refused, unless this or `last_round` is given."""
    discarded: list[str] | None = None
    """The tiles that were drawn and not placed."""
    unseen_tiles: Count | None = None
    """How many more are gone that nobody saw."""
    last_round: Count | None = None
    """0 until the final tile is placed."""
    redirects: Annotated[list[Redirected] | None, Each()] = None
    """This round's, in order."""
