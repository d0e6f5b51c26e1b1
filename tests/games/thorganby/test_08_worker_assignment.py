import pytest

from tests.driver import refused
from tests.games.thorganby.village import OUR_RULING, OURS, RULEBOOKS, Village, with_common

THREE = "Ann Bo Cy"


def planning(**rules):
    return Village(**rules).discard_tile()


def crew(game, at="M13"):
    return game.hexes()[at]["settlers"]


def two_sheds(**rules):
    """Ann is active, and the common area has logging sheds on M13 and N13."""
    game = Village(settlers={"tent": 4}, **rules).terrain().next_round().build("logging-shed", "M13")
    return game.next_round().build("logging-shed", "N13")


def test_a_plan_may_use_every_settler_but_no_more():
    assert planning().plan("Ann", "farm 1", "D4 1").player().details["plan"] == {"Ann:D5": 1, "Ann:D4": 1}
    phrases = "Ann sends 3 settlers, and has 2", f"settlers.tent = 2 {RULEBOOKS}"
    with refused("too-many-settlers", *phrases, player="Ann", sent=3, settlers=2):
        planning().plan("Ann", "farm 2", "D4 1")


def test_a_waived_plan_with_too_many_is_committed():
    game = planning().plan("Ann", "farm 2", "D4 2", allow="too-many-settlers").produce()
    assert game.holds() == {"logs": 4, "grain": 4}


@pytest.mark.parametrize("sent", [0, 3])
def test_an_allocation_is_from_one_up_to_what_the_building_needs(sent):
    phrases = f"Ann sends {sent} to the farm Ann:D5", OUR_RULING, f"buildings.farm.settlers = 2 {OURS}"
    with refused("bad-allocation", *phrases, building="Ann:D5", sent=sent, needs=2):
        planning(settlers={"tent": 4}).plan("Ann", f"farm {sent}")


def test_a_plan_names_a_building_once():
    with refused("bad-allocation", "the farm Ann:D5 twice", "add the two", OUR_RULING, building="Ann:D5"):
        planning().plan("Ann", "farm 1", "home:D5 1")


def test_only_you_may_place_settlers_in_your_home():
    with refused("not-your-home", "the farm Bo:D5", "section 5", player="Ann", building="Bo:D5"):
        planning().plan("Ann", "bo:d5 2")


def test_nothing_is_committed_until_the_last_plan():
    game = with_common("logging-shed").plan("Ann", "M13 2")
    assert crew(game) == {}
    assert crew(game.plan("Bo")) == {"Ann": 2}


@pytest.mark.parametrize(("rounds", "first"), [(0, "Cy"), (1, "Ann"), (2, "Bo")])
def test_commitment_starts_with_the_active_player_whatever_the_order_of_the_lines(rounds, first):
    game = with_common("logging-shed", THREE).next_round(rounds)
    if rounds:
        game.discard_tile()
    assert crew(game.plan("Bo", "M13 2").plan("Ann", "M13 2").plan("Cy", "M13 2")) == {first: 2}


def test_commitment_goes_clockwise_and_a_full_building_loses_the_allocation():
    game = with_common("logging-shed", THREE).plans(Ann="M13 1", Bo="M13 1", Cy="M13 1")
    assert [(e.kind, e.player, e.subject, e.amount, e.place) for e in game.events()] == [
        (kind, name, "logging-shed", 1, "common:M13")
        for kind, name in [("commit", "Cy"), ("commit", "Ann"), ("lost", "Bo")]
    ]
    assert game.said()[1:] == [
        "Ann commits 1 to the logging-shed common:M13",
        "Bo loses 1 of 1 sent to the logging-shed common:M13, which was already full",
    ]


def test_an_allocation_that_no_longer_fits_is_lost_whole_and_a_smaller_one_still_fits():
    game = with_common("logging-shed", THREE).plans(Cy="M13 1", Ann="M13 2", Bo="M13 1")
    assert crew(game) == {"Cy": 1, "Bo": 1}
    assert game.said("lost") == ["Ann loses 2 of 2 sent to the logging-shed common:M13, which had room for 1"]


def test_trim_places_as_many_as_fit():
    game = with_common("joinery", THREE, overfill="trim", settlers={"tent": 4})
    game.plans(Cy="M13 3", Ann="M13 3", Bo="M13 1")
    assert crew(game) == {"Cy": 3, "Ann": 1}
    assert [(e.player, e.amount) for e in game.events("lost")] == [("Ann", 2), ("Bo", 1)]
    assert game.said("lost")[0].startswith("Ann loses 2 of 3 sent")


@pytest.mark.parametrize(("commit", "second"), [("all-at-once", "Ann"), ("one-per-lap", "Bo")])
def test_allocations_are_placed_all_at_once_or_one_per_lap(commit, second):
    game = two_sheds(commit=commit).plans(Ann="M13 2, N13 2", Bo="N13 2")
    assert (crew(game), crew(game, "N13")) == ({"Ann": 2}, {second: 2})


def test_one_per_lap_a_lost_allocation_uses_up_the_go():
    game = two_sheds(commit="one-per-lap").plans(Ann="M13 2, N13 2", Bo="M13 2, N13 2")
    assert crew(game, "N13") == {"Ann": 2}


def test_one_per_lap_goes_on_for_the_longer_sheet():
    game = two_sheds(commit="one-per-lap").plans(Ann="M13 1", Bo="farm 1, N13 2, M13 1")
    assert (crew(game), crew(game, "N13")) == ({"Ann": 1, "Bo": 1}, {"Bo": 2})


def test_a_building_with_too_few_settlers_stays_idle():
    game = with_common("joinery").plans(Ann="M13 2", Bo="M13 1")
    (idle,) = game.events("idle")
    assert idle.text == "the joinery common:M13 stays idle, with 3 of its 4 settlers"
    assert (idle.subject, idle.amount, idle.place) == ("joinery", 3, "common:M13")
    assert game.produce().events() == []
