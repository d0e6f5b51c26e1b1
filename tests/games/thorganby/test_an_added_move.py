"""A move that is added in one module, `gifts.py`, works with every tool."""

import pytest

from tests.games.thorganby.gifts import GiveMove
from tests.games.thorganby.village import Village
from thorganby_cli import games
from thorganby_cli.engine.parts import renamed
from thorganby_cli.games.thorganby.game import Thorganby
from thorganby_cli.games.thorganby.moves.phases import PhaseMove
from thorganby_cli.scorekeeping.entries import Request, lines_for
from thorganby_cli.shorthand.completion import completions
from thorganby_cli.shorthand.formatting import entry_for
from thorganby_cli.simulation.bot_games import Matchup, play
from thorganby_cli.slips.guesses import within_the_line


class WithGifts(Thorganby):
    moves = (*Thorganby.moves, GiveMove)


@pytest.fixture(autouse=True)
def _with_gifts(monkeypatch):
    games.game_named.cache_clear()
    monkeypatch.setattr("thorganby_cli.games.thorganby.game.GAME", WithGifts())
    yield
    games.game_named.cache_clear()


def test_the_shorthand_reads_writes_and_completes_it():
    position = Village("Ann Bo Cy").produce().position
    (line,) = lines_for(position, Request("a give bo 2lo"))
    assert (line.to, line.goods) == ("Bo", {"logs": 2})
    assert entry_for(position, line) == "a give bo 2l"
    assert [hint.typed for hint in completions(position, "Ann", ["give"])] == ["bo", "cy"]
    assert renamed(line, {"Bo": "Dee"}).to == "Dee"
    guesses = [(slip.line.to, slip.line.goods) for slip in within_the_line(position, line)]
    assert ("Cy", {"logs": 2}) in guesses
    assert ("Bo", {"logs": 3}) in guesses


def test_random_bots_make_it_and_discard_what_they_were_given():
    for number in range(4):
        referee = play(Matchup(game="thorganby", edition="0.1-b", bots=["random"] * 3, seed=1), number)
        assert referee.state.finished
        assert any(isinstance(each.move, GiveMove) for each in referee.played)


def test_a_move_that_names_no_phase_is_refused_when_its_game_is_defined():
    members = {
        name: vars(GiveMove)[name]
        for name in ("line_type", "resolve", "candidates", "apply", "line", "sentence")
    }
    timeless = type(PhaseMove)("Timeless", (PhaseMove,), members)
    with pytest.raises(TypeError, match="Timeless must have phase and what"):
        type(Thorganby)("Broken", (Thorganby,), {"moves": (timeless,)})
