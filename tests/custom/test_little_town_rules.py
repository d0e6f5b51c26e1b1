"""Custom rules in Little Town. With two players, each starts with 3 coins and has 5 workers."""

from tests.custom.test_thorganby_rules import rule
from tests.driver import refused
from tests.games.little_town.town import Town


def test_points_are_on_the_track_at_once_and_count_once():
    game = Town(custom={"early": rule("place", if_="workers_left == 5", gain={"vp": 2})}).place("Ann", "E5")
    assert (game.holds()["vp"], game.score()["early"], game.score()["track"]) == (2, 2, 0)
    assert game.player().total == 3  # and 1 for 3 coins


def test_an_end_rule_is_not_on_the_track():
    game = Town(custom={"gift": rule("end", gain={"vp": 4})})
    assert (game.holds().get("vp"), game.player().total) == (None, 5)


def test_amounts_follow_the_gathering():
    game = Town("FF", custom={"toll": rule("place", if_="beside('forest') > 1", pay={"wood": 1})})
    assert game.place("Ann", "A2").holds() == {"coins": 3, "wood": 1}


def test_a_forbidden_square_is_not_among_the_legal_moves():
    game = Town(custom={"fence": rule("place", if_="column > 1 or row > 2", forbid=True)})
    assert [move["at"] for move in game.game.legal_moves() if move["type"] == "place"] == ["A1", "A2"]
    assert game.code("place", "Ann", at="B1") == "custom-rule"


def test_a_gain_from_one_use_can_pay_for_the_next():
    custom = {"tip": rule("use", if_="building == 'wheat-field'", gain={"coins": 1})}
    game = Town(custom=custom).own("Bo", "wheat-field", "A1", "B1").to("Ann").give("Ann", coins=-2)
    assert game.place("Ann", "A2", "A1", "B1").holds() == {"coins": 1, "wheat": 2}


def test_a_payment_for_one_use_can_leave_the_next_unpaid():
    game = Town(custom={"fee": rule("use", pay={"coins": 2}, to="owner")}).own(
        "Bo", "wheat-field", "A1", "B1"
    )
    assert game.to("Ann").code("place", "Ann", at="A2", use=["A1", "B1"]) == "cannot-pay"
    assert (game.place("Ann", "A2", "A1").holds(), game.holds("Bo")) == ({"wheat": 1}, {"coins": 6})


def test_a_rule_before_a_use_can_pay_its_rent_or_raise_it():
    def town(**fields):
        game = Town(custom={"ticket": rule("before-use", if_="not own", **fields)})
        return game.own("Bo", "wheat-field", "A1").to("Ann")

    free = town(gain={"coins": 1}).give("Ann", coins=-3).place("Ann", "A2", "A1")
    assert (free.holds(), free.holds("Bo")) == ({"wheat": 1}, {"coins": 4})
    dear = town(pay={"coins": 1}, to="owner").place("Ann", "A2", "A1")
    assert (dear.holds(), dear.holds("Bo")) == ({"coins": 1, "wheat": 1}, {"coins": 5})
    poor = town(pay={"coins": 1}, to="owner").give("Ann", coins=-2)
    with refused("cannot-pay", "by the rule ticket: Ann pays 1 coin to Bo"):
        poor.place("Ann", "A2", "A1")


def test_touching_leaves_out_the_diagonals():
    game = Town(custom={"apart": rule("place", if_="touching('own-worker')", forbid=True)})
    game.place("Ann", "B2").place("Bo", "E5")
    assert [game.code("place", "Ann", at=at) for at in ("B3", "C3")] == ["custom-rule", None]


def test_an_action_can_be_kept_to_the_players_turn():
    game = Town(custom={"loan": rule("action", if_="on_turn", gain={"coins": 3})})
    assert [game.code("custom", name, rule="loan") for name in ("Bo", "Ann")] == ["custom-rule", None]


def test_own_neighbours_of_anothers_building_are_the_users():
    near = rule("use", gain={"vp": "10 * beside('own-worker') + beside('own-building')"})
    game = Town(custom={"near": near}).own("Bo", "wheat-field", "A1", "B1").to("Ann")
    assert game.place("Ann", "A2", "A1").score()["near"] == 10


def test_build_knows_the_building_and_its_neighbours():
    custom = {
        "shore": rule("build", if_="building == 'pier' and not beside('lake')", forbid=True),
        "rebate": rule("build", gain={"coins": "cost()"}),
    }
    game = Town("L", custom=custom).give("Ann", wood=3)
    assert game.code("build", "Ann", building="pier", at="E5") == "custom-rule"
    assert game.play("build", "Ann", building="pier", at="B2").holds() == {"coins": 6}


