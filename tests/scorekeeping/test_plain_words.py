"""The program reads the sentences that it prints, and what people write."""

from random import Random

import pytest
from msgspec.structs import replace

from tests.every_game import every_game
from tests.helpers import numbered
from tests.random_games import random_game
from thorganby_cli.referee.judge import canonical, play
from thorganby_cli.scorekeeping.entries import Request, lines_for

pytestmark = pytest.mark.usefixtures("orchard")


@every_game
def test_every_sentence_reads_back_as_its_move(game):
    dice, seen = Random(game), set()
    for seed in range(8):
        whole = random_game(game, seed)
        position = whole.fresh().position
        for _, line in numbered(whole.played):
            before, kind = position.copy(), position.game.move_types.get(type(line))
            line = canonical(position, play(position, line))
            if kind and ((seed, kind) not in seen or dice.random() < 0.1):
                seen.add((seed, kind))
                text = f"{getattr(line, 'player', '')} {kind.sentence(before.state, line)}"
                read = lines_for(before, Request(text.strip(), is_copy=True, waive=line.allow))[-1]
                assert read == without_what_is_not_said(line), text
    assert {kind for _, kind in seen} == set(position.game.moves)


def without_what_is_not_said(line):
    """A sentence keeps a swap's goals secret."""
    return replace(line, discard=None, draw=None) if hasattr(line, "draw") else line
