import pickle

import pytest

from tests.helpers import RECORDS, numbered, record
from tests.short_games import VILLAGE, town
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.state import Standing
from thorganby_cli.games import GAMES
from thorganby_cli.referee.replay import Replay
from thorganby_cli.stats.groups import measures_of
from thorganby_cli.stats.observation import Observer, outcome_measurements
from thorganby_cli.stats.playtests import examine


def assert_measurements(measurements, expected):
    """A key is a measure, or `measure/subject`."""
    assert {key: measurements[key.partition("/")[::2]] for key in expected} == expected


def observed(lines):
    return examine(record(*lines), "-").observation


def test_thorganby_by_hand():
    expected = {
        "wins/seat 1": (0.5, 1), "wins/seat 2": (0.5, 1), "shared": (1, 1), "rounds": (4, 1),
        "lead-held": (0, 0), "points/buildings": (2, 1), "variety": (0, 2),
        "sent": (3 + 2 + 4 + 2, 16), "lost": (2, 11), "lost-allocations": (1, 1), "idle": (1, 5),
        "made-home": (4, 1), "made-common": (4, 1), "common-share": (4, 8),
        "delivered": (1, 1), "uncarted": (3, 1),
        "no-fit": (1, 1), "unplaced/smithy": (1, 1), "drawn/logging-shed": (1, 1), "drawn/farm": (0, 0),
        "to-common/forest": (1, 1), "to-common/logging-shed": (1, 1),
        # Both piles have a tile in round 1 only. The shed fits at home too, and the smithy nowhere.
        "one-pile": (2, 3), "one-way": (1, 2), "chose-common": (1, 1), "forced-common": (0, 1),
        "tile-either-way/logging-shed": (1, 1), "placed/smithy": (0, 1), "main-owner-wins/farm": (0, 0),
        "busy/logging-shed": (3, 2 + 3 + 3 + 3), "busy/farm": (1, 8), "kind-idle/farm": (1, 2),
        "worked/farm": (1, 1), "worked/smithy": (0, 0), "owner-wins/farm": (1, 2),
        "started/farm": (2, 2), "started/mine": (0, 0),  # the board has no mountain
        # The common shed is worked by both in round 2, and by Ann alone in round 3.
        "together": (1, 2), "rounds-together": (1, 4), "partners/seats 1 and 2": (1, 1),
    }  # fmt: skip
    assert_measurements(observed(VILLAGE).measurements, expected)


def test_little_town_by_hand():
    hand = ["no-coins", "use-four", "all-fish", "six-coins", "double-food"]
    lines = [*town(goals={"Ann": hand}), {"type": "goal", "player": "Ann", "goal": "no-coins"}]
    expected = {
        # The goal, declared after the end, brings Ann from -2 to 1, level with Bo.
        "score/seat 1": (1, 1), "score/seat 2": (1, 1), "wins/seat 1": (0.5, 1), "moves": (7, 1),
        "building-turns": (1, 4), "rent": (1, 1), "visits": (1, 1), "substituted": (3, 1),
        "hungry": (2, 4), "went-hungry": (1, 2), "hunger-points": (3, 1),
        "built/gold-mine": (1, 1), "built/bakery": (0, 1), "built/wheat-field": (0, 1), "built/bar": (0, 0),
        "uses/gold-mine": (1, 1), "uses/bakery": (0, 0), "rent-earned/gold-mine": (1, 1),
        "main-owner-wins/gold-mine": (0.5, 1), "no-building": (0, 4),  # 3 coins pay for a Wheat Field
        "declared/no-coins": (1, 1), "declared/use-four": (0, 1), "met/no-coins": (1, 2),
        "fulfilled/no-coins": (1, 1), "fulfilled/use-four": (0, 1), "fulfilled/wood-three": (0, 0),
    }  # fmt: skip
    assert_measurements(observed(lines).measurements, expected)


def test_a_tie_break_wins_the_game_and_a_level_round_changes_no_lead():
    standings = [
        Standing("Ann", {"a": 9, "b": 1}, {"houses": 0}),
        Standing("Bo", {"a": 4, "b": 6}, {"houses": 1}),
        Standing("Cy", {"a": 2, "b": 2}, {"houses": 5}),
    ]
    expected = {
        "wins/seat 1": (0, 1), "wins/seat 2": (1, 1), "edge/seat 3": (-4, 1), "level": (1, 1),
        "shared": (0, 1), "margin": (0, 1), "spread": (6, 1), "lead-changes": (2, 1), "lead-held": (1, 1),
        "points/a": (5, 1), "winner-points/b": (6, 1), "winner-edge/b": (3, 1),
    }  # fmt: skip
    leaders = ["seat 1", None, "seat 2", "seat 2", "seat 3", None]
    assert_measurements(dict(outcome_measurements(standings, leaders, 0)), expected)


def test_the_lead_is_read_at_the_end_of_each_round():
    def points(player, vp):
        return {"type": "adjust", "player": player, "change": {"vp": vp}, "why": "a test"}

    lines = [*VILLAGE[:4], points("Ann", 1), *VILLAGE[4:9], points("Bo", 2), *VILLAGE[9:]]
    assert_measurements(observed(lines).measurements, {"lead-changes": (1, 1), "lead-held": (1, 1)})


def test_a_referee_can_be_watched_by_hand_through_refusals():
    played = Replay(record(*VILLAGE)).referee
    referee, observer = played.fresh(), Observer()
    refused = referee.game.adjust_type(player="Ann", change={"tools": -1}, why="she has none")
    observer(referee, referee.opening)
    for number, line in numbered(played.played):
        with pytest.raises(Refusal):
            referee.play(number, refused)
        observer(referee, referee.play(number, line))
    assert pickle.loads(pickle.dumps(observer.observation(referee))) == observed(VILLAGE)


@pytest.mark.parametrize("game", GAMES)
def test_readings_of_whole_games_are_consistent(game):
    measures = {measure.id: measure for measure in measures_of(game)}
    assert len(measures) == len(measures_of(game))
    records = [examine(path.read_bytes(), "-") for path in (RECORDS / game / "legal").glob("*.jsonl")]
    finished = [record.observation for record in records if not record.apart]
    assert len(finished) > 15
    of_points = ("score", "edge", "winning-score", "points", "winner-points", "winner-edge")
    for seen in finished:
        totals = dict.fromkeys(measures, 0)
        for (id_, _), (x, y) in seen.measurements.items():
            totals[id_] += x
            assert x >= 0 or id_ in of_points
            assert x <= y or measures[id_].kind == "mean", id_
        assert totals["wins"] == pytest.approx(1)
        assert totals["points"] * seen.players == pytest.approx(totals["score"])
        assert totals["winner-points"] == pytest.approx(totals["winning-score"])
        assert bool(seen.breaches) == seen.irregular
