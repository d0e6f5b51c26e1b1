"""A game's rules, with the parts that a replay does not need."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, cast

from thorganby_cli.custom.vocabulary import Vocabulary
from thorganby_cli.engine.coercion import BadValue
from thorganby_cli.engine.diagnostics import CannotRun, Refusal
from thorganby_cli.engine.game import GameRules
from thorganby_cli.engine.moves import S
from thorganby_cli.engine.parts import PlaceMap
from thorganby_cli.engine.ruleset import Advice
from thorganby_cli.engine.state import P, R

if TYPE_CHECKING:  # a replay does not load these
    from thorganby_cli.engine.gaps import Absences, Positions
    from thorganby_cli.engine.tallies import Tallies
    from thorganby_cli.render.game_views import ReportView, ScreenView, SheetsView, TextView
    from thorganby_cli.render.subjects import Reference
    from thorganby_cli.shorthand.contract import Shorthand
    from thorganby_cli.simulation.contract import Dealer, FeatureOf, Seats
    from thorganby_cli.stats.contract import Meter


class GameDefinition(GameRules[R, S, P]):
    """A game with its optional parts. Each method imports its part when it is called."""

    setup_options: ClassVar[Mapping[str, str]] = {}
    """The options of `new` that the game's setup takes, each with its help."""
    setup_synonyms: ClassVar[Mapping[str, str]] = {}
    """Other words for those options, as the top of a transcript may have them."""
    edition_notes: ClassVar[Mapping[str, str]] = {}
    """What `new` says of the other editions when it has chosen this one."""
    offered_editions: ClassVar[tuple[str, ...]] = ()
    """If `log` is to ask for the edition of a new game: the choices."""
    bots: ClassVar[tuple[str, ...]] = ("random", "search")
    """The built-in bots that can play the game."""

    vocabulary_type: ClassVar[type[Vocabulary]] = Vocabulary

    @cached_property
    def custom_vocabulary(self) -> Vocabulary:
        return self.vocabulary_type(self)

    def check_custom_rules(self, rules: R) -> Iterable[BadValue]:
        from thorganby_cli.custom.compiling import faults_of

        return faults_of(self, rules)

    def set_up(self, rules: R, players: int) -> R:
        """The rules with which that many players start, once custom rules have set their values."""
        if not rules.custom:
            return rules
        from thorganby_cli.custom.compiling import set_up

        return cast(R, set_up(self, rules, players))

    def absences(self) -> "Absences[S, P]":
        raise Refusal("bad-line", f"{self.title} has no such line yet", field="type")

    def positions(self) -> "Positions[S]":
        """How the game arranges and describes a position. Required of a game with a `position_type`."""
        raise self._lacks("positions")

    def tallies(self) -> "Tallies[S, P]":
        """How the game scores a player's counts. Required of a game with a `position_type`."""
        raise self._lacks("tallies")

    def relabelling(self, state: S, model: S) -> PlaceMap:
        """For `diff`: the map that gives the game that led to `state` the labels of `model`."""
        return lambda place: (place.area, place.label)

    def text_view(self) -> "TextView[S]":
        from thorganby_cli.render.game_views import PlainView

        return PlainView(self)

    def screen_view(self) -> "ScreenView[S]":
        from thorganby_cli.render.game_views import PlainView

        return PlainView(self)

    @property
    def has_drawings(self) -> bool:
        return type(self).report_view is not GameDefinition.report_view

    def report_view(self) -> "ReportView[S]":
        raise self._lacks("report")

    def sheets_view(self) -> "SheetsView":
        raise self._lacks("sheets")

    def reference(self) -> "Reference[S]":
        from thorganby_cli.render.subjects import Reference

        return Reference()

    def shorthand(self) -> "Shorthand[S, P]":

        from thorganby_cli.shorthand.contract import Shorthand

        return Shorthand(self.move_types)

    def meter(self) -> "Meter[S]":
        """A new meter, to count one game's statistics."""
        from thorganby_cli.stats.contract import Meter

        return Meter()

    def dealer(self, rules: R, seats: "Seats", seed: str) -> "Dealer[S]":
        """A new dealer, to run one game between bots."""
        from thorganby_cli.simulation.contract import Dealer

        return Dealer(self, rules, seats, seed)

    def features(self, state: S) -> "Iterable[FeatureOf]":
        """What a finished game offered its players, and bots may have left alone."""
        return ()

    def advice(self, rules: R) -> Iterable[Advice]:
        """Warnings about what in these rules cannot work in play."""
        return ()

    def rulings(self) -> dict[str, list[str]]:
        """By part of the rulebook, what we decided where it is silent."""
        return {}

    def _lacks(self, part: str) -> CannotRun:
        return CannotRun(f"{self.title} has no {part} yet")


AnyGame = GameDefinition[Any, Any, Any]
