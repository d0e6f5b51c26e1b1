import pytest

from tests.games.little_town.town import GAME, Town

UNAVAILABLE = "goal-unavailable"


def town_with(**hands):
    """Hands of two. Both players have met no-coins and six-coins, and hold 3 coins again."""
    town = Town(setup={"2": {"goals": 2}}, hands=hands)
    for player in ("Ann", "Bo"):
        town.give(player, coins=-3).give(player, coins=6).give(player, coins=-3)
    return town


def test_a_declared_goal_scores_and_is_gone():
    town = town_with().play("goal", "Bo", goal="No Coins")
    assert (town.score("Bo")["goals"], town.score("Ann")["goals"]) == (3, 0)
    for player in ("Ann", "Bo"):
        assert town.code("goal", player, goal="no-coins") == UNAVAILABLE
        assert town.code("swap-goal", player, discard="no-coins") == UNAVAILABLE
        assert town.code("swap-goal", player, draw="no-coins") == UNAVAILABLE


def test_a_goal_that_was_not_met_scores_if_the_table_lets_it():
    assert Town().waive("goal-not-met", "goal", "Ann", goal="all-fish").score("Ann")["goals"] == 2


@pytest.mark.parametrize(
    "line",
    [{"type": "goal", "goal": "all-fish"}, {"type": "swap-goal"}, {"type": "swap-goal", "draw": "all-fish"}],
    ids=str,
)
def test_nothing_follows_a_whole_hand(line):
    town = town_with().play("goal", "Ann", goal="no-coins").play("goal", "Ann", goal="six-coins")
    assert town.code(player="Ann", **line) == UNAVAILABLE


def test_a_known_hand_binds_its_player_and_the_others():
    town = town_with(Ann=["no-coins", "all-fish"])
    assert [option.data["goals"] for option in town.options("goal")] == [["no-coins"], ["six-coins"]]
    assert town.code("goal", "Ann", goal="six-coins") == UNAVAILABLE
    assert town.code("swap-goal", "Ann", discard="use-four") == UNAVAILABLE
    assert town.code("goal", "Bo", goal="no-coins") == UNAVAILABLE
    assert town.code("swap-goal", "Bo", discard="all-fish") == UNAVAILABLE
    assert town.code("swap-goal", "Bo", draw="all-fish") == UNAVAILABLE


def test_an_open_swap_keeps_the_hand_whole():
    town = town_with(Ann=["no-coins", "all-fish"]).play(
        "swap-goal", "Ann", discard="all-fish", draw="use-four"
    )
    assert town.code("goal", "Ann", goal="six-coins") == UNAVAILABLE
    assert town.code("swap-goal", "Bo", draw="all-fish") == UNAVAILABLE
    assert town.code("swap-goal", "Bo", draw="use-four") == UNAVAILABLE


def test_a_secret_draw_opens_the_hand_but_keeps_what_was_known():
    town = town_with(Ann=["no-coins", "all-fish"]).play("swap-goal", "Ann", discard="all-fish")
    assert town.give("Ann", coins=6).code("goal", "Ann", goal="six-coins") is None
    assert town.code("goal", "Bo", goal="no-coins") == UNAVAILABLE


def test_a_secret_discard_forgets_the_hand_only_after_its_draw_is_judged():
    town = town_with(Ann=["no-coins", "all-fish"])
    assert town.code("swap-goal", "Ann", draw="all-fish") == UNAVAILABLE
    town.play("swap-goal", "Ann", draw="use-four")
    assert town.refusal("goal", "Bo", goal="no-coins").data["cause"] == "once-held"


def test_the_goal_just_discarded_cannot_be_drawn():
    assert Town().code("swap-goal", "Ann", discard="all-fish", draw="all-fish") == UNAVAILABLE


def test_a_goal_that_was_met_is_not_unachievable():
    town = town_with().waive("goal-achievable", "swap-goal", "Ann", discard="no-coins")
    assert town.code("goal", "Ann", goal="no-coins") == UNAVAILABLE


