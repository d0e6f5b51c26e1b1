import pytest

from tests.games.little_town.town import Town

THREE = ("Ann", "Bo", "Cy")


def test_turns_go_clockwise_until_every_worker_has_acted():
    town, order = Town(players=THREE), []
    while town.state.phase == "workers":
        order += town.next
        town.idle()
    assert order == list(THREE) * 4
    assert town.next == list(THREE)


@pytest.mark.parametrize(("marker", "starters"), [("stays", "Ann Ann Ann"), ("passes", "Bo Cy Ann")])
def test_the_start_marker(marker, starters):
    town = Town(players=THREE, start_player=marker)
    assert [town.end_round().next[0] for _ in range(3)] == starters.split()


def test_the_marker_stays_where_it_is_when_it_stops_passing():
    assert Town(edition="iello").end_round().change(start_player="stays").end_round().next == ["Bo"]


def test_a_wrong_starter_is_told_of_the_rule_by_which_the_marker_passes():
    refusal = Town().end_round().refusal("place", "Bo", at="A1")
    assert (refusal.code, refusal.data["keys"]) == ("out-of-turn", ["start_player"])
    assert "start_player=passes" in refusal.help[0]


def test_in_mid_round_the_marker_is_not_blamed():
    assert "start_player" not in Town().idle().refusal("place", "Ann", at="A1").rule


def test_play_goes_on_from_a_waived_turn_and_passes_over_players_with_no_worker():
    town = Town(players=THREE, setup={"3": {"workers": 2}}).waive("out-of-turn", "place", "Bo", at="A1")
    assert town.next == ["Cy"]
    town.waive("out-of-turn", "place", "Bo", at="A2")
    assert [town.next[0]] + [town.idle().next[0] for _ in range(3)] == ["Cy", "Ann", "Cy", "Ann"]


def test_no_worker_left_outranks_the_turn_and_the_square():
    town = Town(setup={"2": {"workers": 1}}).idle()
    assert town.code("place", "Ann", at="Z9") == "wrong-phase"
    assert town.idle().code("build", "Bo", building="well", at="A1") == "wrong-phase"
    assert town.code("place", "Zed", at="A1") == "unknown-name"


def test_a_builder_uses_a_worker_but_stands_on_no_square():
    town = Town().own("Ann", "well", "A1")
    assert (town.state.players[0].workers, town.state.workers, town.next) == (4, {}, ["Bo"])
