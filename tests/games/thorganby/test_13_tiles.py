"""The keys for adjacency, placement bonuses, the price and size of buildings, and picking a tile."""

import pytest

from tests.driver import refused
from tests.games.thorganby.village import Village

APART = {"never": [["Mountain", "forest"]]}
BELOW = "L15 M15 L16 M16"  # 3 sides against the DIAMOND: L15 and M15 touch M14, and M15 touches N14


def after_forest(**rules):
    """Round 2, Bo to place a tile: the common area is a forest on M13, N13, M14 and N14."""
    return Village(**rules).terrain().next_round()


def test_a_pair_may_not_share_a_side_whichever_comes_first():
    with refused("terrain-adjacency", "touches M14 and N14", "adjacency.never", "one place for it is"):
        after_forest(adjacency=APART).terrain("mountain", BELOW)
    village = Village(adjacency=APART).terrain("mountain").next_round()
    village.waive("terrain-adjacency", "terrain", "Bo", terrain="forest", area="common", at=BELOW.split())
    after_forest(adjacency=APART).terrain("field", BELOW)


def test_printed_terrain_counts_as_a_neighbour():
    village = Village(adjacency=APART)
    with refused("terrain-adjacency", "touches E4 in Ann's home"):
        village.terrain("mountain", "F4 F5 G4 G5", "home")
    village.terrain("mountain", "C6 D6 C7 D7", "home")


@pytest.mark.parametrize(("sides", "code"), [(3, None), (4, "terrain-adjacency")])
def test_a_tile_shares_enough_sides_with_its_own_terrain_if_there_is_any(sides, code):
    village, place = after_forest(adjacency={"same": sides}), {"area": "common", "at": BELOW.split()}
    assert village.code("terrain", "Bo", terrain="forest", **place) == code
    assert village.code("terrain", "Bo", terrain="field", **place) is None


def test_terrain_is_discarded_only_if_it_fits_neither_area():
    with refused("tile-fits", "in Bo's home"):
        after_forest(adjacency=APART).discard_tile("mountain")
    never = {"never": [["mountain", "forest"], ["mountain", "field"]]}
    village = after_forest(adjacency=never)
    assert ("Bo", "mountain: fits nowhere", {"tile": "mountain"}) in village.offers("discard-tile")
    assert village.discard_tile("mountain").phase == "plan"
    with refused("tile-fits", "in the common area"):  # it need touch nothing
        after_forest(adjacency=never, touch_sides=0).discard_tile("mountain")


def test_terrain_is_not_discarded_while_it_fits_beside_its_own_or_in_an_empty_area():
    for village in (after_forest(adjacency={"same": 1}), Village(adjacency=APART, touch_sides=0)):
        with refused("tile-fits", "in the common area"):
            village.discard_tile("forest")


def test_a_bonus_is_for_that_terrain_in_that_area():
    bonus = {"common": {"forest": {"ore": 1}}, "home": {"mountain": {"ore": 3}}}
    village = after_forest(placement_bonus=bonus).terrain("mountain", BELOW).next_round()
    assert (village.holds()["ore"], village.holds("Bo").get("ore")) == (1, None)
    assert village.terrain("mountain", "C6 D6 C7 D7", "home").holds()["ore"] == 4


def test_a_building_is_paid_for_from_storage_unless_it_is_a_starting_one():
    village = Village(buildings={"farm": {"cost": {"logs": 2, "grain": 1}}})
    assert village.holds() == {"logs": 2, "grain": 2}
    with refused("tile-fits"):
        village.discard_tile("farm")
    assert village.build("farm", "E5", "home").holds() == {"grain": 1}


def test_one_good_short_it_may_be_discarded_or_the_price_waived():
    rules = {"buildings": {"farm": {"cost": {"logs": 3}}}}
    with refused("cannot-pay", "it takes 3 logs, and Ann has 2 logs", "may be discarded"):
        Village(**rules).build("farm", "E5", "home")
    assert Village(**rules).build("farm", "E5", "home", allow="cannot-pay").holds() == {"grain": 2}
    assert ("Ann", "farm: cannot be paid for", {"tile": "farm"}) in Village(**rules).offers("discard-tile")
    Village(**rules).discard_tile("farm")


BARN = {"barn": {"terrain": "forest", "settlers": 0, "storage": 4, "vp": 1}}


def test_a_store_adds_spaces_only_at_home():
    village = after_forest(buildings=BARN).build("barn", "M13").next_round().build("barn", "E4", "home")
    assert [village.player(name).details["spaces"] for name in ("Ann", "Bo")] == [16, 12]
    assert village.give("Ann", ore=11).score()["full-storage"] == 0
    assert village.give("Ann", ore=1).next_round().score()["full-storage"] == 3
    assert village.give("Ann", ore=1).produce().code("end-round") == "storage-full"


def test_each_store_adds_its_spaces():
    village = Village(buildings={"farm": {"storage": 4}}).build("farm", "E5", "home")
    assert village.player().details["spaces"] == 12 + 2 * 4


@pytest.mark.parametrize("sent", [0, 1])
def test_a_building_without_settlers_is_in_no_plan(sent):
    village = Village(buildings=BARN).build("barn", "E4", "home")
    with refused("bad-allocation", "is never staffed"):
        village.plan("Ann", f"barn {sent}")
    assert "Ann:E4" not in village.offers("plan")[0][2]["needs"]


