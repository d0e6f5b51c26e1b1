import pytest

from tests.driver import refused
from tests.games.thorganby.village import DIAMOND, OURS, RULEBOOKS, Village
from thorganby_cli.games.thorganby.hexes import hex_at
from thorganby_cli.games.thorganby.moves.placement import place_faults
from thorganby_cli.games.thorganby.moves.tiles import TerrainMove

#      M13 N13 O13 P13        The first tile is the diamond M13 N13 M14 N14.
#        M14 N14 O14 P14      O13 touches N13 and N14; O14 touches only N14.
TWO_SIDES = "O13 P13 Q13 R13"
ONE_SIDE = "O14 P14 Q14 R14"
HOOK = ["A1", "B1", "C1", "C2"]
BESIDE_HOME = "F4 G4 H4 I4"  # F4 touches the printed forest E4 and the printed field E5


def second_round(**rules):
    return Village(**rules).terrain().next_round()


def test_terrain_covers_four_hexes_and_the_first_tile_need_not_touch():
    game = Village().terrain("Mountain", "a1 B1 3,1 C2")
    assert {at: hex_["terrain"] for at, hex_ in game.hexes().items()} == dict.fromkeys(HOOK, "mountain")
    assert game.said() == ["Ann lays mountain on A1 B1 C1 C2 in the common area"]


@pytest.mark.parametrize(
    "at", ["", "A1 B1 C1", "A1 B1 C1 D1 E1", "A1 B1 C1 C1", "A1 B1 C1 D1 D1", "A1 B1 D1 E1", "A1 B1 C1 D2"]
)
def test_terrain_is_four_different_connected_hexes_unless_waived(at):
    with refused(
        "tile-shape",
        f"connected hexes, and this one is {at[:2] or 'empty'}",
        never="terrain_shapes",
        at=at.split(),
    ):
        Village().terrain(at=at)
    assert set(Village().terrain(at=at, allow="tile-shape").hexes()) == set(at.split())


@pytest.mark.parametrize(
    "at", ["K9 L9 M9 M10", "M13 M14 M15 L16", "M13 L14 K15 J15", "M13 L13 K13 K12", "M13 M12 M11 N10"]
)
def test_a_listed_shape_may_be_turned(at):
    assert len(Village(terrain_shapes=[HOOK]).terrain(at=at).hexes()) == 4


@pytest.mark.parametrize("at", ["A2 B2 C2 D1", DIAMOND])
def test_a_listed_shape_may_not_be_flipped_or_changed(at):
    with refused("tile-shape", "not one of the listed shapes", "(changed from the edition)", at=at.split()):
        Village(terrain_shapes=[HOOK]).terrain(at=at)


def test_two_sides_are_enough_and_terrain_need_not_match():
    assert len(second_round().terrain("mountain", TWO_SIDES).hexes()) == 8


@pytest.mark.parametrize(("at", "sides"), [(ONE_SIDE, 1), ("A1 B1 C1 D1", 0)])
def test_fewer_than_two_sides_are_refused_unless_waived(at, sides):
    phrases = f"shares {sides} side", "with the terrain in the common area", f"touch_sides = 2 {RULEBOOKS}"
    with refused("must-touch", *phrases, f"touch_one_tile = false {OURS}", sides=sides, needs=2):
        second_round().terrain(at=at)
    assert len(second_round().terrain(at=at, allow="must-touch").hexes()) == 8


def test_the_number_of_sides_can_be_changed():
    assert len(second_round(touch_sides=1).terrain(at=ONE_SIDE).hexes()) == 8
    with refused("must-touch", "touch_sides = 3 (changed from the edition)", sides=2, needs=3):
        second_round(touch_sides=3).terrain(at=TWO_SIDES)


def test_two_sides_of_one_hex_count_as_two():
    game = Village().terrain(at="A1 B1 C1 D1").next_round().terrain(at="E1 5,0 F1 G1")
    assert len(game.hexes()) == 8


def test_sides_with_different_tiles_add_up_unless_one_tile_is_asked_for():
    assert len(Village().terrain("mountain", BESIDE_HOME, "home").hexes("Ann")) == 8
    with refused("must-touch", "1 side with a single tile in Ann's home", sides=1, needs=2):
        Village(touch_one_tile=True).terrain("mountain", BESIDE_HOME, "home")


def test_the_printed_layout_is_one_tile_for_each_type():
    game = Village(touch_one_tile=True).terrain("mountain", "E3 E2 E1 F1", "home")  # E3 touches D4 and E4
    assert game.hexes("Ann")["E3"]["terrain"] == "mountain"


def test_the_first_tile_of_an_empty_home_need_not_touch():
    game = Village(
        settled=False, boards={"standard": {"forest": [], "field": []}}, starting_buildings={"min": 0}
    )
    assert len(game.settle("Ann").settle("Bo").terrain("forest", area="home").hexes("Ann")) == 4


