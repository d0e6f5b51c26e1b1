"""A game of Thorganby, written line by line in a test."""

from contextlib import contextmanager

import pytest

from tests.helpers import record
from thorganby_cli.referee.replay import Replay

OURS = "(ours, not the designer's)"
RULEBOOKS = "(the rulebook's)"
OUR_RULING = "our ruling, not the designer's:"
DIAMOND = "M13 N13 M14 N14"


class Refused(Exception):
    """Holds the diagnostic of a line that was not accepted."""


@contextmanager
def refused(code, *phrases, never=None, **data):
    """The block ends in this refusal, which says each phrase and, if any data is given, holds just that."""
    with pytest.raises(Refused) as caught:
        yield
    (found,) = caught.value.args
    said = " | ".join([found.message, found.rule, *found.help])
    assert found.code == code, said
    for phrase in phrases:
        assert phrase in said
    assert never is None or never not in said
    if data:
        assert {name: value for name, value in found.data.items() if name != "keys"} == data


class Game:
    """Unless told otherwise: any tile may be placed, and everyone has settled, so holds 2 logs and 2 grain.

    A home has forest on D4 (a logging shed) and E4, and field on D5 (a farm) and E5.
    """

    def __init__(self, seats="Ann Bo", *, settled=True, header=(), **rules):
        self.names, self.lines = seats.split(), []
        rules = {key: value for key, value in {"eras": [], **rules}.items() if value is not None}
        start = {"format": 1, "game": "thorganby", "edition": "0.1-a", "players": self.names, "rules": rules}
        self.play("game", **start | dict(header))
        for name in self.names if settled else ():
            self.settle(name, "logging-shed D4", "farm D5")

    def play(self, type, player=None, allow=None, **fields):
        """Add a line. Each code in `allow` must really be breached by it."""
        line = {"type": type, **fields} | ({"player": player} if player else {})
        lines = [*self.lines, line | ({"allow": allow.split()} if allow else {})]
        replay = Replay(record(*lines), watch=lambda *_: None)  # a watcher makes the referee keep the effects
        if not replay.ok:
            raise Refused(replay.diagnostics[-1])
        warned = {found.code for found in replay.diagnostics if found.line == len(lines)}
        assert warned == set((allow or "").split())
        self.lines, self.referee, self.position = lines, replay.referee, replay.referee.position
        return self

    def settle(self, player, *buildings, **more):
        entries = [dict(zip(("building", "at", "name"), b.split(" ", 2), strict=False)) for b in buildings]
        return self.play("settle", player, buildings=entries, **more)

    def terrain(self, terrain="forest", at=DIAMOND, area="common", by=None, **more):
        return self.play("terrain", by or self.active, terrain=terrain, area=area, at=at.split(), **more)

    def build(self, building, at, area="common", by=None, **more):
        return self.play("build", by or self.active, building=building, area=area, at=at, **more)

    def discard_tile(self, tile="smithy", by=None, **more):
        """By default a tile that fits nowhere, as there is no mountain."""
        return self.play("discard-tile", by or self.active, tile=tile, **more)

    def plan(self, player, *send, **more):
        """Each allocation is written as in `"farm 2"`."""
        pairs = (allocation.rsplit(" ", 1) for allocation in send)
        return self.play("plan", player, send=[{"to": to, "settlers": int(n)} for to, n in pairs], **more)

    def plans(self, **sheets):
        """The plans that are still due, each as in `Ann="farm 1, M13 1"`; others send nobody."""
        if self.phase == "tile":
            self.discard_tile()
        for name in self.position.turn().players:
            self.plan(name, *filter(None, sheets.get(name, "").split(", ")))
        return self

    def produce(self, *order, **sheets):
        """Go on to phase 7."""
        if self.phase != "produce":
            self.plans(**sheets)
        return self.play("produce", order=order)

    def next_round(self, count=1):
        for _ in range(count):
            if self.phase != "actions":
                self.produce()
            self.play("end-round")
        return self

    def cart(self, player, to, **more):
        return self.play("cart", player, to=to, **more)

    def house(self, player="Ann", **more):
        return self.play("house", player, **more)

    def give(self, player, at=None, **change):
        return self.play("adjust", player, at=at, change=change, why="a test")

    def change(self, **rules):
        return self.play("rules", set=rules, why="a test")

    @property
    def phase(self):
        return self.position.turn().phase

    @property
    def board(self):
        return self.referee.game.board(self.position.state)

    @property
    def active(self):
        return self.board["active"]

    def player(self, name="Ann"):
        return self.position.players()[self.names.index(name)]

    def holds(self, name="Ann"):
        return {good: count for good, count in self.player(name).holds.items() if count}

    def carts(self, name="Ann"):
        return [(cart["at"], cart["holds"]) for cart in self.player(name).details["carts"]]

    def hexes(self, home=None):
        return {hex_["at"]: hex_ for hex_ in (self.board["homes"][home] if home else self.board["common"])}

    def effects(self, *kinds):
        """What followed from the latest line."""
        return [effect for effect in self.referee.effects if not kinds or effect.kind in kinds]

    def said(self, *kinds):
        return [effect.text for effect in self.effects(*kinds)]

    def options(self, type):
        return [(o.player, o.text, o.data) for o in self.position.options() if o.type == type]


def with_common(building, seats="Ann Bo", **rules):
    """Round 3, after its tile: the common area is a forest, with the building on M13."""
    return Game(seats, **rules).terrain().next_round().discard_tile().next_round().build(building, "M13")
