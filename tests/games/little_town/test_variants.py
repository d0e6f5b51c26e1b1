"""The keys goal_timing, goal_swaps and watchtower_counts_workers, each on and off."""

import pytest

from tests.driver import refused
from tests.games.little_town.town import Town
from tests.helpers import numbered, run
from thorganby_cli.engine.lines import type_of
from thorganby_cli.simulation.bot_games import Matchup, play

either_timing = pytest.mark.parametrize(("timing", "lasts"), [("ever", True), ("when-declared", False)])
FOREST = ["FFF", "F.F"]  # a worker on B2 collects five


@either_timing
def test_a_goal_about_holdings_lapses_when_they_change_and_can_be_met_again(timing, lasts):
    town = Town(goal_timing=timing).give("Ann", coins=3).end_round()
    assert town.met("six-coins")
    assert town.give("Ann", coins=-1).met("six-coins") == lasts
    assert any("six-coins" in option.data["goals"] for option in town.options("goal")) == lasts
    assert town.give("Ann", coins=1).met("six-coins")


@either_timing
def test_a_goal_that_held_only_in_mid_turn(timing, lasts):
    town = Town(goal_timing=timing).own("Bo", "gold-mine", "A1").give("Ann", coins=-2)
    assert (
        town.place("Ann", "A2", "A1").met("no-coins") == lasts
    )  # her last coin is the rent, and she gains 2


def test_a_goal_about_buildings_holds_for_as_long_as_they_do():
    town = Town(goal_timing="when-declared").own("Ann", "pier", "A1").end_round().end_round()
    assert town.met("fish-building")
    assert not town.change(buildings={"pier": {"makes": {"wheat": 2}}}).met("fish-building")


@either_timing
@pytest.mark.parametrize("turn", ["place", "build", "unseen"])
def test_a_goal_about_a_turn_lasts_until_the_players_next(timing, lasts, turn):
    town = Town(*FOREST, goal_timing=timing).place("Ann", "B2").to("Ann")
    assert town.met("collect-five")
    fields = {"place": {"at": "H5"}, "build": {"at": "H5", "building": "wheat-field"}, "unseen": {}}
    assert town.play(turn, "Ann", **fields[turn]).met("collect-five") == lasts


def test_each_goal_that_a_turn_met_lasts_and_outlasts_the_draw_of_another():
    town = Town(*FOREST, goal_timing="when-declared").own("Ann", "workshop", "B3").place("Ann", "B2", "B3")
    town.play("swap-goal", "Ann", draw="all-fish")
    assert (town.met("spend-fresh"), town.met("collect-five")) == (True, True)


@either_timing
def test_a_goal_about_a_meal_lasts_into_the_next_round(timing, lasts):
    town = Town(goal_timing=timing).to_feeding().give("Bo", fish=5)
    assert town.play("feed", "Bo", pay={"fish": 5}).to("Bo").met("all-fish", "Bo")
    assert town.idle().met("all-fish", "Bo") == lasts


@either_timing
@pytest.mark.parametrize("stopped", [False, True])
def test_a_goal_after_the_end(timing, lasts, stopped):
    town = Town(goal_timing=timing, rounds=1).give("Ann", coins=3).to_feeding()
    assert town.met("six-coins")
    town.play("stop") if stopped else town.end_round()
    assert town.code("goal", "Ann", goal="six-coins") == (None if lasts else "game-over")
    assert bool(town.options("goal")) == bool(list(town.game.legal_moves())) == lasts


def test_a_goal_that_is_too_early_or_after_the_end_cites_the_timing_in_force():
    town, key = Town(goal_timing="when-declared", rounds=1), 'goal_timing = "when-declared"'
    with refused("goal-not-met", key, never="any earlier moment"):
        town.play("goal", "Ann", goal="six-coins")
    with refused("game-over", key, "move it above the line that ended the game"):
        town.end_round().play("goal", "Ann", goal="six-coins")


