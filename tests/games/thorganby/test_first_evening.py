"""Edition 0.1-b."""

from thorganby_cli.games import game_named
from thorganby_cli.games.thorganby.moves.piles import full_piles
from thorganby_cli.rulesets.origins import origin
from thorganby_cli.rulesets.values import flattened, rules_for
from tools import first_evening

GAME = game_named("thorganby")
FIRST, EVENING = (rules_for(GAME, name) for name in ("0.1-a", "0.1-b"))


def test_it_keeps_every_value_that_the_draft_gives():
    given = {
        key: value
        for key, value in flattened(FIRST).items()
        if origin(GAME, "0.1-a", FIRST, key) == "rulebook"
    }
    assert given["scoring", "variety"] == 3
    assert {key: flattened(EVENING)[key] for key in given} == given
    assert {kind.vp for kind in EVENING.buildings.values()} == {1}  # section 12
    assert all(2 <= len(EVENING.setup_of(board).buildings) <= 3 for board in EVENING.boards)  # section 4


def test_what_the_draft_says_of_every_building_is_the_drafts_in_a_new_one_too():
    keys = ("vp", "size", "terrain", "settlers", "name")  # sections 12 and 7 give the first two
    origins = [origin(GAME, "0.1-b", EVENING, ("buildings", "grange", key)) for key in keys]
    assert origins == ["rulebook", "rulebook", "ours", "ours", "ours"]


def test_it_has_four_boards_and_whole_recipes():
    assert len({repr(board) for board in EVENING.boards.values()}) == 4
    assert (EVENING.share, {kind.batches for kind in EVENING.buildings.values()}) == ("goods", {1})
    assert list(GAME.advice(EVENING)) == []


def test_the_common_area_has_room_for_every_building():
    piles = full_piles(EVENING)
    (terrain, _), (_, buildings) = piles["terrain"], piles["buildings"]
    for name, tiles in terrain.items():
        assert (
            sum(count for id_, count in buildings.items() if name in EVENING.buildings[id_].terrain)
            <= 4 * tiles
        )


def test_the_measurement_marks_a_missed_target(capsys):
    first_evening.main(games=1)
    table = capsys.readouterr().out
    assert "| rounds | at most 20 | 18 | 19 | 20 |" in table  # 16 tiles, and a round for each player
    assert "(missed)" in next(row for row in table.splitlines() if "seat 1" in row)
