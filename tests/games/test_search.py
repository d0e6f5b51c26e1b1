"""The bot that searches, and the sampling of hidden parts on which it rests."""

import json
from collections import Counter

import pytest

from tests.helpers import run
from tests.openings import HEADER
from tests.random_games import random_matchup
from thorganby_cli import Game, bot, play_out, replay, sample
from thorganby_cli.engine.lines import type_of
from thorganby_cli.games import GAMES
from thorganby_cli.games.thorganby.bots.dealer import ThorganbyDealer
from thorganby_cli.referee.replay import Replay
from thorganby_cli.simulation import bot_games, search
from thorganby_cli.simulation.bot_games import Matchup, play, record_of

SHORT = {
    "thorganby": ("0.1-b", {"eras": [{"terrain": {"forest": 1}}, {"buildings": {"timber-camp": 2}}]}),
    "little-town": ("standard", {"rounds": 1}),
}
every_game = pytest.mark.parametrize("game", GAMES)


def played(game, *bots, effort=4, number=1, **changes):
    edition, short = SHORT[game]
    matchup = Matchup(
        game=game, edition=edition, changes=short | changes, bots=list(bots), seed=1, effort=effort
    )
    return play(matchup, number)


def lines_of(referee, type_, player="Search1"):
    lines = (each.line for each in referee.played)
    return [line for line in lines if type_of(type(line)) == type_ and line.player == player]


@every_game
def test_a_seed_and_an_effort_repeat_a_game(game):
    first, again, other = (record_of(played(game, "search", "sensible", effort=n)) for n in (6, 6, 1))
    assert first == again != other


@pytest.mark.parametrize("effort", [1, 2, 7, 24])
def test_no_decision_takes_more_play_outs_than_the_effort(effort, monkeypatch):
    spent, lead, best = [], search.SearchBot._lead, search.SearchBot._best
    monkeypatch.setattr(search.SearchBot, "_best", lambda *args: spent.append(0) or best(*args))
    monkeypatch.setattr(search.SearchBot, "_lead", lambda *args: spent.append(spent.pop() + 1) or lead(*args))
    played("thorganby", "search", "sensible", effort=effort)
    assert effort - 1 <= max(spent) <= effort


@every_game
def test_search_outscores_the_sensible_bot(game):
    changes = {"eras": [{"terrain": {"field": 1}}, {"buildings": {"grange": 2, "mill": 2}}]}
    changes = changes if game == "thorganby" else {}
    lead = 0
    for number in range(4):
        bots = ["search", "sensible"] if number % 2 else ["sensible", "search"]
        for each in played(game, *bots, effort=24, number=number, **changes).position.standings():
            lead += each.total if each.name.startswith("Search") else -each.total
    assert lead > 0


@pytest.mark.usefixtures("orchard")
def test_search_plays_a_game_that_has_no_bots_of_its_own():
    winners = Counter()
    for number in range(10):
        bots = ["search", "random"] if number % 2 else ["random", "search"]
        matchup = Matchup(
            game="orchard", edition="first", changes={"tree": {"apples": 12, "pears": 6}}, bots=bots, seed=1
        )
        winners.update(name[:-1] for name in play(matchup, number).position.winners())
    assert winners["Search"] >= 8


@every_game
@pytest.mark.parametrize("seed", range(4))
def test_search_plays_legally_under_any_rules(game, seed, monkeypatch):
    monkeypatch.setattr(bot_games, "MOST_LINES", 90)
    matchup = random_matchup(game, seed)
    matchup.bots[seed % len(matchup.bots)], matchup.effort = "search", 4
    assert Replay(record_of(play(matchup, 1))).diagnostics == []


def test_search_uses_an_action_whose_worth_the_sensible_bot_cannot_see():
    custom = {
        "pledge": {"text": "Pay a point.", "when": "action", "if": "uses() == 0", "pay": {"vp": 1}},
        "reward": {
            "text": "It pays.",
            "when": "round-end",
            "if": "round_uses('pledge') > 0",
            "gain": {"vp": 9},
        },
    }
    referee = played("thorganby", "search", "sensible", effort=8, custom=custom)
    assert (len(lines_of(referee, "custom")), lines_of(referee, "custom", "Sensible2")) == (1, [])


def test_search_stops_for_the_round_once_a_play_out_is_too_long(monkeypatch):
    rounds, lead = [], search.SearchBot._lead
    monkeypatch.setattr(search.SearchBot, "_lead", lambda *args: rounds.append(args[1].round) or lead(*args))
    monkeypatch.setattr(search, "_MOST_LINES", 1)
    assert played("little-town", "search", "sensible", rounds=2).position.status == "finished"
    assert rounds == [1, 2]


