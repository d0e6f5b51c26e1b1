"""The editions that complete the draft for a first evening."""

import pytest

from thorganby_cli.games import game_named
from thorganby_cli.games.thorganby.moves.piles import full_piles
from thorganby_cli.rulesets.origins import origin
from thorganby_cli.rulesets.values import flattened, rules_for
from thorganby_cli.simulation.bot_games import Matchup, play

GAME = game_named("thorganby")
FIRST, OLDER, DEFAULT = (rules_for(GAME, name) for name in ("0.1-a", "0.1-b", "0.1-c"))
both = pytest.mark.parametrize("rules", [OLDER, DEFAULT], ids=["0.1-b", "0.1-c"])


@both
def test_it_keeps_every_value_that_the_draft_gives(rules):
    given = {
        key: value
        for key, value in flattened(FIRST).items()
        if origin(GAME, "0.1-a", FIRST, key) == "rulebook"
    }
    assert given["scoring", "variety"] == 3
    assert {key: flattened(rules)[key] for key in given} == given
    assert {kind.vp for kind in rules.buildings.values()} == {1}  # section 12
    assert all(2 <= len(rules.setup_of(board).buildings) <= 3 for board in rules.boards)  # section 4


def test_what_the_draft_says_of_every_building_is_the_drafts_in_a_new_one_too():
    keys = ("vp", "size", "terrain", "settlers", "name")  # sections 12 and 7 give the first two
    origins = [origin(GAME, "0.1-b", OLDER, ("buildings", "grange", key)) for key in keys]
    assert origins == ["rulebook", "rulebook", "ours", "ours", "ours"]


@both
def test_it_has_four_boards_and_whole_recipes(rules):
    assert len({repr(board) for board in rules.boards.values()}) == 4
    assert (rules.share, {kind.batches for kind in rules.buildings.values()}) == ("goods", {1})
    assert list(GAME.advice(rules)) == []


def test_the_common_area_has_room_for_every_building():
    piles = full_piles(OLDER)
    (terrain, _), (_, buildings) = piles["terrain"], piles["buildings"]
    for name, tiles in terrain.items():
        assert (
            sum(count for id_, count in buildings.items() if name in OLDER.buildings[id_].terrain)
            <= 4 * tiles
        )


def test_every_era_of_the_default_edition_has_both_piles():
    assert all(era.terrain and era.buildings for era in DEFAULT.eras)


@pytest.mark.parametrize(("players", "rounds"), [(2, 20), (3, 21), (4, 22)])
def test_the_default_edition_lasts_at_most_22_rounds(players, rounds):
    """It has 18 tiles, and section 11 gives each player one more round."""
    matchup = Matchup(game="thorganby", edition="0.1-c", bots=["sensible"] * players, seed=1)
    position = play(matchup, 1).position
    assert (position.status, position.state.round) == ("finished", rounds)
