"""What each key of the rules means. A section marks a value that the draft gives; all others are ours."""

from thorganby_cli.engine.ruleset import KeyNote

_NAMED_IN_THE_DRAFT = ("logs", "grain", "ore", "planks", "flour", "ingots")
_RAW_PRODUCERS = ("logging-shed", "farm", "mine")
_REFINERS = ("sawmill", "mill", "smelter")
_TERRAIN = "the terrain on which it may stand"
_TIER = '"raw", "intermediate" or "advanced"'
_NAME = "the display name"

KEYS = {
    "name": KeyNote("a label for these rules"),
    "players.min": KeyNote("the fewest players"),
    "players.max": KeyNote("the most players"),
    "starting_buildings.min": KeyNote("the fewest starting buildings", "section 4"),
    "starting_buildings.max": KeyNote("the most starting buildings", "section 4"),
    "starting_goods": KeyNote(
        '"produced": one full activation of each starting building; or amounts for everyone'
    ),
    "terrains": KeyNote("the terrain types", "section 5"),
    "era_advance": KeyNote(
        'the next era opens: "together", when both piles are empty; "per-pile"; or "free"'
    ),
    "terrain_shapes": KeyNote(
        "the shapes of terrain tiles, each as 4 hexes, turned but not flipped; [] for any"
    ),
    "touch_sides": KeyNote("the sides that a new terrain tile must share with terrain", "section 7"),
    "touch_one_tile": KeyNote("whether those sides must all be shared with a single tile"),
    "layout_counts": KeyNote("whether the printed layout counts towards one tile of each type at home"),
    "final_rounds": KeyNote(
        'rounds after the final tile\'s: one for "each-player" (we read a turn as a round), or "one"',
        "section 11",
    ),
    "settlers.tent": KeyNote("the settlers in the tent", "section 4"),
    "settlers.per_house": KeyNote("the settlers that a house adds", "section 10"),
    "settlers.max": KeyNote("the most settlers", "section 4"),
    "commit": KeyNote('each player commits their allocations "all-at-once", or "one-per-lap"'),
    "overfill": KeyNote(
        'an allocation that no longer fits: "lose" it (by our ruling, even if part would fit), or "trim" it',
        "section 8",
    ),
    "same_round_chains": KeyNote("whether output can feed a later building in the same production phase"),
    "common_inputs": KeyNote('a common building is paid from "hex-then-storage", or "hex-only"'),
    "carts.count": KeyNote("carts for each player"),
    "carts.capacity": KeyNote("the goods that a cart carries"),
    "carts.speed": KeyNote("a cart's steps in a round", "section 9"),
    "carts_move": KeyNote('carts step "every-round", or on their owner\'s "own-turn"'),
    "house.cost": KeyNote("the goods that a house costs"),
    "house.max": KeyNote("the most houses for one player"),
    "lost_may_build": KeyNote("whether a settler whose allocation was lost may build a house"),
    "storage.spaces": KeyNote("the spaces of village storage at the start"),
    "storage.per_house": KeyNote("the spaces that a house adds"),
    "variety_counts_raw": KeyNote("whether raw goods count for the variety bonus"),
    "scoring.house": KeyNote("points for each house", "section 12"),
    "scoring.raw": KeyNote("points for each raw good in storage", "section 12"),
    "scoring.intermediate": KeyNote("points for each intermediate good in storage", "section 12"),
    "scoring.advanced": KeyNote("points for each advanced good in storage", "section 12"),
    "scoring.variety": KeyNote("the variety bonus", "section 12"),
    "scoring.variety_kinds": KeyNote("the kinds of goods that the variety bonus needs", "section 12"),
    "scoring.full_storage": KeyNote("the bonus for full storage", "section 12"),
    **{f"goods.{good}.name": KeyNote(_NAME, "section 5") for good in _NAMED_IN_THE_DRAFT},
    **{f"goods.{good}.tier": KeyNote(_TIER, "section 5") for good in _NAMED_IN_THE_DRAFT},
    "goods.*.name": KeyNote(_NAME),
    "goods.*.tier": KeyNote(_TIER),
    **{f"buildings.{kind}.name": KeyNote(_NAME, "section 5") for kind in _RAW_PRODUCERS + _REFINERS},
    **{f"buildings.{kind}.terrain": KeyNote(_TERRAIN, "section 5") for kind in _RAW_PRODUCERS},
    "buildings.*.name": KeyNote(_NAME),
    "buildings.*.terrain": KeyNote(_TERRAIN),
    "buildings.*.settlers": KeyNote("the settlers that activate it"),
    "buildings.*.batches": KeyNote("the most batches in one activation"),
    "buildings.*.takes": KeyNote("the input of one batch"),
    "buildings.*.makes": KeyNote("the output of one batch"),
    "buildings.*.vp": KeyNote("its points at home", "section 12"),
    "boards.*": KeyNote("the hexes of one terrain that a player board shows"),
    "eras": KeyNote("the terrain and building tiles of each era; [] if the piles are not tracked"),
}

DELETABLE = ("buildings", "goods", "boards")
FIXED_AT_SETUP = (
    "players",
    "starting_buildings",
    "starting_goods",
    "terrains",
    "boards",
    "eras",
    "era_advance",
    "layout_counts",
    "final_rounds",
    "settlers",
    "carts.count",
)
