"""Thorganby, as the referee sees it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from thorganby_cli.engine.coercion import BadValue
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Stash
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.parts import PlaceMap
from thorganby_cli.engine.ruleset import Advice, RuleValues
from thorganby_cli.engine.secrets import Secrets
from thorganby_cli.games.definition import GameDefinition
from thorganby_cli.games.thorganby import descriptions, lines, scoring
from thorganby_cli.games.thorganby.codes import CODES
from thorganby_cli.games.thorganby.custom_rules import ActionMove, ThorganbyVocabulary
from thorganby_cli.games.thorganby.moves import (
    allocation,
    housing,
    objectives,
    phases,
    production,
    redirection,
    rounds,
    setup,
    storage,
    tiles,
    transport,
)
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import COMMON, HOME, Player, State

if TYPE_CHECKING:
    from thorganby_cli.engine.gaps import Absences, Positions
    from thorganby_cli.engine.tallies import Tallies
    from thorganby_cli.render.game_views import ReportView, ScreenView, SheetsView, TextView
    from thorganby_cli.render.subjects import Reference
    from thorganby_cli.shorthand.contract import Shorthand
    from thorganby_cli.simulation.contract import Dealer, FeatureOf, Seats
    from thorganby_cli.stats.contract import Meter


class Thorganby(GameDefinition[Rules, State, Player]):
    id = "thorganby"
    title = "Thorganby"
    is_draft = True
    folder = Path(__file__).parent
    editions = ("0.1-a", "0.1-b", "0.1-c", "0.1-blank")
    default_edition = "0.1-c"
    blank_editions = ("0.1-blank",)
    edition_notes: ClassVar[Mapping[str, str]] = {"0.1-c": "for a game of 0.1-a or 0.1-b, give --edition"}
    offered_editions = ("0.1-c", "0.1-b", "0.1-a")
    setup_options: ClassVar[Mapping[str, str]] = {
        "board": "each player's board, with commas; by default in the rules' order"
    }
    setup_synonyms: ClassVar[Mapping[str, str]] = {"boards": "board"}
    bots = ("sensible", "random", "homebody", "cooperator", "search")
    reserved_names = (HOME, COMMON)
    rules_type = Rules
    player_count_key = "players"
    codes = CODES
    score_items = scoring.SCORE_ITEMS
    optional_score_items = ("seat", "objectives")
    header_type = lines.Header
    expect_type = lines.Expect
    adjust_type = lines.Adjust
    unseen_type = lines.Unseen
    position_type = lines.PositionLine
    moves = (
        setup.SettleMove,
        tiles.TerrainMove,
        tiles.BuildMove,
        tiles.DiscardTileMove,
        allocation.PlanMove,
        redirection.RedirectMove,
        production.ProduceMove,
        transport.LoadMove,
        transport.CartMove,
        transport.UnloadMove,
        housing.HouseMove,
        storage.DiscardMove,
        rounds.EndRoundMove,
        objectives.ObjectiveMove,
        ActionMove,
    )

    vocabulary_type = ThorganbyVocabulary

    rules_timing_fault = staticmethod(phases.rules_timing_fault)
    keep_stash = staticmethod(transport.keep_stash)
    canonical_header = staticmethod(setup.canonical_header)
    score = staticmethod(scoring.score)
    score_items_under = staticmethod(scoring.score_items)
    score_notes = staticmethod(scoring.score_notes)
    score_rulings = staticmethod(scoring.score_rulings)
    tie_breaks = staticmethod(scoring.tie_breaks)
    details = staticmethod(descriptions.player_details)
    board = staticmethod(descriptions.board_details)
    pieces = staticmethod(descriptions.pieces)
    turn = staticmethod(phases.turn)

    def start(self, header: lines.Header, names: list[str], rules: Rules, ctx: Context) -> State:
        return setup.start(self, header, names, rules)

    def player_counts(self, rules: Rules) -> list[int]:
        return list(range(rules.players.min, rules.players.max + 1))

    def goods(self, rules: Rules) -> Names:
        return rules.good_names

    def form_fault(self, state: State, line: Line) -> Refusal | None:
        return tiles.last_fault(state, isinstance(line, lines.TileLine | lines.Unseen) and line.last)

    def stash(self, state: State, player: Player, line: lines.Expect | lines.Adjust) -> Stash:
        return player.holds if line.at is None else transport.stash_at(state, player, line.at)

    def check_rules(self, values: RuleValues) -> Iterator[BadValue]:
        from thorganby_cli.games.thorganby.rule_checks import check_rules

        return check_rules(values)

    def absences(self) -> "Absences[State, Player]":
        from thorganby_cli.games.thorganby.moves import absences

        return absences

    def positions(self) -> "Positions[State]":
        from thorganby_cli.games.thorganby import position

        return position

    def tallies(self) -> "Tallies[State, Player]":
        from thorganby_cli.games.thorganby import tallies

        return tallies

    def secrets(self) -> Secrets[State]:
        from thorganby_cli.games.thorganby.secrets import PlanSecrets

        return PlanSecrets()

    def relabelling(self, state: State, model: State) -> PlaceMap:
        from thorganby_cli.games.thorganby.relabelling import relabelling

        return relabelling(state, model)

    def text_view(self) -> "TextView[State]":
        from thorganby_cli.games.thorganby.views import text

        return text

    def screen_view(self) -> "ScreenView[State]":
        from thorganby_cli.games.thorganby.views import screen

        return screen

    def report_view(self) -> "ReportView[State]":
        from thorganby_cli.games.thorganby.views import report

        return report

    def sheets_view(self) -> "SheetsView":
        from thorganby_cli.games.thorganby.views import sheets

        return sheets

    def reference(self) -> "Reference[State]":
        from thorganby_cli.games.thorganby.views.reference import ThorganbyReference

        return ThorganbyReference()

    @cache  # noqa: B019 - there is one object for each game
    def shorthand(self) -> "Shorthand[State, Player]":
        from thorganby_cli.games.thorganby.shorthand import ThorganbyShorthand

        return ThorganbyShorthand(self.move_types)

    def meter(self) -> "Meter[State]":
        from thorganby_cli.games.thorganby.stats import ThorganbyMeter

        return ThorganbyMeter()

    def dealer(self, rules: Rules, seats: "Seats", seed: str) -> "Dealer[State]":
        from thorganby_cli.games.thorganby.bots.dealer import ThorganbyDealer

        return ThorganbyDealer(self, rules, seats, seed)

    def features(self, state: State) -> "Iterable[FeatureOf]":
        from thorganby_cli.games.thorganby.bots.features import features

        return features(state)

    def advice(self, rules: Rules) -> Iterable[Advice]:
        from thorganby_cli.games.thorganby.advice import advice

        return advice(self, rules)

    def rulings(self) -> dict[str, list[str]]:
        from thorganby_cli.games.thorganby.rulings import OUTSIDE_THE_RULES, rulings

        return rulings() | OUTSIDE_THE_RULES


GAME = Thorganby()
