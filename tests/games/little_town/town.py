"""Shortcuts for playing Little Town in a test: every tile is on offer, and the test draws the board."""

from tests.driver import Driver
from tests.openings import TOWN
from tests.verdicts import judged
from thorganby_cli.games import game_named
from thorganby_cli.rulesets.values import edition

GAME = game_named("little-town")
STANDARD = edition(GAME, "standard")
TILES = [name for name in STANDARD.buildings if name != "wheat-field"]
HAND = ["no-coins", "six-coins", "all-fish", "use-four", "collect-five"]


def header_fault(**fields):
    (diagnostic,) = judged(TOWN | fields).diagnostics
    return diagnostic


class Town(Driver):
    """`top` is the terrain of the first rows of a 9 by 9 board. Idle workers go to rows 8 and 9."""

    def __init__(self, *top, players=("Ann", "Bo"), edition="standard", hands=None, **rules):
        rows = [row.ljust(9, ".") for row in (*top, *[""] * (9 - len(top)))]
        rules = {"market_size": len(TILES), "boards": {"A": rows}, **rules}
        header = {"players": players, "edition": edition, "market": TILES, "goals": hands, "rules": rules}
        super().__init__(TOWN | header)

    def idle(self):
        count = len(self.state.workers)
        return self.play("place", self.next[0], at=f"{'ABCDEFGHI'[count % 9]}{8 + count // 9}")

    def to(self, player):
        """Let workers idle, and rounds pass, until it is the player's turn."""
        while self.state.phase != "workers" or self.next != [player]:
            self.idle() if self.state.phase == "workers" else self.end_round()
        return self

    def to_feeding(self):
        while self.state.phase == "workers":
            self.idle()
        return self

    def end_round(self):
        """Everyone who has not fed is handed wheat, and eats it."""
        for player in self.to_feeding().next:
            self.give(player, wheat=self.state.setup.workers)
            self.play("feed", player, pay={"wheat": self.state.setup.workers})
        return self

    def own(self, player, building, *squares):
        """The player is handed the cost, and builds."""
        for square in squares:
            self.to(player).give(player, **self.state.rules.buildings[building].cost)
            self.play("build", player, building=building, at=square)
        return self

    def place(self, player, at, *use):
        return self.to(player).play("place", player, at=at, use=use)

    def met(self, goal, player="Ann"):
        code = self.code("goal", player, goal=goal)
        assert code in (None, "goal-not-met")
        return code is None
