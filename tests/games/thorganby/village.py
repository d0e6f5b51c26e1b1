"""Shortcuts for playing Thorganby in a test."""

from tests.driver import Driver
from tests.openings import HEADER

OURS = "(ours, not the designer's)"
RULEBOOKS = "(the rulebook's)"
OUR_RULING = "our ruling, not the designer's:"
DIAMOND = "M13 N13 M14 N14"
FOREST = {"terrain": "forest", "at": ["M13", "N13", "M14", "N14"]}
HILL = {"terrain": "mountain", "at": ["A1", "B1", "A2", "B2"]}


class Village(Driver):
    """Unless told otherwise: any tile may be placed, and everyone has settled, so holds 2 logs and 2 grain.

    A home has forest on D4 (a logging shed) and E4, and field on D5 (a farm) and E5.
    """

    def __init__(self, names="Ann Bo", *, settled=True, header=(), **rules):
        rules = {key: value for key, value in {"eras": [], **rules}.items() if value is not None}
        super().__init__(HEADER | {"players": names.split(), "rules": rules} | dict(header))
        assert not self.warned
        for name in names.split() if settled else ():
            self.settle(name, "logging-shed D4", "farm D5")

    def play(self, type, player=None, allow="", **fields):
        """The line must really breach each code in `allow`, and give no other warning."""
        super().play(type, player, allow, **fields)
        assert self.warned == set(allow.split())
        return self

    def settle(self, player, *buildings, **more):
        entries = [dict(zip(("building", "at", "name"), b.split(" ", 2), strict=False)) for b in buildings]
        return self.play("settle", player, buildings=entries, **more)

    def terrain(self, terrain="forest", at=DIAMOND, area="common", by=None, **more):
        return self.play("terrain", by or self.active, terrain=terrain, area=area, at=at.split(), **more)

    def build(self, building, at, area="common", by=None, **more):
        return self.play(
            "build",
            by or self.active,
            building=building,
            area=area,
            at=at.split() if " " in at else at,
            **more,
        )

    def discard_tile(self, tile="smithy", by=None, **more):
        """By default a tile that fits nowhere, as there is no mountain."""
        return self.play("discard-tile", by or self.active, tile=tile, **more)

    def plan(self, player, *send, type="plan", **more):
        """Each allocation is written as in `"farm 2"`."""
        pairs = (allocation.rsplit(" ", 1) for allocation in send)
        return self.play(type, player, send=[{"to": to, "settlers": int(n)} for to, n in pairs], **more)

    def redirect(self, player, *send, **more):
        return self.plan(player, *send, type="redirect", **more)

    def plans(self, **sheets):
        """The plans that are still due, each as in `Ann="farm 1, M13 1"`; others send nobody."""
        if self.phase == "tile":
            self.discard_tile()
        for name in self.next:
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

    @property
    def active(self):
        return self.board["active"]

    def carts(self, name="Ann"):
        return [(cart["at"], cart["holds"]) for cart in self.player(name).details["carts"]]

    def hexes(self, home=None):
        return {hex_["at"]: hex_ for hex_ in (self.board["homes"][home] if home else self.board["common"])}

    def offers(self, type):
        return [(option.player, option.text, option.data) for option in self.options(type)]


def with_common(building, names="Ann Bo", **rules):
    """Round 3, after its tile: the common area is a forest, with the building on M13."""
    return Village(names, **rules).terrain().next_round().discard_tile().next_round().build(building, "M13")


def after(lines):
    game = Driver(lines[0])
    for line in lines[1:]:
        game.game.play(line)
    return game


def standing(**at):
    return [{"building": kind, "at": hex_} for hex_, kind in at.items()]


def loose(*kinds):
    return [{"building": kind} for kind in kinds]
