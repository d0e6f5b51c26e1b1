"""Playing any game a line at a time, through the Python API. Each game's tests add their own shortcuts."""

import json
from contextlib import contextmanager

import pytest

from thorganby_cli import Game, Refused
from thorganby_cli.record.reader import encode
from thorganby_cli.scorekeeping.exporting import exported_position


@contextmanager
def refused(code, *phrases, never=None, **data):
    """The block ends in this refusal, which says each phrase and, if any data is given, holds just that."""
    with pytest.raises(Refused) as caught:
        yield
    found = caught.value.diagnostic
    said = " | ".join([found.message, found.rule, *found.help])
    assert found.code == code, said
    for phrase in phrases:
        assert phrase in said
    assert never is None or never not in said
    if data:
        assert {name: value for name, value in found.data.items() if name != "keys"} == data


def referee_of(game):
    """What is behind a `Game`, for the tests that look at the state itself."""
    return game._referee


def _line(type, player, allow, fields):
    named = {"player": player, "allow": allow.split()}
    return {"type": type, **{name: value for name, value in named.items() if value}, **fields}


class Driver:
    """A line is given as its type, its player and its other fields. Codes are separated by spaces."""

    def __init__(self, header):
        self.game = Game(header)
        self.referee = referee_of(self.game)
        self.position = self.referee.position
        self.state = self.position.state
        self.warned = {warning.code for warning in self.referee.diagnostics}
        """The codes of the latest line's warnings."""

    def play(self, type, player=None, allow="", **fields):
        """Add a line, or raise `Refused`."""
        self.warned = {warning.code for warning in self.game.play(_line(type, player, allow, fields))}
        return self

    def refusal(self, type, player=None, allow="", **fields):
        """The error that the line would get, or None. The line is not played."""
        return self.game.check(_line(type, player, allow, fields))

    def code(self, type, player=None, **fields):
        refusal = self.refusal(type, player, **fields)
        return refusal and refusal.code

    def waive(self, code, type, player, **fields):
        """Add a line that is refused with the code, unless it allows it."""
        assert self.code(type, player, **fields) == code
        self.play(type, player, allow=code, **fields)
        assert (self.warned, self.position.irregular) == ({code}, True)
        return self

    def give(self, player, at=None, **change):
        return self.play("adjust", player, change=change, why="a test", **({"at": at} if at else {}))

    def change(self, **rules):
        return self.play("rules", set=rules, why="a test")

    @property
    def line_number(self):
        return self.game.record.count("\n")

    @property
    def phase(self):
        return self.position.turn().phase

    @property
    def next(self):
        return self.position.turn().players

    @property
    def board(self):
        return self.referee.game.board(self.state)

    @property
    def exported(self):
        """The line of `export --position`."""
        return json.loads(encode(exported_position(self.referee)[1]))

    def player(self, name="Ann"):
        return self.position.players()[self.state.player(name).seat]

    def holds(self, name="Ann"):
        return {good: count for good, count in self.player(name).holds.items() if count}

    def score(self, name="Ann"):
        return self.player(name).items

    def events(self, *kinds):
        """What followed from the latest line."""
        return [event for event in self.referee.latest.events if not kinds or event.kind in kinds]

    def said(self, *kinds):
        return [event.text for event in self.events(*kinds)]

    def options(self, type):
        return [option for option in self.game.options if option.type == type]
