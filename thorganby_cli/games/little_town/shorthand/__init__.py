"""Little Town's shorthand."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from thorganby_cli.engine.abbreviations import join_names, meanings, pick, split_list
from thorganby_cli.engine.diagnostics import Hint
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.shorthand import Consequences, Question, Shorthand
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.ruleset import Rules
from thorganby_cli.games.little_town.shorthand import hints, meals, reading, reaiming, writing
from thorganby_cli.games.little_town.shorthand.table_questions import ASKED_KEYS, table_question
from thorganby_cli.games.little_town.state import Player, State

if TYPE_CHECKING:
    from thorganby_cli.engine.clauses import Clause

_MARKETS = Names("market", [lines.FIRST_GAME, lines.UNKNOWN_MARKET])


class TownShorthand(Shorthand[State, Player]):
    grammar = (
        Hint("d6 d5 e5", "a worker on D6, using D5 and then E5", "a"),
        Hint("d6 d5 coins:wh", "the same, with coins for 1 wheat at D5", "a"),
        Hint("d6 d5 -2fi +wo +st", "at the Pawnshop, give 2 fish and take 1 wood and 1 stone", "a"),
        Hint("bak b1 coins:wo", "a Bakery on B1, with coins for 1 wood; coins alone is for all missing", "a"),
        Hint("buy 1st", "buy 1 stone", "a"),
        Hint("act c2 b1", "the Residence on C2 uses B1", "a"),
        Hint("f 3fi 1wh 3c", "feed; f alone when only one way is sensible, and f - for nothing", "a"),
        Hint(".", "feed all who have no choice; the next round's first turn does that too"),
        Hint("goal no-c", "declare a goal", "a"),
        Hint("swap all-f -", "discard a goal and draw one; - is secret", "a"),
    )
    example_setting = "rent=2"
    after_implied = turns = (lines.Place, lines.Build)
    implied_entry = Hint(".", "the meals are not entered yet: if they were eaten, enter this first")
    consequences = Consequences(
        of_goods=("cannot-pay", "must-feed", "bad-line"),
        of_pieces=("goal-not-met",),
        of_a_missing_tile=("not-usable", "goal-not-met"),
        of_a_misplaced_tile=("occupied",),
        piece_names=("building",),
        tile_phases=("workers", "round-end"),
    )

    vocabulary = staticmethod(reading.vocabulary)
    rewordings = staticmethod(reading.rewordings)
    describe = staticmethod(writing.describe)
    table_question = staticmethod(table_question)
    asked_keys = ASKED_KEYS
    read = staticmethod(reading.read)
    write = staticmethod(writing.write)
    implied = staticmethod(meals.forced_meals)
    end_round = staticmethod(meals.last_meals)
    completions = staticmethod(hints.completions)
    completions_after_implied = staticmethod(hints.turn_completions)
    examples = staticmethod(hints.examples)
    remarks = staticmethod(hints.remarks)
    aim = staticmethod(reaiming.aim)

    def clauses(self) -> "Sequence[Clause]":
        from thorganby_cli.games.little_town.shorthand.clauses import CLAUSES

        return CLAUSES

    def questions(self, rules: Rules, players: list[str]) -> list[Question]:
        market = f"Market: {', '.join(_MARKETS)}, or the {rules.market_size} tiles that were dealt"
        return [
            Question("board", "Board side", list(rules.boards)),
            Question("market", market, [*_MARKETS, *rules.tiles]),
        ]

    def setup(self, rules: Rules, players: list[str], answers: dict[str, str]) -> dict[str, Any]:
        typed = answers["market"]
        named = meanings(typed, _MARKETS)
        words = split_list(typed)
        words = words if len(words) > 1 else join_names(typed.split(), rules.building_names)
        market = named[0][1] if named else [pick(word, rules.building_names) for word in words]
        return {"board": answers["board"], "market": market}


SHORTHAND = TownShorthand()