def test_nor_is_it_a_starting_building():
    with refused("starting-buildings", "the barn is never staffed"):
        Village(settled=False, buildings=BARN).settle("Ann", "barn D4", "farm D5")


@pytest.mark.parametrize(("choice", "code"), [("blind", None), ("pick", "tile-fits")])
def test_a_picked_tile_is_discarded_only_when_nothing_on_offer_fits(choice, code):
    village = Village(tile_choice=choice, eras=[{"buildings": {"mine": 1, "smithy": 1, "mill": 1}}])
    assert village.code("discard-tile", "Ann", tile="mine") == code
    village.build("mill", "E5", "home").next_round().discard_tile("mine")


def test_a_picked_tile_that_was_not_on_offer_must_still_fit_nowhere():
    with refused("tile-fits", "the farm tile has a place"):
        Village(tile_choice="pick", eras=[{"buildings": {"mine": 1}}]).discard_tile(
            "farm", allow="tile-unavailable"
        )


def test_terrain_on_offer_always_stops_a_picked_discard():
    with refused("tile-fits", "Ann must pick a tile that can be placed, and the field tile has a place"):
        Village(tile_choice="pick", eras=[{"terrain": {"field": 1}, "buildings": {"mine": 1}}]).discard_tile(
            "mine"
        )


def with_large(size=2, **more):
    return after_forest(buildings={"sawmill": {"size": size, **more}})


@pytest.mark.parametrize(
    ("at", "code"),
    [
        ("M13", "tile-shape"),
        ("M13 M13", "tile-shape"),
        ("M13 N14", "tile-shape"),
        ("M13 N13 M14", "tile-shape"),
        ("M13 L13", "no-terrain"),
    ],
)
def test_a_larger_building_covers_just_that_many_connected_hexes(at, code):
    with refused(code, "a sawmill fits on M13 N13, M13 M14, N13 M14, N13 N14 or M14 N14"):
        with_large().build("sawmill", at)


def test_a_building_of_one_hex_may_have_a_list_of_one():
    village, fields = after_forest(), {"building": "sawmill", "area": "common"}
    codes = [village.code("build", "Bo", at=at, **fields) for at in (["M13"], ["M13", "N13"], [])]
    assert codes == [None, "tile-shape", "bad-line"]


def test_each_hex_is_empty_and_of_a_terrain_that_it_allows():
    def two_terrains(*terrain):
        return with_large(terrain=terrain).terrain("field", BELOW).next_round()

    with refused("wrong-terrain", "M15 in the common area is field"):
        two_terrains("forest").build("sawmill", "M14 M15")
    village = two_terrains("forest", "field").build("sawmill", "M15 M14").next_round()
    for building, at in (("logging-shed", "M14"), ("sawmill", "M13 M14")):
        with refused("occupied", "M14 in the common area already has a sawmill"):
            village.build(building, at)


def test_its_first_hex_names_it_and_holds_its_goods():
    village = with_large().build("sawmill", "N13 M13").produce(Ann="M13 2")
    assert village.player().details["plan"] == {"common:N13": 2}
    first, second = village.hexes()["N13"], village.hexes()["M13"]
    assert (first["goods"], first["settlers"]) == ({"Ann": {"planks": 2}}, {"Ann": 2})
    assert (second["goods"], second["settlers"], second["covers"]) == ({}, {}, ["N13", "M13"])


def test_it_may_have_a_name_of_the_tables_own():
    village = with_large().build("sawmill", "N13 M13", name="The Saw").produce(Ann="the saw 2")
    assert village.hexes()["N13"]["goods"] == {"Ann": {"planks": 2}}


def test_it_scores_once_and_may_be_a_starting_building():
    village = Village(settled=False, buildings={"farm": {"size": 2}})
    buildings = [{"building": "farm", "at": ["E5", "D5"]}, {"building": "logging-shed", "at": "D4"}]
    village.play("settle", "Ann", buildings=buildings)
    assert (village.score()["buildings"], village.holds()) == (2, {"logs": 2, "grain": 2})


@pytest.mark.parametrize(("size", "places"), [(2, 5 * 2), (3, 4 * 3), (4, 1 * 4)])
def test_every_place_is_offered_with_each_hex_first(size, places):
    (data,) = (data for _, _, data in with_large(size).offers("build") if data["building"] == "sawmill")
    assert (len(data["places"]["common"]), data["places"]["home"]) == (places, [])


def test_it_is_discarded_when_its_free_hexes_are_not_connected():
    village = with_large().build("logging-shed", "N13").next_round()
    with refused("tile-fits", "M13 M14 in the common area"):
        village.discard_tile("sawmill")
    village.build("logging-shed", "M14").next_round().discard_tile("sawmill")


def test_a_position_is_held_to_sizes_and_to_pairs_but_a_building_that_stood_stays():
    village = (
        with_large().build("sawmill", "M13 N13").change(buildings={"sawmill": {"size": 3}}, adjacency=APART)
    )
    village.play("position", round=3)
    moved = {"buildings": [{"building": "sawmill", "at": ["M13", "M14"]}]}
    assert village.code("position", common=moved) == "tile-shape"
    tiles = [{"terrain": "mountain", "at": ["F4", "F5", "G4", "G5"]}]
    assert village.code("position", players={"Ann": {"terrain": tiles}}) == "terrain-adjacency"
