import pytest

from tests.driver import refused
from tests.games.thorganby.village import Village, with_common


def named(name="Old Mill"):
    return Village().build("mill", "E5", "home", name=name)


@pytest.mark.parametrize("to", ["Ann:E5", "ann: e5", "HOME:5,5", "E5", "Mill", "old_mill"])
def test_a_building_goes_by_its_place_its_hex_its_kind_or_its_name(to):
    assert named().plan("Ann", f"{to} 1").player().details["plan"] == {"Ann:E5": 1}


@pytest.mark.parametrize("to", ["common:M13", "Common:m13", "M13", "sawmill"])
def test_so_does_a_common_building(to):
    assert with_common("sawmill").plan("Bo", f"{to} 1").player("Bo").details["plan"] == {"common:M13": 1}


def test_a_bare_kind_or_hex_must_match_one_building_at_home_or_in_common():
    with refused("ambiguous-name", name="logging-shed", matches=["Ann:D4", "common:M13"]):
        with_common("logging-shed").plan("Ann", "logging-shed 1")
    game = Village().terrain(at="D4 E4 F4 G4").next_round().build("sawmill", "D4")
    with refused("ambiguous-name", "Ann:D4 or common:D4"):
        game.plan("Ann", "D4 1")


@pytest.mark.parametrize("to", ["mill", "E5", "home:E5", "common:D4", "Mil"])
def test_a_plan_does_not_look_in_other_homes(to):
    phrases = "in Bo's home or the common area", "the buildings there are: logging-shed Bo:D4 and farm Bo:D5"
    with refused("unknown-name", *phrases, name=to, kind="building"):
        named().plan("Bo", f"{to} 1")


def test_a_name_finds_a_building_in_another_home():
    with refused("not-your-home"):
        named().plan("Bo", "Old Mill 1")


def test_a_place_needs_a_real_owner():
    with refused("unknown-name", 'no player "Cy"'):
        named().plan("Ann", "Cy:E5 1")


def test_with_nothing_built_the_help_says_so():
    game = Village(settled=False, starting_buildings={"min": 0}).settle("Ann").settle("Bo").discard_tile()
    with refused("unknown-name", "nothing is built there yet"):
        game.plan("Ann", "farm 1")


def test_a_name_is_unique_in_the_game():
    with refused("name-taken", "the mill Ann:E5 already has it", "section 8", name="OLD-MILL"):
        named().next_round().build("mill", "E5", "home", name="OLD-MILL")
    with refused("name-taken"):
        Village(settled=False).settle("Ann", "farm D5 Acre", "farm E5 acre")


@pytest.mark.parametrize(
    ("name", "why"),
    [("", "not empty"), ("a:b", 'no ":"'), ("Logging Shed", "a kind"), ("Z9", "a hex"), ("0,0", "a hex")],
)
def test_a_name_cannot_be_mistaken_for_anything_else(name, why):
    with refused("name-taken", why, "the record format", never="section", name=name):
        named(name)


@pytest.mark.parametrize("typed", ["farm", "D5", "bo:d5", "Bo:D5"])
def test_in_an_order_a_bare_name_looks_among_the_activated(typed):
    game = Village().produce(typed, Ann="D4 2", Bo="farm 2")
    assert game.said() == ["made by the farm Bo:D5", "made by the logging-shed Ann:D4"]


def test_in_an_order_a_bare_name_must_match_one_activated_building():
    with refused("ambiguous-name", "Ann:D5 or Bo:D5"):
        Village().produce("farm", Ann="farm 2", Bo="farm 2")


def test_in_an_order_a_name_that_matches_only_idle_buildings_is_not_activated():
    with refused("not-activated", "it has 0 of its 2 settlers", "activated: nothing", activated=[]):
        Village().produce("farm")
    with refused("unknown-name", 'no building "mill" in play', "farm Bo:D5"):
        Village().produce("mill")


def test_in_an_order_home_is_nobodys():
    with refused("unknown-name", "whose home", "as in Ann:D5", name="home:D5", kind="building"):
        Village().produce("home:D5", Ann="farm 2")


def test_a_name_that_later_becomes_its_own_kinds_name_is_not_ambiguous():
    game = named().change(buildings={"mill": {"name": "Old Mill"}}).plan("Ann", "Old Mill 1")
    assert game.player().details["plan"] == {"Ann:E5": 1}