def test_only_terrain_of_the_same_area_is_touched():
    with refused("must-touch", "0 sides", "Bo's home"):
        second_round().terrain("mountain", TWO_SIDES, "home")


def test_terrain_does_not_lie_on_terrain():
    with refused("overlap", "in the common area, N13 is forest and N14 is forest", at=["N13", "N14"]):
        second_round().terrain("field", "N13 N14 O13 O14")


def test_the_common_area_may_repeat_a_type():
    assert len(second_round().terrain("forest", TWO_SIDES).hexes()) == 8


def test_a_home_has_one_tile_of_each_type():
    game = Village().terrain("mountain", BESIDE_HOME, "home").next_round()
    game.terrain("mountain", BESIDE_HOME, "home").next_round()
    phrase = "Ann's home already has a mountain tile |"
    with refused("terrain-limit", phrase, never="layout_counts", player="Ann", terrain="mountain"):
        game.terrain("mountain", "F5 G5 H5 I5", "home")
    with refused("terrain-limit", "already has a forest tile"):
        game.terrain("forest", "F5 G5 H5 I5", "home")
    assert len(game.terrain("mountain", "F5 G5 H5 I5", "home", allow="terrain-limit").hexes("Ann")) == 12


def test_that_the_printed_layout_counts_is_ours():
    with refused("terrain-limit", "printed on D4 and E4 counts as one", f"layout_counts = true {OURS}"):
        Village().terrain("forest", BESIDE_HOME, "home")
    game = Village(layout_counts=False).terrain("forest", BESIDE_HOME, "home").next_round(2)
    with refused("terrain-limit", never="printed"):
        game.terrain("forest", "F5 G5 H5 I5", "home")


def test_a_building_goes_on_an_empty_hex_of_its_terrain():
    game = second_round().build("Sawmill", "n14", name=" The Saw ")
    assert game.said() == ['Bo places the sawmill common:N14, called "The Saw"']
    assert game.hexes()["N14"] == {
        "at": "N14",
        "terrain": "forest",
        "building": "sawmill",
        "name": "The Saw",
        "covers": ["N14"],
        "settlers": {},
        "goods": {},
    }


def test_a_building_needs_terrain():
    with refused("no-terrain", "O13 in the common area", "a sawmill fits on M13, N13, M14 or N14", at="O13"):
        second_round().build("sawmill", "O13")


def test_a_building_needs_an_empty_hex():
    with refused("occupied", "D5 in Ann's home already has a farm", "fits on E5", at="D5", building="farm"):
        Village().build("mill", "D5", "home")


def test_the_wrong_area_is_pointed_out():
    with refused("no-terrain", 'the same hex in Ann\'s home, write "area":"home"'):
        Village().build("mill", "E5", "common")
    with refused("no-terrain", 'write "area":"common"'):
        second_round().build("sawmill", "M13", "home")
    with refused("no-terrain", "a mill fits nowhere", never="the same hex"):
        Village().build("mill", "E4", "common")


@pytest.mark.parametrize(("kind", "whose"), [("farm", RULEBOOKS), ("mill", OURS)])
def test_a_building_needs_the_correct_terrain_unless_waived(kind, whose):
    phrases = f"a {kind} needs field, and E4 in Ann's home is forest", f'{kind}.terrain = ["field"] {whose}'
    with refused("wrong-terrain", *phrases, at="E4", terrain="forest", needs=["field"]):
        Village().build(kind, "E4", "home")
    assert Village().build(kind, "E4", "home", allow="wrong-terrain").hexes("Ann")["E4"]["building"] == kind


@pytest.mark.parametrize("at", ["E4", "E5"])
def test_a_building_may_be_given_several_terrains(at):
    game = Village(buildings={"mill": {"terrain": ["Forest", "field"]}}).build("mill", at, "home")
    assert game.hexes("Ann")[at]["building"] == "mill"


def test_a_waiver_covers_only_its_own_rule():
    with refused("terrain-limit"):
        Village().terrain("forest", area="home", allow="must-touch")
    assert Village().terrain("forest", area="home", allow="must-touch terrain-limit").position.irregular


def test_a_tile_far_from_all_others_touches_no_single_tile():
    with refused("must-touch", sides=0, needs=2):
        second_round(touch_one_tile=True).terrain(at="A1 B1 C1 D1")


def test_the_search_for_a_place_finds_every_legal_one():
    state = Village(terrain_shapes=[HOOK]).terrain(at="K13 L13 M13 M14").next_round().state
    nearby = [hex_at(column, row) for column in range(5, 22) for row in range(5, 22)]
    every = [[first + step for step in shape] for first in nearby for shape in state.rules.shapes]
    legal = {tuple(hexes) for hexes in every if not any(place_faults(state.rules, state.common, hexes))}
    assert (
        {tuple(m.hexes) for m in TerrainMove.legal(state, state.active) if m.area is state.common}
        == legal
        != set()
    )
