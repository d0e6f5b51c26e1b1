"""The piles and the last round after a `position`. Edition 0.1-a has 24 tiles."""

import pytest

from tests.driver import Driver, refused
from tests.games.thorganby.village import FOREST, HILL, Village, after, standing
from tests.openings import HEADER, ROUND_ONE, SETUP

ROWS = {"logging-shed": 1, "farm": 2, "mine": 3}
WIDE = {"standard": {"forest": ["A1", "B1"], "field": ["A2", "B2"], "mountain": ["A3", "B3"]}}


def home(kinds):
    """Basic buildings on the board WIDE, in this order."""
    kinds = kinds.split()
    hexes = (f"{'AB'[kinds[:index].count(kind)]}{ROWS[kind]}" for index, kind in enumerate(kinds))
    return {"buildings": standing(**dict(zip(hexes, kinds, strict=True)))}


def with_eras(*eras):
    """Before the setup. Each era has one tile of each building named."""
    return Village(
        settled=False, boards=WIDE, eras=[{"buildings": dict.fromkeys(era.split(), 1)} for era in eras]
    )


def buildings_left(village):
    return " ".join(kind for era in village.board["eras"] for kind in era["buildings"])


def test_the_unseen_tiles_can_be_given_and_stay_unseen():
    game = after(SETUP).play("position", round=3, unseen_tiles=2)
    assert (game.board["tiles_left"], game.board["unseen_tiles"]) == (22, 2)
    game.play("position", common={"terrain": [FOREST]})
    assert (game.board["tiles_left"], game.board["unseen_tiles"]) == (22, 1)


@pytest.mark.parametrize(("round", "left"), [(1, 24), (2, 23)])
def test_a_third_basic_building_came_from_the_piles_if_a_round_has_been_played(round, left):
    home = {"buildings": standing(D4="logging-shed", D5="farm", E5="farm")}
    assert Driver(HEADER).play("position", round=round, players={"Ann": home}).board["tiles_left"] == left


def test_a_tile_that_went_unseen_is_not_counted_twice():
    game = after(SETUP).play("unseen", "Ann").play("position", round=2, common={"terrain": [FOREST]})
    assert (game.board["tiles_left"], game.board["unseen_tiles"]) == (23, 0)
    assert "forest" not in game.board["eras"][0]["terrain"]


def test_tiles_that_cannot_be_seen_are_pointed_out_until_they_are_given():
    game = after(ROUND_ONE).play("position", round=3)
    assert "1 tile of the rounds so far cannot be seen" in game.said()[-1]
    game.play("position", discarded=["mill"])
    assert (game.board["tiles_left"], game.said()[-1]) == (22, "tiles left: 22 (was 23)")


def test_every_discarded_tile_stays_out_of_the_piles():
    village = Village(eras=[{"buildings": {"mine": 1, "smithy": 2, "farm": 1}}])
    village.discard_tile().next_round().discard_tile()
    village.play(
        "position", round=4, players={"Ann": {"buildings": standing(D4="logging-shed", D5="farm", E5="farm")}}
    )
    assert village.board["tiles_left"] == 1
    assert village.code("discard-tile", "Bo", tile="smithy") == "tile-unavailable"


def test_tiles_that_the_eras_leave_out_stay_gone():
    village = Village(
        eras=[{"terrain": {"forest": 2, "field": 3}, "buildings": {"smithy": 1}}]
    ).discard_tile()
    village.play("position", round=4, eras=[{"terrain": {"forest": 2, "field": 1}}])
    assert village.play("position", round=5, common={"terrain": [FOREST]}).board["tiles_left"] == 2


def test_a_tile_too_many_is_named_and_counted():
    joineries = {"buildings": standing(M13="joinery", N13="joinery")}
    said = "2 joinery tiles, beside the starting buildings, and the piles held 1"
    with refused("tile-unavailable", said, tile="joinery"):
        after(ROUND_ONE).play("position", common=joineries)


def test_a_tile_too_many_that_stood_may_stay():
    village = Village(eras=[{"terrain": {"forest": 2}}]).build("mill", "E5", "home", allow="tile-unavailable")
    assert village.code("position", common={"terrain": [FOREST]}) is None


@pytest.mark.parametrize(
    ("rules", "ann", "left"),
    [
        ({}, {"starting": ["logging-shed", "farm"]}, {"logging-shed": 1}),
        ({}, {"starting": ["farm", "farm"]}, {"farm": 1}),
        ({"board_setup": {"standard": {"buildings": ["farm", "farm"]}}}, {}, {"farm": 1}),
    ],
    ids=str,
)
def test_the_starting_buildings_came_from_no_pile(rules, ann, left):
    village = Village(settled=False, eras=[{"buildings": {"logging-shed": 1, "farm": 1}}], **rules)
    home = {"buildings": standing(D4="logging-shed", D5="farm", E5="farm"), **ann}
    players = {"Ann": home, "Bo": {"starting": []}}
    assert village.play("position", round=2, players=players).board["eras"][0]["buildings"] == left


