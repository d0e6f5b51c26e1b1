import pytest

from tests.games.little_town.town import Town

WELL = {"building": "well", "at": "A1"}


def test_coins_stand_in_even_for_a_resource_that_is_held():
    town = Town().give("Ann", wood=1, stone=1).play("build", "Ann", **WELL, substitute={"Stone": 1})
    assert town.holds("Ann") == {"stone": 1}


@pytest.mark.parametrize(("each", "code"), [(3, None), (4, "cannot-pay")])
def test_the_price_is_a_rule(each, code):
    town = Town(substitute_coins=each).give("Ann", wood=1)
    assert town.code("build", "Ann", **WELL, substitute={"stone": 1}) == code


@pytest.mark.parametrize("substitute", [{"stone": 2}, {"fish": 1}, {"coins": 3}, {"vp": 1}], ids=str)
def test_a_substitute_is_a_part_of_the_cost(substitute):
    assert Town().give("Ann", coins=9).code("build", "Ann", **WELL, substitute=substitute) == "bad-payment"


def test_coins_cannot_stand_in_for_coins():
    assert (
        Town()
        .give("Ann", coins=9)
        .code("build", "Ann", building="residence", at="A1", substitute={"coins": 1})
        == "bad-payment"
    )


def test_a_refusal_names_the_coins_that_would_have_covered_it():
    town = Town().give("Ann", wood=1)
    refusal = town.refusal("build", "Ann", **WELL)
    assert refusal.data["substitute"] == {"stone": 1}
    assert '"substitute":{"stone":1}' in refusal.help[0]
    assert "substitute" not in town.give("Ann", coins=-1).refusal("build", "Ann", **WELL).data


def test_a_refusal_says_when_no_substitute_was_needed():
    town = Town().give("Ann", wood=1, stone=1, coins=-1)
    assert town.refusal("build", "Ann", **WELL, substitute={"wood": 1}).data["substitute"] == {}


def test_rent_comes_before_a_substitute():
    town, use = Town().own("Ann", "brewery", "A1"), {"at": "A1", "substitute": {"wheat": 1}}
    assert town.code("place", "Bo", at="B2", use=[use]) == "cannot-pay"
    assert "substitute" not in town.refusal("place", "Bo", at="B2", use=["A1"]).data
    assert town.give("Bo", coins=1).place("Bo", "B2", use).holds("Bo") == {"vp": 3}


@pytest.mark.parametrize(("coins", "code"), [(4, None), (3, "cannot-pay")])
def test_coins_that_stood_in_cannot_pay_at_the_next_building(coins, code):
    town = Town(setup={"2": {"coins": coins}}).own("Ann", "brewery", "A1").own("Ann", "fountain", "B1")
    use = [{"at": "A1", "substitute": {"wheat": 1}}, "B1"]
    assert town.to("Ann").code("place", "Ann", at="B2", use=use) == code


def test_a_waived_cost_of_coins_and_a_substitute_takes_only_the_coins_held():
    town = Town(buildings={"well": {"cost": {"coins": 1, "stone": 1}}})
    assert town.waive("cannot-pay", "build", "Ann", **WELL, substitute={"stone": 1}).holds("Ann") == {}


def test_a_limited_supply_cuts_a_purchase():
    town = Town(supply="limited", stock={"fish": 1}).give("Ann", coins=3)
    assert town.play("buy", "Ann", goods={"fish": 2}).holds("Ann")["fish"] == 1


def test_buying_is_not_a_turn():
    town = Town().play("buy", "Bo", goods={"stone": 1})
    assert (town.holds("Bo"), town.next) == ({"stone": 1}, ["Ann"])


def test_a_waived_purchase_takes_the_coins_held():
    assert Town().waive("cannot-pay", "buy", "Ann", goods={"fish": 2}).holds("Ann") == {"fish": 2}


def test_only_resources_are_bought():
    assert Town().code("buy", "Ann", goods={"coins": 1}) == "bad-payment"


def test_buying_ahead_can_be_off():
    town = Town(edition="iello")
    refusal = town.refusal("buy", "Ann", goods={"fish": 1})
    assert (refusal.code, refusal.data["keys"], town.options("buy")) == ("bad-payment", ["buy_ahead"], [])