def test_a_lapsed_goal_names_the_key_and_can_be_waived_or_swapped():
    town = Town(goal_timing="when-declared").give("Ann", coins=3)
    assert town.code("swap-goal", "Ann", discard="six-coins") == "goal-achievable"
    assert town.give("Ann", coins=-1).code("swap-goal", "Ann", discard="six-coins") is None
    with refused("goal-not-met", "does not meet six-coins now", 'goal_timing = "when-declared"'):
        town.play("goal", "Ann", goal="six-coins")
    assert town.waive("goal-not-met", "goal", "Ann", goal="six-coins").score()["goals"] == 2


@pytest.mark.parametrize(("just_met", "met"), [(None, True), (["use-four"], True), ([], False)])
def test_a_position_may_say_what_was_met_in_the_latest_turn(just_met, met):
    town = Town(goal_timing="when-declared").play("position", players={"Ann": {"just_met": just_met}})
    assert (town.met("use-four"), town.met("six-coins")) == (met, False)


@pytest.mark.parametrize("swaps", [True, False])
def test_swapping(swaps):
    town = Town(goal_swaps=swaps)
    assert town.code("swap-goal", "Ann") == (None if swaps else "goal-unavailable")
    assert bool(town.options("swap-goal")) == swaps
    assert any(move["type"] == "swap-goal" for move in town.game.legal_moves()) == swaps


def watched(counts):
    """Ann's Watchtower on B2 has 8 squares of grass. In the last round a worker of each player takes one."""
    town = Town(rounds=2, watchtower_counts_workers=counts).own("Ann", "watchtower", "B2").place("Bo", "C1")
    assert town.end_round().score()["buildings"] == 16
    return town.place("Ann", "A1").place("Bo", "C3").end_round()


@pytest.mark.parametrize(("counts", "points", "changed"), [(True, 16, 12), (False, 12, 16)])
def test_workers_beside_the_watchtower_at_the_end(counts, points, changed):
    town = watched(counts)
    assert (town.position.status, town.score()["buildings"]) == ("finished", points)
    exported = run("export", "-", "--position", stdin=town.game.record).stdout
    assert run("score", "-", "--json", stdin=exported).json["players"][0]["items"]["buildings"] == points
    assert town.change(watchtower_counts_workers=not counts).score()["buildings"] == changed


def test_a_final_table_keeps_the_workers_that_it_does_not_name():
    town = watched(False).play("position", players={"Ann": {"holds": {}}})
    assert town.score()["buildings"] == 12
    assert town.play("position", players={"Bo": {"placed": ["A2", "A3"]}}).score()["buildings"] == 10
    assert town.change(watchtower_counts_workers=False).score()["buildings"] == 10
    cleared = watched(True).play("position", players={"Bo": {"placed": ["A2", "A3"]}})
    assert cleared.change(watchtower_counts_workers=False).score()["buildings"] == 10


def test_a_position_after_the_end_keeps_the_workers_for_a_later_change_of_rules():
    town = watched(True).play("position", players={"Ann": {"holds": {}}})
    assert town.change(watchtower_counts_workers=False).score()["buildings"] == 12


def test_a_game_that_is_taken_up_again_forgets_its_final_workers():
    town = watched(False).play("position", round=2).place("Ann", "A2").play("position", finished=True)
    assert town.score()["buildings"] == 14
    town = watched(True).play("position", round=1).play("position", finished=True)
    assert town.change(watchtower_counts_workers=False).score()["buildings"] == 16


def test_a_final_table_in_shorthand_can_place_the_workers(saved):
    file = saved(Town(watchtower_counts_workers=False).game.record)
    assert run("add", file, "position finished / a buildings watchtower b2 / b workers a1 c3").status == 0
    assert run("score", file, "--json").json["players"][0]["items"]["buildings"] == 12


@pytest.mark.parametrize("bot", ["random", "sensible"])
def test_bots_declare_in_time_and_never_swap(bot):
    changes = {"goal_timing": "when-declared", "goal_swaps": False, "watchtower_counts_workers": False}
    matchup = Matchup(game="little-town", edition="standard", changes=changes, bots=[bot] * 2, seed=1)
    for number in range(3):
        referee = play(matchup, number)
        types = {type_of(line) for _, line in numbered(referee.played)}
        assert (referee.position.status, "goal" in types, "swap-goal" in types) == ("finished", True, False)
