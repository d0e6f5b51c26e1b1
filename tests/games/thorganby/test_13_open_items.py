"""The rules as data: what may be changed, what may not, and whose each value is."""

import pytest

from tests.driver import refused
from tests.games.thorganby.village import Village
from thorganby_cli.games.thorganby.game import GAME
from thorganby_cli.rulesets.origins import meaning_of, origin
from thorganby_cli.rulesets.values import flattened, rules_for

BLANK = {"edition": "0.1-blank"}
OWN = {
    "terrains": ["fen"],
    "goods": {"reeds": {"tier": "raw"}},
    "buildings": {"bed": {"terrain": ["fen"], "settlers": 1, "batches": 3, "makes": {"reeds": 1}, "vp": 4}},
    "boards": {"standard": {"fen": ["A1", "B1"]}},
}
EDITION = rules_for(GAME, "0.1-a")


@pytest.mark.parametrize(
    ("rules", "key", "why"),
    [
        ({"players": {"min": 5}}, "players.min", "is above players.max"),
        ({"starting_buildings": {"min": 4}}, "starting_buildings.min", "is above"),
        ({"starting_goods": {"gold": 1}}, "starting_goods", 'no good "gold"'),
        ({"terrains": ["forest", "field", "mountain", "Field"]}, "terrains", "twice"),
        ({"terrains": ["field", "mountain"]}, "boards.standard.forest", 'no terrain "forest"'),
        ({"terrain_shapes": [["A1", "B1", "C1"]]}, "terrain_shapes", "[A1 B1 C1], which is not 4 connected"),
        ({"terrain_shapes": [["A1", "B1", "C1", "E1"]]}, "terrain_shapes", "not 4 connected"),
        ({"terrain_shapes": [["A1", "B1", "C1", "C1", "D1"]]}, "terrain_shapes", "not 4 connected"),
        ({"terrain_shapes": [["A1", "B1", "C1", "D"]]}, "terrain_shapes", "not a hex"),
        ({"adjacency": {"never": [["forest"]]}}, "adjacency.never", "[forest], which is not a pair"),
        ({"adjacency": {"never": [["forest", "sea"]]}}, "adjacency.never", 'no terrain "sea"'),
        ({"adjacency": {"never": ["forest", "field"]}}, "adjacency.never.1", "must be a list"),
        ({"adjacency": {"same": 19}}, "adjacency.same", "18"),
        ({"buildings": {"mill": {"size": 0}}}, "buildings.mill.size", "from 1 to 4"),
        ({"buildings": {"mill": {"size": 5}}}, "buildings.mill.size", "from 1 to 4"),
        ({"buildings": {"mill": {"cost": {"gold": 1}}}}, "buildings.mill.cost", 'no good "gold"'),
        ({"buildings": {"mill": {"storage": -1}}}, "buildings.mill.storage", "-1"),
        ({"buildings": {"mill": {"terrain": "sea"}}}, "buildings.mill.terrain", 'no terrain "sea"'),
        ({"placement_bonus": {"home": {"sea": {"ore": 1}}}}, "placement_bonus.home.sea", 'no terrain "sea"'),
        ({"redirect_lost": "once"}, "redirect_lost", "true or false"),
        ({"seats": [{}, {"goods": {"gold": 1}}]}, "seats.2.goods", 'no good "gold"'),
        ({"board_setup": {"hills": {"goods": {}}}}, "board_setup.hills", 'no board "hills"'),
        ({"board_setup": {"standard": {"buildings": ["inn"]}}}, "board_setup.standard.buildings", '"inn"'),
        ({"house": {"cost_step": {"gold": 1}}}, "house.cost_step", 'no good "gold"'),
        ({"share": "evenly"}, "share", '"batches" or "goods"'),
        ({"goods": {"logs": {"vp": 1.5}}}, "goods.logs.vp", "a whole number"),
        ({"tile_choice": "any"}, "tile_choice", '"blind" or "pick"'),
        ({"objectives": {"baker": {}}}, "objectives.baker.vp", "is missing"),
        ({"objectives": {"a": {"vp": 1, "needs": {"house": 1}}}}, "objectives.a.needs.house", "houses"),
        ({"objective_claims": "all"}, "objective_claims", '"each" or "first"'),
        ({"terrain_colours": {"forest": "grene"}}, "terrain_colours.forest", "must be a colour"),
        ({"terrain_colours": {"forest": '#fff" onload="'}}, "terrain_colours.forest", "must be a colour"),
        ({"touch_sides": 19}, "touch_sides", "18"),
        ({"touch_side": 1}, "touch_side", "touch_sides"),
        ({"commit": "random"}, "commit", "one-per-lap"),
        ({"carts": {"speed": -1}}, "carts.speed", "-1"),
        ({"house": {"cost": {"gold": 1}}}, "house.cost", 'no good "gold"'),
        ({"scoring": {"variety_kinds": 0}}, "scoring.variety_kinds", "0"),
        ({"goods": {"VP": {"tier": "raw"}}}, "goods.VP", "that means points"),
        ({"goods": {"a:b": {"tier": "raw"}}}, "goods", 'no ":"'),
        ({"goods": {"ore": False}}, "buildings.mine.makes", 'no good "ore"'),
        ({"buildings": {"mill": {"takes": {"gold": 1}}}}, "buildings.mill.takes", 'no good "gold"'),
        ({"buildings": {"mill": {"terrain": []}}}, "buildings.mill.terrain", "is empty"),
        ({"buildings": {"mill": {"terrain": ["sea"]}}}, "buildings.mill.terrain", 'no terrain "sea"'),
        ({"buildings": {"mill": {"settlers": -1}}}, "buildings.mill.settlers", "-1"),
        ({"buildings": {"mill": {"batches": 0}}}, "buildings.mill.batches", "0"),
        ({"boards": {"standard": {"field": ["D4"]}}}, "boards.standard.field", "a second terrain on D4"),
        ({"boards": {"standard": {"field": ["D"]}}}, "boards.standard.field", "not a hex"),
        ({"eras": [{}, {"terrain": {"sea": 1}}]}, "eras.2.terrain", 'no terrain "sea"'),
        ({"eras": [{"buildings": {"inn": 1}}]}, "eras.1.buildings", 'no building "inn"'),
        ({"eras": [{"buildings": {"mill": 0}}]}, "eras", "write eras = []"),
    ],
)
def test_bad_rules_name_the_key_and_the_fault(rules, key, why):
    with refused("bad-rules", f'"{key}" ', why):
        Village(**rules)