def test_a_drawn_goal_counts_from_its_draw():
    town = town_with().play("swap-goal", "Ann", draw="six-coins")
    assert not town.met("six-coins")
    assert town.give("Ann", coins=3).met("six-coins")


def test_a_drawn_goal_that_holds_is_met_at_once():
    assert Town().own("Ann", "pier", "A1").play("swap-goal", "Ann", draw="wood-three").met("wood-three")


def test_a_goal_with_no_known_condition_is_trusted_and_shown_as_unchecked():
    town = Town(goals={"corner": {"vp": 4, "text": "own a corner"}})
    assert town.code("swap-goal", "Ann", discard="corner") is None
    ann = town.play("goal", "Ann", goal="corner").state.players[0]
    assert GAME.score_notes(town.state, ann)["goals"] == ["corner: 4 (unchecked)"]
    assert GAME.details(town.state, ann)["goals"][0]["checked"] is False


def test_a_deleted_goal_is_unknown():
    assert (
        Town(goals={"no-coins": False}).give("Ann", coins=-3).code("goal", "Ann", goal="no-coins")
        == "unknown-name"
    )


HAND = ["three-joined", "more-buildings-than-workers", "double-food", "three-terrains", "two-coin-buildings"]


def broke_then_swapped(**options):
    """Ann has had no coins, has some again, and then draws in secret."""
    return Town(**options).give("Ann", coins=-3).give("Ann", coins=1).play("swap-goal", "Ann")


def test_a_goal_met_only_before_it_can_have_been_drawn_scores_only_with_a_waiver():
    town = broke_then_swapped(hands={"Ann": HAND}).waive("goal-not-met", "goal", "Ann", goal="no-coins")
    assert town.score("Ann")["goals"] == 3


def test_such_a_goal_may_be_discarded_as_unachievable():
    assert broke_then_swapped(hands={"Ann": HAND}).code("swap-goal", "Ann", discard="no-coins") is None


def test_it_counts_if_it_is_met_again_or_may_have_been_dealt():
    again = broke_then_swapped(hands={"Ann": HAND}).give("Ann", coins=-1)
    assert again.play("goal", "Ann", goal="no-coins").warned == set()
    assert broke_then_swapped().play("goal", "Ann", goal="no-coins").warned == set()


def test_a_goal_that_still_holds_counts_from_a_secret_draw():
    town = Town(hands={"Ann": HAND}).own("Ann", "pier", "A1").play("swap-goal", "Ann")
    assert town.play("goal", "Ann", goal="wood-three").warned == set()
    town.waive("goal-unavailable", "goal", "Ann", goal="fish-building")


def test_two_goals_met_while_one_secret_tile_was_held_cannot_both_be_it():
    town = Town(hands={"Ann": HAND}).play("swap-goal", "Ann").give("Ann", coins=3).give("Ann", coins=-6)
    town.give("Ann", coins=1).play("swap-goal", "Ann")
    assert town.play("goal", "Ann", goal="no-coins").warned == set()
    town.waive("goal-not-met", "goal", "Ann", goal="six-coins")


def test_a_goal_that_was_in_another_hand_cannot_be_declared():
    town = Town(hands={"Ann": HAND}).play("swap-goal", "Ann").give("Bo", fish=10)
    town.waive("goal-unavailable", "goal", "Bo", goal="double-food")


def test_a_goal_does_not_pass_to_another_hand_through_a_secret_discard():
    Town(hands={"Ann": HAND}).play("swap-goal", "Ann").waive(
        UNAVAILABLE, "swap-goal", "Bo", draw="double-food"
    )


def test_no_more_is_drawn_than_the_deck_holds():
    town = Town()
    for _ in range(17 - 2 * 5):
        town.play("swap-goal", "Ann")
    town.waive("goal-unavailable", "swap-goal", "Bo")


def test_the_deal_may_leave_no_deck():
    town = Town(goals={"no-coins": False}, setup={"2": {"goals": 8}})
    town.waive("goal-unavailable", "swap-goal", "Ann")
