"""`Matchup.without`: one seat's bot does not choose something while it has another move."""

import pytest

from tests.random_games import random_matchup
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.referee.replay import Replay
from thorganby_cli.rulesets.values import rules_for
from thorganby_cli.simulation import bot_games
from thorganby_cli.simulation.bot_games import Matchup, play, record_of, restrictions

EDITIONS = {"thorganby": "0.1-b", "little-town": "standard"}
TIP = {"tip": {"text": "Gain a point.", "when": "action", "if": "uses() == 0", "gain": {"vp": 1}}}
every_bot = pytest.mark.parametrize("bot", ["sensible", "random", "search"])
thorganbys_bots = pytest.mark.parametrize("bot", ["sensible", "cooperator", "random", "search"])


def events(game, bot, without, games=2, **changes):
    """The events of the first seat's own doing, in games against a sensible bot."""
    matchup = Matchup(
        game=game, edition=EDITIONS[game], changes=changes, bots=[bot, "sensible"], seed=1, effort=4
    )
    matchup.without = without and (0, without)
    found = []
    for number in range(games):
        referee = play(matchup, number * 2)
        assert referee.position.status == "finished"
        name = referee.state.players[0].name
        found += [event for each in referee.played for event in each.events if event.player == name]
    return found


def test_the_restrictions_are_the_games_own_and_the_actions():
    custom = TIP | {"toll": {"text": "Pay.", "when": "round-end", "pay": {"vp": 1}}}
    found = {
        id_: restrictions(game_named(id_), rules_for(game_named(id_), edition, {"custom": custom}))
        for id_, edition in EDITIONS.items()
    }
    assert {"common", "sawmill", "tip"} <= found["thorganby"].keys()
    assert (found["little-town"]["Gold Mine"], found["little-town"]["tip"]) == ("gold-mine", "tip")
    assert not {"common", "toll"} & found["little-town"].keys()


@thorganbys_bots
def test_without_common_a_bot_neither_places_nor_works_there(bot):
    changes = {
        "eras": [{"terrain": {"forest": 2}}, {"buildings": {"timber-camp": 4}}],
        "settlers": {"tent": 8},
        "home_terrain_limit": 9,
    }

    def chosen_there(without):
        done = events("thorganby", bot, without, games=4, **changes)
        return [
            each for each in done if each.kind in ("terrain", "commit", "lost") and "common" in each.place
        ]

    assert chosen_there(None)
    assert not chosen_there("common")


@thorganbys_bots
def test_a_drawn_tile_with_no_place_at_home_still_goes_to_the_common_area(bot):
    changes = {"eras": [{"terrain": {"forest": 4}}], "home_terrain_limit": 0}
    done = events("thorganby", bot, "common", **changes)
    assert {each.place for each in done if each.kind == "terrain"} == {"common"}


@thorganbys_bots
@pytest.mark.parametrize("tile_choice", ["blind", "pick"])
def test_without_a_building_a_bot_takes_the_other_pile_and_does_not_work_it(bot, tile_choice):
    eras = [{"terrain": {"forest": 5}, "buildings": {"timber-camp": 1}}]
    changes = {"eras": eras, "tile_choice": tile_choice, "settlers": {"tent": 8}}
    done = events("thorganby", bot, "timber-camp", **changes)
    assert [each for each in done if each.kind == "terrain"]
    assert not [each for each in done if each.subject == "timber-camp"]


@every_bot
def test_without_a_building_a_bot_neither_builds_nor_uses_it_in_little_town(bot):
    def fields(without):
        done = events("little-town", bot, without, rounds=2, buildings={"wheat-field": {"vp": 9}})
        return [each for each in done if each.subject == "wheat-field" and each.kind in ("build", "use")]

    assert fields(None)
    assert not fields("wheat-field")


@every_bot
@pytest.mark.parametrize("game", GAMES)
def test_without_an_action_a_bot_never_uses_it(game, bot):
    short = {"rounds": 1} if game == "little-town" else {"eras": [{"terrain": {"forest": 4}}]}

    def tips(without):
        return [each for each in events(game, bot, without, custom=TIP, **short) if each.subject == "tip"]

    assert tips(None)
    assert not tips("tip")


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(10))
def test_restricted_bots_play_legally_under_any_rules(game, seed, monkeypatch):
    monkeypatch.setattr(bot_games, "MOST_LINES", 150)
    matchup = random_matchup(game, seed, game_named(game).bots)
    names = list(
        restrictions(game_named(game), rules_for(game_named(game), matchup.edition, matchup.changes))
    )
    matchup.without, matchup.effort = (0, names[-1 if seed % 3 else seed % len(names)]), 2
    assert Replay(record_of(play(matchup, 1))).diagnostics == []
