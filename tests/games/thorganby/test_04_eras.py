import pytest

from tests.driver import refused
from tests.games.thorganby.village import OUR_RULING, OURS, Village

ERAS = [
    {"terrain": {"forest": 1}, "buildings": {"mine": 2}},
    {"terrain": {"field": 1}, "buildings": {"mine": 1, "smithy": 1}},
]
BESIDE = "O13 P13 O14 P14"


def mines_left(game):
    return [era["buildings"].get("mine", 0) for era in game.board["eras"]]


def test_the_edition_has_24_tiles_in_three_eras():
    board = Village(eras=None).board
    assert (board["tiles_left"], len(board["eras"])) == (24, 3)


def test_a_later_era_is_closed_and_the_refusal_says_that_eras_are_ours():
    phrases = (
        "the next smithy tile is in era 2",
        "on offer: forest and mine",
        OUR_RULING,
        f'"together" {OURS}',
    )
    with refused("tile-unavailable", *phrases, tile="smithy", on_offer=["forest", "mine"]):
        Village(eras=ERAS).discard_tile("smithy")


def test_a_tile_runs_out():
    game = Village(eras=ERAS).terrain("forest").next_round()
    with refused("tile-unavailable", "no forest tile is left"):
        game.terrain("forest", BESIDE)


def test_the_next_era_opens_when_both_piles_are_empty():
    game = Village(eras=ERAS).terrain("forest").next_round().discard_tile("mine").next_round()
    with refused("tile-unavailable"):
        game.terrain("field", BESIDE)
    game.discard_tile("mine").next_round().terrain("field", BESIDE)
    assert game.board["eras"] == [{"terrain": {}, "buildings": {}}, {**ERAS[1], "terrain": {}}]


def test_terrain_that_is_left_holds_back_the_buildings_too():
    game = Village(eras=ERAS).discard_tile("mine").next_round().discard_tile("mine").next_round()
    with refused("tile-unavailable", "the next mine tile is in era 2"):
        game.discard_tile("mine")


def test_per_pile_each_pile_moves_on_alone():
    game = Village(eras=ERAS, era_advance="per-pile")
    with refused("tile-unavailable"):
        game.terrain("field")
    game.terrain("forest").next_round().terrain("field", BESIDE).next_round()
    with refused("tile-unavailable", tile="smithy", on_offer=["mine"]):
        game.discard_tile("smithy")


def test_free_takes_from_any_era_earliest_first():
    game = Village(eras=ERAS, era_advance="free").discard_tile("smithy").next_round().discard_tile("mine")
    assert (mines_left(game), game.board["tiles_left"]) == ([1, 1], 4)
    with refused("tile-unavailable"):
        game.next_round().discard_tile("smithy")


def test_an_empty_era_is_passed_over():
    game = Village(eras=[{"terrain": {"field": 0}}, *ERAS]).discard_tile("mine")
    assert mines_left(game) == [0, 1, 1]


@pytest.mark.parametrize(("tile", "left"), [("smithy", 5), ("smelter", 6)])
def test_a_waived_tile_is_taken_from_the_earliest_era_that_has_one(tile, left):
    assert Village(eras=ERAS).discard_tile(tile, allow="tile-unavailable").board["tiles_left"] == left


def test_with_no_eras_the_piles_are_not_tracked():
    board = Village().discard_tile().next_round().discard_tile().board
    assert (board["tiles_left"], board["eras"], board["last_round"]) == (None, [], None)
