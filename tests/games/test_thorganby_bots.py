"""What Thorganby's bots make of the common area and of each optional rule, and what they report as unused."""

from collections import Counter

import pytest

from tests.helpers import run
from tests.random_games import random_matchup
from thorganby_cli.games.little_town.bots import features as town_features
from thorganby_cli.games.thorganby.bots import dealer, features
from thorganby_cli.games.thorganby.state import Player
from thorganby_cli.referee.replay import Replay
from thorganby_cli.simulation.bot_games import Matchup, play, record_of
from thorganby_cli.simulation.contract import Feature
from thorganby_cli.stats.groups import measures_of

STYLES = ["sensible", "homebody", "cooperator"]


def events(changes=None, bots=("sensible", "sensible"), games=1, edition="0.1-b"):
    """The effects and transfers of a few games, counted by kind, with and without their subject or player."""
    counts = Counter()

    def watch(referee, played):
        line = played.line
        for effect in referee.latest.events:
            counts.update(
                {effect.kind, (effect.kind, effect.subject), (effect.kind, getattr(line, "player", ""))}
            )
            if getattr(effect, "place", "").startswith("common"):
                counts[effect.kind, "common", effect.player] += 1

    matchup = Matchup(game="thorganby", edition=edition, changes=changes or {}, bots=list(bots), seed=1)
    for number in range(games):
        assert play(matchup, number, watch).state.finished
    return counts


def with_tiles(*eras, terrain=("forest", "field", "mountain")):
    return {"eras": [{"terrain": dict.fromkeys(terrain, 1)}, *({"buildings": era} for era in eras)]}


CAMP = with_tiles({"timber-camp": 1}, {"mine": 5})
FEW_SETTLERS = {"house": {"max": 0}, "settlers": {"tent": 4}}


def test_bots_share_a_building_that_none_can_staff_and_leave_no_crew_short():
    counts = events(CAMP | FEW_SETTLERS | {"storage": {"spaces": 200}})
    assert counts["share", "timber-camp"] >= 4
    assert counts["idle"] == 0


def test_bots_do_not_share_what_pays_less_than_their_own_buildings():
    poor = {"buildings": {"timber-camp": {"makes": {"logs": 2}}}, "storage": {"spaces": 200}}
    assert events(CAMP | FEW_SETTLERS | poor)["share", "timber-camp"] == 0
    assert events(CAMP | FEW_SETTLERS | poor, ["cooperator"] * 2)["share", "timber-camp"] > 0


def test_a_homebody_sends_nobody_to_the_common_area_and_nobody_waits_for_it():
    counts = events(bots=STYLES)
    assert counts["commit", "common", "Homebody2"] == counts["cart", "Homebody2"] == counts["idle"] == 0
    assert counts["commit", "common", "Cooperator3"] > 0
    assert counts["build", "common", "Cooperator3"] == counts["build", "Cooperator3"] == 4


def test_terrain_goes_to_the_common_area_only_if_tiles_would_be_wasted():
    def in_common(bot, tiles):
        counts = events(with_tiles(tiles, terrain=["mountain"]) | {"layout_counts": False}, [bot] * 2)
        return counts["terrain", "common", f"{bot.capitalize()}1"], counts["discard-tile"]

    assert in_common("sensible", {"mine": 2}) == (1, 0)
    assert in_common("sensible", {"mill": 1}) == (0, 0)
    assert in_common("homebody", {"mine": 2}) == (0, 1)


def test_inputs_are_carted_out_and_used():
    no_room = {"buildings": {"smelter": {"takes": {"ore": 0, "logs": 2}}}, "common_inputs": "hex-only"}
    counts = events(with_tiles({"smelter": 1}, {"mine": 7}) | no_room, ["cooperator"] * 2)
    assert counts["unload"] > 0
    assert counts["produce", "smelter"] > 0
    assert events({"common_inputs": "hex-only"}, games=2)["unload"] > 0


def test_lost_settlers_are_redirected():
    counts = events({"redirect_lost": True}, ["sensible"] * 4, edition="0.1-a")
    assert counts["redirect"] > 0


