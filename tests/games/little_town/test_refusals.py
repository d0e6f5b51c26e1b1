"""A refusal points at its likely cause, and its help works when it is followed."""

import json
import re

import pytest

from tests.games.little_town.town import GAME, Town


def test_a_goal_that_a_rules_line_adds_counts_from_any_earlier_moment():
    town = Town(goals={"no-coins": False}).give("Ann", coins=-3)
    assert "goal-met" not in [effect.kind for effect in town.referee.latest.events]
    town.give("Ann", coins=3).change(goals={"no-coins": {"vp": 3}})
    assert (town.met("no-coins"), town.met("no-coins", "Bo")) == (True, False)


def test_a_goal_met_only_before_its_draw_is_refused_without_telling_of_the_draw():
    town = Town().give("Ann", coins=-3).give("Ann", coins=3).play("swap-goal", "Ann", draw="no-coins")
    refusal = town.refusal("goal", "Ann", goal="no-coins")
    assert (refusal.code, "draw" in refusal.message) == ("goal-not-met", False)


@pytest.mark.parametrize(
    ("goal", "where"),
    [
        ("no-coins", "Ann already declared it, at line 3"),
        ("use-four", "that tile is not in their hand"),
        ("all-fish", "that tile is not in their hand"),
        ("six-coins", "that tile is not in their hand"),
    ],
)
def test_an_unavailable_goal_says_where_it_is_only_if_everyone_knows(goal, where):
    town = Town(hands={"Ann": ["no-coins", "use-four", "six-coins"]}, setup={"2": {"goals": 3}})
    town.give("Ann", coins=-3).play("goal", "Ann", goal="no-coins")
    town.play("swap-goal", "Ann", discard="use-four", draw="all-fish")
    assert town.refusal("goal", "Bo", goal=goal).message.endswith(where)


@pytest.mark.parametrize(
    ("field", "use", "waiver", "order"),
    [
        ("G1", ["A1", "G1"], "not-adjacent", ["G1", "A1"]),
        ("B1", ["A1", "B1", "B1"], "used-twice", ["B1", "A1", "B1"]),
    ],
)
def test_the_order_that_would_work_is_found_on_a_line_with_a_waiver(field, use, waiver, order):
    town = Town().own("Ann", "bakery", "A1").own("Ann", "wheat-field", field).to("Ann")
    town.give("Ann", wheat=-town.holds("Ann").get("wheat", 0))
    assert town.refusal("place", "Ann", at="B2", use=use, allow=waiver).data["order"] == order
    town.play("place", "Ann", at="B2", use=order, allow=waiver)


@pytest.mark.parametrize(
    ("building", "entry"),
    [("bakery", "a1"), ("pawnshop", {"at": "A1", "give": {"wood": 1, "fish": 1}, "take": {"stone": 2}})],
)
def test_the_entry_offered_for_a_substitution_is_accepted(building, entry):
    town = Town().own("Ann", building, "A1").to("Ann").give("Ann", wood=1)
    offered = re.search('write "use":(.*)', town.refusal("place", "Ann", at="B2", use=[entry]).help[0])[1]
    town.play("place", "Ann", at="B2", use=json.loads(offered))


@pytest.mark.parametrize(("ruling", "player"), [("stays", "Bo"), ("passes", "Ann")])
def test_the_rules_offered_for_the_start_marker_are_accepted(ruling, player):
    help = Town(start_player=ruling).end_round().refusal("place", player, at="A1").help[0]
    rules = dict([re.search(r"--set (\w+)=(\w+)", help).groups()])
    Town(**rules).end_round().play("place", player, at="A1")


@pytest.mark.parametrize(("at", "hinted"), [("C1", True), ("A1", False)])
def test_the_other_side_is_suspected_only_if_it_has_grass_there(at, hinted):
    refusal = Town("M.F").refusal("place", "Ann", at=at)
    assert any("is grass on board B" in help for help in refusal.help) == hinted
    assert refusal.data["keys"] == ["boards.A"]


def test_building_off_the_board_cites_construction():
    assert "Construct a Building" in Town().refusal("build", "Ann", building="well", at="Z1").rule


def test_the_score_splits_the_track_and_shows_a_goal_that_was_never_declared():
    town = Town(hands={"Ann": ["no-coins", "use-four"]}, setup={"2": {"workers": 2, "goals": 2}})
    town.own("Ann", "well", "A1").place("Ann", "B2", "A1").to_feeding().play("feed", "Ann")
    notes = GAME.score_notes(town.give("Ann", coins=-3).state, town.state.players[0])
    assert notes["track"] == ["building effects and any adjustments: 2", "hungry workers: -6"]
    assert notes["goals"] == ["no-coins: 0 (met, but not declared)"]
