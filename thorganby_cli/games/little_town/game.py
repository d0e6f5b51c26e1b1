"""Little Town, as the referee sees it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from thorganby_cli.custom.actions import CustomMove
from thorganby_cli.engine.coercion import BadValue
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import Advice, RuleValues
from thorganby_cli.engine.secrets import Secrets
from thorganby_cli.games.definition import GameDefinition
from thorganby_cli.games.little_town import descriptions, lines, scoring
from thorganby_cli.games.little_town.codes import CODES
from thorganby_cli.games.little_town.conditions import note_standing
from thorganby_cli.games.little_town.custom_rules import TownVocabulary
from thorganby_cli.games.little_town.moves import setup, turns
from thorganby_cli.games.little_town.moves.construction import BuildMove
from thorganby_cli.games.little_town.moves.goals import DeclareMove, SwapMove
from thorganby_cli.games.little_town.moves.placing import PlaceMove
from thorganby_cli.games.little_town.moves.residence import ActivateMove
from thorganby_cli.games.little_town.moves.round_end import FeedMove
from thorganby_cli.games.little_town.moves.substitution import BuyMove
from thorganby_cli.games.little_town.ruleset import GOODS, Rules
from thorganby_cli.games.little_town.state import Player, State

if TYPE_CHECKING:
    from thorganby_cli.engine.gaps import Absences, Positions
    from thorganby_cli.engine.tallies import Tallies
    from thorganby_cli.render.game_views import ReportView, ScreenView, SheetsView, TextView
    from thorganby_cli.render.subjects import Reference
    from thorganby_cli.shorthand.contract import Shorthand
    from thorganby_cli.simulation.contract import Dealer, FeatureOf, Seats
    from thorganby_cli.stats.contract import Meter


class LittleTown(GameDefinition[Rules, State, Player]):
    id = "little-town"
    title = "Little Town"
    author = "the rulebook's"
    folder = Path(__file__).parent
    editions = ("standard", "iello")
    default_edition = "standard"
    setup_options: ClassVar[Mapping[str, str]] = {
        "board": "A or B",
        "market": "first-game, unknown, or the tiles dealt",
    }
    setup_synonyms: ClassVar[Mapping[str, str]] = {"side": "board"}
    edition_notes: ClassVar[Mapping[str, str]] = {
        "standard": "the start marker stays with the first player, and buildings score at the end. "
        "If you play from the IELLO box, choose --edition iello"
    }
    bots = ("sensible", "random", "search")
    rules_type = Rules
    player_count_key = "setup"
    codes = CODES
    score_items = scoring.SCORE_ITEMS

    header_type = lines.TownHeader
    setup_fields = ("board", "market", "goals")
    position_type = lines.PositionLine
    moves = (PlaceMove, BuildMove, BuyMove, ActivateMove, FeedMove, DeclareMove, SwapMove, CustomMove)

    vocabulary_type = TownVocabulary

    canonical_header = staticmethod(setup.canonical_header)
    score = staticmethod(scoring.score)
    score_notes = staticmethod(scoring.score_notes)
    score_rulings = staticmethod(scoring.score_rulings)
    other_ways_to_count = staticmethod(scoring.other_ways_to_count)
    details = staticmethod(descriptions.player_details)
    board = staticmethod(descriptions.board_details)
    pieces = staticmethod(descriptions.pieces)
    turn = staticmethod(turns.turn)

    def start(self, header: lines.TownHeader, names: list[str], rules: Rules, ctx: Context) -> State:
        return setup.start(self, header, names, rules, ctx)

    def player_counts(self, rules: Rules) -> list[int]:
        return sorted(map(int, rules.setup))

    def goods(self, rules: Rules) -> Names:
        return GOODS

    def after_intervention(self, state: State, ctx: Context) -> None:
        if state.finished:
            state.set_final_workers()
        for player in state.players:
            scoring.rescore_early(state, player, ctx)
            note_standing(state, player, ctx)

    def check_rules(self, values: RuleValues) -> Iterator[BadValue]:
        from thorganby_cli.games.little_town.rule_checks import check_rules

        return check_rules(values)

    def absences(self) -> "Absences[State, Player]":
        from thorganby_cli.games.little_town.moves import absences

        return absences

    def positions(self) -> "Positions[State]":
        from thorganby_cli.games.little_town import position

        return position

    def tallies(self) -> "Tallies[State, Player]":
        from thorganby_cli.games.little_town import tallies

        return tallies

    def secrets(self) -> Secrets[State]:
        from thorganby_cli.games.little_town.secrets import GoalSecrets

        return GoalSecrets()

    def text_view(self) -> "TextView[State]":
        from thorganby_cli.games.little_town.views import text

        return text

    def screen_view(self) -> "ScreenView[State]":
        from thorganby_cli.games.little_town.views import screen

        return screen

    def report_view(self) -> "ReportView[State]":
        from thorganby_cli.games.little_town.views import report

        return report

    def sheets_view(self) -> "SheetsView":
        from thorganby_cli.games.little_town.views import sheets

        return sheets

    def reference(self) -> "Reference[State]":
        from thorganby_cli.games.little_town.views.reference import TownReference

        return TownReference()

    @cache  # noqa: B019 - there is one object for each game
    def shorthand(self) -> "Shorthand[State, Player]":
        from thorganby_cli.games.little_town.shorthand import TownShorthand

        return TownShorthand(self.move_types)

    def meter(self) -> "Meter[State]":
        from thorganby_cli.games.little_town.stats import LittleTownMeter

        return LittleTownMeter()

    def dealer(self, rules: Rules, seats: "Seats", seed: str) -> "Dealer[State]":
        from thorganby_cli.games.little_town.bots.dealer import LittleTownDealer

        return LittleTownDealer(self, rules, seats, seed)

    def features(self, state: State) -> "Iterable[FeatureOf]":
        from thorganby_cli.games.little_town.bots.features import features

        return features(state)

    def advice(self, rules: Rules) -> Iterable[Advice]:
        from thorganby_cli.games.little_town.advice import advice

        return advice(self, rules)

    def rulings(self) -> dict[str, list[str]]:
        from thorganby_cli.games.little_town.rulings import rulings

        return rulings()


GAME = LittleTown()
