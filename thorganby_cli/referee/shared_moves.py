"""The lines that mean the same in every game: `note`, `adjust`, `rules`, `stop` and `exclude`."""

from collections.abc import Iterator
from typing import Any, Generic, Self

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.events import Context, Event, Goods, Reason, Stash
from thorganby_cli.engine.goods import POINTS, cannot_pay, covers, read_goods, within
from thorganby_cli.engine.lines import Adjust, ChangeRules, Exclude, Note, Stop
from thorganby_cli.engine.moves import L, Move
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import BaseRules
from thorganby_cli.engine.state import BasePlayer
from thorganby_cli.referee.position import Irregularity, Position
from thorganby_cli.rulesets.merging import as_changes, merged
from thorganby_cli.rulesets.origins import setting

ADJUSTED = Reason("adjust", "adjustment: {}")


class RuleChanged(Event):
    rules: BaseRules
    key: Key

    kind = "rules"

    @property
    def subject(self) -> str:
        return ".".join(self.key)

    @property
    def text(self) -> str:
        return f"from here on, {setting(self.rules, self.key)}"


class Stopped(Event):
    kind = "end"

    @property
    def text(self) -> str:
        return "the game is stopped, and scored as it stands"


class SharedMove(Move[Position, L], Generic[L]):
    """A line that is judged on the whole position, and not just on the game's state."""

    typed: L

    after_the_end = True

    @classmethod
    def resolve(cls, position: Position, line: L) -> Self:
        return cls(line)

    def line(self) -> L:
        return self.typed


def adjustable(position: Position) -> Names:
    """All that an `adjust` can change: the goods, and points."""
    return position.game.goods(position.state.rules).including(POINTS)


def with_place(line: L, stash: Stash | None) -> L:
    """The line with the canonical name of the stash's place in `at`. The main holdings have none."""
    return replace(line, at=stash.place) if stash and stash.place else line


class NoteMove(SharedMove[Note]):
    @classmethod
    def resolve(cls, position: Position, line: Note) -> Self:
        """Someone who has handed their seat over may still say what they thought."""
        return cls(
            line if line.player is None else replace(line, player=position.state.all_names[line.player])
        )

    def apply(self, position: Position, ctx: Context) -> None:
        """A note changes nothing."""


class ExcludeMove(SharedMove[Exclude]):
    def apply(self, position: Position, ctx: Context) -> None:
        """Play and scores stay as they are. Only the statistics and the journal read it."""


class AdjustMove(SharedMove[Adjust]):
    player: BasePlayer
    stash: Stash
    change: Goods

    @classmethod
    def resolve(cls, position: Position, line: Adjust) -> Self:
        player = position.state.player(line.player)
        stash = position.game.stash(position.state, player, line)
        return cls(line, player, stash, read_goods(adjustable(position), line.change))

    def _goods(self, sign: int) -> Goods:
        """Those gained, or with a `sign` of -1 those lost."""
        return {good: sign * n for good, n in self.change.items() if sign * n > 0 and good != POINTS}

    def faults(self, position: Position) -> Iterator[Refusal]:
        if not covers(self.stash.goods, lost := self._goods(-1)):
            yield cannot_pay(self.stash, lost, "give that up", source="the record format, adjustments")

    def apply(self, position: Position, ctx: Context) -> None:
        stash, why = self.stash, (self.typed.why,)
        position.game.keep_stash(position.state, self.player, stash)
        ctx.transfer(ADJUSTED, within(stash.goods, self._goods(-1)), stash, None, details=why)
        ctx.transfer(ADJUSTED, self._goods(1), None, stash, details=why)
        if points := self.change.get(POINTS):
            ctx.transfer(ADJUSTED, {POINTS: points}, None, self.player.track, details=why)
        position.game.after_intervention(position.state, ctx)
        position.irregularities += (Irregularity(ctx.line, "adjust", why=self.typed.why),)

    def line(self) -> Adjust:
        return with_place(replace(self.typed, player=self.player.name, change=self.change), self.stash)


class RulesMove(SharedMove[ChangeRules]):
    rules: Any
    keys: list[Key]

    @classmethod
    def resolve(cls, position: Position, line: ChangeRules) -> Self:
        if not position.over and (fault := position.game.rules_timing_fault(position.state)):
            raise fault
        return cls(line, *merged(position.game, position.state.rules, line.set, in_play=True))

    def apply(self, position: Position, ctx: Context) -> None:
        position.state.rules = self.rules
        for key in self.keys:
            ctx.emit(RuleChanged(self.rules, key))
        position.game.after_intervention(position.state, ctx)
        keys = tuple(sorted(".".join(key) for key in self.keys))
        position.irregularities += (Irregularity(ctx.line, "rules", keys, self.typed.why),)

    def line(self) -> ChangeRules:
        return replace(self.typed, set=as_changes(self.rules, self.keys))


class StopMove(SharedMove[Stop]):
    after_the_end = False

    def apply(self, position: Position, ctx: Context) -> None:
        position.stopped = True
        ctx.emit(Stopped())
