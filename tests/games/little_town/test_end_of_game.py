import pytest

from tests.games.little_town.town import GAME, Town


def test_the_last_feed_of_round_four_ends_the_game_and_a_tie_is_shared():
    town = Town().end_round().end_round().end_round()
    assert town.position.status == "unfinished"
    town.end_round()
    assert (town.position.status, town.state.round, town.position.winners()) == ("finished", 4, ["Ann", "Bo"])


def test_only_a_goal_can_follow_the_end():
    town = Town(rounds=1).end_round()
    assert town.code("place", "Ann", at="A1") == "game-over"
    assert town.code("buy", "Ann", goods={"fish": 1}) == "game-over"
    assert town.code("swap-goal", "Ann") == "game-over"
    assert town.give("Bo", coins=-3).play("goal", "Bo", goal="no-coins").position.winners() == ["Bo"]


@pytest.mark.parametrize(("coins", "points"), [(2, 0), (3, 1), (5, 1), (6, 2)])
def test_three_coins_make_a_point(coins, points):
    assert Town().give("Ann", coins=coins - 3).score("Ann")["coins"] == points


def test_the_castle_counts_its_owners_adjacent_buildings():
    town = (
        Town().own("Ann", "castle", "B2").own("Bo", "well", "A2").own("Ann", "wheat-field", "A1", "B3", "D2")
    )
    assert town.score("Ann")["buildings"] == 2 * 4 + 3 * 3
    note = GAME.score_notes(town.state, town.state.players[0])["buildings"][0]
    assert note == "Castle on B2: 8 (2 own buildings around it at 4 each)"


def test_the_watchtower_counts_grass_with_no_building_whatever_the_workers():
    town = Town("FL").own("Ann", "watchtower", "B2").own("Bo", "well", "A2").place("Ann", "C3")
    assert town.score("Ann")["buildings"] == 5 * 2


@pytest.mark.parametrize(("when", "vp", "changed"), [("end", 1, 1), ("at-once", 1 + 3 + 2, 1 + 5 + 4)])
def test_when_points_reach_the_track_changes_vp_but_not_the_score(when, vp, changed):
    town = Town(score_when=when).own("Ann", "wheat-field", "A1").own("Ann", "castle", "B1").give("Ann", vp=1)
    town.play("goal", "Ann", goal="stone-three")
    assert town.holds("Ann")["vp"] == vp
    assert town.score("Ann") == {"track": 1, "buildings": 7, "goals": 2, "coins": 1}
    town.change(buildings={"wheat-field": {"vp": 5}}, goals={"stone-three": {"vp": 4}})
    assert town.holds("Ann")["vp"] == changed
    assert town.score("Ann") == {"track": 1, "buildings": 9, "goals": 4, "coins": 1}
