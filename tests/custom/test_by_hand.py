"""Rules that the table applies by hand, and the lines that cite them."""

import pytest

from tests.custom.test_thorganby_rules import MARKET, rule, village
from tests.driver import Driver, refused
from tests.games.thorganby.village import Village


def exchange(game, **fields):
    return game.play("adjust", "Ann", **{"with": "Bo", "change": {"logs": -2, "grain": 1}} | fields)


def test_an_exchange_balances_and_is_regular_only_under_a_rule():
    game = exchange(village(trade=rule()), rule="trade")
    assert (game.holds("Ann"), game.holds("Bo")) == ({"grain": 3}, {"logs": 4, "grain": 1})
    assert (game.position.irregular, exchange(Village(), why="a swap").position.irregular) == (False, True)


def test_the_partner_must_hold_what_they_give():
    with refused("cannot-pay", "Bo"):
        exchange(village(trade=rule()), rule="trade", change={"ore": 1})


def test_points_given_by_hand_are_the_rules_item():
    game = exchange(village(bet=rule()), rule="bet", change={"vp": 3})
    assert [(game.score(name)["bet"], game.player(name).total) for name in ("Ann", "Bo")] == [
        (3, 5),
        (-3, -1),
    ]


def test_a_cited_waiver_and_a_cited_change_of_rules_are_regular():
    game = village(raising=rule(), event=rule()).produce()
    Driver.play(game, "house", "Ann", allow="cannot-pay", rule="raising")
    game.play("rules", set={"carts": {"speed": 2}}, rule="event")
    assert (game.position.irregular, game.game.result.diagnostics) == (False, [])


def test_the_condition_and_limit_are_checked_and_waiving_them_is_irregular():
    game = village(trade=rule(if_="round > 1", limit=1))
    with refused("custom-rule", "The rule's text."):
        exchange(game, rule="trade")
    exchange(game.next_round(), rule="trade", change={"logs": -1})
    with refused("custom-rule", "already"):
        exchange(game, rule="trade", change={"logs": -1})
    assert exchange(game, rule="trade", change={"logs": -1}, allow="custom-rule").position.irregular


@pytest.mark.parametrize(("cited", "code"), [("market", "bad-line"), ("tarde", "unknown-name")])
def test_only_a_rule_with_no_moment_can_be_cited(cited, code):
    assert village(market=MARKET, trade=rule()).code("adjust", "Ann", change={"ore": 1}, rule=cited) == code


def test_a_cited_position_is_partial_only_if_it_skips_play():
    game = village(flood=rule()).play("position", players={"Ann": {"holds": {"logs": 1}}}, rule="flood")
    assert (game.position.partial, game.position.irregular) == (False, False)
    assert game.play("position", round=3, rule="flood").position.partial


def test_adding_or_deleting_a_rule_in_play_is_irregular():
    game = Village().change(custom={"sun": rule("round-end", gain={"vp": 1})}).next_round()
    assert (game.score()["sun"], game.position.irregular) == (1, True)
    assert game.change(custom={"sun": False}).next_round().player().total == 3


def test_citing_a_rule_does_not_make_it_regular_to_add_one():
    assert (
        village(event=rule()).play("rules", set={"custom": {"sun": rule()}}, rule="event").position.irregular
    )


def test_the_condition_is_of_the_player_who_is_named_or_else_of_anyone():
    game = village(trade=rule(if_="seat == 2"), flood=rule(if_="seat == 3"))
    assert [game.code("adjust", name, change={"ore": 1}, rule="trade") for name in ("Ann", "Bo")] == [
        "custom-rule",
        None,
    ]
    assert [game.code("rules", set={"carts": {"speed": 2}}, rule=id_) for id_ in ("trade", "flood")] == [
        None,
        "custom-rule",
    ]