def test_an_action_may_come_on_another_players_turn():
    game = Town(custom={"loan": rule("action", pay={"vp": 2}, gain={"coins": 3})}).play(
        "custom", "Bo", rule="loan"
    )
    assert (game.next, game.holds("Bo"), game.score("Bo")["loan"]) == (["Ann"], {"coins": 6, "vp": -2}, -2)


def test_the_round_ends_after_feeding_and_may_end_the_game():
    custom = {"spoil": rule("round-end", gain={"vp": "held('wheat')"}), "dusk": rule("round-end", ends=True)}
    game = Town(custom=custom).give("Ann", wheat=2).end_round()
    assert (game.score()["spoil"], game.game.result.status) == (2, "finished")
    resumed = Town(custom=custom)
    resumed.game.play(game.exported)
    assert resumed.position.players() == game.position.players()


def test_first_decides_who_starts():
    assert Town(custom={"keep": rule("round-end", if_="active", first=True)}).end_round().next == ["Ann"]


def test_setup_may_change_the_workers():
    game = Town(custom={"few": rule("setup", if_="players == 2", set={"setup.2.workers": 2})})
    assert game.state.setup.workers == 2


def test_a_building_that_makes_nothing_can_be_used_if_a_rule_names_it():
    game = Town(custom={"admire": rule("use", if_="building == 'statue'", gain={"vp": 1})})
    game.own("Ann", "statue", "A1").own("Ann", "castle", "B1")
    assert game.to("Ann").code("place", "Ann", at="A2", use=["B1"]) == "not-usable"
    assert game.place("Ann", "A2", "A1").score()["admire"] == 1


def test_a_square_that_needs_a_use_is_among_the_legal_moves():
    game = Town(custom={"busy": rule("place", if_="used == 0", forbid=True)}).own("Ann", "well", "A1")
    moves = [(move["at"], move["use"]) for move in game.game.legal_moves() if move["type"] == "place"]
    assert moves == [(at, ["A1"]) for at in ("B1", "A2", "B2")]


def test_a_rule_knows_what_was_gathered_and_the_largest_group():
    custom = {
        "axe": rule("place", gain={"coins": "gathered('wood')"}),
        "street": rule("end", gain={"vp": "joined"}),
    }
    game = Town("FF", custom=custom).own("Ann", "wheat-field", "D4", "E4", "F5").place("Ann", "A2")
    assert (game.holds(), game.score()["street"]) == ({"coins": 5, "wood": 2}, 2)


def test_changing_who_starts_by_hand_skips_no_play():
    game = (
        Town(custom={"bid": rule(if_="phase == 'workers'")})
        .end_round()
        .play("position", start="Ann", rule="bid")
    )
    assert (game.next, game.position.partial) == (["Ann"], False)


def test_a_limited_supply_is_shared_out_in_turn_order():
    game = Town(
        players=("Ann", "Bo", "Cy"),
        custom={"gift": rule("round-start", if_="round == 2", gain={"wood": 2})},
        start_player="passes",
        supply="limited",
        stock={"wood": 3},
    ).end_round()
    assert [game.holds(name).get("wood", 0) for name in ("Ann", "Bo", "Cy")] == [0, 2, 1]


def test_a_rounds_set_changes_the_rent_for_that_round():
    game = Town(custom={"dear": rule("round-start", if_="round == 2", set={"rent": 2})})
    game.own("Bo", "wheat-field", "A1")
    coins = [game.end_round().place("Ann", "A2", "A1").holds("Bo")["coins"] for _ in range(2)]
    assert coins == [5, 6]


def test_a_rule_follows_a_goal_that_is_declared():
    game = Town(custom={"cheer": rule("goal", gain={"vp": "goals"})}).give("Bo", coins=-3)
    assert game.play("goal", "Bo", goal="no-coins").score("Bo")["cheer"] == 1


def test_points_that_are_scored_at_once_follow_a_rounds_set():
    fashion = rule("round-start", if_="round == 2", set={"buildings.well.vp": 10})
    game = Town(custom={"fashion": fashion}, score_when="at-once").own("Ann", "well", "A1")
    assert [game.end_round().holds()["vp"] for _ in range(2)] == [10, 4]
    assert [game.play("position", round=2, custom=custom).holds()["vp"] for custom in ({}, {"set": []})] == [
        10,
        4,
    ]


def test_points_that_are_scored_at_once_follow_an_actions_set():
    game = Town(custom={"fashion": rule("action", set={"buildings.well.vp": 10})}, score_when="at-once")
    game.own("Ann", "well", "A1").play("custom", "Bo", rule="fashion")
    assert [game.holds()["vp"], game.end_round().holds()["vp"]] == [4, 10]
