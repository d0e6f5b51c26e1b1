"""Cases on the very edge of a rule, where a small slip in the code would change a verdict or a score."""

from tests.games.thorganby.village import Village
from tests.openings import HEADER, SETUP, plan, settle
from tests.verdicts import accepted, refused

SALT_PAN = {"name": "Brine Works", "terrain": ["mountain"], "settlers": 2, "batches": 2, "vp": 1}


def test_eras_may_hold_terrain_alone():
    accepted(HEADER | {"rules": {"eras": [{"terrain": {"forest": 1}}]}})


def test_a_player_cannot_be_given_two_boards():
    assert refused(HEADER | {"boards": {"Ann": "standard", "ann": "standard"}}).code == "bad-json"


def test_a_tile_is_discarded_by_its_display_name():
    rules = {"eras": [], "buildings": {"salt-pan": SALT_PAN | {"makes": {"ore": 1}}}}
    accepted(
        HEADER | {"rules": rules},
        *SETUP[1:],
        {"type": "discard-tile", "player": "Ann", "tile": "Brine Works"},
    )


def test_a_building_that_makes_nothing_takes_its_turn_with_the_raw_producers():
    bonfire = {"terrain": ["forest"], "settlers": 2, "batches": 2, "takes": {"logs": 1}, "makes": {}, "vp": 0}
    rules = {"settlers": {"tent": 4}, "starting_goods": {"logs": 2}, "buildings": {"bonfire": bonfire}}
    buildings = [{"building": "sawmill", "at": "D4"}, {"building": "bonfire", "at": "E4"}]
    result = accepted(
        HEADER | {"rules": rules},
        {"type": "settle", "player": "Ann", "buildings": buildings, "allow": ["starting-buildings"]},
        settle("Bo"),
        {"type": "discard-tile", "player": "Ann", "tile": "mill", "allow": ["tile-fits"]},
        plan("Ann", sawmill=2, bonfire=2),
        plan("Bo"),
        {"type": "produce"},
    )
    assert not any(result.players[0].holds.values())


def test_a_tile_can_get_four_sides_from_a_single_hex_by_curving_round_it():
    boards = {"standard": {"forest": ["D4"], "field": ["D5"]}}
    village = Village(boards=boards, layout_counts=False, adjacency={"same": 4})
    tiles = (move for move in village.game.legal_moves() if move["type"] == "terrain")
    assert any((move["terrain"], move["area"]) == ("forest", "home") for move in tiles)
