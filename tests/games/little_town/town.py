"""A game that a test can steer: every tile is on offer, and the board is as the test draws it."""

from tests.helpers import record
from thorganby_cli.games import game_named
from thorganby_cli.referee.replay import Replay
from thorganby_cli.rulesets.editions import edition

GAME = game_named("little-town")
STANDARD = edition(GAME, "standard")
TILES = [name for name in STANDARD.buildings if name != "wheat-field"]
HEADER = {
    "type": "game",
    "format": 1,
    "game": "little-town",
    "edition": "standard",
    "players": ["Ann", "Bo"],
    "board": "A",
    "market": "first-game",
}


def header_fault(**fields):
    (diagnostic,) = Replay(record({**HEADER, **fields})).diagnostics
    return diagnostic


class Town:
    """`top` is the terrain of the first rows of a 9 by 9 board. Idle workers go to rows 8 and 9."""

    def __init__(self, *top, players=("Ann", "Bo"), edition="standard", hands=None, **rules):
        rows = [row.ljust(9, ".") for row in (*top, *[""] * (9 - len(top)))]
        rules = {"market_size": len(TILES), "boards": {"A": rows}, **rules}
        header = {"players": players, "edition": edition, "market": TILES, "goals": hands, "rules": rules}
        self.lines = []
        self.play(**{**HEADER, **header})

    def play(self, type, player=None, **fields):
        """Add a line that must be accepted."""
        self.lines.append({"type": type, **({"player": player} if player else {}), **fields})
        self.replay = Replay(record(*self.lines))
        assert self.replay.ok, self.replay.diagnostics
        self.state = self.replay.referee.state
        return self

    def refusal(self, type, player=None, **fields):
        """The error that the line would get, or None. The line is not kept."""
        replay = Replay(
            record(
                *self.lines,
                {"type": type, "player": player, **fields} if player else {"type": type, **fields},
            )
        )
        return None if replay.ok else replay.diagnostics[-1]

    def code(self, type, player=None, **fields):
        refusal = self.refusal(type, player, **fields)
        return refusal and refusal.code

    def waive(self, code, type, player, **fields):
        """Add a line that is refused with the code, unless it allows it."""
        assert self.code(type, player, **fields) == code
        self.play(type, player, allow=[code], **fields)
        assert (self.replay.diagnostics[-1].code, self.replay.irregular) == (code, True)
        return self

    def give(self, player, **change):
        return self.play("adjust", player, change=change, why="a test")

    def change(self, **rules):
        return self.play("rules", set=rules, why="a test")

    @property
    def next(self):
        return self.replay.referee.position.turn().players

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

    def holds(self, player):
        return {good: count for good, count in self.state.player(player).holds.goods.items() if count}

    def score(self, player):
        return GAME.score(self.state, self.state.player(player))

    def met(self, goal, player="Ann"):
        code = self.code("goal", player, goal=goal)
        assert code in (None, "goal-not-met")
        return code is None

    def options(self, type):
        return [option for option in self.replay.referee.position.options() if option.type == type]
