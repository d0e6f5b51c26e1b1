"""Generated games with one slip planted in them.

A slip is an edit to the JSON, made with no regard to the rules. This shares no code with the search.
"""

import copy
import json
import re
from random import Random
from typing import NamedTuple

from tests.helpers import record
from thorganby_cli import Game
from thorganby_cli.games import game_named
from thorganby_cli.simulation.bot_games import Matchup, play, record_of

_AROUND = {
    "thorganby": [(0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1)],
    "little-town": [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y],
}
_PLACE = re.compile(r"(.*:|)([A-Z])([0-9]+)")


class Planted(NamedTuple):
    kind: str
    true: list
    lines: list
    index: int

    @property
    def data(self):
        return record(*self.lines)


def counted_game(game, number, every=1):
    """The lines of a game between bots, with each player's goods and score at the end of every few rounds."""
    bots = ["random" if number % 4 == 3 else "sensible"] * (2 + number % 3)
    matchup = Matchup(game=game, edition=game_named(game).editions[0], bots=bots, seed=12)
    header, *moves = map(json.loads, record_of(play(matchup, number)).splitlines()[1:])
    table, lines, round = Game(header), [header], 0
    for move in moves:
        table.play(move)
        lines.append(move)
        ended, round = round, (result := table.result).round
        if move is moves[-1] or (every and 0 < ended < round and ended % every == 0):
            counts = [{"player": p.name, "holds": p.holds, "score": p.total} for p in result.players]
            lines += [{"type": "expect", **count} for count in counts]
    return lines


def plant(true, kind, dice):
    """One slip of this kind, in a line that is drawn evenly from the moves that can have it."""
    moves = [index for index, line in enumerate(true) if line["type"] not in ("game", "expect")]
    for index in dice.sample(moves, len(moves)):
        written = KINDS[kind](copy.deepcopy(true[index]), true[0], dice)
        if written is not None:
            return Planted(kind, true, [*true[:index], *written, *true[index + 1 :]], index)
    return None


def _slots(holder):
    """Each (container, key), at any depth."""
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _slots(holder[key])


def _amount(line, header, dice):
    if slots := [(holder, key) for holder, key in _slots(line) if type(holder[key]) is int]:
        holder, key = dice.choice(slots)
        holder[key] += dice.choice([-1, 1])
        return [line]
    return None


def _neighbour(line, header, dice):
    slots = [(h, key) for h, key in _slots(line) if isinstance(h[key], str) and _PLACE.fullmatch(h[key])]
    if not slots:
        return None
    right, down = dice.choice(_AROUND[header["game"]])
    whole_tile = line["type"] == "terrain" and dice.random() < 0.5
    for holder, key in slots if whole_tile else [dice.choice(slots)]:
        area, column, row = _PLACE.fullmatch(holder[key]).groups()
        holder[key] = f"{area}{chr(ord(column) + right)}{int(row) + down}"
        if not _PLACE.fullmatch(holder[key]):
            return None
    return [line]


def _player(line, header, dice):
    if "player" not in line:
        return None
    name, other = line["player"], dice.choice([each for each in header["players"] if each != line["player"]])
    # In shorthand, a wrong initial also makes "home" the other player's.
    return [
        json.loads(json.dumps(line).replace(name, other)) if dice.random() < 0.5 else line | {"player": other}
    ]


def _part(line, header, dice):
    if parts := line.get("use") or line.get("send"):
        del parts[dice.randrange(len(parts))]
        return [line]
    return None


KINDS = {
    "an amount off by one": _amount,
    "a neighbouring hex or square": _neighbour,
    "the wrong player": _player,
    "a forgotten use or allocation": _part,
    "a line entered twice": lambda line, header, dice: [line, line],
    "a line left out": lambda line, header, dice: [],
}


def planted_slips(game, numbers, every=1):
    """One slip of each kind in each of the numbered games."""
    for number in numbers:
        true, dice = counted_game(game, number, every), Random(f"{game}/{number}")
        yield from filter(None, (plant(true, kind, dice) for kind in KINDS))


def applied(lines, suggestion):
    index, new = suggestion["line"] - 1, [suggestion["entry"]] if suggestion["entry"] else []
    return [*lines[:index], *new, *lines[index + (suggestion["change"] != "before") :]]


def is_the_true_slip(planted, suggestion):
    """Whether it gives back the true lines, whatever their order and that of their parts."""

    def unordered(value):
        if isinstance(value, dict):
            return repr(sorted((key, unordered(each)) for key, each in value.items() if each))
        return repr(sorted(map(unordered, value)) if isinstance(value, list) else value)

    return unordered(applied(planted.lines, suggestion)) == unordered(planted.true)
