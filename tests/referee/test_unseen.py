"""`unseen`: a move that nobody saw."""

import random

import pytest

from tests.driver import refused
from tests.games.little_town.town import Town
from tests.games.thorganby.village import Village
from tests.helpers import run
from tests.openings import HEADER
from tests.scorekeeping.scorebook import SETTLED, Book
from tests.short_games import figures, playtests, town

ERAS = [
    {"terrain": {"forest": 1}, "buildings": {"smithy": 1, "smelter": 1}},
    {"terrain": {"field": 1}, "buildings": {"mine": 2}},
]


def offered(village):
    options = [each for each in village.game.options if each.type in ("terrain", "build", "discard-tile")]
    return {each.data.get("terrain") or each.data.get("building") or each.data["tile"] for each in options}


def test_it_stands_for_a_settlement_a_tile_and_a_plan_and_gives_nothing():
    village = Village(settled=False, eras=ERAS).settle("Bo", "logging-shed D4", "farm D5")
    assert village.play("unseen", "ann").said("unseen") == ["nobody saw Ann's settlement"]
    assert village.play("unseen", "Ann").said("unseen") == ["nobody saw Ann's tile"]
    assert village.play("unseen", "Bo").said("unseen") == ["nobody saw Bo's plan"]
    village.plan("Ann").produce()
    assert (village.holds("Ann"), village.holds("Bo")) == ({}, {"logs": 2, "grain": 2})
    assert (village.board["tiles_left"], village.hexes(), village.score()["buildings"]) == (5, {}, 0)
    result = village.game.result
    assert (result.partial, result.irregular) == (True, False)


def test_only_a_line_that_is_owed_now_can_be_unseen():
    village = Village(settled=False).play("unseen", "Ann")
    assert village.code("unseen", "Ann") == "wrong-phase"
    assert village.play("unseen", "Bo").code("unseen", "Bo") == "out-of-turn"
    assert village.play("unseen", "Ann").plan("Ann").code("unseen", "Ann") == "wrong-phase"
    assert village.code("unseen", "Bo", last=True) == "bad-line"
    assert village.plan("Bo").code("unseen", "Bo") == "wrong-phase"
    assert village.produce().code("unseen", "Bo") == "wrong-phase"
    assert village.play("stop").code("unseen", "Bo") == "game-over"


def test_it_is_not_a_legal_move():
    for game in (Village().game, Town().game):
        assert "unseen" not in {move["type"] for move in game.legal_moves()} | {o.type for o in game.options}


def test_an_unseen_tile_brings_the_next_era_one_tile_nearer():
    village = Village(eras=ERAS).play("unseen", "Ann").next_round()
    assert offered(village) == {"forest", "smithy", "smelter"}
    assert offered(village.discard_tile("smithy").next_round()) == {"forest", "smelter"}
    assert offered(village.terrain().next_round()) == {"field", "mine"}
    assert (village.board["tiles_left"], village.board["unseen_tiles"]) == (3, 0)


def test_with_eras_by_pile_an_unseen_tile_may_have_ended_either():
    village = Village(eras=ERAS, era_advance="per-pile").play("unseen", "Ann").next_round()
    assert offered(village) == {"forest", "field", "smithy", "smelter"}
    assert offered(village.terrain("field").next_round()) == {"smithy", "smelter"}  # so it was the forest


@pytest.mark.parametrize("advance", ["together", "per-pile", "free"])
def test_the_game_ends_on_time_whichever_tiles_went_unseen(advance):
    for seed in range(12):
        chance = random.Random(seed)
        table, record = (Village(eras=ERAS, era_advance=advance) for _ in range(2))
        for left in reversed(range(6)):
            tile = chance.choice(sorted(offered(table)))
            line = {"tile": tile, "allow": "tile-fits" if tile in ("forest", "field") else ""}
            table.discard_tile(**line)
            record.play("unseen", record.active) if chance.random() < 0.5 else record.discard_tile(**line)
            assert record.board["tiles_left"] == left
            table.next_round(), record.next_round()
        assert record.board["last_round"] == 8
        assert record.next_round(2).game.result.status == "finished"


