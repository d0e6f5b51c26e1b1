"""Thorganby's shorthand."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec.structs import replace

from thorganby_cli.engine.abbreviations import meanings, misread, pick, shortest_words, split_list
from thorganby_cli.engine.diagnostics import Hint
from thorganby_cli.engine.lines import ChangeRules, Line, Stop
from thorganby_cli.engine.moves import AnyGameMove
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.shorthand import UNSEEN, Question, Shorthand
from thorganby_cli.engine.words import plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import label
from thorganby_cli.games.thorganby.moves.naming import building_names
from thorganby_cli.games.thorganby.moves.redirection import may_redirect
from thorganby_cli.games.thorganby.moves.setup import USUAL_BOARD
from thorganby_cli.games.thorganby.moves.storage import overflow
from thorganby_cli.games.thorganby.parts import typed_hex, write_place
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.shorthand import actions, reading
from thorganby_cli.games.thorganby.state import Player, State

if TYPE_CHECKING:
    from thorganby_cli.engine.clauses import Clause


class ThorganbyShorthand(Shorthand[State, Player]):
    own_grammar = (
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
    announces_implied = True
    implied_entry = Hint("produce", "production is not entered yet: enter this first")
    keywords: ClassVar[Mapping[str, str]] = {"produce": ">"}
    turns = (lines.Terrain, lines.Build, lines.DiscardTile)
    secret_plan = lines.Plan
    chained = (lines.Cart, lines.Load, lines.Unload, lines.House, lines.Discard)
    own_forms = (lines.Settle, *turns, lines.Plan, lines.Produce, *chained, lines.EndRound)

    rewordings = staticmethod(reading.rewordings)
    implied = staticmethod(actions.implied)

    @cached_property
    def after_implied(self) -> tuple[type[Line], ...]:
        return tuple(line for line, kind in self.moves.items() if getattr(kind, "phase", None) == "actions")

    def vocabulary(self, state: State) -> list[Names]:
        return [*_pieces(state), state.rules.good_names, actions.ACTIONS, *super().vocabulary(state)]

    def read(self, state: State, player: Player, words: list[str]) -> Iterable[Line]:
        if fold(words[0]) in UNSEEN and [*map(fold, words[1:])] in ([], ["last"]):
            return [lines.Unseen(player.name, last=bool(words[1:]))]
        if kind := self._verb(state, words[0]):
            return [kind.read(state, player, words[1:])]
        return reading.read_own_form(state, player, words)

    def _verb(self, state: State, word: str) -> type[AnyGameMove] | None:
        """A verb that the rules use may be cut short, if no piece or action starts that way too."""
        is_another_word = meanings(word, *_pieces(state), actions.ACTIONS)
        for verb in self.verbs.matches(word):
            if self.by_verb[verb].is_in_use(state) or not is_another_word:
                return self.by_verb[verb]
        in_use = Names("verb", (verb for verb, kind in self.by_verb.items() if kind.is_in_use(state)))
        return self.by_verb[pick(word, in_use)] if meanings(word, in_use) and not is_another_word else None

    def write(self, state: State, line: Line) -> list[str]:
        return super().write(state, line) + (["last"] if isinstance(line, lines.Unseen) and line.last else [])

    def continuation(self, state: State, before: Line, move: AnyGameMove) -> list[Word]:
        """One entry holds a run of one player's phase 7 lines, while they keep to one cart."""
        line = move.line()
        if not (
            isinstance(before, lines.Cart | lines.Load | lines.Unload) and isinstance(line, self.chained)
        ):
            return []
        if (
            before.player != move.player.name
            or getattr(line, "cart", before.cart) != before.cart
            or not getattr(line, "goods", True)
        ):
            return []
        first, *rest = [word for word in move.words(state) if word.name != "cart"]
        if isinstance(line, lines.Cart):
            return [Word("cart", short="c"), first]
        # After a hex, `h` could be home; and after an amount, `d` could be a good.
        previous = write_place(before.to) if isinstance(before, lines.Cart) else "+"
        senses = reading.rewordings(state, ["c", previous, *shortest_words([first])], 2)
        return [replace(first, short=senses[0]) if senses else first, *rest]

    def remarks(self, state: State, line: Line) -> list[str]:
        if isinstance(line, lines.Plan | lines.Unseen):
            return [
                f"{each.name} may redirect {plural(each.lost, 'lost settler')}"
                for each in may_redirect(state)
            ]
        if not isinstance(line, lines.Produce | lines.Cart):
            return []
        return [
            f"{player.name} has {plural(excess, 'good')} too many for storage"
            for player in state.present
            if (excess := overflow(state.rules, player)) > 0
            and getattr(line, "player", player.name) == player.name
        ]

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
            is_at_any_time = type(line) in self.moves and not hasattr(self.moves[type(line)], "phase")
            is_at_any_time &= not isinstance(line, self.turns)
            follows = is_at_any_time or isinstance(
                line, (*self.after_implied, lines.Adjust, ChangeRules, Stop)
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
        return word if (hex_ := typed_hex(word)) is None else label(hex_)

    def write_place(self, state: State, place: str) -> str:
        return "cart:1" if place == "cart" and state.rules.carts.count > 1 else write_place(place)

    def read_keyword(self, state: State, mark: str, words: list[str]) -> Line:
        return reading.read_order(state, words)

    def end_round(self, state: State) -> list[Line]:
        return [lines.EndRound()]


def _pieces(state: State) -> list[Names]:
    return [state.rules.kind_names, state.rules.terrain_names, building_names(state)]
