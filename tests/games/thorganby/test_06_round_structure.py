import pytest

from tests.driver import refused
from tests.games.thorganby.village import OUR_RULING, Village

LINES = {
    "setup": [("settle", {"player": "Ann", "buildings": []})],
    "tile": [
        ("terrain", {"player": "Bo", "terrain": "forest", "area": "common", "at": []}),
        ("build", {"player": "Bo", "building": "mill", "area": "home", "at": "E5"}),
        ("discard-tile", {"player": "Bo", "tile": "mine"}),
    ],
    "plan": [("plan", {"player": "Ann", "send": []})],
    "produce": [("produce", {})],
    "actions": [
        ("load", {"player": "Ann", "goods": {}}),
        ("cart", {"player": "Ann", "to": "M13"}),
        ("unload", {"player": "Ann", "goods": {}}),
        ("house", {"player": "Ann"}),
        ("discard", {"player": "Ann", "goods": {}}),
        ("end-round", {}),
    ],
}
WAITING = {
    "setup": ("Setup: Ann and Bo to settle", "each player settles", ["Ann", "Bo"]),
    "tile": ("Round 1: Ann to place a tile", "tile comes first", ["Ann"]),
    "plan": ("Round 1: Bo to plan", "each player's plan", ["Bo"]),
    "produce": ("Round 1: production, in Ann's order", '{"type":"produce"}', ["Ann"]),
    "actions": ("Round 1: carts, houses and discards", '{"type":"end-round"}', ["Ann", "Bo"]),
}


def at_phase(phase):
    return {
        "setup": lambda: Village(settled=False),
        "tile": Village,
        "plan": lambda: Village().discard_tile().plan("Ann"),
        "produce": lambda: Village().plans(),
        "actions": lambda: Village().produce(),
    }[phase]()


@pytest.mark.parametrize("phase", LINES)
def test_a_line_outside_its_phase_is_told_what_is_awaited(phase):
    game, (now, mend, players) = at_phase(phase), WAITING[phase]
    for type_, fields in (line for other, lines in LINES.items() if other != phase for line in lines):
        with refused("wrong-phase", now, mend, "section 6", never='"last"', phase=phase, waiting_for=players):
            game.play(type_, **fields)


def test_an_unknown_player_outranks_the_phase():
    for type_, fields in (line for lines in LINES.values() for line in lines if "player" in line[1]):
        with refused("unknown-name", 'no player "Zed"'):
            at_phase("produce").play(type_, **fields | {"player": "Zed"})


def test_a_round_has_one_tile():
    with refused("wrong-phase", "this round's tile is already placed", '"void"'):
        Village().discard_tile().discard_tile()


def test_a_round_has_one_plan_for_each_player():
    with refused("wrong-phase", "Bo already has a plan", '"void"'):
        Village().discard_tile().plan("Bo").plan("Bo")


def test_the_active_player_passes_clockwise():
    game = Village("Ann Bo Cy")
    assert [game.next_round().active for _ in range(4)] == ["Bo", "Cy", "Ann", "Bo"]
    assert game.said() == ["round 5 begins: Bo is active"]
    assert game.discard_tile().next == ["Bo", "Cy", "Ann"]


def test_only_the_active_player_places_a_tile():
    with refused("out-of-turn", "Ann is the active player in round 1, not Bo", player="Bo", active="Ann"):
        Village().build("mill", "Z9", "home", by="Bo")


def test_a_waived_tile_out_of_turn_goes_to_that_players_home_and_changes_no_turn():
    game = Village().build("mill", "E5", "home", by="Bo", allow="out-of-turn")
    assert [game.hexes(name)["E5"]["building"] for name in game.state.names] == [None, "mill"]
    assert (game.active, game.next_round().active) == ("Ann", "Bo")


def test_settlers_return_at_the_end_of_the_round():
    game = Village().produce(Ann="farm 2")
    assert (game.hexes("Ann")["D5"]["settlers"], game.player().details["plan"]) == ({"Ann": 2}, {"Ann:D5": 2})
    game.next_round()
    assert (game.hexes("Ann")["D5"]["settlers"], game.player().details["plan"]) == ({}, None)
    assert game.produce().holds() == {"logs": 2, "grain": 4}


def test_a_tile_that_fits_nowhere_is_discarded():
    game = Village().discard_tile("Mine")
    assert (game.phase, game.said()) == ("plan", ["Ann discards the mine tile"])


def test_a_tile_that_fits_at_home_is_not_discarded_unless_waived():
    with refused("tile-fits", "the mill tile has a place", OUR_RULING, tile="mill", place="E5 in Ann's home"):
        Village().discard_tile("mill")
    assert Village().discard_tile("mill", allow="tile-fits").phase == "plan"


def test_a_tile_that_fits_the_common_area_is_not_discarded():
    with refused("tile-fits", tile="mine", place="M13 in the common area"):
        Village().terrain("mountain").next_round().discard_tile("mine")


def test_room_in_another_players_home_is_no_place():
    game = Village().build("mill", "E5", "home").next_round(2).discard_tile("mill")
    assert game.phase == "plan"


def test_terrain_is_taken_always_to_fit_the_common_area():
    with refused("tile-fits", "M13", " in the common area"):
        Village().discard_tile("field")
    with refused("tile-fits", tile="field", place="the common area"):
        Village(touch_sides=18).terrain().next_round().discard_tile("field")


def test_a_discarded_tile_must_be_one_thing():
    with refused("unknown-name", 'no tile "forrest"', 'did you mean "forest"'):
        Village().discard_tile("forrest")
    with refused("ambiguous-name", "the terrain field or the building farm"):
        Village(buildings={"farm": {"name": "Field"}}).discard_tile("field")


@pytest.mark.parametrize("phase", ["plan", "produce"])
def test_the_rules_do_not_change_between_the_first_plan_and_production(phase):
    with refused("wrong-phase", "the rules cannot change", "move this line", never="section 6"):
        at_phase(phase).change(touch_sides=1)


def test_the_rules_may_change_at_any_other_time():
    for game in (
        at_phase("setup"),
        Village(),
        Village().discard_tile(),
        Village().produce(),
        Village().next_round(),
    ):
        assert game.change(storage={"spaces": 5}).player().details["spaces"] == 5
