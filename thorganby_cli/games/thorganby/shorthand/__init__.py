"""Thorganby's shorthand."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any, ClassVar

from thorganby_cli.engine.abbreviations import misread, pick, split_list
from thorganby_cli.engine.diagnostics import Hint
from thorganby_cli.engine.lines import ChangeRules, Line, Stop
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.shorthand import Consequences, Question, Shorthand
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import label
from thorganby_cli.games.thorganby.moves.setup import USUAL_BOARD
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.shorthand import actions, reading, remarks, writing
from thorganby_cli.games.thorganby.shorthand.words import as_hex
from thorganby_cli.games.thorganby.state import Player, State

if TYPE_CHECKING:
    from thorganby_cli.engine.clauses import Clause


class ThorganbyShorthand(Shorthand[State, Player]):
    grammar = (
        Hint("settle lo d4 fa d5", "starting buildings; the word settle can be left out", "a"),
        Hint("forest m13 n13 m14 n14", "a terrain tile; h before the first hex means at home", "a"),
        Hint("mill he5", "a building; name:NAME after it names it", "a"),
        Hint("discard mine", "a tile that fits nowhere; with no eras, end the final tile with: last", "a"),
        Hint("hd4 l13/1", "a plan: all that home D4 needs, then 1 settler to common L13", "a"),
        Hint("-", "an empty plan", "a"),
        Hint("redirect hd4", "under redirect_lost: where lost settlers go, written like a plan", "a"),
        Hint("produce a:e5 m13", "production, with these first; only needed for a chosen order"),
        Hint("c n13 +3lo", "the one cart that can steps to N13 and loads 3 logs; + alone loads all", "a"),
        Hint("c:2 -3lo c h", "cart 2 unloads 3 logs and goes home", "a"),
        Hint("h", "a house", "a"),
        Hint("d 2gr", "discard 2 grain", "a"),
        Hint("objective baker", "claim an objective, under rules that have any", "a"),
        Hint(".", "end the round"),
        Hint("= 2pl at:m13", "a checkpoint or adj for goods on a hex, or at:cart", "a"),
    )
    example_setting = "scoring.house=3"
    after_implied = (lines.Load, lines.Cart, lines.Unload, lines.House, lines.Discard, lines.EndRound)
    announces_implied = True
    implied_entry = Hint("produce", "production is not entered yet: enter this first")
    keywords: ClassVar[Mapping[str, str]] = {"produce": ">"}
    turns = (lines.Terrain, lines.Build, lines.DiscardTile)
    secret_plan = lines.Plan
    consequences = Consequences(
        of_goods=(
            "cannot-pay",
            "storage-full",
            "needless-discard",
            "not-activated",
            "objective-not-met",
            "bad-line",
        ),
        of_pieces=(
            *("too-many-settlers", "no-free-settler", "storage-full", "needless-discard"),
            *("cart-range", "cart-at-home", "cart-full", "cannot-pay", "objective-not-met", "bad-line"),
        ),
        of_a_missing_tile=(
            "unknown-name",
            "no-terrain",
            "must-touch",
            "cart-range",
            "tile-fits",
            "tile-unavailable",
        ),
        of_a_misplaced_tile=("occupied", "overlap", "wrong-terrain", "terrain-adjacency"),
        piece_names=("building",),
        tile_phases=("setup", "tile"),
        own_places=("home:",),
    )

    vocabulary = staticmethod(reading.vocabulary)
    rewordings = staticmethod(reading.rewordings)
    describe = staticmethod(writing.describe)
    read = staticmethod(reading.read)
    implied = staticmethod(actions.implied)
    write = staticmethod(writing.write)
    continuation = staticmethod(writing.continuation)
    remarks = staticmethod(remarks.remarks)

    def completions(self, state: State, player: Player, words: list[str]) -> Iterator[Hint]:
        from thorganby_cli.games.thorganby.shorthand.completion import completions

        return completions(state, player, words)

    def examples(self, state: State) -> Iterator[Hint]:
        from thorganby_cli.games.thorganby.shorthand.hints import examples

        return examples(state)

    def aim(self, old: Line, new: Line) -> Callable[[Line], Line] | None:
        from thorganby_cli.games.thorganby.shorthand.reaiming import aim

        return aim(old, new)

    def clauses(self) -> "Sequence[Clause]":
        from thorganby_cli.games.thorganby.shorthand.clauses import CLAUSES

        return CLAUSES

    def questions(self, rules: Rules, players: list[str]) -> list[Question]:
        if USUAL_BOARD in rules.boards:
            return []
        by_seat = ", ".join(islice(cycle(rules.boards), len(players)))
        return [Question("board", "Each player's board, in their order", list(rules.boards), by_seat)]

    def due_before(self, state: State, line: Line) -> list[Line]:
        """Production has been read aloud, so whatever reads or changes goods comes after it."""
        if isinstance(line, lines.PositionLine):
            gives_plans = line.redirects or any(village.plan is not None for village in line.players.values())
            is_earlier = line.phase not in (None, "actions") and line.round in (None, state.round)
            follows = not (gives_plans or is_earlier)
        elif isinstance(line, lines.Expect):
            follows = line.refused is None
        else:
            follows = isinstance(
                line, (*self.after_implied, lines.Adjust, lines.Objective, ChangeRules, Stop)
            )
        return self.implied(state) if follows else []

    def setup(self, rules: Rules, players: list[str], answers: dict[str, str]) -> dict[str, Any]:
        if "board" not in answers:
            return {}
        boards = split_list(answers["board"])
        boards = boards if len(boards) > 1 or len(players) == 1 else answers["board"].split()
        if len(boards) != len(players):
            raise misread(f"give one board for each of the {len(players)} players, in their order")
        names = Names("board", rules.boards)
        return {"boards": {player: pick(board, names) for player, board in zip(players, boards, strict=True)}}

    def read_place(self, state: State, player: Player, word: str) -> str:
        if fold(word) == "cart" and actions.different_carts(player.carts)[1:]:
            raise misread(
                f"{player.name} has more than one cart", "say which, like  at:cart:1", player=player.name
            )
        if fold(word) == "cart:1":
            return "cart"
        return word if (hex_ := as_hex(word)) is None else label(hex_)

    def write_place(self, state: State, place: str) -> str:
        return "cart:1" if place == "cart" and state.rules.carts.count > 1 else writing.write_place(place)

    def read_keyword(self, state: State, mark: str, words: list[str]) -> Line:
        return reading.read_order(state, words)

    def end_round(self, state: State) -> list[Line]:
        return [lines.EndRound()]


SHORTHAND = ThorganbyShorthand()
