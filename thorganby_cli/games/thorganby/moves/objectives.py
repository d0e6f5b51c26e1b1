"""Objective cards, which §3 holds back for a later draft."""

from collections.abc import Iterator
from typing import Self

from msgspec import convert

from thorganby_cli.engine.diagnostics import Refusal, UnknownName
from thorganby_cli.engine.events import Context, Event, Goods
from thorganby_cli.engine.goods import missing
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.moves import MOST_LISTED, GameMove
from thorganby_cli.engine.state import Option
from thorganby_cli.engine.words import amount, listed, plural, quoted
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.moves.phases import wrong_phase
from thorganby_cli.games.thorganby.ruleset import Needs
from thorganby_cli.games.thorganby.state import Player, State


class Claimed(Event):
    player: str
    subject: str
    amount: int
    is_checked: bool

    kind = "objective"

    @property
    def text(self) -> str:
        unchecked = "" if self.is_checked else " (unchecked)"
        return f"{self.player} claims {self.subject}, for {self.amount} vp{unchecked}"


def shortfall(player: Player, needs: Needs) -> dict[str, int | Goods]:
    """What the player lacks, by the keys of `needs`."""
    lacks: dict[str, int | Goods] = {
        "houses": max(needs.houses - player.houses, 0),
        "goods": missing(player.holds.goods, needs.goods),
        "buildings": missing(player.home.kinds(), needs.buildings),
    }
    return {key: value for key, value in lacks.items() if value}


def needs_in_words(needs: Needs) -> str:
    """An objective's needs in words. Empty for one that is taken on trust."""
    parts = [plural(needs.houses, "house")] if needs.houses else []
    parts += [f"{amount(count, good)} in storage" for good, count in needs.goods.items()]
    return listed([*parts, *(f"{count} {kind} at home" for kind, count in needs.buildings.items())])


class ObjectiveMove(GameMove[State, Player, lines.Objective]):
    objective: str

    line_type, after_the_end = lines.Objective, True
    synonyms = ("claim", "claims")

    @classmethod
    def timing_fault(cls, state: State, player: Player) -> Refusal | None:
        return wrong_phase(state, "no objective is claimed during setup") if state.phase == "setup" else None

    @classmethod
    def resolve(cls, state: State, player: Player, line: lines.Objective) -> Self:
        if not state.rules.objectives:
            message = f"there is no objective {quoted(line.objective)}: these rules have none"
            help = ["define it under objectives in the rules, or give its points with an adjustment"]
            raise UnknownName(message, help=help, name=line.objective, kind="objective")
        return cls(player, state.rules.objective_names[line.objective])

    @classmethod
    def candidates(cls, state: State, player: Player) -> list[Self]:
        return [cls(player, id_) for id_ in state.rules.objectives]

    def taken_fault(self, state: State) -> Refusal | None:
        rivals = state.players if state.rules.objective_claims == "first" else [self.player]
        if not (by := [each.name for each in rivals if self.objective in each.objectives]):
            return None
        message = f"{self.objective} is already claimed by {listed(by)}"
        return Refusal("objective-taken", message, objective=self.objective, by=by)

    def faults(self, state: State) -> Iterator[Refusal]:
        if fault := self.taken_fault(state):
            yield fault
        id_, name = self.objective, self.player.name
        needs = state.rules.objectives[id_].needs
        if lacks := shortfall(self.player, needs):
            lacking = needs_in_words(convert(lacks, Needs))
            wanted = needs_in_words(needs)
            short = "has none of that" if lacking == wanted else f"lacks {lacking}"
            message = f"{name} has not met {id_}: it needs {wanted}, and {name} {short}"
            keys = [("objectives", id_, "needs", key) for key in lacks]
            yield Refusal("objective-not-met", message, keys=keys, player=name, objective=id_, missing=lacks)

    def apply(self, state: State, ctx: Context) -> None:
        id_, name, card = self.objective, self.player.name, state.rules.objectives[self.objective]
        self.player.objectives += (id_,)
        ctx.emit(Claimed(name, id_, card.vp, is_checked=bool(needs_in_words(card.needs))))

    def line(self) -> lines.Objective:
        return lines.Objective(self.player.name, self.objective)

    @classmethod
    def sentence(cls, state: State, line: lines.Objective) -> str:
        return f"claims {line.objective}"

    @classmethod
    def is_in_use(cls, state: State) -> bool:
        return bool(state.rules.objectives)

    @classmethod
    def read(cls, state: State, player: Player, words: list[str]) -> Line:
        if words and not cls.is_in_use(state):  # `resolve` says that these rules have none
            return lines.Objective(player.name, " ".join(words))
        return super().read(state, player, words and [" ".join(words)])

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        if open_ := [move.objective for move in cls.legal(state, player)]:
            yield cls.option(player, f"claim {listed(open_, 'or', MOST_LISTED)}", objectives=open_)
