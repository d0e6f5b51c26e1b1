import pytest

from tests.driver import Driver, refused
from tests.games.thorganby.village import OUR_RULING, OURS, RULEBOOKS, Village
from tests.openings import HEADER

TWO = ("logging-shed D4", "farm D5")
HILLS = {"hills": {"mountain": ["A1", "B1"], "field": ["A2"]}}


def unsettled(**rules):
    return Village(settled=False, **rules)


@pytest.mark.parametrize("seats", ["Ann Bo", "Ann Bo Cy Di"])
def test_two_to_four_may_play(seats):
    assert Village(seats).state.round == 1


@pytest.mark.parametrize("seats", ["Ann", "A B C D E"])
def test_the_number_of_players_is_ours(seats):
    with refused("bad-header"):
        Village(seats)
    assert Village(seats, players={"min": 1, "max": 5}).phase == "tile"


def test_each_starts_with_a_tent_of_two_and_the_common_area_is_empty():
    game = Village()
    assert game.player().details == {
        "houses": 0,
        "settlers": 2,
        "spaces": 12,
        "board": "standard",
        "carts": [{"at": "home", "holds": {}}],
        "plan": None,
        "secret_plan": False,
        "lost": 0,
        "objectives": [],
        "unplaced": [],
    }
    assert game.hexes() == {}


def test_players_settle_in_any_order_and_the_last_starts_round_one():
    game = unsettled().settle("Bo", *TWO)
    assert (game.state.round, game.position.turn().text) == (0, "Setup: Ann to settle")
    game.settle("Ann", *TWO)
    assert (game.state.round, game.active) == (1, "Ann")
    assert game.said("settle", "start", "round") == [
        "Ann places the logging-shed Ann:D4",
        "starting goods of the logging-shed Ann:D4",
        "Ann places the farm Ann:D5",
        "starting goods of the farm Ann:D5",
        "round 1 begins: Ann is active",
    ]


def test_three_buildings_and_a_kind_twice_each_give_a_full_activation():
    assert unsettled().settle("Ann", *TWO, "farm E5").holds() == {"logs": 2, "grain": 4}


def test_a_full_activation_is_batches_times_output():
    assert Village(buildings={"farm": {"batches": 3, "makes": {"grain": 2}}}).holds() == {
        "logs": 2,
        "grain": 6,
    }


def test_starting_goods_may_be_fixed_amounts():
    game = Village(starting_goods={"Ore": 3})
    assert game.holds("Ann") == game.holds("Bo") == {"ore": 3}


@pytest.mark.parametrize("buildings", [TWO[:1], (*TWO, "farm E5", "logging-shed E4")])
def test_one_or_four_buildings_are_refused_unless_waived(buildings):
    count = len(buildings)
    phrases = f"Ann starts with {count} building", "not 2 to 3", f"starting_buildings.min = 2 {RULEBOOKS}"
    with refused("starting-buildings", *phrases, never=OUR_RULING, count=count, min=2, max=3):
        unsettled().settle("Ann", *buildings)
    game = unsettled().settle("Ann", *buildings, allow="starting-buildings")
    assert sum(game.holds().values()) == 2 * count


def test_a_building_that_takes_input_is_not_basic_and_if_waived_gives_nothing():
    phrases = "the mill takes 1 grain", OUR_RULING, f'buildings.mill.takes = {{"grain":1}} {OURS}'
    with refused("starting-buildings", *phrases, building="mill"):
        unsettled().settle("Ann", "farm D5", "mill E5")
    game = unsettled().settle("Ann", "farm D5", "mill E5", allow="starting-buildings")
    assert (game.holds(), game.hexes("Ann")["E5"]["building"]) == ({"grain": 2}, "mill")


@pytest.mark.parametrize(
    ("second", "code"), [("farm E4", "wrong-terrain"), ("farm F5", "no-terrain"), ("farm D5", "occupied")]
)
def test_starting_buildings_go_on_valid_terrain(second, code):
    with refused(code):
        unsettled().settle("Ann", "farm D5", second)


def test_starting_buildings_come_from_outside_the_eras():
    assert Village(eras=[{"buildings": {"farm": 1}}]).board["tiles_left"] == 1


def test_nobody_settles_twice():
    with refused("wrong-phase", "Ann has already settled", '"void"', phase="setup", waiting_for=["Bo"]):
        unsettled().settle("Ann", *TWO).settle("Ann", "farm E5", "logging-shed E4")


def test_a_player_may_have_another_board():
    game = unsettled(boards=HILLS, header={"boards": {"bo": "Hills"}}).settle("Bo", "mine B1", "farm A2")
    assert game.holds("Bo") == {"ore": 2, "grain": 2}
    assert [game.player(name).details["board"] for name in game.state.names] == ["standard", "hills"]
    assert list(game.hexes("Bo")) == ["A1", "B1", "A2"]


@pytest.mark.parametrize(
    ("boards", "code", "phrase"),
    [
        ({"Ann": "fen"}, "unknown-name", 'no board "fen"'),
        ({"Cy": "standard"}, "unknown-name", 'no player "Cy"'),
        ({"Ann": "standard", "ANN": "standard"}, "bad-json", "twice"),
    ],
)
def test_the_headers_boards_must_make_sense(boards, code, phrase):
    with refused(code, phrase):
        unsettled(header={"boards": boards})


def test_without_a_standard_board_the_free_ones_go_by_seat():
    game = Driver(HEADER | {"edition": "0.1-c", "players": ["Ann", "Bo", "Cy"], "boards": {"Bo": "woodland"}})
    assert [player.board for player in game.state.players] == ["meadow", "woodland", "upland"]
    with refused("unknown-name", "no player board for Ann", name="standard", kind="board"):
        unsettled(boards={"standard": False})