def test_the_least_may_equal_the_most():
    assert Village(players={"max": 2}, starting_buildings={"max": 2}).phase == "tile"


@pytest.mark.parametrize(
    "change",
    [
        {"players": {"max": 5}},
        {"starting_buildings": {"max": 4}},
        {"starting_goods": {"ore": 1}},
        {"terrains": ["forest", "field", "mountain", "fen"]},
        {"boards": {"standard": {"mountain": ["A1"]}}},
        {"eras": []},
        {"era_advance": "free"},
        {"layout_counts": False},
        {"final_rounds": "one"},
        {"settlers": {"max": 9}},
        {"carts": {"count": 2}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_some_keys_are_fixed_at_setup(change):
    with refused("bad-rules", "is fixed at setup"):
        Village().change(**change)


def test_a_good_and_a_building_may_be_added_in_play():
    inn = {"terrain": ["field"], "settlers": 1, "batches": 1, "makes": {"ale": 2}, "vp": 3}
    game = Village().change(goods={"ale": {"tier": "advanced"}}, buildings={"inn": inn})
    assert game.build("inn", "E5", "home").produce(Ann="inn 1").player().total == 2 + 3 + 2 * 2 + 3


def test_the_blank_edition_needs_the_goods_of_a_house():
    with refused("bad-rules", '"house.cost" '):
        Village(settled=False, header=BLANK, **OWN)


def test_the_blank_edition_plays_a_designers_own_components():
    game = Village(settled=False, header=BLANK, house={"cost": {"reeds": 8}}, **OWN)
    game.settle("Ann", "bed A1", "bed B1").settle("Bo", "bed A1", "bed B1").terrain("fen")
    assert (game.produce(Ann="A1 1").house().holds(), game.player().total) == ({"reeds": 1}, 10)


def test_the_blank_edition_differs_only_in_its_components():
    blank = flattened(rules_for(GAME, "0.1-blank", {"house": {"cost": {}}}))
    differ = {".".join(key) for key, value in blank.items() if value != flattened(EDITION)[key]}
    assert differ == {"name", "terrains", "eras", "house.cost"}


def test_every_key_is_explained():
    assert [key for key in flattened(EDITION) if not meaning_of(GAME, key)] == []


def test_only_what_the_draft_gives_is_shown_as_the_rulebooks():
    raw, refiners = ["logging-shed", "farm", "mine"], ["sawmill", "mill", "smelter"]
    goods = ["logs", "grain", "ore", "planks", "flour", "ingots"]
    points = ["house", "raw", "intermediate", "advanced", "variety", "variety_kinds", "full_storage"]
    assert {key for key in flattened(EDITION) if origin(GAME, "0.1-a", EDITION, key) == "rulebook"} == {
        *((key,) for key in ("terrains", "touch_sides", "final_rounds", "overfill")),
        *(("starting_buildings", end) for end in ("min", "max")),
        *(("settlers", key) for key in ("tent", "per_house", "max")),
        ("carts", "speed"),
        *(("home_terrain_limit",), ("house", "settlers"), ("tie_break",)),
        *(("scoring", key) for key in points),
        *(("goods", good, key) for good in goods for key in ("name", "tier")),
        *(("buildings", kind, "name") for kind in raw + refiners),
        *(("buildings", kind, "terrain") for kind in raw),
        *(("buildings", kind, key) for kind in EDITION.buildings for key in ("vp", "size")),
    }


@pytest.mark.parametrize(
    "code",
    [
        "wrong-phase",
        "overlap",
        "no-terrain",
        "occupied",
        "name-taken",
        "not-your-home",
        "bad-allocation",
        "not-activated",
        "cart-at-home",
    ],
)
def test_some_codes_cannot_be_waived(code):
    with refused("bad-line", "can be allowed"):
        Village().terrain(allow=code)