def test_an_objective_is_worked_for_but_never_taken_on_trust():
    cards = {"farmer": {"vp": 9, "needs": {"goods": {"grain": 14}}}, "anything": {"vp": 9}}
    counts = events(
        {
            "objectives": cards,
            "objective_claims": "each",
            "house": {"max": 0},
            "storage": {"spaces": 14, "per_house": 0},
        }
    )
    assert (counts["objective", "farmer"], counts["objective", "anything"]) == (2, 0)


def test_a_placement_bonus_decides_the_area():
    bonus = {"placement_bonus": {"home": {"mountain": {"tools": 3}}}, "layout_counts": False}
    assert events(with_tiles({"mine": 2}, terrain=["mountain"]) | bonus)["bonus"] == 1


def test_a_bot_picks_the_tile_that_scores_most():
    rules = {"eras": [{"buildings": {"farm": 3, "mill": 1}}], "buildings": {"mill": {"vp": 9}}}
    matchup = Matchup(
        game="thorganby", edition="0.1-b", changes=rules | {"tile_choice": "pick"}, bots=STYLES, seed=1
    )
    assert [play(matchup, number).played[3].line.building for number in range(4)] == ["mill"] * 4


def test_a_bot_keeps_goods_for_a_tile():
    barn = {"terrain": ["field"], "settlers": 0, "storage": 4, "vp": 1, "cost": {"logs": 5}}
    counts = events(
        with_tiles({"mine": 4}, {"barn": 2}) | {"buildings": {"barn": barn}, "house": {"max": 0}}, games=2
    )
    assert counts["build", "barn"] == 4


def test_a_good_with_points_of_its_own_is_made_for_them():
    def made(changes):
        return events(with_tiles({"mine": 6}) | {"house": {"max": 0}} | changes)["produce", "farm"]

    assert made({"goods": {"grain": {"vp": 3}}}) > made({"goods": {"logs": {"vp": 3}}})


@pytest.mark.parametrize("seed", range(6))
def test_every_style_plays_legally_under_random_rules(seed):
    referee = play(random_matchup("thorganby", seed, STYLES), 1)
    assert Replay(record_of(referee)).diagnostics == []


@pytest.mark.parametrize("bot", dealer.STYLES)
def test_a_bot_reads_no_plan_while_it_writes_its_own(bot, monkeypatch):
    plan, slot, writing = dealer.SensibleBot.plan, Player.plan, []

    def watched(self):
        writing.append(self.player)
        sheet = plan(self)
        writing.clear()
        return sheet

    def read(player):
        assert not writing or player in writing, "a bot looked at another's plan"
        return slot.__get__(player)

    monkeypatch.setattr(dealer.SensibleBot, "plan", watched)
    monkeypatch.setattr(Player, "plan", property(read, slot.__set__))
    assert events(bots=[bot] * 3)["commit"] > 0


def simulate(*args):
    return run("simulate", "--game", "thorganby", "--edition", "0.1-b", "--games", "2", "--jobs", "1", *args)


def test_what_bots_never_used_is_reported_with_the_figures_that_it_spoils():
    def unused(bots):
        return {
            each["feature"]: each for each in simulate("--bots", bots, "--json").json["series"][0]["unused"]
        }

    assert "together" in unused("homebody")["sharing"]["spoils"]
    assert not {"sharing", "carting", "redirecting"} & unused("sensible").keys()


def test_a_comparison_says_under_which_rules_something_went_unused():
    text = " ".join(simulate("--vary", "house.cost.logs=3,900").stdout.split())
    assert (
        'Under house.cost.logs = 900: Bots never built a house, so do not trust "Houses per player"' in text
    )


@pytest.mark.parametrize(("game", "module"), [("thorganby", features), ("little-town", town_features)])
def test_a_feature_spoils_only_figures_that_exist(game, module):
    spoiled = {id_ for each in vars(module).values() if isinstance(each, Feature) for id_ in each.spoils}
    assert set() < spoiled <= {measure.id for measure in measures_of(game)}
