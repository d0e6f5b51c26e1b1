"""What must hold of any `position` line. The seeded tests and the fuzzer both check it."""

import json
from functools import cache
from itertools import islice
from random import Random
from typing import NamedTuple

from tests.driver import referee_of
from tests.edits import edited, parsed, slots
from tests.helpers import RECORDS, numbered
from tests.random_games import random_game
from thorganby_cli import Game
from thorganby_cli.engine.lines import PositionLine
from thorganby_cli.games import GAMES
from thorganby_cli.record.reader import encode
from thorganby_cli.referee.diagnosis import waivable
from thorganby_cli.referee.position_move import position_line
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.entries import Request, enter
from thorganby_cli.scorekeeping.exporting import exported_position
from thorganby_cli.shorthand.formatting import entry_for
from thorganby_cli.shorthand.positions import PositionQuestions
from thorganby_cli.views.score import score_text
from thorganby_cli.views.state import state_text

_SOURCES = ("tutorial.jsonl", "legal/plain-01.jsonl")
_CUTS = 9
_MOVES_AFTER = 8
_MOVES_SEEN = 30
_game_of = cache(Game)


class Table(NamedTuple):
    """The start of a record, and the position that it exports."""

    record: bytes
    line: dict
    others: list
    """The positions of the same game, early and late."""


@cache
def tables(random_games=0):
    """From two records of each game, and from so many random games under random rules."""
    wholes = [Replay((RECORDS / game / name).read_bytes()).referee for game in GAMES for name in _SOURCES]
    wholes += [random_game(game, seed) for game in GAMES for seed in range(1, random_games + 1)]
    return [table for whole in wholes for table in _tables_of(whole)]


def _tables_of(whole):
    referee, record, others = whole.fresh(), encode(whole.header) + b"\n", []
    cuts = {len(whole.played) * part // _CUTS for part in range(_CUTS + 1)}
    for count, played in enumerate([*numbered(whole.played), None]):
        if count in cuts:
            others.append(json.loads(encode(position_line(referee.position))))
            yield Table(record, others[-1], others)
        if played:
            referee.play(*played)
            record += encode(played[1]) + b"\n"


def edited_position(data, table, dice):
    """Fields are left out, taken from another table of the game or nudged, so that many lines are legal."""
    line, other = parsed(data) or {}, dice.choice(table.others)
    kind = dice.randrange(8)
    if kind == 0 or not line:
        return edited(json.dumps(line or other).encode(), dice).replace(b"\n", b"")
    holder, key = dice.choice(list(slots(line)))
    if kind == 1:
        line = _some_of(dice.choice([line, other]), dice)
    elif kind == 2:
        del holder[key]
    elif kind == 3:
        line["allow"] = sorted(waivable(referee_of(_game_of(table.record)).game))
    elif kind == 4:
        line |= dice.choice([{"finished": True}, {"stopped": True}, {"left": ["Ann"]}, {"left": ["Bo"]}])
    elif isinstance(holder[key], int):
        holder[key] = (
            not holder[key] if isinstance(holder[key], bool) else holder[key] + dice.choice([-1, 1, 2])
        )
    else:
        holder[key] = dice.choice([each[k] for each, k in slots(other) if k == key] or [holder[key]])
    return json.dumps(line | {"type": "position"}).encode()


def _some_of(fields, dice):
    return {
        name: _some_of(value, dice) if isinstance(value, dict) else value
        for name, value in fields.items()
        if dice.random() < (0.8 if isinstance(value, dict) else 0.4)
    }


def check_any_position(record, data):
    """It is refused and changes nothing, or it gives a table that can be shown, said again and played on."""
    game = _game_of(record).copy()
    before = referee_of(game).copy()
    if refusal := game.check(text := data.decode(errors="replace").replace("\n", " ").replace("\r", " ")):
        assert all([refusal.message, refusal.help])
        _assert_same(referee_of(game), before)
        return False
    game.play(text)
    referee = referee_of(game)
    for number, typed in numbered(referee.played[len(before.played) :][:1]):
        if not isinstance(typed, PositionLine):
            break
        written, spoken = before.copy(), before.copy()
        written.play(number, line := referee.canonical())
        _assert_same(written, referee)
        enter(spoken, Request(entry_for(before.copy(), line), is_copy=True, is_placed=True), number)
        _assert_same(spoken, referee)
        _play_on(game, Random(data))
    return True


def _play_on(game, dice):
    referee = referee_of(game)
    state_text(referee.position, 80), score_text(referee.position, 80)
    walk = PositionQuestions(referee.position, final=False)
    [walk.value(topic) for topic in walk.topics]
    twin = Game(b"\n".join(map(encode, exported_position(referee))))
    _assert_same(referee_of(twin), referee)
    for _ in range(_MOVES_AFTER):
        if not (moves := [*islice(game.legal_moves(), _MOVES_SEEN)]):
            assert referee.position.over
            break
        game.play(move := dice.choice(moves))
        twin.play(move)
    _assert_same(referee_of(twin), referee)


def _assert_same(*referees):
    one, other = (json.loads(encode(position_line(each.position))) for each in referees)
    for table in (one, other):
        table.pop("irregular", None)  # an exported position waives a breach that stood unjudged
        table |= {(name, k): v for name, part in table.pop("players").items() for k, v in part.items()}
    differing = {key: (one.get(key), other.get(key)) for key in one | other if one.get(key) != other.get(key)}
    assert not differing, differing
    one, other = ([(p.items, p.rank) for p in each.position.players()] for each in referees)
    assert one == other
