"""The lines that mean the same in every game, other than checkpoints and positions."""

from collections.abc import Iterator
from typing import Any, Generic, Self

from msgspec.structs import replace

from thorganby_cli.custom.applying import change_rules, give_points, hold_sets
from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.events import Context, Event, Goods, Reason, Stash
from thorganby_cli.engine.goods import POINTS, cannot_pay, covers, read_goods, within
from thorganby_cli.engine.lines import Adjust, ChangeRules, Exclude, Leave, Note, Stop, Unseen
from thorganby_cli.engine.moves import GameMove, L, Move
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import BaseRules
from thorganby_cli.engine.state import BasePlayer
from thorganby_cli.record.reader import name_fault
from thorganby_cli.referee.position import Irregularity, Position
from thorganby_cli.referee.tallies import require_a_result
from thorganby_cli.rulesets.origins import setting
from thorganby_cli.rulesets.values import as_changes, merged

BY_HAND = Reason("custom", "{}")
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
        """Resolve the player's name, which may be that of someone who has handed their seat over."""
        return cls(
            line if line.player is None else replace(line, player=position.state.all_names[line.player])
        )

    def apply(self, position: Position, ctx: Context) -> None:
        """A note changes nothing."""


class ExcludeMove(SharedMove[Exclude]):
    def apply(self, position: Position, ctx: Context) -> None:
        """An exclusion changes no play or score. Only the statistics and the journal read it."""


class AdjustMove(SharedMove[Adjust]):
    player: BasePlayer
    stash: Stash
    change: Goods
    partner: BasePlayer | None

    @classmethod
    def resolve(cls, position: Position, line: Adjust) -> Self:
        state = position.state
        player: BasePlayer = state.player(line.player)
        partner = None if line.with_ is None else state.player(line.with_)
        if partner is player:
            raise Refusal(
                "bad-line",
                f"{player.name} cannot exchange with themselves",
                help=["name the other player"],
                field="with",
            )
        stash = position.game.stash(state, player, line)
        return cls(line, player, stash, read_goods(adjustable(position), line.change), partner)

    def _goods(self, sign: int) -> Goods:
        """The goods gained, or with a `sign` of -1 those lost."""
        return {good: sign * n for good, n in self.change.items() if sign * n > 0 and good != POINTS}

    def faults(self, position: Position) -> Iterator[Refusal]:
        givers = [
            (self.stash, self._goods(-1)),
            *([(self.partner.holds, self._goods(1))] if self.partner else []),
        ]
        for stash, lost in givers:
            if not covers(stash.goods, lost):
                yield cannot_pay(stash, lost, "give that up", source="the record format, adjustments")

    def apply(self, position: Position, ctx: Context) -> None:
        state, stash, other = position.state, self.stash, self.partner.holds if self.partner else None
        rule = self.typed.rule and state.rules.custom_names[self.typed.rule]
        reason, why = (BY_HAND, state.rules.custom[rule].title(rule)) if rule else (ADJUSTED, self.typed.why)
        position.game.keep_stash(state, self.player, stash)
        gained = within(other.goods, self._goods(1)) if other else self._goods(1)
        ctx.transfer(reason, within(stash.goods, self._goods(-1)), stash, other, rule or "", (why,))
        ctx.transfer(reason, gained, other, stash, rule or "", (why,))
        points = self.change.get(POINTS, 0)
        if rule:
            give_points(state, rule, points, self.partner, self.player, reason, ctx)
        elif points:
            for player, count in ((self.partner, -points), (self.player, points)):
                if player:
                    ctx.transfer(reason, {POINTS: count}, None, player.track, details=(why,))
        position.game.after_intervention(state, ctx)
        position.irregularities += (Irregularity(ctx.line, "adjust", why=self.typed.why),)

    def line(self) -> Adjust:
        partner = self.partner.name if self.partner else None
        return with_place(
            replace(self.typed, player=self.player.name, change=self.change, with_=partner), self.stash
        )


