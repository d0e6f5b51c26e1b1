import pytest

from tests.games.little_town.town import Town


def test_the_cathedral_scores_every_adjacent_worker_once_the_last_has_acted():
    town = Town().own("Ann", "cathedral", "B2").place("Bo", "A1").place("Ann", "C3").place("Bo", "D2")
    assert town.score("Ann")["track"] == 0
    assert (town.to_feeding().score("Ann")["track"], town.score("Bo")["track"]) == (2, 0)
    assert town.end_round().end_round().score("Ann")["track"] == 2


def test_a_cathedral_built_by_the_last_worker_scores():
    town = Town(setup={"2": {"workers": 1}}).place("Ann", "A1").own("Bo", "cathedral", "B2")
    assert town.score("Bo")["track"] == 1


def residence():
    return Town("F").own("Ann", "residence", "B2").own("Bo", "well", "B1").own("Ann", "pier", "D2")


def test_the_residence_uses_buildings_for_rent_and_collects_no_terrain():
    town = residence().to_feeding()
    assert [option.data for option in town.options("activate")] == [{"at": "B2", "usable": ["B1"]}]
    town.play("activate", "Ann", at="B2", use=["B1"])
    assert (town.holds("Ann"), town.holds("Bo")) == ({"coins": 2, "vp": 2}, {"coins": 4})


def test_the_residence_is_used_once_a_round_between_the_last_worker_and_the_first_feed():
    town, line = residence(), {"at": "B2", "use": ["B1"]}
    assert town.code("activate", "Ann", **line) == "wrong-phase"
    town.to_feeding().play("activate", "Ann", **line)
    assert (town.code("activate", "Ann", **line), town.options("activate")) == ("wrong-phase", [])
    assert town.end_round().to_feeding().code("activate", "Ann", **line) is None
    assert town.play("feed", "Bo").code("activate", "Ann", **line) == "wrong-phase"
    assert town.options("activate") == []


def test_each_of_two_residences_is_used_once():
    town = Town(buildings={"statue": {"special": "use-neighbours"}})
    town.own("Ann", "residence", "B2").own("Ann", "statue", "D2").to_feeding()
    town.play("activate", "Ann", at="B2", use=[]).play("activate", "Ann", at="D2", use=[])
    assert town.code("activate", "Ann", at="B2", use=[]) == "wrong-phase"


@pytest.mark.parametrize(
    ("player", "at", "use", "code"),
    [
        ("Bo", "B2", ["B1"], "not-usable"),
        ("Ann", "D2", [], "not-usable"),
        ("Ann", "C2", ["B1"], "not-usable"),
        ("Ann", "B2", ["A1"], "not-usable"),
        ("Ann", "B2", ["D2"], "not-adjacent"),
        ("Ann", "B2", ["B1", "B1"], "used-twice"),
    ],
)
def test_the_residence_is_the_owners_and_keeps_a_workers_limits(player, at, use, code):
    assert residence().to_feeding().code("activate", player, at=at, use=use) == code


def hungry(**rules):
    return Town(**rules).own("Ann", "well", "A1").to_feeding().give("Ann", fish=2, wheat=1)


@pytest.mark.parametrize(
    ("pay", "holds"),
    [({"fish": 2, "wheat": 1}, {"coins": 3, "vp": -6}), ({"fish": 2, "wheat": 1, "coins": 3}, {"vp": -3})],
)
def test_every_worker_eats_builders_too_and_coins_are_optional(pay, holds):
    assert hungry().play("feed", "Ann", pay=pay).holds("Ann") == holds


def test_food_may_be_kept_when_nobody_is_hungry():
    town = hungry().give("Ann", coins=12).play("feed", "Ann", pay={"coins": 15})
    assert town.holds("Ann") == {"fish": 2, "wheat": 1}


@pytest.mark.parametrize(
    "pay", [{"wood": 1}, {"stone": 1}, {"vp": 3}, {"coins": 2}, {"fish": 5, "coins": 3}], ids=str
)
def test_what_is_no_meal(pay):
    assert hungry().give("Ann", fish=3, wood=1, stone=1).code("feed", "Ann", pay=pay) == "bad-payment"


def test_food_that_is_held_must_be_eaten():
    town = hungry()
    assert town.refusal("feed", "Ann", pay={"fish": 2}).data["pay"] == {"fish": 2, "wheat": 1}
    assert town.waive("must-feed", "feed", "Ann", pay={"fish": 2}).holds("Ann") == {
        "wheat": 1,
        "coins": 3,
        "vp": -9,
    }


def test_starving_can_be_allowed():
    assert hungry(may_starve=True, hunger_vp=2).play("feed", "Ann").holds("Ann")["vp"] == -10


def test_the_points_lost_to_hunger_add_up_over_the_rounds():
    """Each of 5 hungry workers costs 3 points."""
    town = Town().to_feeding().play("feed", "Ann").end_round().to_feeding().play("feed", "Ann")
    assert town.exported["players"]["Ann"]["lost_to_hunger"] == 2 * 5 * 3


def test_a_waived_meal_feeds_everyone():
    town = hungry()
    assert town.refusal("feed", "Ann", pay={"fish": 5}).data["pay"] == {"fish": 2, "wheat": 1, "coins": 3}
    assert town.waive("cannot-pay", "feed", "Ann", pay={"fish": 5}).holds("Ann") == {"wheat": 1, "coins": 3}
    assert hungry().waive("cannot-pay", "feed", "Ann", pay={"coins": 15}).holds("Ann") == {
        "fish": 2,
        "wheat": 1,
    }


def test_each_player_feeds_once_in_any_order_after_the_last_worker():
    town = Town()
    assert town.code("feed", "Ann") == "wrong-phase"
    assert town.to_feeding().play("feed", "Bo").code("feed", "Bo") == "wrong-phase"
    assert (town.state.round, town.play("feed", "Ann").state.round) == (1, 2)
