import pytest

from tests.driver import refused
from tests.games.thorganby.village import Village

TWO_TILES = [{"terrain": {"forest": 1}, "buildings": {"mine": 1}}]


@pytest.mark.parametrize(
    ("seats", "final_rounds", "last"),
    [("Ann Bo", "each-player", 4), ("Ann Bo Cy", "each-player", 5), ("Ann Bo Cy", "one", 3)],
)
def test_after_the_final_tile_each_player_has_one_more_turn(seats, final_rounds, last):
    game = (
        Village(seats, eras=TWO_TILES, final_rounds=final_rounds).terrain().next_round().discard_tile("mine")
    )
    assert (game.board["last_round"], game.events("final-tile")[0].amount) == (last, last - 2)
    assert game.next_round(last - 2).position.status == "unfinished"
    game.next_round()
    assert (game.position.status, game.state.round) == ("finished", last)
    assert game.said() == ["the game is over"]
    with refused("game-over"):
        game.plan("Ann")


def test_the_final_tile_is_the_last_of_both_piles():
    assert Village(eras=TWO_TILES).terrain().board["last_round"] is None
    game = Village(eras=TWO_TILES).discard_tile("mine")
    assert game.board["last_round"] is None
    assert game.next_round().terrain().said("final-tile") == [
        "that was the final tile: 2 rounds after this one"
    ]


def test_the_final_rounds_have_no_tile_and_the_active_player_passes_on():
    game = Village().discard_tile(last=True).next_round()
    assert game.said() == ["round 2 begins, with no tile: Bo is active"]
    phrases = "the final tile was placed in round 1", "Round 2 of 3: Bo and Ann to plan", "section 11"
    with refused("wrong-phase", *phrases):
        game.discard_tile()


def test_with_no_eras_any_tile_line_may_be_marked_last():
    for game in (Village().terrain(last=True), Village().build("mill", "E5", "home", last=True)):
        assert game.board["last_round"] == 3


def test_with_no_eras_a_missing_tile_suggests_the_mark():
    with refused("wrong-phase", 'add "last":true'):
        Village().next_round().plan("Ann")
    with refused("wrong-phase", never='"last"'):
        Village(eras=TWO_TILES).terrain().next_round().plan("Ann")


def test_with_eras_the_mark_is_a_fault_of_form_which_outranks_the_rest():
    game = Village(eras=TWO_TILES)
    with refused("bad-line", 'leave out "last"', field="last"):
        game.terrain(last=True)
    with refused("bad-line"):
        game.play("stop").terrain(last=True)


def test_storage_must_fit_at_the_very_end_too():
    game = Village(final_rounds="one").discard_tile(last=True).next_round().give("Ann", ore=9)
    with refused("storage-full"):
        game.next_round()
