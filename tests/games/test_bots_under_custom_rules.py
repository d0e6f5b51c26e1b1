"""The bots obey custom rules, and the sensible one uses an action when it pays."""

from collections import Counter

import pytest

from tests.helpers import record
from thorganby_cli import Game, bot, play_out
from thorganby_cli.engine.lines import type_of
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.referee.replay import Replay
from thorganby_cli.simulation.bot_games import Matchup, play, record_of

every_game = pytest.mark.parametrize("game", GAMES)
SHORT = {
    "thorganby": {
        "eras": [{"terrain": {"forest": 1, "field": 1}}, {"buildings": {"timber-camp": 1, "farm": 3}}]
    },
    "little-town": {"rounds": 2},
}
STAPLE = {"thorganby": "logs", "little-town": "wood"}
SETUP = {"thorganby": {}, "little-town": {"board": "A", "market": "first-game"}}


def played(game, rules, bots=("sensible", "sensible"), status="finished", **changes):
    """The referee of a short game, whose record checks."""
    custom = {id_: {"text": "A rule.", **rule} for id_, rule in rules.items()}
    changes = SHORT[game] | changes | {"custom": custom}
    edition = game_named(game).default_edition
    referee = play(Matchup(game=game, edition=edition, changes=changes, bots=list(bots), seed=1), 1)
    replay = Replay(record_of(referee))
    assert (replay.diagnostics, replay.status) == ([], status)
    return referee


def new_game(game, rules):
    header = {"type": "game", "format": 2, "game": game, "edition": game_named(game).default_edition}
    return Game(record(header | {"players": ["Ann", "Bo"], "rules": rules} | SETUP[game]))


def lines_of(referee, type_):
    return [each.line for each in referee.played if type_of(type(each.line)) == type_]


def ban(when, condition="true"):
    return {f"no-{when}": {"when": when, "if": condition, "forbid": True}}


@pytest.mark.parametrize("when", ["terrain", "build", "plan", "house"])
def test_thorganbys_bots_finish_without_a_move_that_is_always_forbidden(when):
    referee = played("thorganby", ban(when), ["sensible", "random", "homebody", "cooperator"])
    assert not [line for line in lines_of(referee, when) if when != "plan" or line.send]


def test_a_limit_on_the_common_area_makes_bots_send_fewer():
    def most_sent(rules):
        changes = {"settlers": {"tent": 9}, "storage": {"spaces": 500}, "redirect_lost": True}
        plans = lines_of(played("thorganby", rules, ["cooperator"] * 3, **changes), "plan")
        return max(sum(each.settlers for each in plan.send if "common" in each.to) for plan in plans)

    assert most_sent({}) > 2 >= most_sent(ban("plan", "sent_common > 2")) > 0


def test_bots_share_a_building_that_none_may_staff_alone():
    referee = played("thorganby", ban("plan", "area == 'common' and sent > 1"), ["cooperator"] * 2)
    assert any(event.kind == "share" for each in referee.played for event in each.events)


def test_shared_crews_follow_the_values_of_the_round():
    rule = {"when": "round-start", "if": "round % 2 == 0", "set": {"buildings.timber-camp.settlers": 2}}
    changes = {"settlers": {"tent": 9}, "storage": {"spaces": 500}}
    referee = played("thorganby", {"thaw": rule}, ["cooperator"] * 2, **changes)
    events = Counter((event.kind, event.subject) for each in referee.played for event in each.events)
    assert events["share", "timber-camp"] > 1
    assert events["lost", "timber-camp"] == events["idle", "timber-camp"] == 0


def test_a_cart_may_be_loaded_before_the_common_area_has_a_hex():
    game = new_game("thorganby", {"eras": [{"buildings": {"mine": 3}}], "common_inputs": "hex-only"})
    while game.turn.phase != "actions":
        game.play(bot()(game, game.turn.players[0]))
    game.play({"type": "load", "player": "Ann", "goods": {"logs": 1}})
    assert play_out(game).result.status == "finished"


def test_the_sensible_bot_builds_on_the_only_squares_that_are_allowed():
    builds = lines_of(
        played("little-town", ban("build", "column != 2") | ban("place", "column == 2")), "build"
    )
    assert {line.at[0] for line in builds} == {"B"}