@pytest.mark.parametrize(
    ("fields", "round"), [({}, 24 + 2), ({"round": 20}, 20), ({"last_round": 27}, 27)], ids=str
)
def test_the_round_of_a_final_table(fields, round):
    game = after(SETUP).play("position", finished=True, **fields)
    assert (game.state.round, game.board["last_round"]) == (round, round)


def test_with_no_tile_left_the_last_round_follows():
    game = after(SETUP).play("position", round=25, eras=[{}, {}, {}])
    assert (game.board["last_round"], game.phase) == (24 + 2, "plan")
    assert game.code("position", round=27) == "bad-line"


def test_a_round_that_the_game_cannot_reach_is_refused():
    """There are 24 tiles, and then a round for each of the two players."""
    assert after(SETUP).code("position", round=27) == "bad-line"
    assert after(SETUP).play("position", round=26).state.round == 26
    assert after(SETUP).play("position", round=27, last_round=27).state.round == 27


def test_tiles_left_cannot_all_be_unseen():
    eras = [{"terrain": {"forest": 1}}, {"terrain": {"forest": 1}}, {}]
    assert after(SETUP).code("position", eras=eras, unseen_tiles=1) == "bad-line"


@pytest.mark.parametrize(
    ("eras", "homes", "left"),
    [
        (["logging-shed farm"], {"Ann": "farm farm logging-shed"}, "farm"),
        (["logging-shed farm"], {"Ann": "logging-shed farm farm"}, "logging-shed"),
        (["farm", "mine"], {"Ann": "farm logging-shed logging-shed mine"}, "mine"),
        (
            ["farm", "mine"],
            {"Ann": "farm farm logging-shed", "Bo": "logging-shed logging-shed mine mine"},
            "farm",
        ),
    ],
    ids=["the last listed", "also the last listed", "from the earliest era", "a fourth before any third"],
)
def test_which_basic_building_was_the_tile_of_round_one(eras, homes, left):
    """A home starts with 2 or 3 basic buildings (section 4)."""
    players = {name: home(kinds) for name, kinds in homes.items()}
    assert buildings_left(with_eras(*eras).play("position", round=2, players=players)) == left


def test_the_buildings_that_a_player_was_seen_to_start_with_stay_the_starting_ones():
    village = with_eras("logging-shed farm", "mine").settle("Ann", "logging-shed A1", "farm A2")
    village.play("position", round=2, players={"Ann": home("logging-shed farm mine")})
    assert buildings_left(village) == "logging-shed farm"


def test_a_starting_building_that_no_longer_stands_is_no_longer_exported():
    game = after(SETUP).play("position", players={"Ann": {"buildings": standing(D5="farm")}})
    assert game.exported["players"]["Ann"]["starting"] == ["farm"]


def test_whatever_stands_in_the_setup_is_a_starting_building():
    game = Driver(HEADER).play("position", players={"Bo": {"buildings": standing(D4="sawmill", D5="farm")}})
    assert game.board["tiles_left"] == 24


@pytest.mark.parametrize(
    ("terrain", "left", "unseen"),
    [([FOREST, HILL], 21, 1), ([FOREST | {"terrain": "field"}], 21, 2), ([], 22, 2)],
    ids=["one more", "another", "one fewer"],
)
def test_only_a_further_tile_is_taken_for_one_that_went_unseen(terrain, left, unseen):
    game = after(ROUND_ONE).play("position", round=4, unseen_tiles=2)
    game.play("position", common={"terrain": terrain})
    assert (game.board["tiles_left"], game.board["unseen_tiles"]) == (left, unseen)


@pytest.mark.parametrize(
    ("fields", "discarded"), [({}, ["field"]), ({"discarded": []}, []), ({"finished": True}, [])], ids=str
)
def test_a_tile_that_is_neither_left_nor_standing_was_discarded_unless_the_position_says(fields, discarded):
    village = Village(eras=[{"terrain": {"forest": 2, "field": 2}}]).terrain()
    village.play("position", round=3, eras=[{"terrain": {"forest": 1, "field": 1}}], **fields)
    assert village.exported["discarded"] == discarded


@pytest.mark.parametrize("fields", [{"finished": True}, {"round": 30, "last_round": 30}], ids=str)
def test_once_the_last_round_is_known_no_tile_is_missed(fields):
    assert "cannot be seen" not in after(SETUP).play("position", **fields).said()[-1]


def test_with_no_eras_a_final_table_stays_in_its_round():
    assert Village().play("position", finished=True).state.round == 1


def test_a_game_that_is_taken_up_again_has_no_last_round_while_tiles_are_left():
    assert after(SETUP).play("position", finished=True).play("position", round=2).board["last_round"] is None
