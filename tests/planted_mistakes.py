"""Generated games as a person would type them up, with mistakes planted in the text."""

import json
import re
import string

from tests.helpers import record
from tests.planted_slips import counted_game
from thorganby_cli.importing.importer import import_game
from thorganby_cli.scorekeeping.entries import Request, enter
from thorganby_cli.scorekeeping.exporting import CanonicalRecord
from thorganby_cli.shorthand.ambiguity import the_reading
from thorganby_cli.shorthand.formatting import entries
from thorganby_cli.shorthand.phrases import read_phrase

NAMES = ["Ann", "Bo", "Cy", "Dee"]
_PLACE = re.compile(r"(h?)([a-z])([0-9]+)(/[0-9]+|)")
_COUNT = re.compile(r"(?<![a-z0-9-])[0-9]+(?=[a-z]|$)")


def typed_up(game, number, counted, named=True):
    """A header and entries. With `counted`, each round ends with everyone's count."""
    played = [line for line in counted_game(game, number) if counted or line["type"] != "expect"]
    text = re.sub("(?:Random|Sensible)([1-4])", lambda m: NAMES[int(m[1]) - 1], json.dumps(played))
    lines = json.loads(text)
    canonical = CanonicalRecord(record(*lines), "-")
    referee, typed = canonical.replay.referee.fresh(), [json.dumps(lines[0])]
    for entry in entries(referee.fresh().position, [each.line for each in canonical.lines[1:]]):
        has_player = the_reading(referee.position, read_phrase(entry)).player
        player = getattr(enter(referee, Request(entry), 0)[-1], "player", None)
        typed.append(f"{player} {entry}" if named and player and not has_player else entry)
    return typed


def _typo(entry, players, dice):
    if spots := [m.start() for m in re.finditer("[a-z]", entry)]:
        at = dice.choice(spots)
        return [entry[:at] + dice.choice(string.ascii_lowercase) + entry[at + dice.randrange(2) :]]
    return None


def _place(entry, players, dice):
    words = entry.split()
    if spots := [n for n, word in enumerate(words) if _PLACE.fullmatch(word)]:
        home, column, row, rest = _PLACE.fullmatch(words[at := dice.choice(spots)]).groups()
        right, down = dice.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        words[at] = f"{home}{chr(ord(column) + right)}{int(row) + down}{rest}"
        return [" ".join(words)]
    return None


def _amount(entry, players, dice):
    if spots := list(_COUNT.finditer(entry)):
        at = dice.choice(spots)
        return [f"{entry[: at.start()]}{int(at[0]) + dice.choice([-1, 1])}{entry[at.end() :]}"]
    return None


def _player(entry, players, dice):
    first, _, rest = entry.partition(" ")
    others = [name for name in players if not name.lower().startswith(first.lower())]
    return [f"{dice.choice(others)} {rest}"] if len(others) < len(players) else None


KINDS = {
    "a mistyped letter": _typo,
    "a neighbouring hex or square": _place,
    "an amount off by one": _amount,
    "the wrong player": _player,
    "an entry typed twice": lambda entry, players, dice: [entry, entry],
    "an entry left out": lambda entry, players, dice: [],
    "an illegible entry": lambda entry, players, dice: ["smudge"],
}


def written(true, mistakes):
    """The text, and for each of its lines the index of the true entry. `mistakes` replaces some entries."""
    pairs = [(text, index) for index, entry in enumerate(true) for text in mistakes.get(index, [entry])]
    return "\n".join(text for text, _ in pairs), [index for _, index in pairs]


def faults(true, mistakes):
    """For each diagnostic of the import, the index of the true entry that it is on."""
    text, indexes = written(true, mistakes)
    return [indexes[each.line - 1] for each in import_game(text.encode(), "game.txt", {}).errors]


def with_typos(true, count, dice):
    """The text with a mistyped letter that the referee notices in each of `count` equal parts of the game."""
    mistakes, part = {}, (len(true) - 1) // count
    while len(mistakes) < count:
        index = 1 + part * len(mistakes) + dice.randrange(part)
        if (entries := _typo(true[index], [], dice)) and faults(true[: index + 1], {index: entries}):
            mistakes[index] = entries
    return written(true, mistakes)[0]
