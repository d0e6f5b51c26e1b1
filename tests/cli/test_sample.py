import pytest

from tests.helpers import run
from thorganby_cli.games import GAMES


@pytest.mark.parametrize("game", GAMES)
def test_the_sample_is_a_finished_game_that_says_it_is_made_up(game):
    text = run("sample", "--game", game).stdout
    verdict = run("check", "-", "--json", stdin=text).json
    assert (verdict["game"], verdict["status"]) == (game, "finished")
    assert "made-up" in text.splitlines()[0]
