"""Little Town's shorthand."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from thorganby_cli.engine.abbreviations import join_names, meanings, misread, pick, split_list
from thorganby_cli.engine.diagnostics import Hint
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.shorthand import Question, Shorthand
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.goal_timing import goals_lapse
from thorganby_cli.games.little_town.moves.building_effects import square_named, with_rent
from thorganby_cli.games.little_town.moves.residence import ActivateMove
from thorganby_cli.games.little_town.moves.round_end import FeedMove, must_choose
from thorganby_cli.games.little_town.moves.squares import usable_neighbours
from thorganby_cli.games.little_town.parts import ACTIVATE
from thorganby_cli.games.little_town.ruleset import Rules
from thorganby_cli.games.little_town.shorthand import reading
from thorganby_cli.games.little_town.shorthand.table_questions import ASKED_KEYS, table_question
from thorganby_cli.games.little_town.state import Player, State

if TYPE_CHECKING:
    from thorganby_cli.engine.clauses import Clause

_MARKETS = Names("market", [lines.FIRST_GAME, lines.UNKNOWN_MARKET])


class TownShorthand(Shorthand[State, Player]):
    own_grammar = (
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
    turns = (lines.Place, lines.Build)
    own_forms = (*turns, lines.Activate)
    implied_entry = Hint(".", "the meals are not entered yet: if they were eaten, enter this first")
    asked_keys = ASKED_KEYS

    rewordings = staticmethod(reading.rewordings)
    table_question = staticmethod(table_question)

    @property
    def after_implied(self) -> tuple[type[Line], ...]:
        return self.turns

    def vocabulary(self, state: State) -> list[Names]:
        return [state.rules.building_names, ACTIVATE, *super().vocabulary(state)]

    def read(self, state: State, player: Player, words: list[str]) -> Iterable[Line]:
        if own := reading.read_own_form(state, player, words):
            return own
        if not meanings(words[0], self.verbs) and meanings(words[0], state.rules.building_names, ACTIVATE):
            raise misread(f"{quoted(words[0])} needs a square after it")
        return super().read(state, player, words)

    def implied(self, state: State) -> list[Line]:
        """The rest of the round's meals, if none of them is a choice."""
        if _choosing(state, eaters := _eaters(state)):
            return []
        return [FeedMove.sensible(state, player)[0].line() for player in eaters]

    def end_round(self, state: State) -> list[Line]:
        if choosing := _choosing(state, _eaters(state)):
            raise must_choose(state, choosing)
        # If no meal is due, give one all the same, so that the referee says why not.
        return self.implied(state) or [lines.Feed(state.present[0].name)]

    def remarks(self, state: State, line: Line) -> list[str]:
        if not isinstance(line, lines.Place | lines.Build):
            return []
        notes = []
        if isinstance(line, lines.Place):
            player, used = state.player(line.player), [square_named(use) for use in line.use]
            near = usable_neighbours(state, state.board.square(line.at))
            unused = [
                with_rent(state, player, site) for site in near if state.board.labels[site.square] not in used
            ]
            notes += [f"not used: {listed(unused)}"] if unused else []
        for player in state.present:
            for move in ActivateMove.legal(state, player):
                site = state.sites[move.square]
                notes.append(f"{player.name} may activate the {state.describe(site)} before anyone feeds")
        if goals_lapse(state) and (state.round, state.phase) == (state.rules.rounds, "round-end"):
            notes.append("declare any goals before the last meal: none counts after it")
        return notes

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


def _eaters(state: State) -> list[Player]:
    """The players who may feed now."""
    return [player for player in state.present if not FeedMove.timing_fault(state, player)]


def _choosing(state: State, players: list[Player]) -> list[Player]:
    def has_a_choice(player: Player) -> bool:
        meals = FeedMove.sensible(state, player)
        return len(meals) > 1 or bool(state.rules.may_starve and meals[0].meal)

    return [player for player in players if has_a_choice(player)]
