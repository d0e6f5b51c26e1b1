"""The goals after a `position`. With 2 players a hand is 5 goals."""

import pytest

from tests.driver import Driver, refused
from tests.games.little_town.town import HAND, Town
from tests.openings import TOWN


def dealt():
    """The header gives Ann's whole hand."""
    return Driver(TOWN | {"goals": {"Ann": HAND}})


def test_a_goal_is_taken_on_trust_unless_the_position_lists_what_was_met():
    game = Driver(TOWN).play("position", round=2, players={"Bo": {"met": ["use-four"]}})
    assert game.code("goal", "Bo", goal="all-fish") == "goal-not-met"
    assert game.code("swap-goal", "Ann", discard="all-fish") is None
    assert game.play("goal", "Ann", goal="all-fish").play("goal", "Bo", goal="use-four").warned == set()


def test_a_goal_drawn_after_the_position_is_not_taken_on_trust():
    game = dealt().play("position", round=2)
    game.play("swap-goal", "Ann", discard="all-fish", draw="vp-from-two")
    assert game.code("goal", "Ann", goal="vp-from-two") == "goal-not-met"


@pytest.mark.parametrize(
    ("position", "line", "verdict"),
    [
        ({"discarded": ["all-fish"]}, "Ann all-fish", "error"),
        ({"players": {"Ann": {"goals": HAND}}}, "Bo wood-three", None),
        ({"players": {"Bo": {"hand": HAND}}}, "Bo wood-three", "error"),
        ({"players": {"Bo": {"hand": HAND[:4]}}}, "Bo wood-three", None),
        ({"players": {"Bo": {"hand": HAND[:4], "whole_hand": True}}}, "Bo wood-three", "error"),
        ({"players": {"Bo": {"hand": HAND[:4], "goals": ["stone-three"]}}}, "Bo wood-three", "error"),
        ({"players": {"Bo": {"hand": HAND}}}, "Bo all-fish", None),
        ({"players": {"Bo": {"once_held": ["all-fish"]}}}, "Ann all-fish", "error"),
        ({"players": {"Bo": {"met": [], "maybe_met": ["all-fish"]}}}, "Bo all-fish", None),
    ],
    ids=str,
)
def test_a_goal_is_declared_only_by_whoever_can_hold_it(position, line, verdict):
    game, (player, goal) = Driver(TOWN).play("position", **position), line.split()
    assert game.code("goal", player, goal=goal) == ("goal-unavailable" if verdict == "error" else None)


@pytest.mark.parametrize(
    ("goals", "cause"), [([], "other-hand"), (HAND[:1], "other-hand"), (["wood-three"], "once-held")]
)
def test_a_known_hand_stays_unless_it_no_longer_fits(goals, cause):
    game = dealt().play("position", players={"Ann": {"goals": goals}})
    assert game.refusal("goal", "Bo", goal="all-fish").data["cause"] == cause


def test_a_hand_that_is_given_frees_the_goals_of_the_old_one():
    game = dealt().play("position", players={"Ann": {"hand": []}})
    assert game.play("goal", "Bo", goal="all-fish").warned == set()


@pytest.mark.parametrize(
    ("secret", "unmet"),
    [
        ([[], []], [True, True]),
        ([["all-fish", "use-four"], []], [False, True]),
        ([["all-fish", "use-four"], ["use-four"]], [False, False]),
        ([["use-four"], []], [True, False]),
    ],
    ids=str,
)
def test_each_secret_tile_can_be_one_of_the_goals_met_while_it_was_held(secret, unmet):
    goals = ["all-fish", "use-four"]
    game = Driver(TOWN).play("position", players={"Ann": {"hand": HAND[:2], "met": goals, "secret": secret}})
    for goal, is_unmet in zip(goals, unmet, strict=True):
        assert game.code("goal", "Ann", goal=goal) == ("goal-not-met" if is_unmet else None)
        game.play("goal", "Ann", allow="goal-not-met" if is_unmet else "", goal=goal)


def test_a_goal_that_the_rules_lack_may_have_been_met():
    town = Town(goals={"all-fish": False}).play("position", players={"Ann": {"met": ["all-fish"]}})
    assert town.change(goals={"all-fish": {"vp": 2}}).met("all-fish")


def test_the_draws_so_far_can_be_given():
    Driver(TOWN).play("position", draws=17 - 2 * 5).waive("goal-unavailable", "swap-goal", "Ann")


def test_a_goal_that_is_discarded_leaves_a_secret_tile_in_a_known_hand():
    game = dealt().play("position", discarded=["all-fish"])
    assert game.play("goal", "Ann", goal="wood-three").warned == set()
    game.waive("goal-unavailable", "goal", "Ann", goal="stone-three")


def test_a_position_that_names_no_goal_adds_no_secret_tile():
    """After one secret swap, only one of Ann's tiles can be a goal that she was not dealt."""
    game = dealt().play("swap-goal", "Ann").play("position", round=2)
    game.play("goal", "Ann", goal="wood-three").waive("goal-unavailable", "goal", "Ann", goal="stone-three")


def test_a_hand_that_a_waiver_left_too_large_stays_known_and_can_be_exported():
    game = dealt().play("swap-goal", "Ann", discard="use-four").play("position", round=2)
    game.play("goal", "Ann", goal="wood-three").waive("goal-unavailable", "goal", "Ann", goal="stone-three")
    assert game.play("position", round=3).code("goal", "Bo", goal="all-fish") == "goal-unavailable"
    assert game.exported["players"]["Ann"]["hand"] == [goal for goal in HAND if goal != "use-four"]


def test_a_hand_that_is_all_declared_can_be_exported():
    game = Driver(TOWN).play("position", players={"Ann": {"goals": HAND}})
    assert game.exported["players"]["Ann"]["goals"] == HAND


def test_a_goal_keeps_the_line_at_which_it_was_dealt_or_met():
    game = dealt().give("Ann", coins=3).play("position", players={"Ann": {"met": ["six-coins", "all-fish"]}})
    for goal, line in {"six-coins": 2, "all-fish": 3}.items():
        with refused("goal-achievable", player="Ann", goal=goal, met_at=line):
            game.play("swap-goal", "Ann", discard=goal)
    with refused("goal-unavailable", player="Bo", goal="all-fish", cause="other-hand"):
        game.play("goal", "Bo", goal="all-fish")
