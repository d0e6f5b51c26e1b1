"""Any move can be put together by taps, in every game and under random rules."""

from collections import Counter
from random import Random

import pytest

from tests.every_game import every_game
from tests.helpers import numbered, run
from tests.random_games import random_matchup
from thorganby_cli.engine.lines import PlayerLine
from thorganby_cli.engine.moves import as_move
from thorganby_cli.games import game_named
from thorganby_cli.referee.judge import play
from thorganby_cli.serving import acts, links, pages
from thorganby_cli.serving.drafts import Drafting, as_fields
from thorganby_cli.serving.table import Served
from thorganby_cli.simulation import bot_games

pytestmark = pytest.mark.usefixtures("orchard")


def can_be_tapped(drafting, wanted):
    """Whether some taps lead to a move with just these parts."""
    due, seen = [drafting.start], set()
    while due:
        now = due.pop()
        if now.move and drafting.taps_of(now.move.line()) == wanted:
            return True
        for draft in (*now.offered.values(), *(each.draft for each in now.choices)):
            base = drafting.taps_of(drafting.own_move(draft.line).line()) if draft.line else Counter()
            if (
                base + Counter(draft.taps) <= wanted
                and (key := str((draft.line, sorted(draft.taps)))) not in seen
            ):
                seen.add(key)
                due.append(drafting.drafted(draft))
    return False


@every_game
def test_each_move_that_bots_make_can_be_tapped(game):
    dice, seen = Random(game), Counter()
    for seed in range(6):
        whole = bot_games.play(random_matchup(game, seed, ["random"]), 1)
        position = whole.fresh().position
        for _, line in numbered(whole.played):
            kind = position.game.move_types.get(type(line))
            if kind and isinstance(line, PlayerLine) and (seen[kind] < 3 or dice.random() < 0.02):
                seen[kind] += 1
                move = as_move(position.state, line)
                drafting = Drafting(position, move.player, position.timely_moves(move.player))
                assert can_be_tapped(drafting, drafting.taps_of(move.line())), line
            play(position, line)
    assert len(seen) >= len(position.game.moves) - 3


def test_a_game_with_no_drawings_is_served_as_text(tmp_path, monkeypatch):
    monkeypatch.setattr(links, "user_state_path", lambda *names, **options: tmp_path)
    path = str(tmp_path / "game.jsonl")
    assert run("new", path, "--game", "orchard", "--players", "Ann,Bo").status == 0
    served = Served(path, links.Links(path), game_named("orchard"), 2)
    table = served.now()[1]
    assert "<pre" in pages.shown(served, table.game, 0, pages.Asked()).parts["state"]
    drafting = table.drafting(0, 0)
    move = drafting.drafted(drafting.start.choices[0].draft).move
    acts.perform(served, acts.Move(as_fields(move.line()), round=table.state.round), 0, 0)
    assert served.now()[1].referee.latest.line.player == "Ann"