@pytest.mark.parametrize("name", ["random", "sensible"])
class TestLittleTown:
    def test_a_bot_builds_when_it_may_not_place(self, name):
        rules = ban("place", "round == 1 and workers_left == workers")
        rules["grant"] = {"when": "setup", "gain": {"wood": 9}}
        referee = played("little-town", rules, [name] * 2)
        turns = [each.line for each in referee.played if hasattr(each.line, "at")]
        assert turns[:2] == lines_of(referee, "build")[:2]

    def test_a_bot_uses_a_building_when_it_must(self, name):
        rules = ban("place", "used == 0 and (built() == 0 or workers_left == 1)")
        rules |= ban("build", "building != 'wheat-field' or built() > 3 or workers_left == 1")
        rules["grant"] = {"when": "round-start", "gain": {"wood": 9, "coins": 30}}
        referee = played("little-town", rules, [name] * 2, rounds=1)
        assert all(line.use for line in lines_of(referee, "place")[-2:])

    def test_a_bot_takes_an_action_that_lifts_a_ban(self, name):
        rules = (
            ban("place", "not uses('toll')") | ban("build") | {"toll": {"when": "action", "pay": {"vp": 1}}}
        )
        assert (
            len({line.player for line in lines_of(played("little-town", rules, [name] * 2), "custom")}) == 2
        )

    def test_a_bot_finds_the_last_squares_of_a_large_board(self, name):
        boards = {"A": ["." * 20] * 12, "B": False}
        referee = played(
            "little-town", ban("place", "row < 12") | ban("build"), [name] * 2, boards=boards, rounds=1
        )
        assert {line.at[1:] for line in lines_of(referee, "place")} == {"12"}

    def test_the_game_stops_if_every_move_is_forbidden(self, name):
        referee = played("little-town", ban("place") | ban("build"), [name] * 2, "stopped")
        assert "custom rules forbid" in referee.latest.line.why


@every_game
def test_a_good_action_is_used_in_every_round_and_a_bad_one_never(game):
    rules = {
        "bargain": {"when": "action", "pay": {"vp": 1}, "gain": {"vp": 2, "any": 1}},
        "swindle": {"when": "action", "pay": {STAPLE[game]: 1, "vp": 5}, "gain": {"any": 1}},
        "standstill": {"when": "action", "pay": {STAPLE[game]: 1}, "gain": {STAPLE[game]: 1}},
    }
    referee = played(game, rules)
    assert Counter(line.rule for line in lines_of(referee, "custom")) == {"bargain": 2 * referee.state.round}


@every_game
def test_goods_are_sold_for_a_high_price(game):
    referee = played(game, {"sale": {"when": "action", "pay": {"any": 1}, "gain": {"vp": 20}, "limit": 100}})
    assert [sum(player.holds.values()) for player in referee.position.players()] == [
        player.holds.get("vp", 0) for player in referee.position.players()
    ]


def test_the_bot_chooses_the_good_that_is_worth_most():
    referee = played("thorganby", {"gift": {"when": "action", "gain": {"any": 1}}}, goods={"ore": {"vp": 50}})
    assert lines_of(referee, "custom")[-1].gain == {"ore": 1}


def test_the_bot_does_not_pay_for_what_the_supply_lacks():
    rules = {"angling": {"when": "action", "pay": {"vp": 1}, "gain": {"fish": 5}}}
    assert lines_of(played("little-town", rules), "custom")
    assert not lines_of(played("little-town", rules, supply="limited", stock={"fish": 0}), "custom")


@every_game
def test_an_action_with_the_highest_limit_ends(game):
    referee = played(
        game, {"tip": {"when": "action", "gain": {"vp": 1}, "limit": 100}}, ["sensible", "random"]
    )
    assert (
        Counter(line.player for line in lines_of(referee, "custom"))["Sensible1"] == 100 * referee.state.round
    )


@every_game
def test_the_sensible_bot_uses_actions_as_a_function_too(game):
    custom = {
        "sale": {"text": "A rule.", "when": "action", "pay": {"any": 1}, "gain": {"vp": 20}, "limit": 100}
    }
    start = new_game(game, SHORT[game] | {"custom": custom})
    end = play_out(start, bot("sensible"))
    assert (end.result.status, '"rule":"sale"' in end.record) == ("finished", True)