class RulesMove(SharedMove[ChangeRules]):
    rules: Any
    keys: list[Key]

    @classmethod
    def resolve(cls, position: Position, line: ChangeRules) -> Self:
        if position.over and position.state.tallies:
            message = "the final tallies are scored, and a change of rules would not score them again"
            help = ["put the change before them"]
            raise Refusal("game-over", message, help=help, ended_at=position.ended_at)
        if not position.over and (fault := position.game.rules_timing_fault(position.state)):
            raise fault
        return cls(line, *merged(position.game, position.state.standing_rules, line.set, in_play=True))

    def apply(self, position: Position, ctx: Context) -> None:
        for key in self.keys:
            ctx.emit(RuleChanged(self.rules, key))
        change_rules(position.state, self.rules, ctx)
        keys = tuple(sorted(".".join(key) for key in self.keys))
        position.irregularities += (Irregularity(ctx.line, "rules", keys, self.typed.why),)

    def line(self) -> ChangeRules:
        return replace(self.typed, set=as_changes(self.rules, self.keys))


class StopMove(SharedMove[Stop]):
    after_the_end = False

    @classmethod
    def resolve(cls, position: Position, line: Stop) -> Self:
        if position.state.tallies:
            require_a_result(position)
        return cls(line)

    def apply(self, position: Position, ctx: Context) -> None:
        position.stopped = True
        hold_sets(position.state, position.state.standing_rules, (), ctx)
        ctx.emit(Stopped())


class NotSeen(Event):
    player: str
    subject: str

    kind = "unseen"

    @property
    def text(self) -> str:
        return f"nobody saw {self.player}'s {self.subject}"


class TakenOver(Event):
    player: str
    former: str

    kind = "take-over"

    @property
    def text(self) -> str:
        return f"{self.player} takes over {self.former}'s seat"


class Left(Event):
    """A player has gone home. `alone` is the player who remains, if only one does."""

    player: str
    alone: str

    kind = "leave"

    @property
    def text(self) -> str:
        rest = f"; {self.alone} plays on alone, unless the game is stopped" if self.alone else ""
        return f"{self.player} leaves the game, and cannot win{rest}"


class UnseenMove(SharedMove[Unseen]):
    player: BasePlayer

    after_the_end = False

    @classmethod
    def resolve(cls, position: Position, line: Unseen) -> Self:
        return cls(line, GameMove.actor(position.state, line))

    def faults(self, position: Position) -> Iterator[Refusal]:
        if fault := position.game.absences().unseen_fault(position.state, self.player, self.typed):
            yield fault

    def apply(self, position: Position, ctx: Context) -> None:
        absences, name = position.game.absences(), self.player.name
        owed = absences.owed(position.state)
        ctx.emit(NotSeen(name, owed))
        absences.skip(position.state, self.player, self.typed, ctx)
        position.gaps += (ctx.line,)
        position.unseen += (ctx.line,)

    def line(self) -> Unseen:
        return replace(self.typed, player=self.player.name)


class LeaveMove(SharedMove[Leave]):
    """A player goes home, or hands their seat over. `typed` has both names as they are to be spelt."""

    player: BasePlayer

    after_the_end = False

    @classmethod
    def resolve(cls, position: Position, line: Leave) -> Self:
        player: BasePlayer = GameMove.actor(position.state, line)
        return cls(replace(line, player=player.name, to=line.to and line.to.strip()), player)

    def faults(self, position: Position) -> Iterator[Refusal]:
        game, state, name = position.game, position.state, self.player.name
        if self.typed.to is not None:
            if fault := name_fault(game, self.typed.to, state.names, "bad-line"):
                yield fault
            return
        game.absences()  # raises a refusal if the game cannot skip a seat
        if len(state.present) == 1:
            help = ["to end the game here, enter stop"]
            yield Refusal("has-left", f"{name} is the only player in the game", help=help, player=name)

    def apply(self, position: Position, ctx: Context) -> None:
        state, player, name = position.state, self.player, self.player.name
        if successor := self.typed.to:
            state.former_names = {**state.former_names, name: player.seat}
            state.rename(player, successor)
            ctx.emit(TakenOver(successor, name))
            return
        state.absent |= {player.seat}
        ctx.emit(Left(name, alone="" if state.present[1:] else state.present[0].name))
        if not state.tallies:
            position.game.absences().pass_over(state, player, ctx)
        position.irregularities += (Irregularity(ctx.line, "leave", (name,)),)
