"""End of Round: the owner of a Residence uses the buildings around it."""

from collections.abc import Iterator
from typing import Self

from thorganby_cli.engine.abbreviations import name_word
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Event
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.state import Option
from thorganby_cli.engine.words import listed
from thorganby_cli.games.little_town.codes import ROUND_END
from thorganby_cli.games.little_town.lines import Activate
from thorganby_cli.games.little_town.moves.building_effects import as_entries, read_uses, with_rent
from thorganby_cli.games.little_town.moves.squares import contents, read_square
from thorganby_cli.games.little_town.moves.turns import too_early_fault
from thorganby_cli.games.little_town.moves.using import UsingMove, uses_in_words
from thorganby_cli.games.little_town.parts import ACTIVATE
from thorganby_cli.games.little_town.state import Player, Site, State


class Activated(Event):
    player: str
    subject: str
    place: str
    building: str

    kind = "activate"
    restates_move = True

    @property
    def text(self) -> str:
        return f"{self.player} activates the {self.building}"


def _residences(state: State, player: Player) -> list[Site]:
    return [site for site in player.sites if state.building(site).special == "use-neighbours"]


class ActivateMove(UsingMove[Activate]):
    line_type = Activate

    @classmethod
    def timing_fault(cls, state: State, player: Player) -> Refusal | None:
        if (fault := too_early_fault(state, "use a Residence")) or not any(p.fed for p in state.players):
            return fault
        fed = listed(other.name for other in state.players if other.fed)
        message = f"it is too late to use a Residence: {fed} already fed in round {state.round}"
        return Refusal("wrong-phase", message, help=["put it before the round's first meal"])

    @classmethod
    def resolve(cls, state: State, player: Player, line: Activate) -> Self:
        square = read_square(state, line.at, ROUND_END)
        return cls(player, square, state.board.labels[square], {}).with_uses(
            state, read_uses(state, line.use)
        )

    @classmethod
    def candidates(cls, state: State, player: Player) -> list[Self]:
        return [
            cls(player, site.square, state.board.labels[site.square], {})
            for site in _residences(state, player)
        ]

    def faults(self, state: State) -> Iterator[Refusal]:
        site, own = state.sites.get(self.square), _residences(state, self.player)
        if site is None or site not in own:
            message = (
                f"{self.label} {contents(state, self.square)}: only a player's own Residence is activated"
            )
            has = listed(f"the {state.describe(other)}" for other in own) or "none"
            help = [f"{self.player.name} has {has}"]
            yield Refusal("not-usable", message, source=ROUND_END, help=help, at=self.label)
        elif self.square in state.activated:
            message = f"the {state.describe(site)} was already used in round {state.round}"
            yield Refusal("wrong-phase", message, help=["name all of its buildings at once"])
        if self.sequence:
            yield from self.sequence.faults

    def apply(self, state: State, ctx: Context) -> None:
        site, name = state.sites[self.square], self.player.name
        state.activated += (self.square,)
        ctx.emit(Activated(name, site.building, self.label, state.describe(site)))
        for visit in self.visits:
            visit.apply(state, self.player, ctx)

    def line(self) -> Activate:
        return Activate(self.player.name, self.label, as_entries(self.uses))

    @classmethod
    def sentence(cls, state: State, line: Activate) -> str:
        return f"activates the building on {line.at}{uses_in_words(state, line.use)}"

    def words(self, state: State) -> list[Word]:
        verb = name_word("activate", state.rules.building_names, ACTIVATE, meaning="use the Residence")
        return [verb, Word(self.label.lower(), "the Residence"), *self.use_words(state)]

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        for move in cls.legal(state, player):
            sites, residence = move.unused_neighbours(state), state.describe(state.sites[move.square])
            uses = listed(f"the {with_rent(state, player, site)}" for site in sites) or "no building"
            usable = [state.board.labels[site.square] for site in sites]
            text = f"before anyone feeds, activate the {residence} to use {uses}"
            yield cls.option(player, text, at=move.label, usable=usable)
