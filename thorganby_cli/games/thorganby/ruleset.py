"""The keys of a Thorganby rule set. A key cites a section if the draft gives its value. The rest are ours."""

from functools import cached_property
from typing import Annotated, Literal, get_args

from msgspec import Meta, field

from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import times
from thorganby_cli.engine.lines import Count, Positive, Signed
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import About, BaseRules, Component, Id, RefersTo, RulesTable, names_of
from thorganby_cli.games.thorganby.hexes import Shape, every_shape, read_hex, rotations

Tier = Literal["raw", "intermediate", "advanced"]
TIERS: tuple[Tier, ...] = get_args(Tier)
TieBreak = Literal["advanced", "intermediate", "raw", "houses", "buildings"]

Seats = Annotated[int, Meta(ge=1, le=26)]
Few = Annotated[int, Meta(ge=0, le=100)]
Sides = Annotated[int, Meta(ge=0, le=18)]  # a tile has at most 18 outer sides
Size = Annotated[int, Meta(ge=1, le=4)]

GOOD = RefersTo("goods", "good")
GoodId = Annotated[str, GOOD]
TerrainId = Annotated[str, RefersTo("terrains", "terrain")]
KindId = Annotated[str, RefersTo("buildings", "building")]
BoardId = Annotated[str, RefersTo("boards", "board")]
GoodAmounts = dict[GoodId, Count]

_GOODS_IN_THE_DRAFT = ("logs", "grain", "ore", "planks", "flour", "ingots")
_RAW_PRODUCERS = ("logging-shed", "farm", "mine")
_KINDS_IN_THE_DRAFT = (*_RAW_PRODUCERS, "sawmill", "mill", "smelter")


class Players(RulesTable):
    min: Annotated[Seats, About("the fewest players")]
    max: Annotated[Seats, About("the most players")]


class StartingBuildings(RulesTable):
    min: Annotated[Few, About("the fewest starting buildings", "section 4")]
    max: Annotated[Few, About("the most starting buildings", "section 4")]


class BoardSetup(RulesTable):
    buildings: Annotated[
        list[KindId] | None, About("exactly the buildings that the board starts with, in place of a choice")
    ] = None
    goods: Annotated[
        GoodAmounts | None, About("the goods that it starts with, in place of starting_goods")
    ] = None


class Seat(RulesTable):
    goods: Annotated[GoodAmounts, About("extra goods on settling")] = {}
    vp: Annotated[Signed, About("extra points")] = 0


class Adjacency(RulesTable):
    never: Annotated[list[list[TerrainId]], About("pairs of terrains that may not share a side")] = []
    """Printed terrain counts, and a tile that fits neither area may be discarded."""
    same: Annotated[
        Sides, About("the sides that a new tile must share with its own terrain, if its area has any")
    ] = 0
    """A `position` is not checked against this, since that depends on the order of laying."""

    @property
    def in_use(self) -> bool:
        return bool(self.never or self.same)

    def kept_from(self, terrain: str) -> set[str]:
        """The terrains with which `terrain` may not share a side."""
        return {other if one == terrain else one for one, other in self.never if terrain in (one, other)}


class PlacementBonus(RulesTable):
    common: Annotated[
        dict[TerrainId, GoodAmounts], About("by terrain, the goods for laying it in the common area")
    ] = {}
    home: Annotated[dict[TerrainId, GoodAmounts], About("by terrain, the goods for laying it at home")] = {}


class Settlers(RulesTable):
    tent: Annotated[Count, About("the settlers in the tent", "section 4")]
    per_house: Annotated[Count, About("the settlers that a house adds", "section 10")]
    max: Annotated[Positive, About("the most settlers", "section 4")]


class Carts(RulesTable):
    count: Annotated[Few, About("carts for each player", fixed=True)]
    capacity: Annotated[Count, About("the goods that a cart carries")]
    """The limit is for all goods together, each counted by its `space`."""
    speed: Annotated[Count, About("a cart's steps in a round", "section 9")]