def test_search_tries_each_pile_each_area_and_unequal_shares(monkeypatch):
    tried, lines_from = [], ThorganbyDealer.lines_from

    def watched(self, state, seat, decision, move):
        tried.append((state.round, decision.drawn, move and move.line()))
        return lines_from(self, state, seat, decision, move)

    monkeypatch.setattr(ThorganbyDealer, "lines_from", watched)
    eras = [{"terrain": {"forest": 2}, "buildings": {"timber-camp": 2}}]
    played(
        "thorganby", "search", "sensible", effort=40, eras=eras, settlers={"tent": 8}, home_terrain_limit=9
    )
    assert {type_of(type(line)) for round, drawn, line in tried if round == 1 and line and not drawn} >= {
        "terrain",
        "build",
    }
    assert {line.area for _, drawn, line in tried if drawn} == {"home", "common"}
    eras = [{"terrain": {"forest": 1}}, {"buildings": {"timber-camp": 3}}]
    played("thorganby", "search", "sensible", effort=40, eras=eras, settlers={"tent": 8})
    sent = {each.settlers for *_, line in tried for each in getattr(line, "send", ()) if "common" in each.to}
    assert sent >= {3, 4, 5}


def town(*hand):
    goals = {"Ann": ["six-coins", "no-coins", "all-fish", "use-four", "vp-from-two"], "Bo": list(hand)}
    header = json.loads(record_of(played("little-town", "sensible", "sensible")).splitlines()[1])
    return Game(header | {"players": ["Ann", "Bo"], "goals": goals})


def with_different_secrets(game):
    """Two games in which Ann is to play, and which differ only in what Bo keeps secret."""
    if game == "little-town":
        return [
            town("collect-five", "double-food", "spend-fresh", "wood-three", "material-building"),
            town("three-joined", "three-terrains", "stone-three", "fish-building", "two-coin-buildings"),
        ]
    games = [Game(HEADER | {"game": game, "edition": "0.1-b"})]
    while games[0].round < 10 or games[0].turn.phase != "plan":
        line = next(filter(None, (bot()(games[0], name) for name in games[0].turn.players)), None)
        games[0].play(line or {"type": "end-round"})
    games.append(games[0].copy())
    games[0].play(bot()(games[0], "Bo"))
    games[1].play({"type": "plan", "player": "Bo", "send": []})
    return games


@every_game
def test_search_plays_and_thinks_the_same_whatever_the_others_secrets_are(game, monkeypatch):
    leads, lead = [], search.SearchBot._lead
    monkeypatch.setattr(
        search.SearchBot, "_lead", lambda *args: leads[-1].append(lead(*args)) or leads[-1][-1]
    )
    moves = []
    for each in with_different_secrets(game):
        leads.append([])
        moves.append(bot("search")(each, "Ann"))
    assert (moves[0], leads[0]) == (moves[1], leads[1])
    assert len(set(leads[0])) > 1


@every_game
def test_a_sample_depends_on_the_seed_and_not_on_the_others_secrets(game):
    one, other = with_different_secrets(game)
    assert one.record != other.record
    assert sample(one, "Ann", 3).record == sample(other, "Ann", 3).record
    assert len({sample(one, "Ann", seed).record for seed in range(20)}) > 1
    assert play_out(sample(one, "Ann")).result.status == "finished"


def test_a_sample_keeps_the_players_own_goals_and_deals_the_others_whole_hands():
    game = with_different_secrets("little-town")[0]
    players = json.loads(sample(game, "Ann").record.splitlines()[1])["players"]
    ann, bo = (set(players[name]["hand"]) for name in ("Ann", "Bo"))
    assert (ann, len(bo), ann & bo) == (
        {"six-coins", "no-coins", "all-fish", "use-four", "vp-from-two"},
        5,
        set(),
    )


@every_game
@pytest.mark.parametrize("seed", range(6))
def test_a_game_can_be_sampled_at_any_line_under_any_rules(game, seed):
    record = record_of(play(random_matchup(game, seed), 1))
    for line in range(2, min(record.count(b"\n"), 120), 7):
        before = Game(record, line)
        guess = sample(before, before.result.players[0].name)
        assert replay(guess.record).ok
        assert [each.holds for each in guess.result.players] == [each.holds for each in before.result.players]


def test_a_player_who_has_planned_samples_the_plans_revealed():
    assert sample(with_different_secrets("thorganby")[0], "Bo").turn.phase == "produce"


def test_an_unknown_player_or_an_effort_below_one_is_an_error():
    game = with_different_secrets("little-town")[0]
    with pytest.raises(ValueError, match="Cy"):
        sample(game, "Cy")
    with pytest.raises(ValueError, match="effort"):
        bot("search", effort=0)
    with pytest.raises(ValueError, match="effort"):
        play_out(game, "search", effort=0)
    assert run("simulate", "--game", "little-town", "--bots", "search", "--effort", 0).status == 2


def test_the_command_passes_on_the_effort():
    options = "--game", "little-town", "--set", "rounds=1", "--bots", "search", "--games", 1, "--json"
    little, more = (run("simulate", *options, "--effort", effort).json for effort in (1, 6))
    assert little["series"] != more["series"]