def test_without_eras_an_unseen_tile_can_be_the_final_one():
    assert Village().play("unseen", "Ann", last=True).board["last_round"] == 3
    assert Village(eras=ERAS).code("unseen", "Ann", last=True) == "bad-line"


def test_it_stands_for_a_worker_and_a_meal():
    game = Town(rounds=1, setup={"2": {"workers": 2}})
    assert game.code("unseen", "Bo") == "out-of-turn"
    assert game.play("unseen", "Ann").said() == ["nobody saw Ann's worker"]
    assert (game.next, game.board["workers"], game.player().details["workers"]) == (["Bo"], [], 1)
    assert game.to_feeding().play("unseen", "Ann").said() == ["nobody saw Ann's meal"]
    assert game.code("unseen", "Ann") == "wrong-phase"
    result = game.play("feed", "Bo").game.result
    # Each has 1 point for 3 coins. Bo's 2 hungry workers cost 6, and Ann's unseen meal nothing.
    assert (result.status, [player.total for player in result.players]) == ("finished", [1, -5])


def test_a_refusal_names_the_open_unseen_lines():
    village = Village().play("unseen", "Ann").play("unseen", "Bo")
    with refused("unknown-name", "likely cause is the unseen moves at lines 4 and 5", ".sync"):
        village.plan("Ann", "M13 1")
    assert village.refusal("expect", "Bo", holds={"logs": 4}).data["unseen"] == [4, 5]
    with refused("unknown-name", never="unseen"):
        village.plan("Nobody")


def test_it_is_typed_exported_and_filled_in_later(tmp_path):
    book = Book(tmp_path)
    book.add(*SETTLED, "a ?", "a unseen", "b -", ".")
    assert book.lines()[3:5] == [{"type": "unseen", "player": "Ann"}] * 2
    assert "unseen moves at lines 4 and 5" in book.refused("b lo m13")
    copy = tmp_path / "copy.jsonl"
    assert run("log", copy, stdin=book.run("export", "--shorthand").stdout).status == 0
    assert run("check", copy, "--json").json["partial"]
    filled = ["--line", 4, "--with", "a fo m13 n13 m14 n14", "--line", 5, "--with", "a hd4"]
    assert book.run("fix", *filled, "--why", "Ann remembered").status == 0
    book.add("b lo m13")
    assert (book.holds("Ann"), book.verdict()["partial"]) == ({"logs": 4, "grain": 2}, False)


def test_a_position_closes_the_gaps_before_it():
    village = Village().play("unseen", "Ann").play("position", players={"Ann": {"holds": {"logs": 1}}})
    with refused("mismatch", never="unseen"):
        village.play("expect", "Ann", holds={"logs": 2})


def test_statistics_count_the_final_score_and_no_move():
    *moves, _, ann_feeds, _ = town()
    gaps = [{"type": "unseen", "player": "Bo"}] * 2
    game = [*moves, gaps[0], ann_feeds, gaps[1]]
    assert [each.reason for each in playtests(game).statistics().set_apart] == ["incomplete"]
    counted = {"type": "position", "players": {"Ann": {"holds": {"vp": -6}}, "Bo": {"holds": {"coins": 3}}}}
    (group,) = playtests([*game, counted]).statistics().groups
    found = {key: figure.value for key, figure in figures(group).items()}
    assert (found["wins", "seat 2"], found["score", "seat 2"]) == (1, 1)
    assert (found.get(("moves", "")), found.get(("hungry", ""))) == (None, None)


def test_a_game_without_the_part_refuses_the_line(orchard, saved):
    file = saved(HEADER | {"game": "orchard", "edition": "first"}, {"type": "unseen", "player": "Ann"})
    assert run("check", file, "--json").json["diagnostics"][0]["code"] == "bad-line"