class HouseRules(RulesTable):
    cost: Annotated[GoodAmounts, About("the goods that a house costs")]
    max: Annotated[Count, About("the most houses for one player")]
    cost_step: Annotated[GoodAmounts, About("added to the cost for each house that the player has")] = {}
    settlers: Annotated[Few, About("the settlers that it takes to build a house", "section 10")] = 1


class Storage(RulesTable):
    spaces: Annotated[Count, About("the spaces of village storage at the start")]
    per_house: Annotated[Count, About("the spaces that a house adds")]
    """The spaces count as soon as the house is built."""


class Scoring(RulesTable):
    house: Annotated[Signed, About("points for each house", "section 12")]
    raw: Annotated[Signed, About("points for each raw good in storage", "section 12")]
    intermediate: Annotated[Signed, About("points for each intermediate good in storage", "section 12")]
    advanced: Annotated[Signed, About("points for each advanced good in storage", "section 12")]
    variety: Annotated[Signed, About("the variety bonus", "section 12")]
    variety_kinds: Annotated[Positive, About("the kinds of goods that the variety bonus needs", "section 12")]
    full_storage: Annotated[Signed, About("the bonus for full storage", "section 12")]
    """An overflowing storage counts as full."""


class Good(Component, kw_only=True):
    name: Annotated[str, About("its display name", "section 5", _GOODS_IN_THE_DRAFT)] = ""
    tier: Annotated[Tier, About('"raw", "intermediate" or "advanced"', "section 5", _GOODS_IN_THE_DRAFT)]
    vp: Annotated[Signed | None, About("points for each one in storage, in place of its tier's")] = None
    space: Annotated[Few, About("the spaces that one takes in storage or on a cart")] = 1
    """With 0, as for coins, it is never discarded and does not count for variety. Goods are discarded one
    at a time until the rest fit, so discarding a large one can leave storage less than full."""


class BuildingKind(Component, kw_only=True):
    """A kind of building."""

    name: Annotated[str, About("its display name", "section 5", _KINDS_IN_THE_DRAFT)] = ""
    terrain: Annotated[
        list[TerrainId], About("the terrain on which it may stand", "section 5", _RAW_PRODUCERS)
    ]
    settlers: Annotated[Count, About("the settlers that activate it; 0 if it is never staffed")]
    """A building that is never staffed cannot be a starting building."""
    batches: Annotated[Positive, About("the most batches in one activation")] = 1
    """A player pays for all their batches at once, so a building cannot feed itself."""
    takes: Annotated[GoodAmounts, About("the input of one batch")] = {}
    makes: Annotated[GoodAmounts, About("the output of one batch", needed_unless_zero="settlers")] = {}
    vp: Annotated[Signed, About("its points at home", "section 12")]
    size: Annotated[Size, About("the connected hexes that it covers", "section 7")] = 1
    """Each hex needs a terrain that the building allows, and the first hex holds its goods."""
    cost: Annotated[GoodAmounts, About("the goods paid to place it, unless it is a starting building")] = {}
    storage: Annotated[Count, About("the storage spaces that it adds at home")] = 0
    text: Annotated[str, About("a sentence for its tile")] = ""
    """The sentence is only printed. The referee does not apply it."""


class Needs(RulesTable):
    houses: Annotated[Count, About("the fewest houses")] = 0
    goods: Annotated[GoodAmounts, About("the fewest goods in storage")] = {}
    buildings: Annotated[dict[KindId, Count], About("the fewest buildings at home")] = {}


class Objective(Component, kw_only=True):
    """An objective card. One that needs nothing is taken on trust."""

    text: Annotated[str, About("what the card says")] = ""
    vp: Annotated[Signed, About("its points")]
    needs: Needs = field(default_factory=Needs)


class Era(RulesTable):
    terrain: Annotated[dict[TerrainId, Count], About("the era's terrain tiles")] = {}
    buildings: Annotated[dict[KindId, Count], About("the era's building tiles")] = {}


class Rules(BaseRules, kw_only=True):
    players: Annotated[Players, About(fixed=True)]
    starting_buildings: Annotated[StartingBuildings, About(fixed=True)]
    starting_goods: Annotated[
        Literal["produced"] | GoodAmounts,
        About(
            '"produced": one full activation of each starting building; or amounts for everyone', fixed=True
        ),
    ]
    seats: Annotated[
        list[Seat], About("from the first player on, each seat's extra goods and vp", fixed=True)
    ] = []
    terrains: Annotated[list[Id], About("the terrain types", "section 5", fixed=True)]
    terrain_colours: Annotated[
        dict[TerrainId, str],
        About('colours for the sheets and the report, such as "#9cd" or "lightblue"', cosmetic=True),
    ] = {}
    tile_choice: Annotated[
        Literal["blind", "pick"],
        About(
            'a tile is drawn "blind"; or players "pick" it, and discard only if none on offer can be placed'
        ),
    ] = "blind"
    era_advance: Annotated[
        Literal["together", "per-pile", "free"],
        About('the next era opens: "together", when both piles are empty; "per-pile"; or "free"', fixed=True),
    ]
    """Under "free", a tile is taken from the earliest era that has it."""
    terrain_shapes: Annotated[
        list[list[str]],
        About("the shapes of terrain tiles, each as 4 hexes, turned but not flipped; [] for any"),
    ]
    touch_sides: Annotated[
        Sides, About("the sides that a new terrain tile must share with terrain", "section 7")
    ]
    touch_one_tile: Annotated[bool, About("whether those sides must all be shared with a single tile")]
    """Each terrain printed on a board is one tile."""
    adjacency: Adjacency = field(default_factory=Adjacency)
    placement_bonus: PlacementBonus = field(default_factory=PlacementBonus)
    home_terrain_limit: Annotated[Few, About("the most tiles of one terrain in a home", "section 7")] = 1
    layout_counts: Annotated[
        bool, About("whether each terrain printed on a board counts as a tile for that limit", fixed=True)
    ]
    final_rounds: Annotated[
        Literal["each-player", "one"],
        About(
            'rounds after the final tile\'s: one for "each-player" (we read a turn as a round), or "one"',
            "section 11",
            fixed=True,
        ),
    ]
    settlers: Annotated[Settlers, About(fixed=True)]
    commit: Annotated[
        Literal["all-at-once", "one-per-lap"],
        About('each player commits their allocations "all-at-once", or "one-per-lap"'),
    ]
    """An allocation that is lost still uses up the player's go."""
    overfill: Annotated[
        Literal["lose", "trim"],
        About(
            'an allocation that no longer fits: "lose" it (by our ruling, even if part would fit), '
            'or "trim" it',
            "section 8",
        ),
    ]
    """After an allocation is lost, a later and smaller one may still fit."""
    redirect_lost: Annotated[
        bool, About("whether a player may send their lost settlers elsewhere, once, before production")
    ] = False
    """Redirects commit in the order of their lines, and may activate a building. A redirected settler cannot
    build a house."""
    share: Annotated[
        Literal["batches", "goods"],
        About('contributors to a common building divide its "batches", or each of its "goods"'),
    ] = "batches"
    """Under "goods", one of several contributors who cannot pay all of their part neither pays nor gains."""
    same_round_chains: Annotated[
        bool, About("whether output can feed a later building in the same production phase")
    ]
    common_inputs: Annotated[
        Literal["hex-then-storage", "hex-only"],
        About('a common building is paid from "hex-then-storage", or "hex-only"'),
    ]
    """Goods on a cart never pay."""
    carts: Carts
    carts_move: Annotated[
        Literal["every-round", "own-turn"], About('carts step "every-round", or on their owner\'s "own-turn"')
    ]
    house: HouseRules
    lost_may_build: Annotated[bool, About("whether a settler whose allocation was lost may build a house")]
    """A settler who has just moved in may never build one."""
    storage: Storage
    variety_counts_raw: Annotated[bool, About("whether raw goods count for the variety bonus")]
    objective_claims: Annotated[
        Literal["first", "each"],
        About('an objective goes to the "first" who claims it, or once to "each" player'),
    ] = "first"
    scoring: Scoring
    tie_break: Annotated[
        list[TieBreak],
        About(
            'what separates equal totals, in order: most "advanced", "intermediate" or "raw" goods in '
            'storage, most "houses", or most "buildings" at home',
            "section 12",
        ),
    ] = field(default_factory=lambda: ["advanced", "houses"])
    goods: Annotated[dict[Id, Good], About(deletable=True)]
    buildings: Annotated[dict[Id, BuildingKind], About(deletable=True, dealt_in="eras")]
    boards: Annotated[
        dict[Id, dict[TerrainId, list[str]]],
        About("the hexes of one terrain that a player board shows", fixed=True, deletable=True),
    ]
    board_setup: Annotated[
        dict[BoardId, BoardSetup], About("what a player board starts with", fixed=True, deletable=True)
    ] = {}
    objectives: Annotated[dict[Id, Objective], About("the objective cards", deletable=True)] = {}
    """A claim pays nothing. A card with no `needs` is taken on trust."""
    eras: Annotated[
        list[Era],
        About("the terrain and building tiles of each era; [] if the piles are not tracked", fixed=True),
    ]

    @cached_property
    def good_names(self) -> Names:
        return names_of("good", self.goods)

    @cached_property
    def kind_names(self) -> Names:
        return names_of("building", self.buildings)

    @cached_property
    def terrain_names(self) -> Names:
        return Names("terrain", self.terrains)

    @cached_property
    def shapes(self) -> tuple[Shape, ...]:
        """Every way in which a terrain tile may lie."""
        listed = {turned for shape in self.terrain_shapes for turned in rotations([*map(read_hex, shape)])}
        return tuple(sorted(listed)) or every_shape()

    @cached_property
    def tier_made(self) -> dict[str, int]:
        """For each kind of building, the highest tier that it makes, from 0."""
        return {
            id_: max((TIERS.index(self.goods[good].tier) for good in kind.makes), default=0)
            for id_, kind in self.buildings.items()
        }

    @cached_property
    def full_output(self) -> dict[str, Goods]:
        """For each kind of building, what all the batches of one activation make."""
        return {id_: times(kind.makes, kind.batches) for id_, kind in self.buildings.items()}

    @cached_property
    def good_points(self) -> dict[str, int]:
        """What one of each good scores in storage."""
        return {
            id_: getattr(self.scoring, good.tier) if good.vp is None else good.vp
            for id_, good in self.goods.items()
        }

    @cached_property
    def odd_sizes(self) -> dict[str, int]:
        """The goods that do not take one space each, with their spaces."""
        return {id_: good.space for id_, good in self.goods.items() if good.space != 1}

    @cached_property
    def stores(self) -> dict[str, int]:
        """The kinds of building that add storage, with their spaces."""
        return {id_: kind.storage for id_, kind in self.buildings.items() if kind.storage}

    @cached_property
    def objective_names(self) -> Names:
        return names_of("objective", self.objectives)

    def points_for(self, goods: Goods) -> int:
        """The points that these goods score in storage."""
        return sum(count * self.good_points[good] for good, count in goods.items())

    def space_for(self, goods: Goods) -> int:
        """The spaces that these goods take, in storage or on a cart."""
        return sum(count * self.goods[good].space for good, count in goods.items())

    def most_that_fit(self, good: str, count: int, room: int) -> int:
        """How many of `count` pieces of a good fit in `room` spaces."""
        space = self.goods[good].space
        return min(count, room // space) if space else count

    def seat(self, number: int) -> Seat:
        """The extras of a seat. Seats are numbered from 0."""
        return self.seats[number] if number < len(self.seats) else Seat()

    def setup_of(self, board: str) -> BoardSetup:
        return self.board_setup.get(board) or BoardSetup()

    def title(self, kind: str) -> str:
        return self.buildings[kind].name or kind
